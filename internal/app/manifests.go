package app

import (
	"time"

	"judge/internal/catalog"
	"judge/internal/job"
	"judge/internal/problem"
	"judge/internal/store"
)

// opened is a problem's current version, which every page of it needs and which is costly to decode.
type opened struct {
	// createdAt tells the problem from a deleted one that had its id.
	createdAt time.Time
	version   int
	manifest  job.Manifest
	task      problem.Problem
}

// open gives values that are shared, and must not be changed.
func (a *App) open(q store.Queries, p store.Problem) (o opened, err error) {
	if last, ok := a.opened.Load(p.ID); ok && last.(opened).version == p.Version && last.(opened).createdAt.Equal(p.CreatedAt) {
		return last.(opened), nil
	}
	o = opened{createdAt: p.CreatedAt, version: p.Version}
	if o.manifest, err = q.Manifest(p.ID, p.Version); err != nil {
		return o, err
	}
	if o.task, err = catalog.Open(o.manifest, a.tools()); err == nil {
		a.opened.Store(p.ID, o)
	}
	return o, err
}

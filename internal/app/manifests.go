package app

import (
	"judge/internal/core/store"
	"judge/internal/judging/catalog"
	"judge/internal/value/problem"
)

// opened is a problem's current version, which every page of it needs and which is costly to decode.
type opened struct {
	manifest problem.Manifest
	task     problem.Problem
}

type openedBasis struct {
	// createdAt tells the problem from a deleted one that had its id.
	createdAt int64
	version   int
}

// open gives values that are shared, and must not be changed.
func (a *App) open(q store.Queries, p store.ProblemRow) (opened, error) {
	return a.opened.get(p.ID, openedBasis{p.CreatedAt.UnixNano(), p.Version}, func() (o opened, err error) {
		if o.manifest, err = q.Manifest(p.ID, p.Version); err == nil {
			o.task, err = catalog.Open(o.manifest, a.tools())
		}
		return o, err
	})
}

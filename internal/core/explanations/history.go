package explanations

import (
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

// History reads the versions of one problem, and decodes each only once.
type History struct {
	Queries   store.CourseQueries
	Problem   store.ProblemRow
	Current   problem.Manifest
	manifests map[int]problem.Manifest
}

// NewHistory is for a caller that has read the current version.
func NewHistory(q store.CourseQueries, p store.ProblemRow, current problem.Manifest) History {
	return History{Queries: q, Problem: p, Current: current, manifests: map[int]problem.Manifest{p.Version: current}}
}

// ReadHistory reads the current version itself, so that a transaction sees it as it is within that transaction.
func ReadHistory(q store.CourseQueries, problemID string) (History, error) {
	p, err := q.Problem(problemID)
	if err != nil {
		return History{}, err
	}
	current, err := q.Manifest(p.ID, p.Version)
	return NewHistory(q, p, current), err
}

// Manifest gives one version.
func (h History) Manifest(version int) (problem.Manifest, error) {
	if manifest, read := h.manifests[version]; read {
		return manifest, nil
	}
	manifest, err := h.Queries.Manifest(h.Problem.ID, version)
	if err == nil {
		h.manifests[version] = manifest
	}
	return manifest, err
}

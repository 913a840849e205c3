// Package sharing lets a course use a problem that another owns.
//
// There is still one problem, so the owner's later changes reach every course that has it. Each course has its own
// assignments, work and choice of feedback. Of the other side, a course learns only its name.
package sharing

import (
	"judge/internal/core/access"
	"judge/internal/core/problemset"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db       access.Database
	problems *problemset.Finder
}

// New connects a Service.
func New(db access.Database, problems *problemset.Finder) *Service {
	return &Service{db: db, problems: problems}
}

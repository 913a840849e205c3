// Package gradebook works out marks, and exports them.
//
// No mark is stored. Each is computed from a student's submissions to one problem in one assignment, and from that
// assignment's deadlines, and is cached until one of those changes. Only an instructor's override is a row.
package gradebook

import (
	"judge/internal/base/versioned"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/runners"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db       access.Database
	problems *problemset.Finder
	runners  runners.Runners
	marks    versioned.Cache[markID, markInputs, cachedMark]
}

// New connects a Service.
func New(db access.Database, problems *problemset.Finder, machines runners.Runners) *Service {
	return &Service{db: db, problems: problems, runners: machines}
}

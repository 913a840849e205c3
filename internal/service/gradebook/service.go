// Package gradebook works out marks, and exports them.
//
// No points are stored but an instructor's overrides. They are computed from a student's submissions to one problem in one
// assignment, from that assignment's deadlines, and from the rubric's items that a marker chose. A student's page, the
// class's gradebook, the exports and the preview of a change all get their rows from the same ledger, so they cannot disagree.
package gradebook

import (
	"judge/internal/core/access"
	"judge/internal/core/runners"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db      access.Database
	runners runners.Runners
}

// New connects a Service.
func New(db access.Database, machines runners.Runners) *Service {
	return &Service{db: db, runners: machines}
}

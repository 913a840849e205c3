// Package course is a course as its staff set it up: its details, its people and rosters, and its assignments.
package course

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

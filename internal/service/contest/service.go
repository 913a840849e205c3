// Package contest has what staff and students share while an assignment runs: an exam's scoreboard, and announcements.
package contest

import (
	"judge/internal/core/access"
)

// Service is safe for concurrent use.
type Service struct {
	db access.Database
}

// New makes the service.
func New(db access.Database) *Service {
	return &Service{db: db}
}

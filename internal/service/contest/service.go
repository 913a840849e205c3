// Package contest has what staff and students share while an assignment runs: an exam's scoreboard, and announcements.
//
// No scoreboard is stored. One is worked out from the submissions, and shared for a moment by all who watch it.
package contest

import (
	"sync"

	"judge/internal/core/access"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db access.Database

	// tallying guards tallies, which are by exam. It is held while one is made, so that a whole class waits for the same one.
	tallying sync.Mutex
	tallies  map[string]*tally
	tallied  int64
}

// New connects a Service.
func New(db access.Database) *Service {
	return &Service{db: db, tallies: map[string]*tally{}}
}

// Package rejudge grades submissions again. The new verdicts wait in a preview, and count only once an instructor
// applies them.
package rejudge

import (
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/queue"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db       access.Database
	problems *problemset.Finder
	queue    *queue.Queue
}

// New connects a Service.
func New(db access.Database, problems *problemset.Finder, jobs *queue.Queue) *Service {
	return &Service{db: db, problems: problems, queue: jobs}
}

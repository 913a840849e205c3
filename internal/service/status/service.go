// Package status shows staff the queue and the machines that serve it, and retries a job that the judge gave up on.
package status

import (
	"judge/internal/core/access"
	"judge/internal/core/queue"
	"judge/internal/core/runners"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db      access.Database
	queue   *queue.Queue
	runners runners.Runners
}

// New connects a Service.
func New(db access.Database, jobs *queue.Queue, machines runners.Runners) *Service {
	return &Service{db: db, queue: jobs, runners: machines}
}

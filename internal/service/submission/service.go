// Package submission takes students' programs and shows what became of them. A custom run is a program on an input of
// the student's own or on the samples; it is no submission and costs no attempt. A draft is what they have in their editor.
package submission

import (
	"judge/internal/base/blob"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/core/runners"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db       access.Database
	files    *blob.Store
	problems *problemset.Finder
	queue    *queue.Queue
	runners  runners.Runners
}

// New connects a Service.
func New(db access.Database, files *blob.Store, problems *problemset.Finder, jobs *queue.Queue, machines runners.Runners) *Service {
	return &Service{db: db, files: files, problems: problems, queue: jobs, runners: machines}
}

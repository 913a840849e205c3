// Package packages imports and exports problems in the ICPC package format. An import adds a problem, or makes
// the next version of one.
package packages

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
	imports  imports
}

// New connects a Service.
func New(db access.Database, files *blob.Store, problems *problemset.Finder, jobs *queue.Queue, machines runners.Runners) *Service {
	return &Service{db: db, files: files, problems: problems, queue: jobs, runners: machines}
}

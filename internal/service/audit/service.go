// Package audit finds out how well a problem's tests catch wrong programs. A verification runs the known solutions
// on every test, and a challenge runs the accepted submissions on fresh inputs.
package audit

import (
	"judge/internal/base/blob"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/core/runners"
	"judge/internal/service/authoring"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db        access.Database
	files     *blob.Store
	problems  *problemset.Finder
	queue     *queue.Queue
	runners   runners.Runners
	authoring *authoring.Service
}

// New connects a Service.
func New(db access.Database, files *blob.Store, problems *problemset.Finder, jobs *queue.Queue, machines runners.Runners, author *authoring.Service) *Service {
	return &Service{db: db, files: files, problems: problems, queue: jobs, runners: machines, authoring: author}
}

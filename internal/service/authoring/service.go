// Package authoring creates problems and changes their tests, programs and settings.
//
// A version of a problem never changes. Every use case here makes the next one through revise, which checks the whole
// manifest and logs the change. Tests are added in two steps: a preview checks and stores the files, and SaveTests
// then names them in a version.
package authoring

import (
	"sync"

	"judge/internal/base/blob"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/core/runners"
	"judge/internal/judging/custom"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db       access.Database
	files    *blob.Store
	problems *problemset.Finder
	queue    *queue.Queue
	runners  runners.Runners
	// editing keeps changes to problems in order, since each reads one version and writes the next.
	editing *sync.Mutex
}

// New connects a Service.
func New(db access.Database, files *blob.Store, problems *problemset.Finder, jobs *queue.Queue, machines runners.Runners, editing *sync.Mutex) *Service {
	return &Service{db: db, files: files, problems: problems, queue: jobs, runners: machines, editing: editing}
}

func (svc *Service) tools() custom.Tools { return runners.Tools(svc.runners, svc.files) }

// Package statements shows and edits what students read of a problem. Every revision is kept, and none makes a new
// version of the problem.
package statements

import (
	"judge/internal/base/blob"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/runners"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db       access.Database
	files    *blob.Store
	problems *problemset.Finder
	runners  runners.Runners
}

// New connects a Service.
func New(db access.Database, files *blob.Store, problems *problemset.Finder, machines runners.Runners) *Service {
	return &Service{db: db, files: files, problems: problems, runners: machines}
}

// Package problems shows problems to those who solve them.
package problems

import (
	"judge/internal/base/blob"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db       access.Database
	files    *blob.Store
	problems *problemset.Finder
}

// New connects a Service.
func New(db access.Database, files *blob.Store, problems *problemset.Finder) *Service {
	return &Service{db: db, files: files, problems: problems}
}

// Package overview sums up how a class is doing on a problem: who has solved it, where they fail, and by which mistakes.
package overview

import (
	"judge/internal/base/versioned"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db       access.Database
	problems *problemset.Finder
	records  versioned.Cache[recordID, recordInputs, record]
}

// New connects a Service.
func New(db access.Database, problems *problemset.Finder) *Service {
	return &Service{db: db, problems: problems}
}

// Package course is a course as its staff set it up: its details, its people and rosters, and its assignments.
// It also starts, copies, ends and erases courses.
package course

import (
	"judge/internal/base/blob"
	"judge/internal/core/access"
	"judge/internal/core/runners"
	"judge/internal/service/account"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db       access.Database
	files    *blob.Store
	runners  runners.Runners
	accounts *account.Service
}

// New connects a Service.
func New(db access.Database, files *blob.Store, machines runners.Runners, accounts *account.Service) *Service {
	return &Service{db: db, files: files, runners: machines, accounts: accounts}
}

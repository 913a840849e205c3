// Package account is how people sign in (passwords, outside providers, links, sessions and API tokens), and their own settings.
//
// Its functions, unlike the Service's methods, check nobody. They are steps that package course takes within its own
// transactions, as when it enrols a new student and signs them in.
package account

import (
	"sync/atomic"

	"judge/internal/core/access"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db           access.Database
	signIns      throttle
	proofs       proofs
	passwordsOff atomic.Bool
}

// New connects a Service.
func New(db access.Database) *Service {
	return &Service{db: db}
}

package account

import (
	"time"

	"judge/internal/core/store"
)

// NewRegistrationSecret returns a secret with which a learning system can register the judge. The note is kept as its label.
func NewRegistrationSecret(q store.Queries, note string, now time.Time, lifetime time.Duration) (string, error) {
	return issue(q, store.Token{Kind: store.RegistrationToken, Label: note}, now, lifetime)
}

// FindRegistrationSecret gives store.ErrNotFound for one that is wrong, used or too old.
func FindRegistrationSecret(q store.Queries, secret string, now time.Time) (store.Token, error) {
	return q.Token(store.RegistrationToken, fingerprint(secret), now)
}

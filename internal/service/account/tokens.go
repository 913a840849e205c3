package account

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/google/uuid"

	"judge/internal/core/store"
)

// fingerprint gives the hash that is stored in place of a secret.
func fingerprint(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// issue stores a new token and returns its secret. A lifetime of 0 means that it never expires.
func issue(q store.Queries, token store.Token, now time.Time, lifetime time.Duration) (string, error) {
	secret := strings.ToLower(rand.Text())
	token.ID, token.Hash, token.CreatedAt = uuid.NewString(), fingerprint(secret), now
	if lifetime > 0 {
		token.ExpiresAt = now.Add(lifetime)
	}
	return secret, q.AddToken(token)
}

const setupLifetime = 7 * 24 * time.Hour

// NewSetupSecret replaces the secret with which the first instructor's account can be created.
func NewSetupSecret(q store.Queries, now time.Time) (string, error) {
	if err := q.DeleteTokens(store.SetupToken, "", ""); err != nil {
		return "", err
	}
	return issue(q, store.Token{Kind: store.SetupToken}, now, setupLifetime)
}

// IsSetupSecret reports whether a secret is the latest from NewSetupSecret, and has not expired.
func IsSetupSecret(q store.Queries, secret string, now time.Time) (bool, error) {
	_, err := q.Token(store.SetupToken, fingerprint(secret), now)
	return store.Found(err)
}

package app

import (
	"context"

	"judge/internal/core/store"
)

// WithReceipt gives a context under which any use case that stores a change also stores the fingerprint, atomically.
func (a *App) WithReceipt(ctx context.Context, fingerprint string) context.Context {
	return store.WithReceipt(ctx, fingerprint, a.Now())
}

// HasReceipt reports whether a change was stored under WithReceipt with the fingerprint.
func (a *App) HasReceipt(ctx context.Context, fingerprint string) (bool, error) {
	return a.db.Read(ctx).HasReceipt(fingerprint)
}

package apptest

import (
	"context"
	"testing"

	"judge/internal/core/access"
)

// Agreeing is the test's context for an instructor who agrees to whatever a change does to the points.
func Agreeing(t *testing.T) context.Context {
	return access.WithConsent(t.Context(), access.ToAnyMoves)
}

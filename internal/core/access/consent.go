package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// GradesWouldMove refuses a change that the instructor has yet to agree to. Nothing of it was saved.
type GradesWouldMove struct{ Moves marking.Moves }

// Unwrap gives the text for a user who cannot be shown the moves.
func (g GradesWouldMove) Unwrap() error {
	if count := len(g.Moves.OfPoints()); count > 0 {
		return message.New("moves.refused", "Count", count)
	}
	return message.New("moves.disrupts", "Count", len(g.Moves))
}

func (g GradesWouldMove) Error() string { return g.Unwrap().Error() }

// Consent reports whether the instructor has agreed to what a change does to the points.
type Consent func(marking.Moves) bool

// ToAnyMoves is the consent of a caller who needs no preview.
func ToAnyMoves(marking.Moves) bool { return true }

// ToMovesShown is consent to exactly the preview with a digest.
func ToMovesShown(digest string) Consent {
	return func(moves marking.Moves) bool { return moves.Digest() == digest }
}

type consentKey struct{}

// WithConsent lets every Change under the context make the moves that the consent covers, in place of any earlier consent.
func WithConsent(ctx context.Context, consent Consent) context.Context {
	return context.WithValue(ctx, consentKey{}, consent)
}

// movesIn gives what a transaction has done to the points so far. It holds the lock on writing, so a reader outside it
// still sees the course exactly as it was before.
func (d Database) movesIn(ctx context.Context, q store.CourseQueries, actor Actor) (marking.Moves, error) {
	return d.CompareGrades(d.ReadAs(ctx, actor), q, d.Now())
}

// settleMoves refuses a transaction's moves, or logs them.
func (d Database) settleMoves(ctx context.Context, q store.CourseQueries, actor Actor) error {
	moves, err := d.movesIn(ctx, q, actor)
	if err != nil || len(moves) == 0 {
		return err
	}
	if agrees, given := ctx.Value(consentKey{}).(Consent); !given || !agrees(moves) {
		return GradesWouldMove{moves}
	}
	if moves = moves.OfPoints(); len(moves) == 0 {
		return nil
	}
	totals := make([]string, len(moves))
	for i, m := range moves {
		totals[i] = fmt.Sprintf("%s %s → %s", m.UserName, loggedPoints(m.Before), loggedPoints(m.After))
	}
	return d.Log(q, actor, message.New("log.moves", "Count", len(moves), "Totals", strings.Join(totals, ", ")))
}

func loggedPoints(p marking.Points) string {
	switch {
	case !p.Listed:
		return "–"
	case p.Pending():
		return fmt.Sprintf("%v…%v", p.Earned, p.AtMost)
	case p.Unreleased > 0:
		return fmt.Sprintf("%v (+%v)", p.Earned, p.Unreleased)
	default:
		return fmt.Sprint(p.Earned)
	}
}

var errOnlyTrying = errors.New("the change was only tried")

// TryChange gives the moves that a Change would make, and saves nothing.
func (d Database) TryChange(ctx context.Context, actor Actor, change func(store.CourseQueries) (message.Message, error)) (moves marking.Moves, err error) {
	err = d.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		if _, err = change(q); err == nil {
			moves, err = d.movesIn(ctx, q, actor)
		}
		return entry, cmp.Or(err, errOnlyTrying)
	})
	if errors.Is(err, errOnlyTrying) {
		return moves, nil
	}
	return nil, err
}

package gradebook

import (
	"slices"

	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// work is what one student's row is worked out from, besides the ledger.
type work struct {
	// attempts are in the order that the store gives.
	attempts []store.Attempt
	marks    []store.ManualMark
}

// workOf reads a student's work on some problems or, with none given, on all.
func (l ledger) workOf(userID string, problemIDs ...string) (w work, err error) {
	if w.attempts, err = l.q.Attempts(userID, problemIDs...); err == nil && len(l.rubrics) > 0 {
		w.marks, err = l.q.ManualMarks(store.MarkKey{UserID: userID})
	}
	return w, err
}

// markUnder is zero if the student has no manual mark there.
func (w work) markUnder(key store.RubricKey) marking.ManualMark {
	if at := slices.IndexFunc(w.marks, func(m store.ManualMark) bool { return m.Key.RubricKey() == key }); at >= 0 {
		return w.marks[at].ManualMark
	}
	return marking.ManualMark{}
}

// ManualPossible is the part of the problem's points that is marked by hand.
func (c Column) ManualPossible() float64 {
	if c.Rubric == nil {
		return 0
	}
	return c.Rubric.Points
}

// Unreleased reports whether the problem has manual points that count for nobody yet.
func (c Column) Unreleased() bool { return c.ManualPossible() > 0 && !c.Rubric.Released }

// ManualPoints are those of the manual mark, once it has been released.
func (c Cell) ManualPoints() float64 {
	if c.Unreleased() {
		return 0
	}
	return c.Manual.Points
}

// Computed is the points that would count if there were no override.
func (c Cell) Computed() float64 { return marking.Round(c.Mark.Points + c.ManualPoints()) }

// Unreleased lists the columns whose manual points are missing from every total, as far as their assignments have opened.
func (s Stream) Unreleased() []Column {
	return slices.DeleteFunc(slices.Clone(s.Columns), func(c Column) bool { return !c.Unreleased() || s.unopened(c.Assignment) })
}

// StateNames are those that the rows can be in. A course without manual points has none of theirs.
func (s Stream) StateNames() []string {
	if slices.ContainsFunc(s.Columns, func(c Column) bool { return c.ManualPossible() > 0 }) {
		return StateNames
	}
	return StateNames[:slices.Index(StateNames, "unmarked")]
}

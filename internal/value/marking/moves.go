package marking

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"
)

// Points are what a gradebook has for one mark, or for a student's total. They are zero where it has no such thing.
type Points struct {
	Listed bool
	// AtMost is above Earned while work waits for its verdict.
	Earned, AtMost, Possible float64
	// Unreleased are the manual points that a release would add to Earned.
	Unreleased float64
	Overridden bool
}

// Pending reports whether a verdict that is still to come could raise the points.
func (p Points) Pending() bool { return p.AtMost > p.Earned }

// Differs reports whether a student would have, or could get, other points. An override of 0 is a grade too.
func (p Points) Differs(other Points) bool {
	return p.Earned != other.Earned || p.AtMost != other.AtMost || p.Unreleased != other.Unreleased || p.Overridden != other.Overridden
}

// MarkMove is what a change does to one mark.
type MarkMove struct {
	// AssignmentID and AssignmentTitle are empty for practice.
	AssignmentID, AssignmentTitle string
	ProblemID, ProblemTitle       string
	Before, After                 Points
}

// Disruption is what a change takes from a student who is sitting an exam.
type Disruption struct {
	ExamTitle string
	// EndsSooner is zero unless their time is cut short but goes on.
	Ends, EndsSooner                                  time.Time
	EndsNow, LosesProblem, LosesLanguage, RoomChanges bool
}

// Move is what a change does to one student. Before and After are their totals.
type Move struct {
	UserID, UserName, FullName string
	Before, After              Points
	Marks                      []MarkMove
	// Disruption is nil unless it also harms them in a running exam. There may then be no Marks.
	Disruption *Disruption
}

// Falls reports whether the student ends with less, or can no longer get as much.
func (m Move) Falls() bool {
	return m.After.Earned < m.Before.Earned || m.After.AtMost < m.Before.AtMost ||
		Round(m.After.Earned+m.After.Unreleased) < Round(m.Before.Earned+m.Before.Unreleased)
}

// Rises reports whether the student can only gain.
func (m Move) Rises() bool { return !m.Falls() && m.After.Differs(m.Before) }

// Moves are all that one change does to a class's points.
type Moves []Move

// OfPoints are the moves that have Marks.
func (moves Moves) OfPoints() Moves {
	return slices.DeleteFunc(slices.Clone(moves), func(m Move) bool { return len(m.Marks) == 0 })
}

// Disruptive are the moves that have a Disruption.
func (moves Moves) Disruptive() Moves {
	return slices.DeleteFunc(slices.Clone(moves), func(m Move) bool { return m.Disruption == nil })
}

// Digest is equal for two previews that move the same marks in the same way. It leaves out the totals, so that a verdict
// on another problem does not void a decision, and the assignments' ids, since a new one gets its id when it is saved.
func (moves Moves) Digest() string {
	sum := sha256.New()
	for _, move := range moves {
		fmt.Fprintf(sum, "%q %v\n", move.UserID, move.Disruption)
		for _, mark := range move.Marks {
			fmt.Fprintf(sum, "%q %q %q %v %v\n", move.UserID, mark.AssignmentTitle, mark.ProblemID, mark.Before, mark.After)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}

// Lowers reports whether work that still counts would earn a smaller part of its points, or an override would be lost.
func (m MarkMove) Lowers() bool {
	if m.Before.Overridden && (!m.After.Overridden || m.After.Possible == 0) {
		return true
	}
	if m.Before.Possible == m.After.Possible {
		return m.After.Earned < m.Before.Earned
	}
	// Both figures have been rounded to a hundredth.
	return m.Before.Possible > 0 && m.After.Earned+0.005 < (m.Before.Earned-0.005)*m.After.Possible/m.Before.Possible
}

package gradebook

import (
	"strings"

	"judge/internal/base/message"
)

// State is a set of the things to know about a mark, besides its points.
type State uint8

// The states.
const (
	// Missing means that there is neither a submission that counts nor an override.
	Missing State = 1 << iota
	// Late means that the submission that counts came after the student's deadline.
	Late
	// Extended means an extension, or extra time in an exam.
	Extended
	Overridden
	// Pending means that a verdict which is still to come could raise the points.
	Pending
	// Stale means that a rejudge could change them.
	Stale
	// Unmarked means that the work has yet to get its manual points, and Outdated that those are for another submission
	// than the one that should now be marked.
	Unmarked
	Outdated
)

// StateNames has the name of each State, from the lowest bit up.
var StateNames = []string{"missing", "late", "extended", "overridden", "pending", "stale", "unmarked", "outdated"}

// ParseState reads one of StateNames. The empty name is no State.
func ParseState(name string) (State, error) {
	for bit, known := range StateNames {
		if name == known {
			return 1 << bit, nil
		}
	}
	if name != "" {
		return 0, message.New("book.bad-choice", "Name", "state", "Choices", strings.Join(StateNames, ", "))
	}
	return 0, nil
}

func (c *Cell) states() State {
	when := func(holds bool, state State) State {
		if holds {
			return state
		}
		return 0
	}
	manual := c.ManualPossible() > 0 && c.Override == nil
	return when(c.Best.ID == "" && c.Override == nil, Missing) | when(c.LateDays > 0, Late) | when(c.Extended, Extended) |
		when(c.Override != nil, Overridden) | when(c.Undecided(), Pending) | when(c.Stale, Stale) |
		when(manual && c.Manual.Unmarked(), Unmarked) | when(manual && c.Manual.Outdated, Outdated)
}

// isIn reports whether a student is in a state in the one opened assignment or, if there is none, in any group. Nobody is
// Missing in practice, or in an assignment that has yet to open for them.
func (l Layout) isIn(state State, row Row) bool {
	for _, g := range l.Groups {
		cells := row.Cells[g.from:g.to]
		if l.Open != OpenAll && l.Open != OpenNone && cells[0].AssignmentID() != l.Open {
			continue
		}
		if sum(cells).States&state != 0 && (state != Missing || g.Assignment != nil && !l.now.Before(cells[0].Deadlines.Opens)) {
			return true
		}
	}
	return false
}

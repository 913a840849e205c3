package marking

import "time"

// Hold is why an assignment's grades may not leave the judge yet. It is empty if they may.
type Hold string

// The holds.
const (
	// HeldUnopened lasts until the assignment opens, and HeldInExam until an exam has ended for everyone.
	HeldUnopened Hold = "unopened"
	HeldInExam   Hold = "exam"
	// HeldUnreleased lasts until every problem's manual marks are released. Without them a grade would look lower than it is.
	HeldUnreleased Hold = "unreleased"
	// HeldPointless is for an assignment that is worth nothing.
	HeldPointless Hold = "pointless"
)

// AssignmentSummary is what a learning system needs to know of an assignment.
type AssignmentSummary struct {
	ID, Title string
	// Due is in the course's zone.
	Due time.Time
	// Possible has the automatic and the manual points of all its problems.
	Possible float64
	Hold     Hold
}

// Grade is a student's points for a whole assignment.
type Grade struct {
	UserID, AssignmentID string
	// Points are nil if the student has no grade that may be shown.
	Points   *float64
	Possible float64
	// SubmittedAt is when the latest submission that counts came in, and zero if there is none.
	SubmittedAt time.Time
}

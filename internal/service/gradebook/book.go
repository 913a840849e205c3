package gradebook

import (
	"judge/internal/core/store"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
)

// Column is a problem in one assignment, or as practice.
type Column struct {
	ProblemID, ProblemTitle string
	// Points are the Automatic ones and those of the Rubric together.
	Points, Automatic float64
	// Rubric is nil unless the problem is also marked by hand.
	Rubric *store.Rubric
	// Hidden means that students cannot see the problem, whatever its assignment says. Its points count all the same.
	Hidden bool
	// Assignment is nil for a practice problem. It is ForEveryone.
	Assignment *store.Assignment

	// Repeated means that the problem has another column too.
	Repeated bool

	problem store.ProblemRow
}

// AssignmentID is that of the Assignment, or store.Practice.
func (c Column) AssignmentID() string {
	if c.Assignment == nil {
		return store.Practice
	}
	return c.Assignment.ID
}

func (c Column) key(userID string) store.MarkKey {
	return store.MarkKey{UserID: userID, ProblemID: c.ProblemID, AssignmentID: c.AssignmentID()}
}

// Cell is one student's mark in one Column.
type Cell struct {
	Column
	// Mark has the automatic points. Manual is zero without a Rubric.
	marking.Mark
	Manual marking.ManualResult
	// Deadlines are this student's, and nil for a practice problem.
	Deadlines *marking.DeadlinePolicy
	Override  *store.Override
	// Verdict is that of the best submission.
	Verdict problem.Verdict
	// Extended means that the student has more time than their section.
	Extended bool
	// Withheld means that the reader may not know of the problem now. The cell then has only its points.
	Withheld bool
}

// Earned is the points that count.
func (c Cell) Earned() float64 {
	if c.Override != nil {
		return c.Override.Points
	}
	return c.Computed()
}

// Possible is the most that the problem is worth.
func (c Cell) Possible() float64 { return c.Column.Points }

// Undecided reports whether the points wait on a verdict.
func (c Cell) Undecided() bool { return c.Pending && c.Override == nil }

// Row is one student. Total covers assignments only.
type Row struct {
	User      store.User
	Cells     []Cell
	Total     float64
	Undecided bool
}

// Book is students by problems.
type Book struct {
	Columns  []Column
	Rows     []Row
	Possible float64
}

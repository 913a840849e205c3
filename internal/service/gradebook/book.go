package gradebook

import (
	"judge/internal/core/store"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
)

// Column is a problem in one assignment, or as practice.
type Column struct {
	ProblemID, ProblemTitle string
	Points                  float64
	// Hidden means that students cannot see the problem, whatever its assignment says.
	Hidden bool
	// Assignment is nil for a practice problem. It holds no extensions.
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

// Cell is one student's mark in one Column.
type Cell struct {
	Column
	marking.Mark
	// Deadlines are this student's, and nil for a practice problem.
	Deadlines *marking.DeadlinePolicy
	Override  *store.Override
	// Verdict is that of the best submission.
	Verdict problem.Verdict
}

// Earned is the points that count.
func (c Cell) Earned() float64 {
	if c.Override != nil {
		return c.Override.Points
	}
	return c.Mark.Points
}

// Possible is the most that the problem is worth.
func (c Cell) Possible() float64 { return c.Column.Points }

// Undecided reports whether the points wait on a verdict.
func (c Cell) Undecided() bool { return c.Pending && c.Override == nil }

// Extended reports whether the student has a deadline of their own.
func (c Cell) Extended() bool { return c.Deadlines != nil && !c.Deadlines.Due.Equal(c.Assignment.Due) }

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

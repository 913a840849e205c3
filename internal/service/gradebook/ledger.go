package gradebook

import (
	"cmp"
	"slices"

	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// practicePoints is what a problem in no assignment is shown out of. It adds nothing to a total.
const practicePoints = 100

// ledger is all that a course's marks depend on, apart from the submissions. It depends neither on the reader nor on the
// clock, so no total moves unless something is stored.
type ledger struct {
	q        store.CourseQueries
	syllabus problemset.Syllabus
	// columns has the problems of the assignments, by deadline, and then the practice problems.
	columns []Column
	// assignments are by id. Unlike a column's own, they have their extensions.
	assignments map[string]*store.Assignment
	overrides   map[store.MarkKey]*store.Override
}

// readLedger reads what is needed for the row of one user, or of problemset.Everyone.
func readLedger(q store.CourseQueries, userID string) (ledger, error) {
	syllabus, syllabusErr := problemset.ReadSyllabus(q, userID)
	problems, problemsErr := q.Problems()
	overrides, err := q.Overrides(userID)
	l := ledger{q: q, syllabus: syllabus, columns: columns(syllabus, problems), assignments: map[string]*store.Assignment{}, overrides: map[store.MarkKey]*store.Override{}}
	for _, o := range overrides {
		l.overrides[o.MarkKey] = &o
	}
	for _, a := range syllabus.Assignments {
		l.assignments[a.ID] = &a
	}
	return l, cmp.Or(syllabusErr, problemsErr, err)
}

func columns(syllabus problemset.Syllabus, problems []store.ProblemRow) (all []Column) {
	count := map[string]int{}
	add := func(p store.ProblemRow, points float64, assignment *store.Assignment) {
		all = append(all, Column{ProblemID: p.ID, ProblemTitle: p.Title, Points: points, Hidden: !p.Published, Assignment: assignment, problem: p})
		count[p.ID]++
	}
	for _, assignment := range syllabus.Assignments {
		assignment = assignment.ForEveryone()
		for _, assigned := range assignment.Problems {
			if at := slices.IndexFunc(problems, func(p store.ProblemRow) bool { return p.ID == assigned.ProblemID }); at >= 0 {
				add(problems[at], assigned.Points, &assignment)
			}
		}
	}
	for _, p := range problems {
		if count[p.ID] == 0 {
			add(p, practicePoints, nil)
		}
	}
	for i := range all {
		all[i].Repeated = count[all[i].ProblemID] > 1
	}
	return all
}

// blankCells are a user's cells before any submission is looked at.
func (l ledger) blankCells(userID string) []Cell {
	cells := make([]Cell, len(l.columns))
	for i, column := range l.columns {
		if i > 0 && column.Assignment == l.columns[i-1].Assignment {
			cells[i] = cells[i-1]
		} else {
			assignment := l.assignments[column.AssignmentID()]
			cells[i] = Cell{Deadlines: l.syllabus.DeadlinesFor(assignment, userID), Extended: l.syllabus.Extended(assignment, userID)}
		}
		cells[i].Column, cells[i].Override = column, l.overrides[column.key(userID)]
	}
	return cells
}

// row works out all of a user's marks.
func (l ledger) row(user store.User) (Row, error) {
	attempts, err := l.q.Attempts(user.ID)
	byMark := map[store.MarkKey][]store.Attempt{}
	for _, a := range attempts {
		key := store.MarkKey{UserID: user.ID, ProblemID: a.ProblemID, AssignmentID: a.AssignmentID}
		byMark[key] = append(byMark[key], a)
	}
	row := Row{User: user, Cells: l.blankCells(user.ID)}
	for i := range row.Cells {
		cell := &row.Cells[i]
		if l.mark(cell, byMark[cell.key(user.ID)]); cell.Assignment != nil {
			row.Total, row.Undecided = marking.Round(row.Total+cell.Earned()), row.Undecided || cell.Undecided()
		}
	}
	return row, err
}

func (l ledger) mark(cell *Cell, attempts []store.Attempt) {
	marked := make([]marking.Attempt, len(attempts))
	for i, a := range attempts {
		marked[i] = a.ForMarking()
	}
	cell.Mark = marking.Best(marked, cell.Possible(), cell.Deadlines, l.syllabus.Zone)
	if at := slices.IndexFunc(attempts, func(a store.Attempt) bool { return a.ID == cell.Best.ID }); at >= 0 {
		cell.Verdict = attempts[at].Verdict
	}
}

// possible is the sum of the points of those columns that are in an assignment.
func possible(columns []Column) (sum float64) {
	for _, column := range columns {
		if column.Assignment != nil {
			sum = marking.Round(sum + column.Points)
		}
	}
	return sum
}

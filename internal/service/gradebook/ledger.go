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

// ledger is all that a course's marks depend on, apart from each student's own work. It depends neither on the reader nor on the
// clock, so no total moves unless something is stored.
type ledger struct {
	q        store.CourseQueries
	syllabus problemset.Syllabus
	// columns has the problems of the assignments, by deadline, and then the practice problems.
	columns []Column
	// assignments are by id. Unlike a column's own, they have their extensions.
	assignments map[string]*store.Assignment
	overrides   map[store.MarkKey]*store.Override
	rubrics     map[store.RubricKey]*store.Rubric
}

// readLedger reads what is needed for the row of one user, or of problemset.Everyone.
func readLedger(q store.CourseQueries, userID string) (ledger, error) {
	syllabus, syllabusErr := problemset.ReadSyllabus(q, userID)
	problems, problemsErr := q.Problems()
	rubrics, rubricsErr := q.Rubrics()
	overrides, err := q.Overrides(userID)
	l := ledger{q: q, syllabus: syllabus, rubrics: rubrics, assignments: map[string]*store.Assignment{}, overrides: map[store.MarkKey]*store.Override{}}
	l.columns = l.columnsOf(problems)
	for _, o := range overrides {
		l.overrides[o.MarkKey] = &o
	}
	for _, a := range syllabus.Assignments {
		l.assignments[a.ID] = &a
	}
	return l, cmp.Or(syllabusErr, problemsErr, rubricsErr, err)
}

func (l ledger) columnsOf(problems []store.ProblemRow) (all []Column) {
	count := map[string]int{}
	add := func(p store.ProblemRow, points float64, assignment *store.Assignment) {
		column := Column{ProblemID: p.ID, ProblemTitle: p.Title, Points: points, Automatic: points, Hidden: !p.Published, Assignment: assignment, problem: p}
		if column.Rubric = l.rubrics[column.key("").RubricKey()]; column.ManualPossible() > 0 {
			column.Points = marking.Round(points + column.ManualPossible())
		}
		all = append(all, column)
		count[p.ID]++
	}
	for _, assignment := range l.syllabus.Assignments {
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
	w, err := l.workOf(user.ID)
	return l.rowFrom(user, w), err
}

func (l ledger) rowFrom(user store.User, w work) Row {
	row := Row{User: user, Cells: l.blankCells(user.ID)}
	l.mark(row.Cells, w)
	for i := range row.Cells {
		if cell := &row.Cells[i]; cell.Assignment != nil {
			row.Total, row.Undecided = marking.Round(row.Total+cell.Earned()), row.Undecided || cell.Undecided()
		}
	}
	return row
}

// mark fills in blank cells from their user's work.
func (l ledger) mark(cells []Cell, w work) {
	attempts, byProblem := w.attempts, make(map[string][]store.Attempt, len(cells))
	for from, to := 0, 1; to <= len(attempts); to++ {
		if to == len(attempts) || attempts[to].ProblemID != attempts[from].ProblemID {
			byProblem[attempts[from].ProblemID], from = attempts[from:to], to
		}
	}
	var counted []marking.Attempt
	for i := range cells {
		cell, own := &cells[i], byProblem[cells[i].ProblemID]
		counted = counted[:0]
		for _, a := range own {
			if a.AssignmentID == cell.AssignmentID() {
				counted = append(counted, a.ForMarking())
			}
		}
		cell.Mark = marking.Best(counted, cell.Automatic, cell.Deadlines, l.syllabus.Zone)
		if r := cell.Rubric; r != nil {
			cell.Manual = r.Result(w.markUnder(r.RubricKey), counted, *cell.Deadlines, l.syllabus.Zone)
		}
		if at := slices.IndexFunc(own, func(a store.Attempt) bool { return a.ID == cell.Best.ID }); at >= 0 {
			cell.Verdict = own[at].Verdict
		}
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

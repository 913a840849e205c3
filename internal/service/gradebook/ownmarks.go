package gradebook

import (
	"cmp"
	"context"
	"time"

	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// Marks gives the gradebook with only one user's row. A student may ask only for their own, and gets the same total as staff.
func (svc *Service) Marks(ctx context.Context, actor access.Actor, userID string) (Book, error) {
	if err := actor.Require(userID == actor.ID || actor.SeesAll()); err != nil {
		return Book{}, err
	}
	q := svc.db.ReadAs(ctx, actor)
	user, userErr := q.User(userID)
	l, err := readLedger(q, userID)
	if err = cmp.Or(userErr, err); err != nil {
		return Book{}, err
	}
	row, err := l.row(user)
	if !actor.SeesAll() {
		row.Cells = l.forStudent(actor, row.Cells, svc.db.Now())
	}
	book := Book{Rows: []Row{row}}
	for _, cell := range row.Cells {
		book.Columns = append(book.Columns, cell.Column)
	}
	book.Possible = possible(book.Columns)
	return book, err
}

// forStudent drops the cells that a student may not know of. One that is part of their total stays, with only its points.
func (l ledger) forStudent(student access.Actor, cells []Cell, now time.Time) (shown []Cell) {
	count := map[string]int{}
	for _, cell := range cells {
		a := l.assignments[cell.AssignmentID()]
		if r := cell.Rubric; r != nil {
			// The items that were not chosen, and a mark that is not released, are for staff alone.
			if cell.Rubric = (&store.Rubric{Rubric: marking.Rubric{Points: r.Points}, Released: r.Released}); !r.Released {
				cell.Manual = marking.ManualResult{}
			}
		}
		switch {
		case l.syllabus.ShowsProblem(student, cell.problem, now) && (a == nil || l.syllabus.ShowsProblemsOf(student, *a, now)):
			shown = append(shown, cell)
			count[cell.ProblemID]++
		case a != nil && (l.syllabus.Shows(student, *a, now) || cell.Override != nil):
			shown = append(shown, cell.withheld())
		}
	}
	for i := range shown {
		shown[i].Repeated = count[shown[i].ProblemID] > 1
		if a := shown[i].Assignment; a != nil {
			// The list would name the problems that are withheld.
			a.Problems = nil
		}
	}
	return shown
}

func (c Cell) withheld() Cell {
	kept := Cell{
		Column: Column{Points: c.Possible(), Assignment: c.Assignment}, Deadlines: c.Deadlines, Extended: c.Extended, Withheld: true,
		Mark: marking.Mark{Points: c.Computed(), AtMost: marking.Round(c.AtMost + c.ManualPoints()), Pending: c.Pending},
	}
	if c.Override != nil {
		kept.Override = &store.Override{Points: c.Override.Points, Reason: c.Override.Reason}
	}
	return kept
}

// Cell gives one of the Marks. A key that names no assignment means the problem's first column.
func (svc *Service) Cell(ctx context.Context, actor access.Actor, key store.MarkKey) (store.User, Cell, error) {
	marks, err := svc.Marks(ctx, actor, key.UserID)
	if err != nil {
		return store.User{}, Cell{}, err
	}
	row := marks.Rows[0]
	for _, cell := range row.Cells {
		if cell.ProblemID == key.ProblemID && (key.AssignmentID == "" || key.AssignmentID == cell.AssignmentID()) {
			return row.User, cell, nil
		}
	}
	return store.User{}, Cell{}, store.ErrNotFound
}

package gradebook

import (
	"cmp"
	"context"

	"judge/internal/core/access"
	"judge/internal/core/problemset"
)

// Class gives the gradebook with a row for each active student.
func (svc *Service) Class(ctx context.Context, actor access.Actor) (Book, error) {
	if err := actor.MustSeeAll(); err != nil {
		return Book{}, err
	}
	q := svc.db.ReadAs(ctx, actor)
	students, studentsErr := q.ActiveStudents()
	l, err := readLedger(q, problemset.Everyone)
	book := Book{Columns: l.columns, Rows: make([]Row, len(students)), Possible: possible(l.columns)}
	err = cmp.Or(studentsErr, err)
	for i := 0; i < len(students) && err == nil; i++ {
		book.Rows[i], err = l.row(students[i])
	}
	return book, err
}

package gradebook

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"judge/internal/base/panics"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// Scope is a part of the gradebook. The zero Scope is the whole class, with the assignments that have opened. No Scope
// changes a total.
type Scope struct {
	// SectionID is empty for the whole class.
	SectionID string
	Extras
}

// Extras are the kinds of column that stay out unless they are asked for.
type Extras struct {
	// Practice and Drafts are the problems in no assignment, published or not. Unopened are the assignments that have
	// opened for nobody.
	Practice, Drafts, Unopened bool
}

// Everything is the Scope that leaves nothing out.
var Everything = Scope{Extras: Extras{Practice: true, Drafts: true, Unopened: true}}

// Stream is a gradebook whose rows are worked out as they are read, since a large class's would not fit in memory. It is
// for the length of one request.
type Stream struct {
	Columns []Column
	// Possible is what the totals are out of. It has the points of unopened assignments only if the Scope asks for those.
	Possible float64
	// Available are the extras that the course has, whether or not they were asked for.
	Available Extras

	q      store.CourseQueries
	scope  Scope
	ledger ledger
	// students are those in the scope, by sign-in name.
	students []store.User
	// sections has the names of the course's, by id.
	sections map[string]string
	now      time.Time
	// read is safe for concurrent use.
	read func(store.User) (Row, error)
}

// Stream gives the gradebook with a row for each active student in the scope.
func (svc *Service) Stream(ctx context.Context, actor access.Actor, scope Scope) (Stream, error) {
	if err := actor.MustSeeAll(); err != nil {
		return Stream{}, err
	}
	q := svc.db.ReadAs(ctx, actor)
	students, studentsErr := q.ActiveStudents()
	sections, sectionsErr := q.Sections()
	l, err := readLedger(q, problemset.Everyone)
	s := Stream{q: q, scope: scope, ledger: l, sections: map[string]string{}, now: svc.db.Now()}
	s.students = slices.DeleteFunc(students, func(u store.User) bool { return !u.IsIn(scope.SectionID) })
	for _, section := range sections {
		s.sections[section.ID] = section.Name
	}
	places := s.chooseColumns(l)
	s.read = func(student store.User) (Row, error) {
		// The total is of all the ledger's cells, so it is the same in every scope.
		row, err := l.row(student)
		for to, from := range places {
			row.Cells[to] = row.Cells[from]
		}
		row.Cells = row.Cells[:len(places)]
		return row, cmp.Or(err, ctx.Err())
	}
	return s, cmp.Or(studentsErr, sectionsErr, err)
}

// chooseColumns takes those of a ledger that are in the scope, and gives their places in it. An unopened assignment in
// which someone has an override stays, or their total would be more than the sum of the figures shown.
func (s *Stream) chooseColumns(l ledger) (places []int) {
	overridden := map[string]bool{}
	for key := range l.overrides {
		overridden[key.AssignmentID] = true
	}
	for i, column := range l.columns {
		wanted := true
		switch {
		case column.Assignment == nil && column.Hidden:
			wanted, s.Available.Drafts = s.scope.Drafts, true
		case column.Assignment == nil:
			wanted, s.Available.Practice = s.scope.Practice, true
		case s.unopened(column.Assignment) && !s.scope.Unopened:
			wanted, s.Available.Unopened = overridden[column.Assignment.ID], true
		default:
			s.Possible = marking.Round(s.Possible + column.Points)
			s.Available.Unopened = s.Available.Unopened || s.unopened(column.Assignment)
		}
		if wanted {
			s.Columns, places = append(s.Columns, column), append(places, i)
		}
	}
	return places
}

func (s Stream) unopened(a *store.Assignment) bool {
	return a != nil && s.now.Before(problemset.FirstOpening(*a))
}

// Size counts the rows.
func (s Stream) Size() int { return len(s.students) }

// Section is the name of the Scope's, and empty for the whole class.
func (s Stream) Section() string { return s.sections[s.scope.SectionID] }

// SectionName is empty for a user who is in no section.
func (s Stream) SectionName(user store.User) string { return s.sections[user.SectionID] }

// EachRow gives the rows to use, by sign-in name, and stops at the first error.
func (s Stream) EachRow(use func(Row) error) error { return inParallel(s.students, s.read, use) }

// inParallel works out a result for each student on several cores, and gives the results to use in order. It holds only a
// few at a time, and leaves some of the database's connections to other requests.
func inParallel[T any](students []store.User, work func(store.User) (T, error), use func(T) error) error {
	const batchSize, maxWorkers = 50, 4
	for batch := range slices.Chunk(students, batchSize) {
		var group errgroup.Group
		group.SetLimit(min(maxWorkers, runtime.GOMAXPROCS(0)))
		results := make([]T, len(batch))
		for i, student := range batch {
			group.Go(func() error {
				return panics.Catch(func() (err error) {
					results[i], err = work(student)
					return err
				})
			})
		}
		err := group.Wait()
		for i := 0; i < len(results) && err == nil; i++ {
			err = use(results[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

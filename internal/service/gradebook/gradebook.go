package gradebook

import (
	"cmp"
	"context"
	"slices"
	"time"

	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// practicePoints is what a problem in no assignment is shown out of. It adds nothing to a total.
const practicePoints = 100

// Class gives the gradebook with a row for each active student.
func (svc *Service) Class(ctx context.Context, actor access.Actor) (Book, error) {
	if err := actor.MustSeeAll(); err != nil {
		return Book{}, err
	}
	q := svc.db.ReadAs(ctx, actor)
	students, err := q.ActiveStudents()
	if err != nil {
		return Book{}, err
	}
	return svc.book(q, actor, students, "")
}

// Marks gives the gradebook with only one user's row. A student may ask only for their own.
func (svc *Service) Marks(ctx context.Context, actor access.Actor, userID string) (Book, error) {
	if err := actor.Require(userID == actor.ID || actor.SeesAll()); err != nil {
		return Book{}, err
	}
	q := svc.db.ReadAs(ctx, actor)
	user, err := q.User(userID)
	if err != nil {
		return Book{}, err
	}
	return svc.book(q, actor, []store.User{user}, userID)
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

// book makes a row for each of the users. onlyUserID, if not empty, says that there is no other, which saves reading.
func (svc *Service) book(q store.CourseQueries, actor access.Actor, users []store.User, onlyUserID string) (book Book, err error) {
	syllabus, syllabusErr := problemset.ReadSyllabus(q, onlyUserID)
	problems, problemsErr := svc.problems.Visible(q, actor)
	revisions, revisionsErr := q.Revisions(onlyUserID, "")
	overrides, err := q.Overrides(onlyUserID)
	if err := cmp.Or(syllabusErr, problemsErr, revisionsErr, err); err != nil {
		return book, err
	}
	overridden := map[store.MarkKey]*store.Override{}
	for _, o := range overrides {
		overridden[o.MarkKey] = &o
	}
	// A column's own copy of its assignment has no extensions.
	withExtensions := map[string]*store.Assignment{}
	for _, assignment := range syllabus.Assignments {
		withExtensions[assignment.ID] = &assignment
	}
	book.Columns, book.Possible = columns(syllabus, problems, actor, svc.db.Now())
	for _, user := range users {
		row := Row{User: user, Cells: make([]Cell, 0, len(book.Columns))}
		for _, column := range book.Columns {
			key := store.MarkKey{UserID: user.ID, ProblemID: column.ProblemID, AssignmentID: column.AssignmentID()}
			assignment := withExtensions[key.AssignmentID]
			cell := Cell{Column: column, Deadlines: syllabus.DeadlinesFor(assignment, user.ID), Override: overridden[key]}
			if revision := revisions.Of(user.ID, column.ProblemID); revision > 0 {
				earned, err := svc.marks.Get(markID{actor.CourseID, key}, inputsOf(cell, revision, syllabus.Zone), func() (cachedMark, error) {
					submissions, err := q.SubmissionsFor(key)
					return newCachedMark(syllabus.Mark(assignment, user.ID, submissions, column.Points), submissions), err
				})
				if err != nil {
					return book, err
				}
				cell.Mark, cell.Verdict = earned.Mark, earned.verdict
			}
			row.add(cell)
		}
		book.Rows = append(book.Rows, row)
	}
	return book, nil
}

func (r *Row) add(cell Cell) {
	if r.Cells = append(r.Cells, cell); cell.Assignment != nil {
		r.Total, r.Undecided = marking.Round(r.Total+cell.Earned()), r.Undecided || cell.Undecided()
	}
}

// columns lists the problems of the assignments that the actor may know of, by deadline, and then the practice problems.
// possible is the sum of the assignments' points.
func columns(syllabus problemset.Syllabus, visible []store.ProblemRow, actor access.Actor, now time.Time) (all []Column, possible float64) {
	count := map[string]int{}
	add := func(p store.ProblemRow, points float64, assignment *store.Assignment) {
		all = append(all, Column{ProblemID: p.ID, ProblemTitle: p.Title, Points: points, Hidden: !p.Published, Assignment: assignment, problem: p})
		count[p.ID]++
	}
	for _, assignment := range syllabus.Assignments {
		assignment = assignment.ForEveryone()
		for _, assigned := range assignment.Problems {
			at := slices.IndexFunc(visible, func(p store.ProblemRow) bool { return p.ID == assigned.ProblemID })
			if at >= 0 && syllabus.Shows(actor, assignment, now) {
				add(visible[at], assigned.Points, &assignment)
				possible = marking.Round(possible + assigned.Points)
			}
		}
	}
	for _, p := range visible {
		if len(syllabus.WithProblem(p.ID)) == 0 {
			add(p, practicePoints, nil)
		}
	}
	for i := range all {
		all[i].Repeated = count[all[i].ProblemID] > 1
	}
	return all, possible
}

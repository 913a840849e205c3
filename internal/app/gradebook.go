package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
)

// practicePoints is what a problem in no assignment is shown out of. It adds nothing to a total.
const practicePoints = 100

// Column is a problem in the gradebook.
type Column struct {
	ProblemID, ProblemTitle string
	Points                  float64
	// Hidden means that students cannot see the problem, whatever its assignment says.
	Hidden bool
	// Assignment is nil for a practice problem. It holds no extensions.
	Assignment *Assignment

	version int
}

// Cell is one student on one problem.
type Cell struct {
	Column
	marking.Mark
	// Terms are this student's, and nil for a practice problem.
	Terms    *marking.DeadlinePolicy
	Override *store.Override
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
func (c Cell) Extended() bool { return c.Terms != nil && !c.Terms.Due.Equal(c.Assignment.Due) }

// Row is one student. Total covers assignments only.
type Row struct {
	User      User
	Cells     []Cell
	Total     float64
	Undecided bool
}

// Gradebook is students by problems.
type Gradebook struct {
	Columns  []Column
	Rows     []Row
	Possible float64
}

func attemptsOf(submissions []Submission) []marking.Attempt {
	attempts := make([]marking.Attempt, len(submissions))
	for i, s := range submissions {
		verdict := s.Grading.Verdict
		attempts[i] = marking.Attempt{
			ID: s.ID, Received: s.ReceivedAt, Score: s.Grading.Score, Stale: s.Stale,
			Pending: verdict == "" || verdict == problem.JudgeError, Free: verdict == problem.CompileError || verdict == problem.JudgeError,
		}
	}
	return attempts
}

// Gradebook has a row for each active student.
func (a *App) Gradebook(ctx context.Context, actor Actor) (Gradebook, error) {
	users, err := a.People(ctx, actor)
	if err != nil {
		return Gradebook{}, err
	}
	return a.gradebook(a.store.Read(ctx), actor, activeStudents(users), "")
}

// Marks is the gradebook with only one user's row: the actor's own, unless the actor is staff.
func (a *App) Marks(ctx context.Context, actor Actor, userID string) (Gradebook, error) {
	if err := actor.require(userID == actor.ID || actor.SeesAll()); err != nil {
		return Gradebook{}, err
	}
	q := a.store.Read(ctx)
	user, err := q.User(userID)
	if err != nil {
		return Gradebook{}, err
	}
	return a.gradebook(q, actor, []User{user}, userID)
}

// Cell is one of the Marks.
func (a *App) Cell(ctx context.Context, actor Actor, userID, problemID string) (User, Cell, error) {
	marks, err := a.Marks(ctx, actor, userID)
	if err != nil {
		return User{}, Cell{}, err
	}
	row := marks.Rows[0]
	if at := slices.IndexFunc(row.Cells, func(c Cell) bool { return c.ProblemID == problemID }); at >= 0 {
		return row.User, row.Cells[at], nil
	}
	return User{}, Cell{}, ErrNotFound
}

type cellKey struct{ userID, problemID string }

func groupByCell(submissions []Submission) map[cellKey][]Submission {
	groups := map[cellKey][]Submission{}
	for _, submission := range submissions {
		key := cellKey{submission.UserID, submission.ProblemID}
		groups[key] = append(groups[key], submission)
	}
	return groups
}

func (a *App) gradebook(q store.Queries, actor Actor, users []User, onlyUserID string) (book Gradebook, err error) {
	s, err := readSyllabus(q)
	if err != nil {
		return book, err
	}
	problems, err := a.visibleProblems(q, actor)
	if err != nil {
		return book, err
	}
	stamps, stampsErr := stampsOf(q, onlyUserID, "")
	overrides, err := q.Overrides(onlyUserID)
	if err := cmp.Or(stampsErr, err); err != nil {
		return book, err
	}
	overridden := map[cellKey]*store.Override{}
	for _, o := range overrides {
		overridden[cellKey{o.UserID, o.ProblemID}] = &o
	}
	book.Columns, book.Possible = s.columns(problems)
	for _, user := range users {
		row := Row{User: user}
		for _, column := range book.Columns {
			key := cellKey{user.ID, column.ProblemID}
			cell := Cell{Column: column, Terms: s.termsFor(s.holding(column.ProblemID), user.ID), Override: overridden[key]}
			if err := a.mark(q, &cell, key, stamps[key], s.zone); err != nil {
				return book, err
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

// stampsOf takes a user's id, a problem's, or neither. A cell with no submission has the stamp 0.
func stampsOf(q store.Queries, userID, problemID string) (map[cellKey]int64, error) {
	listed, err := q.Stamps(userID, problemID)
	stamps := make(map[cellKey]int64, len(listed))
	for _, stamp := range listed {
		stamps[cellKey{stamp.UserID, stamp.ProblemID}] = stamp.Value
	}
	return stamps, err
}

func submissionsOf(q store.Queries, key cellKey, stamp int64) ([]Submission, error) {
	if stamp == 0 {
		return nil, nil
	}
	return q.Submissions(SubmissionFilter{UserID: key.userID, ProblemID: key.problemID})
}

// markBasis is all that a mark depends on.
type markBasis struct {
	stamp              int64
	version            int
	points, penalty    float64
	opens, due, closes int64
	zone               *time.Location
}

type earning struct {
	marking.Mark
	verdict problem.Verdict
}

// mark fills in what the cell's submissions have earned.
func (a *App) mark(q store.Queries, cell *Cell, key cellKey, stamp int64, zone *time.Location) error {
	if stamp == 0 {
		return nil
	}
	basis := markBasis{stamp: stamp, version: cell.version, points: cell.Possible(), zone: zone}
	if t := cell.Terms; t != nil {
		basis.penalty, basis.opens, basis.due, basis.closes = t.PenaltyPercent, t.Opens.UnixMilli(), t.Due.UnixMilli(), t.Closes.UnixMilli()
	}
	earned, err := a.marks.get(key, basis, func() (earning, error) {
		submissions, err := submissionsOf(q, key, stamp)
		earned := earning{Mark: marking.Best(attemptsOf(submissions), cell.Possible(), cell.Terms, zone)}
		if at := slices.IndexFunc(submissions, func(s Submission) bool { return s.ID == earned.Best.ID }); at >= 0 {
			earned.verdict = submissions[at].Grading.Verdict
		}
		return earned, err
	})
	cell.Mark, cell.Verdict = earned.Mark, earned.verdict
	return err
}

// columns puts the assignments' problems first, by deadline.
func (s syllabus) columns(visible []store.ProblemRow) (columns []Column, possible float64) {
	for _, assignment := range s.assignments {
		assignment.Extensions = nil
		for _, assigned := range assignment.Problems {
			if at := slices.IndexFunc(visible, func(p store.ProblemRow) bool { return p.ID == assigned.ProblemID }); at >= 0 {
				p := visible[at]
				columns = append(columns, Column{ProblemID: p.ID, ProblemTitle: p.Title, Points: assigned.Points, Hidden: !p.Published, Assignment: &assignment, version: p.Version})
				possible = marking.Round(possible + assigned.Points)
			}
		}
	}
	for _, p := range visible {
		if s.holding(p.ID) == nil {
			columns = append(columns, Column{ProblemID: p.ID, ProblemTitle: p.Title, Points: practicePoints, Hidden: !p.Published, version: p.Version})
		}
	}
	return columns, possible
}

// SetOverride sets a student's points, whatever they submit afterwards. Nil points remove the override.
func (a *App) SetOverride(ctx context.Context, actor Actor, userID, problemID string, points *float64, reason string, extraCredit bool) error {
	if err := actor.mustTeach(); err != nil {
		return err
	}
	user, cell, err := a.Cell(ctx, actor, userID, problemID)
	if err != nil {
		return err
	}
	return a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		if points == nil {
			return message.New("log.override-removed", "Problem", problemID, "Name", user.Name), q.DeleteOverride(problemID, userID)
		}
		if reason, err = oneLine(reason, "note", MaxNoteLength); err != nil {
			return entry, err
		}
		if reason == "" || !(*points >= 0 && *points <= MaxPoints) {
			return entry, message.New("grade.bad-override", "Max", MaxPoints)
		}
		if *points > cell.Possible() && !extraCredit {
			return entry, message.New("grade.above-possible", "Possible", cell.Possible())
		}
		override := store.Override{ProblemID: problemID, UserID: userID, Points: marking.Round(*points), Reason: reason}
		return message.New("log.override", "Problem", problemID, "Name", user.Name, "From", cell.Earned(), "To", override.Points, "Reason", reason), q.SetOverride(override)
	})
}

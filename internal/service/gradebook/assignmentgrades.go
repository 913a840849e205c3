package gradebook

import (
	"cmp"
	"slices"
	"time"

	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// ByAssignment gives a course's grades as a learning system gets them: one for each assignment, and only once released.
// It checks nobody.
type ByAssignment struct{}

// Assignments lists them by deadline.
func (ByAssignment) Assignments(q store.CourseQueries, now time.Time) ([]marking.AssignmentSummary, error) {
	l, err := readLedger(q, problemset.Everyone)
	if err != nil {
		return nil, err
	}
	var all []marking.AssignmentSummary
	for _, a := range l.summaries(l.columns, now) {
		all = append(all, a.AssignmentSummary)
	}
	return all, nil
}

// summary is an assignment as a learning system sees it, whether through ByAssignment or in a PlatformExport.
type summary struct {
	marking.AssignmentSummary
	// Unopened and InExam are true even where the Hold names another reason. InExam means an exam that has opened, and has
	// not ended for everyone.
	Unopened, InExam bool

	// from and to bound its cells in a row.
	from, to int
}

// summaries has each assignment by deadline. The columns are the ledger's, less any whole assignments.
func (l ledger) summaries(columns []Column, now time.Time) (all []summary) {
	to := 0
	for _, a := range l.syllabus.Assignments {
		from := to
		for to < len(columns) && columns[to].AssignmentID() == a.ID {
			to++
		}
		s := summary{Unopened: now.Before(problemset.FirstOpening(a)), from: from, to: to}
		s.AssignmentSummary = marking.AssignmentSummary{ID: a.ID, Title: a.Title, Due: a.Due.In(l.syllabus.Zone), Possible: possible(columns[from:to])}
		s.InExam = !s.Unopened && a.Exam != nil && now.Before(l.syllabus.EndsForAll(&a))
		switch {
		case s.Possible == 0:
			s.Hold = marking.HeldPointless
		case s.Unopened:
			s.Hold = marking.HeldUnopened
		case slices.ContainsFunc(columns[from:to], Column.Unreleased):
			s.Hold = marking.HeldUnreleased
		case s.InExam:
			s.Hold = marking.HeldInExam
		}
		all = append(all, s)
	}
	return all
}

// EachGrade gives every active student's grades. It leaves out those that should stay as they were last given, which are
// the ones that wait for a time or for a first verdict. One whose marks are not released has no points, so that undoing a
// release takes it back.
func (ByAssignment) EachGrade(q store.CourseQueries, now time.Time, use func(marking.Grade)) error {
	students, studentsErr := q.ActiveStudents()
	l, err := readLedger(q, problemset.Everyone)
	if err = cmp.Or(studentsErr, err); err != nil {
		return err
	}
	summaries := l.summaries(l.columns, now)
	return inParallel(students, l.row, func(row Row) error {
		for _, a := range summaries {
			if grade, settled := gradeOf(a.AssignmentSummary, row.Cells[a.from:a.to], now); settled {
				grade.UserID = row.User.ID
				use(grade)
			}
		}
		return nil
	})
}

func gradeOf(a marking.AssignmentSummary, cells []Cell, now time.Time) (grade marking.Grade, settled bool) {
	grade = marking.Grade{AssignmentID: a.ID, Possible: a.Possible}
	switch total := sum(cells); {
	case a.Hold == marking.HeldUnreleased, a.Hold == marking.HeldPointless, total.Blank():
		return grade, true
	case a.Hold != "", now.Before(cells[0].Deadlines.Opens), total.Undecided() && total.Points == 0:
		return grade, false
	default:
		grade.Points = &total.Points
	}
	for i := range cells {
		if received := cells[i].Best.Received; received.After(grade.SubmittedAt) {
			grade.SubmittedAt = received
		}
	}
	return grade, true
}

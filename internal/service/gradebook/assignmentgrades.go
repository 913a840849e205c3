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
	return l.summaries(now), nil
}

func (l ledger) summaries(now time.Time) (all []marking.AssignmentSummary) {
	for _, a := range l.syllabus.Assignments {
		columns := slices.DeleteFunc(slices.Clone(l.columns), func(c Column) bool { return c.AssignmentID() != a.ID })
		summary := marking.AssignmentSummary{ID: a.ID, Title: a.Title, Due: a.Due.In(l.syllabus.Zone), Possible: possible(columns)}
		switch {
		case summary.Possible == 0:
			summary.Hold = marking.HeldPointless
		case now.Before(problemset.FirstOpening(a)):
			summary.Hold = marking.HeldUnopened
		case slices.ContainsFunc(columns, Column.Unreleased):
			summary.Hold = marking.HeldUnreleased
		case a.Exam != nil && now.Before(l.syllabus.EndsForAll(&a)):
			summary.Hold = marking.HeldInExam
		}
		all = append(all, summary)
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
	summaries := l.summaries(now)
	return inParallel(students, l.row, func(row Row) error {
		// The cells are in the order of the assignments.
		cells := row.Cells
		for _, a := range summaries {
			count := 0
			for count < len(cells) && cells[count].AssignmentID() == a.ID {
				count++
			}
			if grade, settled := gradeOf(a, cells[:count], now); settled {
				grade.UserID = row.User.ID
				use(grade)
			}
			cells = cells[count:]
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

package gradebook

import (
	"cmp"
	"maps"
	"slices"

	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// classState is a course's gradebook at one moment, with its rows yet to be worked out.
type classState struct {
	ledger
	// students and revisions are by user id.
	students  map[string]store.User
	revisions map[string]int64
}

func readClassState(q store.CourseQueries) (classState, error) {
	students, studentsErr := q.ActiveStudents()
	revisions, revisionsErr := q.RevisionSums()
	l, err := readLedger(q, problemset.Everyone)
	state := classState{ledger: l, students: make(map[string]store.User, len(students)), revisions: revisions}
	for _, student := range students {
		state.students[student.ID] = student
	}
	return state, cmp.Or(studentsErr, revisionsErr, err)
}

// Compare works out the gradebook under two views of a course, and gives whose points differ, by sign-in name. It knows
// nothing of what was changed. It only saves reading the submissions of a student whose marks have the same inputs in both.
func Compare(beforeChange, afterChange store.CourseQueries) (moves marking.Moves, err error) {
	before, beforeErr := readClassState(beforeChange)
	after, err := readClassState(afterChange)
	if err = cmp.Or(beforeErr, err); err != nil {
		return nil, err
	}
	either := maps.Clone(before.students)
	maps.Copy(either, after.students)
	for id, student := range either {
		if before.sameInputs(after, id) {
			continue
		}
		was, wasErr := before.standing(id)
		is, err := after.standing(id)
		if err = cmp.Or(wasErr, err); err != nil {
			return nil, err
		}
		if marks := movedMarks(was.cells, is.cells); len(marks) > 0 {
			moves = append(moves, marking.Move{UserID: id, UserName: student.Name, FullName: student.FullName, Before: was.total, After: is.total, Marks: marks})
		}
	}
	slices.SortFunc(moves, func(a, b marking.Move) int { return cmp.Compare(a.UserName, b.UserName) })
	return moves, nil
}

// sameInputs reports whether everything that goes into a student's points is the same in both states.
func (s classState) sameInputs(other classState, userID string) bool {
	_, listed := s.students[userID]
	_, listedInOther := other.students[userID]
	return listed == listedInOther && s.revisions[userID] == other.revisions[userID] && s.syllabus.Zone == other.syllabus.Zone &&
		slices.EqualFunc(graded(s.blankCells(userID)), graded(other.blankCells(userID)), func(a, b Cell) bool {
			return a.key(userID) == b.key(userID) && a.points() == b.points() && (a.Deadlines == nil || *a.Deadlines == *b.Deadlines)
		})
}

// graded leaves out practice, which is no grade unless an instructor has set its points.
func graded(cells []Cell) []Cell {
	return slices.DeleteFunc(cells, func(c Cell) bool { return c.Assignment == nil && c.Override == nil })
}

// standing is a student's graded cells with their total. It is zero for someone who is not in the gradebook.
type standing struct {
	cells []Cell
	total marking.Points
}

func (s classState) standing(userID string) (standing, error) {
	student, listed := s.students[userID]
	if !listed {
		return standing{}, nil
	}
	row, err := s.row(student)
	total := marking.Points{Listed: true, Earned: row.Total, Possible: possible(s.columns)}
	for _, cell := range row.Cells {
		if cell.Assignment != nil {
			total.AtMost = marking.Round(total.AtMost + cell.points().AtMost)
		}
	}
	return standing{graded(row.Cells), total}, err
}

func (c Cell) points() marking.Points {
	points := marking.Points{Listed: true, Earned: c.Earned(), AtMost: c.AtMost, Possible: c.Possible(), Overridden: c.Override != nil}
	if points.Overridden {
		points.AtMost = points.Earned
	}
	return points
}

// movedMarks pairs the cells of two rows, and keeps the pairs that differ.
func movedMarks(before, after []Cell) (marks []marking.MarkMove) {
	places := map[store.MarkKey]int{}
	markOf := func(c Cell) *marking.MarkMove {
		at, seen := places[c.key("")]
		if !seen {
			at, places[c.key("")] = len(marks), len(marks)
			marks = append(marks, marking.MarkMove{AssignmentID: c.AssignmentID(), ProblemID: c.ProblemID, ProblemTitle: c.ProblemTitle})
		}
		if c.Assignment != nil {
			marks[at].AssignmentTitle = c.Assignment.Title
		}
		return &marks[at]
	}
	for _, cell := range before {
		markOf(cell).Before = cell.points()
	}
	for _, cell := range after {
		markOf(cell).After = cell.points()
	}
	return slices.Clone(slices.DeleteFunc(marks, func(m marking.MarkMove) bool { return !m.Before.Differs(m.After) }))
}

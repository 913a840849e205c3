package gradebook

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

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
	// published is by problem id.
	published map[string]bool
	ended     bool
}

func readClassState(q store.CourseQueries) (classState, error) {
	students, studentsErr := q.ActiveStudents()
	revisions, revisionsErr := q.RevisionSums()
	course, courseErr := q.Course()
	l, err := readLedger(q, problemset.Everyone)
	state := classState{ledger: l, students: make(map[string]store.User, len(students)), revisions: revisions, published: map[string]bool{}, ended: !course.EndedAt.IsZero()}
	for _, column := range l.columns {
		state.published[column.ProblemID] = !column.Hidden
	}
	for _, student := range students {
		state.students[student.ID] = student
	}
	return state, cmp.Or(studentsErr, revisionsErr, courseErr, err)
}

func (s classState) standpoint(userID string) problemset.Standpoint {
	_, attends := s.students[userID]
	return problemset.Standpoint{Syllabus: s.syllabus, Published: s.published, Attends: attends && !s.ended}
}

// Compare works out the gradebook under two views of a course, and gives whose points differ or whose running exam is
// disrupted, by sign-in name. It knows nothing of what was changed.
// It only saves reading the submissions for marks that have the same inputs in both.
func Compare(beforeChange, afterChange store.CourseQueries, now time.Time) (moves marking.Moves, err error) {
	before, beforeErr := readClassState(beforeChange)
	after, err := readClassState(afterChange)
	if err = cmp.Or(beforeErr, err); err != nil {
		return nil, err
	}
	either := maps.Clone(before.students)
	maps.Copy(either, after.students)
	students := slices.SortedFunc(maps.Values(either), func(a, b store.User) int { return cmp.Compare(a.Name, b.Name) })
	c := &comparison{before: before, after: after, differing: differingInputs(before.ledger, after.ledger)}
	wholeMove := func(student store.User) (marking.Move, error) {
		move, err := c.moveOf(student)
		move.UserID, move.UserName, move.FullName = student.ID, student.Name, student.FullName
		move.Disruption = problemset.DisruptionOf(student.ID, before.standpoint(student.ID), after.standpoint(student.ID), now)
		return move, err
	}
	err = inParallel(students, wholeMove, func(move marking.Move) error {
		if len(move.Marks) > 0 || move.Disruption != nil {
			moves = append(moves, move)
		}
		return nil
	})
	return moves, err
}

type comparison struct {
	before, after classState
	// differing lists the problems whose columns or rubrics differ under problemset.Everyone, and under a user's id those whose
	// overrides do.
	differing map[string][]string
	// transaction guards the queries of after, which have only one connection.
	transaction sync.Mutex
}

// differingInputs gives comparison.differing.
func differingInputs(before, after ledger) map[string][]string {
	differing, was, is := map[string][]string{}, before.pointsSet(), after.pointsSet()
	for _, pair := range [][2]map[store.MarkKey]float64{{was, is}, {is, was}} {
		for key, points := range pair[0] {
			if other, inBoth := pair[1][key]; !inBoth || other != points {
				differing[key.UserID] = append(differing[key.UserID], key.ProblemID)
			}
		}
	}
	for _, pair := range [][2]ledger{{before, after}, {after, before}} {
		for key, rubric := range pair[0].rubrics {
			if other := pair[1].rubrics[key]; other == nil || !rubric.Equal(other.Rubric) || rubric.Released != other.Released {
				differing[problemset.Everyone] = append(differing[problemset.Everyone], key.ProblemID)
			}
		}
	}
	return differing
}

// pointsSet has the automatic points of each assigned problem, with problemset.Everyone as its user, and of each override.
func (l ledger) pointsSet() map[store.MarkKey]float64 {
	points := map[store.MarkKey]float64{}
	for _, column := range l.columns {
		if column.Assignment != nil {
			points[column.key(problemset.Everyone)] = column.Automatic
		}
	}
	for key, override := range l.overrides {
		points[key] = override.Points
	}
	return points
}

// problemsThatMayMove lists those on which the same submissions could give a student other points.
func (c *comparison) problemsThatMayMove(userID string) []string {
	problemIDs := slices.Concat(c.differing[problemset.Everyone], c.differing[userID])
	for id, was := range c.before.assignments {
		is, kept := c.after.assignments[id]
		if kept && (c.before.syllabus.Zone != c.after.syllabus.Zone || *c.before.syllabus.DeadlinesFor(was, userID) != *c.after.syllabus.DeadlinesFor(is, userID)) {
			for _, assigned := range was.Problems {
				problemIDs = append(problemIDs, assigned.ProblemID)
			}
		}
	}
	return problemIDs
}

// moveOf has no Marks if the student's points are the same. No Change saves a manual mark, so only submissions are read twice.
func (c *comparison) moveOf(student store.User) (marking.Move, error) {
	_, wasListed := c.before.students[student.ID]
	_, isListed := c.after.students[student.ID]
	sameWork := c.before.revisions[student.ID] == c.after.revisions[student.ID]
	if sameWork && wasListed && isListed {
		problemIDs := c.problemsThatMayMove(student.ID)
		if len(problemIDs) == 0 {
			return marking.Move{}, nil
		}
		// The other problems are needed only for the totals, and so only if something moves.
		some, err := c.before.workOf(student.ID, problemIDs...)
		if err != nil || len(c.move(student, some, some).Marks) == 0 {
			return marking.Move{}, err
		}
	}
	was, err := c.before.workOf(student.ID)
	is := was
	if err == nil && !sameWork {
		c.transaction.Lock()
		defer c.transaction.Unlock()
		is.attempts, err = c.after.q.Attempts(student.ID)
	}
	return c.move(student, was, is), err
}

func (c *comparison) move(student store.User, workBefore, workAfter work) marking.Move {
	was, is := c.before.standing(student.ID, workBefore), c.after.standing(student.ID, workAfter)
	return marking.Move{Before: was.total, After: is.total, Marks: movedMarks(was.cells, is.cells)}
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

func (s classState) standing(userID string, w work) standing {
	student, listed := s.students[userID]
	if !listed {
		return standing{}
	}
	row := s.rowFrom(student, w)
	total := marking.Points{Listed: true, Earned: row.Total}
	for _, cell := range row.Cells {
		if cell.Assignment != nil {
			points := cell.points()
			total.AtMost, total.Unreleased = marking.Round(total.AtMost+points.AtMost), marking.Round(total.Unreleased+points.Unreleased)
		}
	}
	return standing{graded(row.Cells), total}
}

func (c Cell) points() marking.Points {
	points := marking.Points{Listed: true, Earned: c.Earned(), AtMost: c.Earned(), Possible: c.Possible(), Overridden: c.Override != nil}
	if !points.Overridden {
		points.AtMost, points.Unreleased = marking.Round(c.AtMost+c.ManualPoints()), c.Manual.Points-c.ManualPoints()
	}
	return points
}

// movedMarks pairs the cells of two rows, and keeps the pairs that differ.
func movedMarks(before, after []Cell) (marks []marking.MarkMove) {
	places := make(map[store.MarkKey]int, len(after))
	marks = make([]marking.MarkMove, 0, len(after))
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

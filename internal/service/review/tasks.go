package review

import (
	"cmp"
	"context"
	"slices"

	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

// maxTalliedRows bounds the work for the list of tasks, since each one's progress takes reading its whole class.
const maxTalliedRows = 12_000

// TaskProgress is a Task with how far its marking has come.
type TaskProgress struct {
	Task
	// Progress is the class's, and Own the actor's share. Both are zero unless the task is Tallied.
	Progress, Own Progress
	Tallied       bool
}

// Tasks lists every problem of every assignment, by deadline. In a large course it tallies only some of those that have a
// rubric and have opened: first the unreleased ones, and among equals the latest.
func (svc *Service) Tasks(ctx context.Context, actor access.Actor) (tasks []TaskProgress, err error) {
	if err := actor.MustSeeAll(); err != nil {
		return nil, err
	}
	q := svc.db.ReadAs(ctx, actor)
	tasks, err = listTasks(q)
	var unreleased, released []*TaskProgress
	for i := range slices.Backward(tasks) {
		switch t := &tasks[i]; {
		case t.Rubric == nil, svc.db.Now().Before(problemset.FirstOpening(t.assignment)):
		case t.Rubric.Released:
			released = append(released, t)
		default:
			unreleased = append(unreleased, t)
		}
	}
	rows := 0
	for _, t := range slices.Concat(unreleased, released) {
		if rows >= maxTalliedRows || err != nil {
			break
		}
		var sheet Sheet
		sheet, err = readSheet(q, t.RubricKey, problemset.View{})
		t.Progress, t.Own, t.Tallied = sheet.Progress, progressOf(sheet.Rows, Filter{MarkerID: actor.ID}.matches), true
		rows += len(sheet.students)
	}
	return tasks, err
}

func listTasks(q store.CourseQueries) (tasks []TaskProgress, err error) {
	assignments, assignmentsErr := q.Assignments()
	problems, problemsErr := q.Problems()
	rubrics, err := q.Rubrics()
	titles := map[string]string{}
	for _, p := range problems {
		titles[p.ID] = p.Title
	}
	for _, a := range assignments {
		for _, p := range a.Problems {
			key := store.RubricKey{AssignmentID: a.ID, ProblemID: p.ProblemID}
			task := Task{RubricKey: key, AssignmentTitle: a.Title, ProblemTitle: titles[p.ProblemID], Automatic: p.Points, Rubric: rubrics[key], assignment: a}
			tasks = append(tasks, TaskProgress{Task: task})
		}
	}
	return tasks, cmp.Or(assignmentsErr, problemsErr, err)
}

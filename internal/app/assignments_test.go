package app_test

import (
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// oneStudent is a course with one student, whose assignments all have the built-in problem.
type oneStudent struct {
	*apptest.Judge
	clock
	t       *testing.T
	student apptest.Account
}

func startOneStudent(t *testing.T) *oneStudent {
	c := &oneStudent{t: t}
	c.Judge = apptest.Start(t, app.Config{Now: c.now})
	c.student = c.User("s", store.Student)
	return c
}

// homework opens, is due and closes so many hours from now.
func (c *oneStudent) homework(title string, points float64, opens, due, closes time.Duration) store.Assignment {
	in := func(hours time.Duration) time.Time { return c.now().Add(hours * time.Hour) }
	return store.Assignment{
		Title: title, Problems: []store.AssignedProblem{{ProblemID: "expansion", Points: points}},
		DeadlinePolicy: marking.DeadlinePolicy{Opens: in(opens), Due: in(due), Closes: in(closes)},
	}
}

func (c *oneStudent) save(a store.Assignment) string {
	return apptest.Must(c.Courses.SaveAssignment(apptest.Agreeing(c.t), access.Operator, a))
}

func (c *oneStudent) handIn(assignmentID string) (string, error) {
	return c.Submissions.Submit(c.t.Context(), c.student.Actor, "expansion", assignmentID, program.SingleFile("", "c", []byte("x")))
}

func (c *oneStudent) solve(assignmentID string) {
	apptest.Must(c.handIn(assignmentID))
	finish(c.t, c.Judge, take(c.t, c.Judge, false), problem.Accepted)
}

func (c *oneStudent) override(assignmentID string, points float64) {
	key := store.MarkKey{UserID: c.student.ID, ProblemID: "expansion", AssignmentID: assignmentID}
	check(c.t, c.Gradebook.SetOverride(c.t.Context(), access.Operator, key, &points, "oral exam", false))
}

// expectMarks compares the student's row of the gradebook.
func (c *oneStudent) expectMarks(after string, want ...float64) {
	c.t.Helper()
	var got []float64
	for _, cell := range c.Grades().Rows[0].Cells {
		got = append(got, cell.Earned())
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("after %s the marks are %v, want %v", after, got, want)
	}
}

func refusedAmongSeveral(t *testing.T, err error, cause string) {
	t.Helper()
	if refused(t, err, "submit.among-several"); err != nil && !strings.Contains(err.Error(), cause) {
		t.Errorf("the refusal does not say %q: %v", cause, err)
	}
}

func TestEachAssignmentHasItsOwnMarkForAProblem(t *testing.T) {
	c := startOneStudent(t)
	first, second := c.save(c.homework("Homework", 10, -1, 1, 1)), c.save(c.homework("Exam", 40, -1, 2, 2))
	c.solve(second)
	c.expectMarks("solving it for the second", 0, 40)
	c.override(first, 3)
	c.expectMarks("an override in the first", 3, 40)
}

func TestEachAssignmentCountsItsOwnAttempts(t *testing.T) {
	c := startOneStudent(t)
	limited := c.homework("Homework", 10, -1, 1, 1)
	limited.MaxAttempts = 1
	first, second := c.save(limited), c.save(limited)
	c.solve(first)
	_, err := c.handIn(first)
	refusedAmongSeveral(t, err, "used every attempt")
	if _, err := c.handIn(second); err != nil {
		t.Errorf("an attempt in one assignment was counted in the other: %v", err)
	}
}

func TestASubmissionThatNamesNoAssignmentCountsForTheOneDueNext(t *testing.T) {
	c := startOneStudent(t)
	names := map[string]string{
		c.save(c.homework("early", 10, -1, 2, 9)):      "early",
		c.save(c.homework("later", 10, -1, 4, 4)):      "later",
		c.save(c.homework("unopened", 10, 20, 21, 21)): "unopened",
	}
	for _, step := range []struct{ when, want string }{{"while both are open", "early"}, {"once one is late", "later"}, {"once the other has closed", "early"}} {
		id := apptest.Must(c.handIn(""))
		if got := names[apptest.Must(c.Submissions.Find(t.Context(), c.student.Actor, id, 0)).AssignmentID]; got != step.want {
			t.Errorf("%s, it counts for %q, want %q", step.when, got, step.want)
		}
		c.pass(3 * time.Hour)
	}
	c.pass(time.Hour)
	_, err := c.handIn("")
	refusedAmongSeveral(t, err, "closed at")
}

func TestAStudentCannotChooseAnAssignmentThatHasNotOpened(t *testing.T) {
	c := startOneStudent(t)
	c.save(c.homework("Homework", 10, -1, 1, 1))
	for _, id := range []string{c.save(c.homework("Exam", 10, 5, 6, 6)), "no-such-assignment"} {
		_, err := c.handIn(id)
		refused(t, err, "submit.other-assignment")
	}
}

func TestAnOverrideEndsWithItsAssignment(t *testing.T) {
	c := startOneStudent(t)
	old := c.save(c.homework("Old", 40, -1, 1, 1))
	c.override(old, 32.5)
	check(t, c.Courses.DeleteAssignment(apptest.Agreeing(t), access.Operator, old))
	c.save(c.homework("New", 10, -1, 1, 1))
	c.expectMarks("moving the problem to a new assignment", 0)
	log := apptest.Must(c.Courses.Log(t.Context(), access.Operator, 0))
	if !slices.ContainsFunc(log, func(e store.LogEntry) bool {
		return e.Entry.ID == "log.override-ended" && e.Entry.Args["Points"] == "32.5"
	}) {
		t.Errorf("the log does not keep the override's points: %v", log)
	}
}

func TestAssigningAPracticeProblemAsksBeforeItEndsAnOverride(t *testing.T) {
	c := startOneStudent(t)
	c.override(store.Practice, 80)
	homework := c.homework("Homework", 10, -1, 1, 1)
	_, err := c.Courses.SaveAssignment(t.Context(), access.Operator, homework)
	refused(t, err, "moves.refused")
	c.expectMarks("the question", 80)
	c.save(homework)
	c.expectMarks("the answer", 0)
}

func TestSubmissionsOutliveTheirAssignmentAsPractice(t *testing.T) {
	c := startOneStudent(t)
	old := c.save(c.homework("Old", 40, -1, 1, 1))
	c.solve(old)
	check(t, c.Courses.DeleteAssignment(apptest.Agreeing(t), access.Operator, old))
	c.expectMarks("deleting the assignment", 100)
	c.save(c.homework("New", 10, -1, 1, 1))
	c.expectMarks("assigning the problem again", 10)
}

func TestASecondAssignmentTakesNoSubmissionFromTheFirst(t *testing.T) {
	c := startOneStudent(t)
	c.solve(c.save(c.homework("Homework", 10, -1, 1, 1)))
	c.save(c.homework("Exam", 40, -1, 2, 2))
	c.expectMarks("adding a second assignment", 10, 0)
}

// withOtherProblem is the assignment after the built-in problem has been unticked in favour of another.
func (c *oneStudent) withOtherProblem(a store.Assignment) store.Assignment {
	a.Problems = []store.AssignedProblem{{ProblemID: c.EchoProblem(a.Title)}}
	return a
}

// homeworkAndExam are two assignments with the built-in problem, which the student has solved in the homework alone.
func (c *oneStudent) homeworkAndExam() (homework, exam store.Assignment) {
	homework, exam = c.homework("Homework", 10, -1, 1, 1), c.homework("Exam", 40, -1, 2, 2)
	homework.ID = c.save(homework)
	exam.ID = c.save(exam)
	c.solve(homework.ID)
	return homework, exam
}

func (c *oneStudent) expectCountsFor(a store.Assignment) {
	c.t.Helper()
	submissions, _, err := c.Submissions.List(c.t.Context(), c.student.Actor, store.SubmissionFilter{})
	if check(c.t, err); submissions[0].AssignmentID != a.ID {
		c.t.Errorf("the submission counts for %q, and not for %s", submissions[0].AssignmentID, a.Title)
	}
}

func TestSubmissionsReturnToTheirAssignmentWithTheProblem(t *testing.T) {
	c := startOneStudent(t)
	homework, exam := c.homeworkAndExam()
	c.save(c.withOtherProblem(homework))
	c.save(c.withOtherProblem(exam))
	c.save(exam)
	c.expectCountsFor(exam)
	_, err := c.Courses.SaveAssignment(t.Context(), access.Operator, homework)
	refused(t, err, "moves.refused")
	c.save(homework)
	c.expectCountsFor(homework)
}

func TestADeletedAssignmentsWorkEarnsNothingInAThirdWhileASecondHasTheProblem(t *testing.T) {
	c := startOneStudent(t)
	homework, _ := c.homeworkAndExam()
	check(t, c.Courses.DeleteAssignment(apptest.Agreeing(t), access.Operator, homework.ID))
	c.save(c.homework("Resit", 40, -1, 3, 3))
	c.expectMarks("adding a third assignment", 0, 0)
}

func TestAnExtensionDecidesWhichAssignmentIsDueNext(t *testing.T) {
	c := startOneStudent(t)
	homework, exam := c.homeworkAndExam()
	check(t, c.Courses.Extend(t.Context(), access.Operator, homework.ID, c.student.ID, c.now().AddDate(0, 0, 7)))
	c.solve("")
	c.expectCountsFor(exam)
}

func TestASubmissionNamesItsAssignmentOnlyAmongThoseThatHaveOpened(t *testing.T) {
	c := startOneStudent(t)
	id := apptest.Must(c.handIn(c.save(c.homework("Homework", 10, -1, 9, 9))))
	c.save(c.homework("Exam", 40, 1, 2, 2))
	title := func() string {
		return apptest.Must(c.Submissions.Find(t.Context(), c.student.Actor, id, 0)).AssignmentTitle
	}
	if got := title(); got != "" {
		t.Errorf("the title %q tells the student that a later assignment repeats the problem", got)
	}
	if c.pass(2 * time.Hour); title() != "Homework" {
		t.Errorf("once both have opened, the title is %q", title())
	}
}

func TestExportedSourcesHaveAFolderForEachAssignmentOfAProblem(t *testing.T) {
	c := startOneStudent(t)
	c.solve(c.save(c.homework("Week 1/2", 10, -1, 1, 1)))
	c.solve(c.save(c.homework("Week 1:2", 10, -1, 2, 2)))
	book := c.GradeStream()
	files := apptest.Must(unzipped(func(to io.Writer) error {
		return c.Gradebook.WriteSources(t.Context(), access.Operator, book, false, to)
	}))
	got := slices.Sorted(maps.Keys(files.(map[string][]byte)))
	if want := []string{"expansion-Week-1-2-2/c/s/main.c", "expansion-Week-1-2/c/s/main.c"}; !slices.Equal(got, want) {
		t.Errorf("the zip has %q, want %q", got, want)
	}
}

func TestAnAssignmentCanBeNamedByItsTitleUnlessTwoShareIt(t *testing.T) {
	c := startOneStudent(t)
	_, exam := c.homeworkAndExam()
	c.solve("exam")
	c.expectCountsFor(exam)
	c.save(c.homework("Exam", 40, -1, 3, 3))
	_, err := c.handIn("exam")
	if refused(t, err, "submit.other-assignment"); err != nil && !strings.Contains(err.Error(), exam.ID) {
		t.Errorf("the refusal does not offer the ids: %v", err)
	}
}

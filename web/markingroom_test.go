package web

import (
	"net/http"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/review"
	"judge/internal/value/job"
	"judge/internal/value/marking"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

var (
	accepted  = report.Report{Verdict: "AC", Score: 100}
	halfRight = report.Report{Verdict: "WA", Score: 50}
)

// assignedTask sets a new problem for 40 points. It is due in an hour, and then loses 25% a day for two days.
func (r *room) assignedTask() store.RubricKey {
	key, due := store.RubricKey{ProblemID: r.EchoProblem("Essay")}, r.Now().Add(time.Hour).Truncate(time.Minute)
	key.AssignmentID = apptest.Must(r.Courses.SaveAssignment(r.t.Context(), access.Operator, store.Assignment{
		Title: "Lab 1", DeadlinePolicy: marking.DeadlinePolicy{Opens: time.Unix(60, 0), Due: due, Closes: due.Add(48 * time.Hour), PenaltyPercent: 25},
		Problems: []store.AssignedProblem{{ProblemID: key.ProblemID, Points: 40}},
	}))
	return key
}

func (r *room) practiceProblem() string {
	id := r.EchoProblem("Practice")
	r.must(r.Authoring.Publish(r.t.Context(), access.Operator, id))
	return id
}

// markedTask is an assignedTask with 10 manual points, from which item 1 deducts 2 and item 2 deducts 3.5.
func (r *room) markedTask() store.RubricKey {
	key := r.assignedTask()
	r.must(r.Reviews.SaveRubric(r.t.Context(), access.Operator, store.Rubric{RubricKey: key, AssistantsMark: true, TakesRegrades: true, Rubric: marking.Rubric{
		Points: 10, StartsFull: true, Items: []marking.RubricItem{{Title: "Unclear names", Points: -2}, {Title: "Repeated code", Points: -3.5}},
	}}))
	return key
}

// handIn submits, and plays the worker. A wrong program gets the first of the explanations, or an empty one.
func (r *room) handIn(who apptest.Account, problemID string, result report.Report, source program.Source, explanations ...report.Explanation) string {
	id := apptest.Must(r.Submissions.Submit(r.t.Context(), who.Actor, problemID, "", source))
	if result.Verdict == "WA" {
		result.Tests = []report.TestResult{{Number: 1, Verdict: "WA", Failure: &report.Failure{}}}
		result.TestCount = 1
	}
	if finishNext(r.t, r.Judge, false, job.Result{Report: result}); result.Verdict == "WA" {
		finishNext(r.t, r.Judge, true, job.Result{Explanation: &append(explanations, report.Explanation{})[0]})
	}
	return id
}

func (r *room) comment(by apptest.Account, submissionID, text string) int64 {
	id, _, err := r.Reviews.Comment(r.t.Context(), by.Actor, submissionID, review.NewComment{Text: text})
	r.must(err)
	return id
}

func (r *room) as(who apptest.Account) visitor { return visitor{r.stranger.server, who} }

// deskForm is a form of the page for marking a submission.
func (r *room) deskForm(who apptest.Account, submissionID, action string) tab {
	r.t.Helper()
	return r.as(who).formIn(r.t, r.as(who).get(deskPath(submissionID)), "/submissions/"+submissionID+action)
}

func (r *room) mark(by apptest.Account, submissionID string, namesAndValues ...string) {
	r.t.Helper()
	r.deskForm(by, submissionID, "/mark").with(namesAndValues...).submit().expect(r.t, http.StatusSeeOther)
}

// markingRoom has a markedTask, an assistant, and a clock that the test moves.
type markingRoom struct {
	*room
	key       store.RubricKey
	path      string
	assistant apptest.Account
	now       time.Time
}

func newMarkingRoom(t *testing.T) *markingRoom {
	r := &markingRoom{now: time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)}
	judge := apptest.Start(t, app.Config{Now: func() time.Time { return r.now }})
	r.room = (&room{Judge: judge, t: t, stranger: visitor{server: apptest.Must(New(judge.App, Config{}))}}).withTeacher()
	r.key, r.assistant = r.markedTask(), judge.User("assistant", store.Assistant)
	r.path = taskPath(r.key)
	return r
}

// student adds one who has handed in a right program.
func (r *markingRoom) student(name string) (who apptest.Account, submissionID string) {
	who = r.User(name, store.Student)
	return who, r.handIn(who, r.key.ProblemID, accepted, anySource)
}

func (r *markingRoom) release() {
	r.must(r.Reviews.Release(apptest.Agreeing(r.t), access.Operator, r.key, true))
}

// agree sends a form that must lead to a preview with the given parts, and agrees to that.
func (r *markingRoom) agree(form tab, parts ...string) {
	r.t.Helper()
	r.teacher.formIn(r.t, form.submit().expect(r.t, http.StatusConflict, append(parts, `id="agree"`)...), form.action).submit().expect(r.t, http.StatusSeeOther)
}

func (r *markingRoom) expectTotal(name string, want float64) {
	r.t.Helper()
	for _, row := range r.Grades().Rows {
		if row.User.Name == name && row.Total == want {
			return
		} else if row.User.Name == name {
			r.t.Fatalf("the total of %s is %v, want %v", name, row.Total, want)
		}
	}
	r.t.Fatalf("%s is not in the gradebook", name)
}

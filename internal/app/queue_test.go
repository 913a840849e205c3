package app_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/service/account"
	"judge/internal/service/submission"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

// clock is moved by the test.
type clock struct{ ahead atomic.Int64 }

func (c *clock) now() time.Time       { return time.Now().Add(time.Duration(c.ahead.Load())) }
func (c *clock) pass(d time.Duration) { c.ahead.Add(int64(d)) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, id string) {
	t.Helper()
	if refusal, _ := errors.AsType[message.Message](err); refusal.ID != id {
		t.Fatalf("want the refusal %s, got %v", id, err)
	}
}

func submit(t *testing.T, judge *apptest.Judge, who apptest.Account, text string) string {
	return apptest.Must(judge.Submissions.Submit(t.Context(), who.Actor, "expansion", "", program.SingleFile("", "c", []byte(text))))
}

func take(t *testing.T, judge *apptest.Judge, background bool) job.Job {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	return apptest.Must(judge.Queue.Take(ctx, job.Filter{Background: background, Languages: []string{"c"}}))
}

func finish(t *testing.T, judge *apptest.Judge, j job.Job, verdict problem.Verdict) {
	check(t, judge.Queue.Finish(t.Context(), job.Result{Ticket: j.Ticket, Report: report.Report{Verdict: verdict, Score: map[problem.Verdict]float64{problem.Accepted: 100}[verdict]}}))
}

func TestStudentsTakeTurns(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	eager, second, third := judge.User("a", store.Student), judge.User("b", store.Student), judge.User("c", store.Student)
	for _, text := range []string{"a1", "a2", "a3", "a4", "a5"} {
		submit(t, judge, eager, text)
	}
	submit(t, judge, second, "b1")
	submit(t, judge, second, "b2")
	last := submit(t, judge, third, "c1")
	if place := apptest.Must(judge.Submissions.Find(t.Context(), third.Actor, last, 0)).Place; place != 4 {
		t.Errorf("the last student is number %d", place)
	}
	var order []string
	for range 8 {
		order = append(order, string(take(t, judge, false).Source.Main().Content))
	}
	if got := strings.Join(order, " "); got != "a1 a2 b1 c1 a3 b2 a4 a5" {
		t.Errorf("the order was %s", got)
	}
}

func TestRestartJudgesAgainAndIgnoresTheLateResult(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	student := judge.User("a", store.Student)
	id := submit(t, judge, student, "x")
	received, lost := apptest.Must(judge.Submissions.Find(t.Context(), student.Actor, id, 0)).ReceivedAt, take(t, judge, false)
	_, err := judge.Serve(t.Context())
	refused(t, err, "data.in-use")
	judge.Stop()

	judge = apptest.Start(t, app.Config{Dir: judge.Dir})
	again := take(t, judge, false)
	finish(t, judge, lost, problem.CompileError)
	finish(t, judge, again, problem.Accepted)
	finish(t, judge, again, problem.CompileError)
	v := judge.Settled(student, id)
	if v.Report.Verdict != problem.Accepted {
		t.Errorf("the verdict is %s, want that of the first result of the latest attempt", v.Report.Verdict)
	}
	if len(v.History) != 1 {
		t.Errorf("it has the gradings %v, want one", v.History)
	}
	if !v.ReceivedAt.Equal(received) {
		t.Errorf("it was received at %v, and now says %v", received, v.ReceivedAt)
	}
}

func TestRepeatedFailureIsAJudgeErrorThatCanBeRetried(t *testing.T) {
	var c clock
	judge := apptest.Start(t, app.Config{Now: c.now})
	student, teacher := judge.User("a", store.Student), judge.User("t", store.Instructor)
	id := submit(t, judge, student, "x")
	for range 3 {
		check(t, judge.Queue.Finish(t.Context(), job.Result{Ticket: take(t, judge, false).Ticket, Failure: "the disk is on fire"}))
		c.pass(time.Minute)
	}
	failed := apptest.Must(judge.Status.Health(t.Context(), teacher.Actor)).Failed
	v := judge.Settled(student, id)
	if v.Report.Verdict != problem.JudgeError {
		t.Errorf("the verdict is %s, want JE", v.Report.Verdict)
	}
	if v.JudgeFailure != "" {
		t.Errorf("the student sees the cause %q", v.JudgeFailure)
	}
	if len(failed) != 1 || failed[0].LastError != "the disk is on fire" {
		t.Fatalf("the instructor sees the failed jobs %+v", failed)
	}
	check(t, judge.Status.Retry(t.Context(), teacher.Actor, failed[0].PublicID))
	finish(t, judge, take(t, judge, false), problem.Accepted)
	if v := judge.Settled(student, id); v.Report.Verdict != problem.Accepted {
		t.Errorf("after the retry: %s", v.Report.Verdict)
	}
}

func TestOneAccountCannotFloodTheQueue(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	student := judge.User("a", store.Student)
	for range 30 {
		submit(t, judge, student, "x")
	}
	_, err := judge.Submissions.Submit(t.Context(), student.Actor, "expansion", "", program.SingleFile("", "c", []byte("x")))
	refused(t, err, "submit.too-many-pending")
	submit(t, judge, judge.User("b", store.Student), "x")
}

func TestGuessingLocksOutNeitherTheClassNorTheOwnerElsewhere(t *testing.T) {
	var c clock
	judge, ctx := apptest.Start(t, app.Config{Now: c.now}), t.Context()
	victim, classmate := judge.User("a", store.Student), judge.User("b", store.Student)
	var err error
	for guesses := 0; !errors.As(err, new(access.TooOften)); guesses++ {
		if _, err = judge.Accounts.SignIn(ctx, "A", "a wrong guess", "lab"); guesses > 15 {
			t.Fatal("guessing is not throttled")
		}
	}
	_, err = judge.Accounts.SignIn(ctx, "a", victim.Password, "lab")
	refused(t, err, "account.throttled")
	apptest.Must(judge.Accounts.SignIn(ctx, "b", classmate.Password, "lab"))
	apptest.Must(judge.Accounts.SignIn(ctx, "a", victim.Password, "home"))
	c.pass(time.Minute)
	apptest.Must(judge.Accounts.SignIn(ctx, "a", victim.Password, "lab"))

	c.pass(account.SessionLifetime)
	if _, err := judge.Accounts.SessionActor(ctx, victim.Session); !errors.Is(err, access.ErrSignedOut) {
		t.Errorf("an old session gives %v", err)
	}
}

func TestJoiningNeedsTheCurrentCode(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	code, student := apptest.Must(judge.Courses.Summary(ctx, access.Operator)).JoinCode, account.Registration{Name: "Student", Password: "long enough"}
	apptest.Must(judge.Courses.Join(ctx, " "+strings.ToLower(code), student))
	_, err := judge.Courses.Join(ctx, code, student)
	refused(t, err, "account.name-taken")
	check(t, judge.Courses.SetJoining(ctx, access.Operator, true))
	_, err = judge.Courses.Join(ctx, code, student)
	refused(t, err, "account.wrong-code")
	check(t, judge.Courses.SetJoining(ctx, access.Operator, false))
	_, err = judge.Courses.Join(ctx, "", student)
	refused(t, err, "account.joining-closed")
}

func TestOneUserCannotHoldEveryWorker(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	eager := judge.User("a", store.Student)
	submit(t, judge, eager, "a1")
	submit(t, judge, eager, "a2")
	submit(t, judge, judge.User("b", store.Student), "b1")
	take(t, judge, false)
	if next := apptest.Must(judge.Queue.Take(t.Context(), job.Filter{Languages: []string{"c"}, MaxPerUser: 1})); string(next.Source.Main().Content) != "b1" {
		t.Errorf("the next job is %s", next.Source.Main().Content)
	}
}

func TestSubmissionInProgressGetsTheNewVersionsVerdict(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	student := judge.User("a", store.Student)
	id := submit(t, judge, student, "x")
	running := take(t, judge, false)
	addBoard(t, judge, "new", "1 2 1\n9\n1.\n")
	finish(t, judge, running, problem.Accepted)
	finish(t, judge, take(t, judge, false), problem.WrongAnswer)
	if v := judge.Settled(student, id); v.Report.Verdict != problem.WrongAnswer || v.Stale {
		t.Errorf("got %s on version %d", v.Report.Verdict, v.Grading.Version)
	}
}

// A view is read with several queries, and a page stops refreshing at the first view that says that all is done.
func TestAResultThatArrivesWhileASubmissionIsReadIsShownWhole(t *testing.T) {
	judge, meanwhile := apptest.Start(t, app.Config{}), func() {}
	// Find asks for the time after it has read the submission's row, and before it reads the report. The reader is a
	// second App, so that nothing else asks its clock.
	reader := apptest.Must(app.Open(t.Context(), app.Config{Dir: judge.Dir, Now: func() time.Time {
		meanwhile()
		return time.Now()
	}}))
	defer reader.Close()
	id := submit(t, judge, judge.User("a", store.Student), "x")
	findWhileFinishing := func(result job.Result) submission.View {
		meanwhile = sync.OnceFunc(func() { check(t, judge.Queue.Finish(t.Context(), result)) })
		return apptest.Must(reader.Submissions.Find(t.Context(), access.Operator, id, 0))
	}

	addBoard(t, judge, "new", "1 2 1\n9\n1.\n")
	failed := report.Report{Verdict: problem.WrongAnswer, Tests: []report.TestResult{{Number: 1, Name: "first", Verdict: problem.WrongAnswer}}}
	v := findWhileFinishing(job.Result{Ticket: take(t, judge, false).Ticket, Report: failed})
	if v.Status != queue.Done || v.Grading.Version != 2 || v.Grading.FailedTest != "first" {
		t.Errorf("a verdict on version 2 that fails the test first is shown as %s, with %+v", v.Status, v.Grading)
	}

	explanation := &report.Explanation{Diagnosis: &report.Diagnosis{ID: "straight-lines"}}
	v = findWhileFinishing(job.Result{Ticket: take(t, judge, true).Ticket, Explanation: explanation})
	if v.Explanation == nil || v.Grading.Diagnosis != "straight-lines" {
		t.Errorf("the explanation %+v is shown with the diagnosis %q", v.Explanation, v.Grading.Diagnosis)
	}
}

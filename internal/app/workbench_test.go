package app_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/service/rejudge"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func addBoard(t *testing.T, judge *apptest.Judge, name, board string) {
	apptest.Must(judge.Authoring.AddTest(t.Context(), access.Operator, "expansion", authoring.NewTest{Name: name}, bundle.TextUpload(name, board), nil))
}

func settings(t *testing.T, judge *apptest.Judge, change func(*authoring.Settings)) error {
	p := apptest.Must(judge.Problems.Find(t.Context(), access.Operator, "expansion"))
	s := authoring.Settings{Limits: p.Limits, Feedback: p.Feedback}
	change(&s)
	return judge.Authoring.SaveSettings(t.Context(), access.Operator, p.ID, p.Version, s)
}

func TestServersHaveTestsOfTheirOwn(t *testing.T) {
	testenv.Slow(t)
	inputs := func() (hashes []blob.Hash) {
		for _, test := range apptest.Must(apptest.Start(t, app.Config{Dir: t.TempDir()}).Authoring.Suite(t.Context(), access.Operator, "expansion")).Tests {
			hashes = append(hashes, test.Input)
		}
		return hashes
	}
	if one, other := inputs(), inputs(); one[0] != other[0] || one[len(one)-1] == other[len(other)-1] {
		t.Error("samples must be the same on every server, and random tests must not")
	}
}

func TestRefusedBatchLeavesNothing(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	files := func() int { return len(apptest.Must(os.ReadDir(filepath.Join(judge.Dir, app.FilesName)))) }
	before := files()
	draft := apptest.Must(judge.Authoring.PreviewUploads(t.Context(), access.Operator, "expansion", []bundle.Upload{
		bundle.TextUpload("a.in", "1 2 1\n9\n1.\n"), bundle.TextUpload("b.in", "1 2 1 \n9\n1."), bundle.TextUpload("c.in", "1 1 1\n1\n1\n"), bundle.TextUpload("d.ans", "1"),
	}))
	var got []string
	for _, test := range draft.Tests {
		got = append(got, test.DuplicateOf+test.Refusal.ID)
	}
	if !slices.Equal(got, []string{"", "a", "one-cell", "tests.answer-alone"}) || files() != before {
		t.Errorf("reported %q, and stored %d files", got, files()-before)
	}
}

func TestEditsMakeVersionsAndBadOnesDoNot(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	judge.EditTests(func(authoring.ListedTest, *authoring.TestEdit) {})
	judge.EditTests(func(test authoring.ListedTest, edit *authoring.TestEdit) {
		edit.Retire, edit.Position = test.Number > 4, map[int]float64{1: 2, 2: 2, 3: 3, 4: 1}[test.Number]
	})
	refused(t, judge.Authoring.EditTests(ctx, access.Operator, "expansion", 1, nil), "problem.changed-meanwhile")
	refused(t, settings(t, judge, func(s *authoring.Settings) { s.Limits.CPUMillis = 0 }), "settings.bad-time")
	refused(t, settings(t, judge, func(s *authoring.Settings) { s.Groups = []authoring.GroupEdit{{Group: problem.Group{Name: "free"}}} }), "settings.bad-groups")
	suite := apptest.Must(judge.Authoring.Suite(ctx, access.Operator, "expansion"))
	var names []string
	for _, test := range suite.Tests {
		names = append(names, test.Name)
	}
	if !slices.Equal(names, []string{"one-cell", "sample-2", "sample-1", "sample-3"}) || suite.Problem.Version != 2 {
		t.Errorf("version %d has %q", suite.Problem.Version, names)
	}
	if old := apptest.Must(judge.Authoring.Test(ctx, access.Operator, "expansion", 1, 5)); old.Test.Name != "no-empty-cell" || old.Input.Text == "" {
		t.Errorf("a retired test reads as %+v", old.Test)
	}
}

func TestNewTestsUnderOldNamesAndPartialCredit(t *testing.T) {
	judge := apptest.Start(t, app.Config{}).Work()
	student, slides := judge.User("a", store.Student), apptest.Example("wrong_answer/straight-lines.c")
	judge.KeepTests(func(test authoring.ListedTest) bool { return test.Number == 1 })
	addBoard(t, judge, "mine", "2 2 2\n2 1\n2.\n1.\n")
	first := judge.Judged(student, slides)
	judge.KeepTests(func(test authoring.ListedTest) bool { return test.Name != "mine" })
	addBoard(t, judge, "mine", "1 2 1\n1\n1.\n")
	if first.Report.Verdict != problem.WrongAnswer {
		t.Errorf("before the test was replaced it got %s, want WA", first.Report.Verdict)
	}
	if second := judge.Judged(student, slides).Report; second.Verdict != problem.Accepted || second.TestCount != 2 {
		t.Errorf("afterwards it got %s on %d tests, want AC on 2", second.Verdict, second.TestCount)
	}
	if !judge.Settled(student, first.ID).Stale {
		t.Error("the old verdict is not marked")
	}
	check(t, settings(t, judge, func(s *authoring.Settings) {
		s.Groups = []authoring.GroupEdit{{Group: problem.Group{Name: "rows", Points: 30}}, {Group: problem.Group{Name: "corners", Points: 70}}}
	}))
	addBoard(t, judge, "corner", "2 2 2\n2 1\n2.\n1.\n")
	if got := judge.Judged(student, slides).Report; got.Verdict != problem.WrongAnswer || got.Score != 30 {
		t.Errorf("got %s with %v", got.Verdict, got.Score)
	}
}

func TestRejudgeReusesOnlyWhatStillHolds(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	student := judge.User("a", store.Student)
	id := submit(t, judge, student, "old")
	check(t, judge.Queue.Finish(ctx, job.Result{Ticket: take(t, judge, false).Ticket, Report: report.Report{
		Verdict: problem.Accepted, Toolchain: "gcc", Tests: []report.TestResult{{Number: 1, Verdict: problem.Accepted}, {Number: 3, Verdict: problem.Accepted}},
	}}))
	known := func(request rejudge.Request) string {
		request.ProblemID = "expansion"
		rejudge := apptest.Must(judge.Rejudges.Start(ctx, access.Operator, request))
		j := take(t, judge, true)
		refused(t, judge.Rejudges.Decide(ctx, access.Operator, rejudge, true), "rejudge.unfinished")
		check(t, judge.Rejudges.Decide(ctx, access.Operator, rejudge, false))
		finish(t, judge, j, problem.CompileError)
		refused(t, judge.Rejudges.Decide(ctx, access.Operator, rejudge, true), "rejudge.decided")
		return fmt.Sprint(j.Details.Known.Toolchain, slices.Sorted(maps.Keys(j.Details.Known.Tests)))
	}
	judge.KeepTests(func(test authoring.ListedTest) bool { return test.Number > 1 })
	moved, rerun := known(rejudge.Request{}), known(rejudge.Request{Rerun: true})
	check(t, settings(t, judge, func(s *authoring.Settings) { s.Limits.MemoryMiB = 256 }))
	if moved != "gcc[2]" {
		t.Errorf("after a move, the reused results are %s", moved)
	}
	if rerun != "[]" {
		t.Errorf("a rerun reuses %s", rerun)
	}
	if tighter := known(rejudge.Request{SubmissionID: id}); tighter != "[]" {
		t.Errorf("under new limits it reuses %s", tighter)
	}
	if v := judge.Settled(student, id); v.Report.Verdict != problem.Accepted || len(v.History) != 1 {
		t.Errorf("discarded rejudges left %s and %v", v.Report.Verdict, v.History)
	}
}

func TestNewSubmissionsGoBeforeARejudgeAndStaffStayOutOfStatistics(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	student := judge.User("a", store.Student)
	for _, who := range []apptest.Account{student, judge.User("t", store.Instructor)} {
		submit(t, judge, who, "old")
		finish(t, judge, take(t, judge, false), problem.Accepted)
	}
	apptest.Must(judge.Rejudges.Start(ctx, access.Operator, rejudge.Request{ProblemID: "expansion"}))
	submit(t, judge, student, "new")
	if next := take(t, judge, false); string(next.Source.Main().Content) != "new" || next.Background {
		t.Errorf("the next job is %q", next.Source.Main().Content)
	}
	o := apptest.Must(judge.Overviews.Of(ctx, access.Operator, "expansion"))
	if o.Submissions != 2 {
		t.Errorf("the overview counts %d submissions, want 2", o.Submissions)
	}
	if o.Solved != 1 || len(o.Students) != 1 {
		t.Errorf("it is solved by %d of %d students, want 1 of 1", o.Solved, len(o.Students))
	}
}

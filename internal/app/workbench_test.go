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
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func addBoard(t *testing.T, judge *apptest.Judge, name, board string) {
	apptest.Must(judge.AddTest(t.Context(), app.Operator, "expansion", app.NewTest{Name: name}, app.TextUpload(name, board), nil))
}

func settings(t *testing.T, judge *apptest.Judge, change func(*app.Settings)) error {
	p := apptest.Must(judge.Problem(t.Context(), app.Operator, "expansion"))
	s := app.Settings{Limits: p.Limits, Feedback: p.Feedback}
	change(&s)
	return judge.SaveSettings(t.Context(), app.Operator, p.ID, p.Version, s)
}

func TestServersHaveTestsOfTheirOwn(t *testing.T) {
	testenv.Slow(t)
	inputs := func() (hashes []blob.Hash) {
		for _, test := range apptest.Must(apptest.Start(t, app.Config{Dir: t.TempDir()}).Suite(t.Context(), app.Operator, "expansion")).Tests {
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
	draft := apptest.Must(judge.DraftTests(t.Context(), app.Operator, "expansion", []app.Upload{
		app.TextUpload("a.in", "1 2 1\n9\n1.\n"), app.TextUpload("b.in", "1 2 1 \n9\n1."), app.TextUpload("c.in", "1 1 1\n1\n1\n"), app.TextUpload("d.ans", "1"),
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
	judge.EditTests(func(app.ListedTest, *app.TestEdit) {})
	judge.EditTests(func(test app.ListedTest, edit *app.TestEdit) {
		edit.Retire, edit.Position = test.Number > 4, map[int]float64{1: 2, 2: 2, 3: 3, 4: 1}[test.Number]
	})
	refused(t, judge.App.EditTests(ctx, app.Operator, "expansion", 1, nil), "problem.changed-meanwhile")
	refused(t, settings(t, judge, func(s *app.Settings) { s.Limits.CPUMillis = 0 }), "settings.bad-time")
	refused(t, settings(t, judge, func(s *app.Settings) { s.Groups = []app.GroupEdit{{Group: problem.Group{Name: "free"}}} }), "settings.bad-groups")
	suite := apptest.Must(judge.Suite(ctx, app.Operator, "expansion"))
	var names []string
	for _, test := range suite.Tests {
		names = append(names, test.Name)
	}
	if !slices.Equal(names, []string{"one-cell", "sample-2", "sample-1", "sample-3"}) || suite.Problem.Version != 2 {
		t.Errorf("version %d has %q", suite.Problem.Version, names)
	}
	if old := apptest.Must(judge.Test(ctx, app.Operator, "expansion", 1, 5)); old.Test.Name != "no-empty-cell" || old.Input.Text == "" {
		t.Errorf("a retired test reads as %+v", old.Test)
	}
}

func TestNewTestsUnderOldNamesAndPartialCredit(t *testing.T) {
	judge := apptest.Start(t, app.Config{}).Work()
	student, slides := judge.User("a", app.Student), apptest.Example("wrong_answer/straight-lines.c")
	judge.KeepTests(func(test app.ListedTest) bool { return test.Number == 1 })
	addBoard(t, judge, "mine", "2 2 2\n2 1\n2.\n1.\n")
	first := judge.Judged(student, slides)
	judge.KeepTests(func(test app.ListedTest) bool { return test.Name != "mine" })
	addBoard(t, judge, "mine", "1 2 1\n1\n1.\n")
	if second := judge.Judged(student, slides); first.Report.Verdict != problem.WrongAnswer || second.Report.Verdict != problem.Accepted || second.Report.TestCount != 2 {
		t.Errorf("got %s, then %s", first.Report.Verdict, second.Report.Verdict)
	}
	if !judge.Settled(student, first.ID).Stale {
		t.Error("the old verdict is not marked")
	}
	check(t, settings(t, judge, func(s *app.Settings) {
		s.Groups = []app.GroupEdit{{Group: problem.Group{Name: "rows", Points: 30}}, {Group: problem.Group{Name: "corners", Points: 70}}}
	}))
	addBoard(t, judge, "corner", "2 2 2\n2 1\n2.\n1.\n")
	if got := judge.Judged(student, slides).Report; got.Verdict != problem.WrongAnswer || got.Score != 30 {
		t.Errorf("got %s with %v", got.Verdict, got.Score)
	}
}

func TestRejudgeReusesOnlyWhatStillHolds(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	student := judge.User("a", app.Student)
	id := submit(t, judge, student, "old")
	check(t, judge.Finish(ctx, job.Result{Ticket: take(t, judge, false).Ticket, Report: report.Report{
		Verdict: problem.Accepted, Toolchain: "gcc", Tests: []report.TestResult{{Number: 1, Verdict: problem.Accepted}, {Number: 3, Verdict: problem.Accepted}},
	}}))
	known := func(request app.RejudgeRequest) string {
		request.ProblemID = "expansion"
		rejudge := apptest.Must(judge.StartRejudge(ctx, app.Operator, request))
		j := take(t, judge, true)
		refused(t, judge.DecideRejudge(ctx, app.Operator, rejudge, true), "rejudge.unfinished")
		check(t, judge.DecideRejudge(ctx, app.Operator, rejudge, false))
		finish(t, judge, j, problem.CompileError)
		refused(t, judge.DecideRejudge(ctx, app.Operator, rejudge, true), "rejudge.decided")
		return fmt.Sprint(j.Details.Known.Toolchain, slices.Sorted(maps.Keys(j.Details.Known.Tests)))
	}
	judge.KeepTests(func(test app.ListedTest) bool { return test.Number > 1 })
	moved, rerun := known(app.RejudgeRequest{}), known(app.RejudgeRequest{Rerun: true})
	check(t, settings(t, judge, func(s *app.Settings) { s.Limits.MemoryMiB = 256 }))
	if tighter := known(app.RejudgeRequest{SubmissionID: id}); moved != "gcc[2]" || rerun != "[]" || tighter != "[]" {
		t.Errorf("known after a move: %s; on a rerun: %s; under new limits: %s", moved, rerun, tighter)
	}
	if v := judge.Settled(student, id); v.Report.Verdict != problem.Accepted || len(v.History) != 1 {
		t.Errorf("discarded rejudges left %s and %v", v.Report.Verdict, v.History)
	}
}

func TestNewSubmissionsGoBeforeARejudgeAndStaffStayOutOfStatistics(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	student := judge.User("a", app.Student)
	for _, who := range []apptest.Account{student, judge.User("t", app.Instructor)} {
		submit(t, judge, who, "old")
		finish(t, judge, take(t, judge, false), problem.Accepted)
	}
	apptest.Must(judge.StartRejudge(ctx, app.Operator, app.RejudgeRequest{ProblemID: "expansion"}))
	submit(t, judge, student, "new")
	if next := take(t, judge, false); string(next.Source.Main().Content) != "new" || next.Background {
		t.Errorf("the next job is %q", next.Source.Main().Content)
	}
	if o := apptest.Must(judge.Overview(ctx, app.Operator, "expansion")); o.Submissions != 2 || o.Solved != 1 || len(o.Students) != 1 {
		t.Errorf("%d submissions, solved by %d of %d", o.Submissions, o.Solved, len(o.Students))
	}
}

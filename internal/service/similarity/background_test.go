package similarity_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
	"judge/internal/service/similarity"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func TestChecksWaitInLineAndTwiceIsOnce(t *testing.T) {
	c := newClass(t)
	other := c.EchoProblem("Other")
	for _, id := range []string{other, c.problem, other, c.problem} {
		c.must(c.Similarity.Start(t.Context(), c.teacher, id))
	}
	if got := c.report(c.teacher, similarity.Filter{}).Progress; got == nil || *got != (similarity.Progress{Stage: similarity.Waiting, Ahead: 1}) {
		t.Errorf("the progress is %+v, want it to wait for one check", got)
	}
	c.must(c.Similarity.RunNext(t.Context()))
	c.must(c.Similarity.RunNext(t.Context()))
	if err := c.Similarity.RunNext(t.Context()); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("after two checks the queue gave %v, want it to be empty", err)
	}

	ctx, stop := context.WithCancel(t.Context())
	var server sync.WaitGroup
	server.Go(func() { c.Similarity.Run(ctx) })
	defer server.Wait()
	defer stop()
	for _, name := range []string{"ann", "bob"} {
		c.hand(name, written(1))
		c.must(c.Similarity.Start(t.Context(), c.teacher, c.problem))
		apptest.Eventually(t, "the check is done", func() bool { return c.report(c.teacher, similarity.Filter{}).Progress == nil })
	}
	c.expectStandingOut(c.result(), "ann+bob")
}

func TestACheckOutlastsShutdownsButNotEndlessCrashes(t *testing.T) {
	c := newClass(t)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	crashed := func(times int) {
		c.write(func(q store.Queries) error {
			return q.SetSimilarityStarts(apptest.Must(q.NextSimilarityCheck()).ID, times)
		})
	}
	c.must(c.Similarity.Start(t.Context(), c.teacher, c.problem))
	crashed(2)
	for range 3 {
		if err := c.Similarity.RunNext(stopped); !errors.Is(err, context.Canceled) {
			t.Fatalf("at a shutdown the check gave %v", err)
		}
	}
	c.must(c.Similarity.RunNext(t.Context()))
	if report := c.report(c.teacher, similarity.Filter{}); report.Result == nil {
		t.Fatalf("after two crashes and three shutdowns there is no result: %v", report.Failure)
	}

	c.must(c.Similarity.Start(t.Context(), c.teacher, c.problem))
	crashed(3)
	c.must(c.Similarity.RunNext(t.Context()))
	if report := c.report(c.teacher, similarity.Filter{}); report.Failure.ID != "similar.interrupted" || report.Progress != nil || report.Result == nil {
		t.Errorf("after three crashes the failure is %q and the progress %v, and the earlier result stays: %t", report.Failure.ID, report.Progress, report.Result != nil)
	}
	c.check()
}

func TestAFailureNamesItsCause(t *testing.T) {
	c := newClass(t)
	failure := func() string {
		c.CheckSimilarity(c.teacher, c.problem)
		return c.report(c.teacher, similarity.Filter{}).Failure.Error()
	}
	c.problem = c.EchoProblem("Lab")
	c.must(c.Authoring.AddLabFiles(t.Context(), c.teacher, c.problem, authoring.StarterFiles, apptest.InC(written(1))))
	c.hand("ann", written(2))
	c.must(os.Remove(filepath.Join(c.Dir, app.FilesName, string(blob.Sum([]byte(written(1)))))))
	if got := failure(); !strings.Contains(got, "read the starter code") {
		t.Errorf("with a lost file the failure is %q", got)
	}
	similarity.LimitTo(c.Similarity, 1, 100, 100)
	if got := failure(); !strings.Contains(got, "more than a check can compare") {
		t.Errorf("with too much code the failure is %q", got)
	}
}

func TestDeletingAProblemTakesItsChecks(t *testing.T) {
	c := newClass(t)
	c.problem = c.EchoProblem("Doomed")
	c.check()
	c.must(c.Similarity.Start(t.Context(), c.teacher, c.problem))
	running := apptest.Must(c.db.Read(t.Context()).NextSimilarityCheck())
	c.must(c.Authoring.DeleteProblem(t.Context(), c.teacher, c.problem))
	if id := c.EchoProblem("Doomed"); id != c.problem {
		t.Fatalf("the new problem has the id %s, and not the old one's", id)
	}
	c.must(c.Similarity.Start(t.Context(), c.teacher, c.problem))
	c.write(func(q store.Queries) error {
		return q.FinishSimilarityCheck(running.ID, store.SimilaritySummary{}, nil, c.Now())
	})
	if report := c.report(c.teacher, similarity.Filter{}); report.Result != nil || report.Progress == nil {
		t.Errorf("a new problem with the same id has the result %v and the progress %v, want only its own check waiting", report.Result, report.Progress)
	}
}

func TestACheckRestsOnlyWhileASubmissionIsBeingJudged(t *testing.T) {
	c := newClass(t)
	rests := similarity.CountRests(c.Similarity)
	expect := func(when string, want bool) {
		t.Helper()
		*rests = 0
		if c.check(); (*rests > 0) != want {
			t.Errorf("%s the check rested %d times", when, *rests)
		}
	}
	expect("with nothing to judge", false)
	apptest.Must(c.Submissions.Submit(t.Context(), c.enrol(c.teacher.CourseID, "ann", store.Student), c.problem, "", apptest.InC(written(1))))
	expect("with a submission that no worker takes", false)
	taken := apptest.Must(c.Queue.Take(t.Context(), job.Filter{Languages: []string{"c"}}))
	expect("while it is judged", true)
	c.must(c.Queue.Finish(t.Context(), job.Result{Ticket: taken.Ticket, Report: report.Report{Verdict: problem.Accepted}}))
	expect("after its verdict", false)
}

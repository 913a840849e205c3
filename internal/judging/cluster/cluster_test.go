package cluster_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/certificate/certificatetest"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/cluster"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/judging/worker"
	"judge/internal/service/audit"
	"judge/internal/service/authoring"
	"judge/internal/service/rejudge"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

// site is a server with no workers of its own, and an embedded NATS that others reach over TLS.
type site struct {
	*apptest.Judge
	t          *testing.T
	dispatcher *cluster.Dispatcher
	outside    cluster.Config
}

// background runs work until stop is called or the test ends.
func background(t *testing.T, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() { work(ctx) })
	stop = func() {
		cancel()
		working.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func start(t *testing.T) *site {
	s := &site{Judge: apptest.Start(t, app.Config{}), t: t}
	s.KeepTests(func(test authoring.ListedTest) bool { return test.Number == 1 })
	cert, key := certificatetest.New("localhost").Save(t, t.TempDir())
	embedded := apptest.Must(cluster.Embed("127.0.0.1:0", t.TempDir(), cluster.Config{Token: "secret", Certificate: cert, Key: key}))
	t.Cleanup(embedded.Close)
	s.dispatcher = apptest.Must(cluster.NewDispatcher(t.Context(), embedded.Config(), 2*time.Second, s.Queue, s.Files(), s.Languages()))
	t.Cleanup(s.dispatcher.Close)
	background(t, s.dispatcher.Run)
	s.outside = cluster.Config{URL: "tls://" + embedded.Addr().String(), Token: "secret", CA: cert}
	return s
}

// join announces a worker with one language, and leaves taking its jobs to the test.
func (s *site) join(language, cacheDir string) *cluster.Queue {
	return s.joinWith(s.Languages().Find(language), cacheDir)
}

func (s *site) joinWith(language program.Language, cacheDir string) *cluster.Queue {
	language.State = program.Ready
	queue := apptest.Must(cluster.Join(s.outside, apptest.Must(blob.OpenCache(cacheDir))))
	s.t.Cleanup(queue.Close)
	background(s.t, func(ctx context.Context) {
		queue.Announce(ctx, func() cluster.Member {
			return cluster.Member{Name: language.ID, Jobs: 1, Languages: program.Languages{language}}
		})
	})
	return queue
}

// work starts a real worker that has C.
func (s *site) work(cacheDir string) (stop func()) {
	grader, queue := runnertest.Shared(s.t, "c").Grader, s.join("c", cacheDir)
	return background(s.t, worker.Worker{Queue: queue, Files: queue, Grader: grader, Languages: func() []string { return []string{"c"} }, Jobs: 1}.Run)
}

func (s *site) submit(who apptest.Account, language, text string) string {
	return apptest.Must(s.Submissions.Submit(s.t.Context(), who.Actor, "expansion", "", program.SingleFile("", language, []byte(text))))
}

func (s *site) take(queue *cluster.Queue, language string) job.Job {
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	return apptest.Must(queue.Take(ctx, job.Filter{Languages: []string{language}}))
}

func (s *site) finish(queue *cluster.Queue, j job.Job, verdict problem.Verdict) {
	if err := queue.Finish(s.t.Context(), job.Result{Ticket: j.Ticket, Report: report.Report{Verdict: verdict}}); err != nil {
		s.t.Fatal(err)
	}
}

func TestARemoteWorkerRunsEveryKindOfJob(t *testing.T) {
	t.Parallel()
	s, ctx := start(t), t.Context()
	s.work(t.TempDir())
	student, right := s.User("a", store.Student), apptest.Example("accepted/linked.c")
	if got := s.Judged(student, right).Report.Verdict; got != problem.Accepted {
		t.Errorf("a right program got %s", got)
	}
	// With this input and this source, the job is too large for one message.
	right.Files[0].Content = append(right.Files[0].Content, strings.Repeat("\n", 100_000)...)
	large := "1000 1000 1\n1\n1" + strings.Repeat(strings.Repeat(".", 1000)+"\n", 1000)[1:]
	trial := apptest.Must(s.Submissions.StartCustomRun(ctx, student.Actor, "expansion", right, []byte(large)))
	apptest.Eventually(t, "the run ends", func() bool {
		return apptest.Must(s.Submissions.CustomRun(ctx, student.Actor, trial)).Status == queue.Done
	})
	if got := apptest.Must(s.Submissions.CustomRun(ctx, student.Actor, trial)).Run; got == nil || got.Verdict != problem.Accepted {
		t.Errorf("a run on a large input gave %+v", got)
	}

	// The one test accepts this program.
	slides := s.Judged(s.User("b", store.Student), apptest.Example("wrong_answer/straight-lines.c"))
	if err := s.Audits.Challenge(ctx, access.Operator, "expansion"); err != nil {
		t.Fatal(err)
	}
	strength := func() audit.SuiteAudit { return apptest.Must(s.Audits.Latest(ctx, access.Operator, "expansion")) }
	apptest.Eventually(t, "the challenge ends", func() bool { return strength().Challenge.Remaining == 0 })
	if got := strength().FailingInputs; len(got) != 1 {
		t.Errorf("the challenge broke %d programs", len(got))
	}

	apptest.Must(s.Authoring.AddTest(ctx, access.Operator, "expansion", authoring.NewTest{Name: "corner"}, bundle.TextUpload("corner", "2 2 2\n2 1\n2.\n1.\n"), nil))
	rejudge := apptest.Must(s.Rejudges.Start(ctx, access.Operator, rejudge.Request{ProblemID: "expansion"}))
	apptest.Eventually(t, "the rejudge can be applied", func() bool { return s.Rejudges.Decide(ctx, access.Operator, rejudge, true) == nil })
	if v := s.Settled(apptest.Account{Actor: access.Operator}, slides.ID); v.Report.Verdict != problem.WrongAnswer || v.Grading.Diagnosis != "straight-lines" {
		t.Errorf("the rejudge gave %s, with the diagnosis %q", v.Report.Verdict, v.Grading.Diagnosis)
	}
}

func TestARemoteWorkerExplainsFromAnInputFormat(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.work(t.TempDir())
	named := "-- submissions/wrong_answer/zero.c --\n" + string(apptest.LargestFrom("0").Main().Content) +
		"-- judge.yaml --\nmistakes: [{id: from-zero, solution: wrong_answer/zero.c, name: Starts from 0, hint: Try negative numbers.}]\n"
	id, student := apptest.Must(s.ImportText(apptest.LargestPackage+apptest.LargestValidator+named)).ID, s.User("a", store.Student)
	e := s.Settled(student, apptest.Must(s.Submissions.Submit(t.Context(), student.Actor, id, "", apptest.LargestFrom("1 - 1")))).Explanation
	if e == nil || e.Counterexample == nil || e.Counterexample.Input != "1\n-1\n" || e.Diagnosis == nil || e.Diagnosis.ID != "from-zero" {
		t.Errorf("the explanation is %+v", e)
	}
}

func TestDamagedCopiesOfTestsAreFetchedAgain(t *testing.T) {
	t.Parallel()
	s, cache := start(t), t.TempDir()
	student, stop := s.User("a", store.Student), s.work(cache)
	s.Judged(student, apptest.Example("accepted/linked.c"))
	stop()
	copies := apptest.Must(filepath.Glob(cache + "/*"))
	for _, path := range copies {
		if err := errors.Join(os.Remove(path), os.WriteFile(path, []byte("1 1 1\n"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	s.work(cache)
	if got := s.Judged(student, apptest.Example("accepted/linked.c")).Report.Verdict; got != problem.Accepted || len(copies) < 2 {
		t.Errorf("got %s after damage to %d files", got, len(copies))
	}
}

func TestWorkersTakeTheirOwnLanguagesInTheServersOrder(t *testing.T) {
	t.Parallel()
	s := start(t)
	eager, other := s.User("a", store.Student), s.User("b", store.Student)
	s.submit(other, "java", "in Java")
	first := s.submit(eager, "c", "a1")
	for _, text := range []string{"a2", "a3", "a4"} {
		s.submit(eager, "c", text)
	}
	queue := s.join("c", t.TempDir())
	j := s.take(queue, "c")
	queue.Progress(t.Context(), j.Ticket, report.Report{TestCount: 3, Tests: []report.TestResult{{Number: 1, Verdict: problem.Accepted}}})
	apptest.Eventually(t, "progress shows", func() bool {
		return len(apptest.Must(s.Submissions.Find(t.Context(), eager.Actor, first, 0)).Report.Tests) == 1
	})

	s.submit(s.User("c", store.Student), "c", "c1")
	if next := s.take(queue, "c"); string(j.Source.Main().Content) != "a1" || string(next.Source.Main().Content) != "c1" {
		t.Errorf("the worker took %q, then %q", j.Source.Main().Content, next.Source.Main().Content)
	}
	if got := s.take(s.join("java", t.TempDir()), "java").Source.Main().Content; string(got) != "in Java" {
		t.Errorf("the worker with Java took %q", got)
	}
}

func TestAJobThatKeepsKillingWorkersEndsAsJE(t *testing.T) {
	t.Parallel()
	s := start(t)
	student, deaths := s.User("a", store.Student), 0
	id := s.submit(student, "c", "poison")
	stop := background(t, func(ctx context.Context) {
		for queue := s.join("c", t.TempDir()); ctx.Err() == nil; {
			if _, err := queue.Take(ctx, job.Filter{Languages: []string{"c"}}); err == nil {
				queue.Close()
				queue, deaths = s.join("c", t.TempDir()), deaths+1
			}
		}
	})
	v := s.Settled(apptest.Account{Actor: access.Operator}, id)
	stop()
	if v.Report.Verdict != problem.JudgeError {
		t.Errorf("the verdict is %s, want JE", v.Report.Verdict)
	}
	if !strings.Contains(v.JudgeFailure, "worker") {
		t.Errorf("the cause %q does not mention the worker", v.JudgeFailure)
	}
	if deaths < 3 || deaths > 6 {
		t.Errorf("it was given up after %d deaths, want 3 to 6", deaths)
	}
}

func TestAHandedBackJobIsJudgedOnceAndARepeatedResultIgnored(t *testing.T) {
	t.Parallel()
	s := start(t)
	student, queue := s.User("a", store.Student), s.join("c", t.TempDir())
	id, first := s.submit(student, "c", "x"), s.take(queue, "c")
	if err := queue.Release(t.Context(), first.Ticket); err != nil {
		t.Fatal(err)
	}
	second := s.take(queue, "c")
	s.finish(queue, first, problem.CompileError)
	s.finish(queue, second, problem.Accepted)
	s.finish(queue, second, problem.CompileError)
	if v := s.Settled(student, id); v.Report.Verdict != problem.Accepted || len(v.History) != 1 {
		t.Errorf("got %s, with the history %v", v.Report.Verdict, v.History)
	}
}

func TestJoiningNeedsTheTokenAndATrustedCertificate(t *testing.T) {
	t.Parallel()
	s := start(t)
	for cause, config := range map[string]cluster.Config{
		"Authorization": {URL: s.outside.URL, CA: s.outside.CA, Token: rand.Text()},
		"certificate":   {URL: s.outside.URL, Token: s.outside.Token},
	} {
		_, err := cluster.Join(config, nil)
		if refusal, _ := errors.AsType[message.Message](err); refusal.ID != "cluster.cannot-connect" || !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("without the %s: %v", cause, err)
		}
	}
}

func TestAWorkerThatCannotKeepFilesCostsNoVerdict(t *testing.T) {
	t.Parallel()
	s, cache := start(t), filepath.Join(t.TempDir(), "cache")
	s.work(cache)
	if err := errors.Join(os.RemoveAll(cache), os.WriteFile(cache, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	id := s.submit(s.User("a", store.Student), "c", string(apptest.Example("accepted/linked.c").Main().Content))
	var latest store.Job
	apptest.Eventually(t, "the job is taken again", func() bool {
		running := apptest.Must(s.Status.Health(t.Context(), access.Operator)).Running
		if len(running) > 0 {
			latest = running[0].Job
		}
		return latest.Attempt > 1
	})
	if err := os.Remove(cache); err != nil {
		t.Fatal(err)
	}
	if got := s.Settled(apptest.Account{Actor: access.Operator}, id).Report.Verdict; got != problem.Accepted || latest.Failures > 0 {
		t.Errorf("got %s, after %d failures", got, latest.Failures)
	}
}

func TestAWorkerWithOtherFlagsGetsNoJobsAndStaffSeeWhatWaits(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.submit(s.User("a", store.Student), "c", "x")
	odd := s.Languages().Find("c")
	odd.Flags += " -DODD"
	s.joinWith(odd, t.TempDir())
	apptest.Eventually(t, "it has joined", func() bool { return len(s.dispatcher.Members()) == 1 })
	taken, waiting := s.dispatcher.Members()[0].Languages, apptest.Must(s.Status.Health(t.Context(), access.Operator)).Stranded
	if len(taken) > 0 || fmt.Sprint(waiting) != "[{[c] 1}]" {
		t.Errorf("it takes %v, and %v wait", taken, waiting)
	}
	s.take(s.join("c", t.TempDir()), "c")
}

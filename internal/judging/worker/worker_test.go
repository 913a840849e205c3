package worker_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"judge/internal/base/blob"
	"judge/internal/base/testenv"
	"judge/internal/judging/catalog"
	"judge/internal/judging/worker"
	"judge/internal/judging/worker/workertest"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func TestAGradingShowsItsProgress(t *testing.T) {
	s := newSite(t)
	s.workLocally("c")
	entry := s.add(job.Grade, right, job.Details{})
	if got := entry.Result(t).Report.Verdict; got != problem.Accepted {
		t.Errorf("a right program got %s", got)
	}
	progress := entry.History().Progress
	if len(progress) == 0 {
		t.Fatal("no progress was shown")
	}
	if got := len(progress[len(progress)-1].Tests); got != 2 {
		t.Errorf("the last progress has %d tests, want 2", got)
	}
}

func TestAResultSaysHowLongItsJobHeldSlots(t *testing.T) {
	s := newSite(t)
	s.workLocally("c")
	result := s.finish(job.Grade, right, job.Details{})
	if result.SlotTime <= 0 {
		t.Errorf("a grading with the verdict %s held slots for %v", result.Report.Verdict, result.SlotTime)
	}
}

func TestANamedExampleIsGradedInPlaceOfTheSource(t *testing.T) {
	s := newSite(t)
	s.workLocally("c")
	if got := s.finish(job.Grade, right, job.Details{Example: "wrong_answer/sum.c"}).Report.Verdict; got != problem.WrongAnswer {
		t.Errorf("got %s, want the example's WA", got)
	}
}

func TestAChallengeFindsAFailingInput(t *testing.T) {
	s := newSite(t)
	s.workLocally("c")
	if found := s.finish(job.Challenge, wrong, job.Details{Seed: 1}).Explanation; found.Counterexample == nil {
		t.Errorf("it found none, with the coverage %+v", found.Coverage)
	}
}

func TestACustomRunIsJudgedAgainstTheReference(t *testing.T) {
	s := newSite(t)
	s.workLocally("c")
	for _, c := range []struct {
		name, input   string
		source        program.Source
		verdict       problem.Verdict
		got, expected string
	}{
		{"right", "2 2", wrong, problem.Accepted, "4\n", "4\n"},
		{"wrong", "7 2", wrong, problem.WrongAnswer, "-1\n", "9\n"},
		{"not compiled", "2 2", program.SingleFile("", "c", []byte("not C")), problem.CompileError, "", ""},
	} {
		run := s.finish(job.CustomRun, c.source, job.Details{Input: c.input}).CustomRun
		if run.Verdict != c.verdict {
			t.Errorf("%s: got %s, want %s", c.name, run.Verdict, c.verdict)
		}
		if got, want := [2]string{run.Evidence.Got.Text, run.Evidence.Expected.Text}, [2]string{c.got, c.expected}; got != want {
			t.Errorf("%s: the output and the answer are %q, want %q", c.name, got, want)
		}
	}
}

func TestARefusedCustomRunDoesNotQuoteTheProblemsPrograms(t *testing.T) {
	talkative := program.SingleFile("v.c", "c", []byte("#include <stdio.h>\nint main(void) { fputs(\"secret\", stderr); return 43; }"))
	for want, install := range map[string]func(*problem.Manifest, program.Program){
		"try.invalid-input": func(m *problem.Manifest, p program.Program) { m.Validators = []problem.ValidatorProgram{{Program: p}} },
		"try.unanswerable":  func(m *problem.Manifest, p program.Program) { m.Reference = &p },
	} {
		s := newSite(t)
		install(&s.manifest, testenv.Must(catalog.Put(s.files.Put).Program(talkative)))
		s.workLocally("c")
		refusal := s.finish(job.CustomRun, right, job.Details{Input: "1 2"}).CustomRun.Refusal
		if refusal.ID != want {
			t.Errorf("the refusal is %q, want %q", refusal.ID, want)
		}
		if len(refusal.Args) > 0 {
			t.Errorf("the refusal %s carries %v", refusal.ID, refusal.Args)
		}
	}
}

// panickingFiles stands for a bug that only one job meets.
type panickingFiles struct{ blob.Locator }

func (f panickingFiles) Path(ctx context.Context, hash blob.Hash) (string, error) {
	if hash == "panic" {
		panic("a bug")
	}
	return f.Locator.Path(ctx, hash)
}

func TestTheJudgesFailureEndsOnlyThatJob(t *testing.T) {
	s := newSite(t)
	s.work(s.queue, panickingFiles{s.files}, "c")
	example := func(hash blob.Hash) func(*job.Job) {
		return func(j *job.Job) {
			j.Details.Example = "odd.c"
			j.Manifest.Examples = []problem.Example{{Program: program.Program{Name: "odd.c", Files: []blob.File{{Path: "odd.c", Hash: hash}}}}}
		}
	}
	for cause, spoil := range map[string]func(*job.Job){
		`jobs of the kind "new"`:     func(j *job.Job) { j.Kind = "new" },
		`problems of the kind "new"`: func(j *job.Job) { j.Manifest.Kind = "new" },
		"no reference solution":      func(j *job.Job) { j.Kind, j.Manifest.Reference = job.CustomRun, nil },
		"no such file":               example(blob.Sum([]byte("never stored"))),
		"panic: a bug":               example("panic"),
	} {
		j := job.Job{Kind: job.Grade, Source: right, Manifest: s.manifest}
		spoil(&j)
		if got := s.queue.Add(j).Result(t).Failure; !strings.Contains(got, cause) {
			t.Errorf("the failure is %q, want one that says %q", got, cause)
		}
	}
	if got := s.finish(job.Grade, right, job.Details{}).Report.Verdict; got != problem.Accepted {
		t.Errorf("afterwards a right program got %s", got)
	}
}

func TestAWorkerLeavesJobsInOtherLanguages(t *testing.T) {
	s := newSite(t)
	other := s.add(job.Grade, wrongInPython, job.Details{})
	s.workLocally("c")
	s.finish(job.Grade, right, job.Details{})
	if taken := other.History().Taken; taken > 0 {
		t.Errorf("a worker with only C took a job in Python %d times", taken)
	}
}

func TestAStoppedWorkerHandsItsJobBack(t *testing.T) {
	s := newSite(t)
	stop := s.workLocally("c")
	entry := s.add(job.Grade, program.SingleFile("", "c", []byte("#include <unistd.h>\nint main(void) { pause(); }")), job.Details{})
	workertest.Await(t, "the program runs", func() bool { return len(entry.History().Progress) > 0 })
	stop()
	if result := entry.History().Result; result != nil {
		t.Errorf("the interrupted job got a result: %+v", result)
	}
	if got := entry.History().Released; got != 1 {
		t.Errorf("the job was handed back %d times, want once", got)
	}
}

// fullOnce cannot store the first result that it is given.
type fullOnce struct {
	worker.Queue
	failed atomic.Bool
}

func (q *fullOnce) Finish(ctx context.Context, result job.Result) error {
	if q.failed.CompareAndSwap(false, true) {
		return errors.New("the disk is full")
	}
	return q.Queue.Finish(ctx, result)
}

func TestAResultThatCannotBeStoredIsOfferedAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.work(&fullOnce{Queue: s.queue}, s.files, "c")
	entry := s.add(job.Grade, right, job.Details{})
	entry.Result(t)
	if got := entry.History().Taken; got != 1 {
		t.Errorf("the job was run %d times, want once", got)
	}
}

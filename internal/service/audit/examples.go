package audit

import (
	"context"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// Verify runs the problem's reference and example programs on every test, in the background.
func (svc *Service) Verify(ctx context.Context, actor access.Actor, problemID string) error {
	return svc.startAudit(ctx, actor, problemID, store.Verify, func(q store.CourseQueries, p problemset.View) (jobs []store.Job, err error) {
		if p.TestCount == 0 {
			return nil, message.New("problem.no-tests")
		}
		for _, example := range p.Manifest.KnownSolutions() {
			language, missing := example.LanguageIn(svc.runners.Languages())
			if missing != nil {
				continue
			}
			source := program.SingleFile(example.Name, language.ID, []byte{})
			j := store.NewJob(job.Grade, store.Auditing, store.Submission{UserID: actor.ID, ProblemID: p.ID, Language: source.Language}, p.Version, svc.db.Now())
			j.Label, j.Details = example.Path(), job.Details{Example: example.Path(), Exhaustive: true}
			if j.SourceID, err = q.AddSource(source); err != nil {
				return nil, err
			}
			jobs = append(jobs, j)
		}
		if len(jobs) == 0 {
			return nil, message.New("strength.no-examples")
		}
		return jobs, nil
	})
}

// ExampleResult is one example program on every test.
type ExampleResult struct {
	Path     string
	Expected problem.Expectation
	// NotRun says why no test could be run on the program. The fields below are then zero, as they are while it waits.
	NotRun message.Message
	// Verdict is the one to set beside Expected, and Unexpected means that the result is not the expected one.
	Verdict    problem.Verdict
	Unexpected bool
	// Escapes means that the program is wrong and no test catches it.
	Escapes bool
	Score   float64
	// ByTest has a verdict for each test, empty where it was not run.
	ByTest []problem.Verdict
}

// LimitsUntried reports whether the current version tightened a limit, and the reference has not been run on it.
func (svc *Service) LimitsUntried(ctx context.Context, actor access.Actor, problemID string) (bool, error) {
	p, err := svc.problems.ForStaff(ctx, actor, problemID)
	if err != nil {
		return false, err
	}
	if p.Manifest.Reference == nil || p.Version == 1 || p.TestCount == 0 {
		return false, nil
	}
	q := svc.db.ReadAs(ctx, actor)
	runs, err := q.UndecidedBatches(store.Verify, p.ID)
	if err != nil || len(runs) > 0 && runs[0].Version == p.Version && runs[0].Remaining == 0 {
		return false, err
	}
	previous, err := q.Manifest(p.ID, p.Version-1)
	was, now := previous.Limits, p.Limits
	return now.CPUMillis < was.CPUMillis || now.MemoryMiB < was.MemoryMiB || now.OutputMiB < was.OutputMiB || now.Flat && !was.Flat, err
}

func (svc *Service) exampleResult(example problem.Example, jobs []store.Job, testCount int) ExampleResult {
	result := ExampleResult{Path: example.Path(), Expected: example.Expected, ByTest: make([]problem.Verdict, testCount)}
	_, missing := example.LanguageIn(svc.runners.Languages())
	switch at := slices.IndexFunc(jobs, func(j store.Job) bool { return j.Label == example.Path() }); {
	case at < 0 && missing == nil:
		result.NotRun = message.New("strength.not-included")
	case at < 0:
		result.NotRun = message.New("strength.skipped")
	case jobs[at].State == store.Failed:
		result.NotRun = message.New("strength.judge-failed", "Cause", jobs[at].LastError)
	case jobs[at].Result.Report.Verdict == problem.CompileError:
		result.NotRun = message.New("strength.not-compiled")
	case !jobs[at].Pending():
		report := jobs[at].Result.Report
		result.Verdict, result.Score, result.Unexpected = report.VerdictAgainst(example.Expected), report.Score, !report.Meets(example.Expected)
		result.Escapes = example.Expected.Wrong() && result.Unexpected && report.Verdict == problem.Accepted
		for _, test := range report.Tests {
			result.ByTest[test.Number-1] = test.Verdict
		}
	}
	return result
}

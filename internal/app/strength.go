package app

import (
	"context"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// startAudit replaces a problem's last batch of the kind with one of the jobs that list gives.
func (a *App) startAudit(ctx context.Context, actor Actor, problemID string, kind store.BatchKind, list func(store.Queries, Problem) ([]store.Job, error)) error {
	p, err := a.taughtProblem(ctx, actor, problemID)
	if err != nil {
		return err
	}
	return a.enqueue(ctx, func(q store.Queries) error {
		earlier, err := q.UndecidedBatches(kind, p.ID)
		if err != nil {
			return err
		}
		for _, batch := range earlier {
			if err := q.CloseBatch(batch.ID, store.Discarded); err != nil {
				return err
			}
		}
		batch := a.newBatch(kind, p)
		if err := q.AddBatch(batch); err != nil {
			return err
		}
		jobs, err := list(q, p)
		for i := 0; i < len(jobs) && err == nil; i++ {
			jobs[i].BatchID = batch.ID
			err = q.Enqueue(jobs[i])
		}
		return err
	})
}

// knownPrograms are the examples and, as a right one, the reference, unless it is among them.
func knownPrograms(m problem.Manifest) []problem.Example {
	if m.Reference != nil {
		if reference, at := m.ReferenceExample(string(Reference)); at < 0 {
			return append([]problem.Example{reference}, m.Examples...)
		}
	}
	return m.Examples
}

// Verify runs the problem's reference and example programs on every test, in the background.
func (a *App) Verify(ctx context.Context, actor Actor, problemID string) error {
	return a.startAudit(ctx, actor, problemID, store.Verify, func(q store.Queries, p Problem) (jobs []store.Job, err error) {
		if p.TestCount == 0 {
			return nil, message.New("problem.no-tests")
		}
		for _, example := range knownPrograms(p.manifest) {
			language, missing := example.LanguageIn(a.Languages())
			if missing != nil {
				continue
			}
			source := program.SingleFile(example.Name, language.ID, []byte{})
			j := a.jobFor(Submission{UserID: actor.ID, ProblemID: p.ID, Language: source.Language}, job.Grade, store.Auditing, p.Version, 0)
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

// Strength is what is known of how well a problem's tests catch wrong programs.
type Strength struct {
	Problem Problem
	ChallengeResult
	// Verification is the latest run of the examples, with an empty ID if there has been none.
	Verification Batch
	// Tests are those of the version that was verified.
	Tests    []problem.ManifestTest
	Examples []ExampleResult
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

// Strength shows the latest verification and challenge.
func (a *App) Strength(ctx context.Context, actor Actor, problemID string) (s Strength, err error) {
	if s.Problem, err = a.staffProblem(ctx, actor, problemID); err != nil {
		return s, err
	}
	h := newHistory(a.store.Read(ctx), s.Problem.ProblemRow, s.Problem.manifest)
	if s.ChallengeResult, err = challengeResult(h); err != nil {
		return s, err
	}
	var jobs []store.Job
	if s.Verification, jobs, err = latestAudit(h.q, store.Verify, problemID); err != nil || len(jobs) == 0 {
		return s, err
	}
	manifest, err := h.manifest(s.Verification.Version)
	s.Tests = manifest.Tests
	for _, example := range knownPrograms(manifest) {
		s.Examples = append(s.Examples, a.exampleResult(example, jobs, len(s.Tests)))
	}
	return s, err
}

// LimitsUntried reports whether the current version tightened a limit, and the reference has not been run on it.
// It is for staff who were given the Problem.
func (a *App) LimitsUntried(ctx context.Context, p Problem) (bool, error) {
	if p.manifest.Reference == nil || p.Version == 1 || p.TestCount == 0 {
		return false, nil
	}
	q := a.store.Read(ctx)
	runs, err := q.UndecidedBatches(store.Verify, p.ID)
	if err != nil || len(runs) > 0 && runs[0].Version == p.Version && runs[0].Remaining == 0 {
		return false, err
	}
	previous, err := q.Manifest(p.ID, p.Version-1)
	was, now := previous.Limits, p.Limits
	return now.CPUMillis < was.CPUMillis || now.MemoryMiB < was.MemoryMiB || now.OutputMiB < was.OutputMiB || now.Flat && !was.Flat, err
}

func latestAudit(q store.Queries, kind store.BatchKind, problemID string) (Batch, []store.Job, error) {
	batches, err := q.UndecidedBatches(kind, problemID)
	if err != nil || len(batches) == 0 {
		return Batch{}, nil, err
	}
	jobs, err := q.BatchJobs(batches[0].ID)
	return batches[0], jobs, err
}

func (a *App) exampleResult(example problem.Example, jobs []store.Job, testCount int) ExampleResult {
	result := ExampleResult{Path: example.Path(), Expected: example.Expected, ByTest: make([]problem.Verdict, testCount)}
	_, missing := example.LanguageIn(a.Languages())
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

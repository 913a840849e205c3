package app

import (
	"context"
	"slices"
	"strings"

	"judge/internal/blob"
	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/problem"
	"judge/internal/store"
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

// Verify runs the problem's example programs on every test, in the background.
func (a *App) Verify(ctx context.Context, actor Actor, problemID string) error {
	return a.startAudit(ctx, actor, problemID, store.Verify, func(q store.Queries, p Problem) (jobs []store.Job, err error) {
		if p.TestCount == 0 {
			return nil, message.New("problem.no-tests")
		}
		for _, example := range p.manifest.Examples {
			language, missing := example.LanguageIn(a.Languages())
			if missing != nil {
				continue
			}
			source := job.Source{FileName: example.Name, Language: language.ID, Content: []byte{}}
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

// Challenge runs every accepted submission on fresh inputs, in the background.
func (a *App) Challenge(ctx context.Context, actor Actor, problemID string) error {
	seed := randomSeed() >> 1
	return a.startAudit(ctx, actor, problemID, store.Challenge, func(q store.Queries, p Problem) (jobs []store.Job, err error) {
		if len(p.Families) == 0 {
			return nil, message.New("strength.no-generator")
		}
		accepted, err := q.Submissions(SubmissionFilter{ProblemID: p.ID, Verdict: problem.Accepted})
		if err == nil && len(accepted) == 0 {
			return nil, message.New("strength.nothing-accepted")
		}
		for _, s := range accepted {
			j := a.jobFor(s, job.Challenge, store.Auditing, p.Version, 0)
			j.Label, j.Details.Seed = s.ID, seed
			jobs = append(jobs, j)
		}
		return jobs, err
	})
}

// Strength is what is known of how well a problem's tests catch wrong programs.
type Strength struct {
	Problem Problem
	// Verification and Challenge are the latest of each, with an empty ID if there has been none.
	Verification, Challenge Batch
	// Tests are those of the version that was verified.
	Tests      []job.Test
	Examples   []ExampleResult
	Challenged int
	Breaks     []Break
}

// ExampleResult is one example program on every test.
type ExampleResult struct {
	Path     string
	Expected job.Expectation
	// Unexpected means that the program has ended with a result other than that.
	Unexpected bool
	// Verdict is empty while it waits, and if it was Skipped for want of its language.
	Verdict problem.Verdict
	Skipped bool
	Score   float64
	// ByTest has a verdict for each test, empty where it was not run.
	ByTest []problem.Verdict
}

// Escapes reports whether the program is wrong and no test catches it.
func (e ExampleResult) Escapes() bool {
	return e.Expected.Wrong() && e.Unexpected && e.Verdict == problem.Accepted
}

// Break is an input that an accepted submission fails.
type Break struct {
	// ID is for AdoptBreak.
	ID             string
	Submission     Submission
	Counterexample job.Counterexample
	Diagnosis      *job.Diagnosis
	// TestName is the test that has this input by now, if any.
	TestName string
}

// Strength shows the latest verification and challenge.
func (a *App) Strength(ctx context.Context, actor Actor, problemID string) (s Strength, err error) {
	if s.Problem, err = a.staffProblem(ctx, actor, problemID); err != nil {
		return s, err
	}
	q := a.store.Read(ctx)
	var jobs []store.Job
	if s.Verification, jobs, err = latestAudit(q, store.Verify, problemID); err != nil {
		return s, err
	}
	if err := s.addExamples(q, jobs); err != nil {
		return s, err
	}
	if s.Challenge, jobs, err = latestAudit(q, store.Challenge, problemID); err != nil {
		return s, err
	}
	s.Challenged = len(jobs)
	for _, j := range jobs {
		if found := j.Result.Explanation; found != nil && found.Counterexample != nil {
			b := Break{ID: j.PublicID, Counterexample: *found.Counterexample, Diagnosis: found.Diagnosis}
			if b.Counterexample.InputHash == "" {
				b.Counterexample.InputHash = blob.Sum([]byte(b.Counterexample.Input))
			}
			b.TestName = testWithInput(s.Problem.manifest.Tests, b.Counterexample.InputHash)
			if b.Submission, err = q.Submission(j.Label); err != nil {
				return s, err
			}
			s.Breaks = append(s.Breaks, b)
		}
	}
	return s, nil
}

func latestAudit(q store.Queries, kind store.BatchKind, problemID string) (Batch, []store.Job, error) {
	batches, err := q.UndecidedBatches(kind, problemID)
	if err != nil || len(batches) == 0 {
		return Batch{}, nil, err
	}
	jobs, err := q.BatchJobs(batches[0].ID)
	return batches[0], jobs, err
}

func (s *Strength) addExamples(q store.Queries, jobs []store.Job) error {
	if len(jobs) == 0 {
		return nil
	}
	manifest, err := q.Manifest(s.Problem.ID, s.Verification.Version)
	if err != nil {
		return err
	}
	s.Tests = manifest.Tests
	for _, example := range manifest.Examples {
		result := ExampleResult{Path: example.Path(), Expected: example.Expected, ByTest: make([]problem.Verdict, len(s.Tests))}
		at := slices.IndexFunc(jobs, func(j store.Job) bool { return j.Label == example.Path() })
		switch {
		case at < 0:
			result.Skipped = true
		case jobs[at].State == store.Failed:
			result.Verdict, result.Unexpected = problem.JudgeError, true
		default:
			result.Verdict = example.Expected.VerdictOf(jobs[at].Result.Report)
			result.Score = jobs[at].Result.Report.Score
			result.Unexpected = result.Verdict != "" && !example.Expected.MetBy(jobs[at].Result.Report)
			for _, test := range jobs[at].Result.Report.Tests {
				result.ByTest[test.Number-1] = test.Verdict
			}
		}
		s.Examples = append(s.Examples, result)
	}
	return nil
}

// AdoptBreak makes a test of the input that a challenge found.
func (a *App) AdoptBreak(ctx context.Context, actor Actor, problemID, breakID string) (AddedTest, error) {
	if err := actor.mustTeach(); err != nil {
		return AddedTest{}, err
	}
	j, err := a.store.Read(ctx).Job(breakID)
	if err != nil {
		return AddedTest{}, err
	}
	found := j.Result.Explanation
	if j.ProblemID != problemID || found == nil || found.Counterexample == nil {
		return AddedTest{}, ErrNotFound
	}
	if err := a.loadLargeInputs(found); err != nil {
		return AddedTest{}, err
	}
	name := []string{"challenge"}
	if found.Diagnosis != nil {
		name = append(name, found.Diagnosis.ID)
	}
	return a.AddTest(ctx, actor, problemID, NewTest{Name: strings.Join(name, "-")}, TextUpload("", found.Counterexample.Input), nil)
}

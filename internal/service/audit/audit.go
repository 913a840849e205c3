package audit

import (
	"context"

	"judge/internal/core/access"
	"judge/internal/core/explanations"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

// startAudit replaces a problem's last batch of the kind with one of the jobs that list gives.
func (svc *Service) startAudit(ctx context.Context, actor access.Actor, problemID string, kind store.BatchKind, list func(store.CourseQueries, problemset.View) ([]store.Job, error)) error {
	p, err := svc.problems.ForInstructor(ctx, actor, problemID)
	if err != nil {
		return err
	}
	defer svc.queue.Wake()
	return svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		earlier, err := q.UndecidedBatches(kind, p.ID)
		if err != nil {
			return err
		}
		for _, batch := range earlier {
			if err := q.CloseBatch(batch.ID, store.Discarded); err != nil {
				return err
			}
		}
		batch := store.NewBatch(kind, p.ProblemRow, svc.db.Now())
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

// SuiteAudit is what is known of how well a problem's tests catch wrong programs.
type SuiteAudit struct {
	Problem problemset.View
	ChallengeResult
	// Verification is the latest run of the examples, with an empty ID if there has been none.
	Verification store.Batch
	// Tests are those of the version that was verified.
	Tests    []problem.ManifestTest
	Examples []ExampleResult
}

// Latest shows the latest verification and challenge.
func (svc *Service) Latest(ctx context.Context, actor access.Actor, problemID string) (s SuiteAudit, err error) {
	if s.Problem, err = svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return s, err
	}
	h := explanations.NewHistory(svc.db.ReadAs(ctx, actor), s.Problem.ProblemRow, s.Problem.Manifest)
	if s.ChallengeResult, err = challengeResult(h); err != nil {
		return s, err
	}
	var jobs []store.Job
	if s.Verification, jobs, err = latestAudit(h.Queries, store.Verify, problemID); err != nil || len(jobs) == 0 {
		return s, err
	}
	manifest, err := h.Manifest(s.Verification.Version)
	s.Tests = manifest.Tests
	for _, example := range manifest.KnownSolutions() {
		s.Examples = append(s.Examples, svc.exampleResult(example, jobs, len(s.Tests)))
	}
	return s, err
}

func latestAudit(q store.CourseQueries, kind store.BatchKind, problemID string) (store.Batch, []store.Job, error) {
	batches, err := q.UndecidedBatches(kind, problemID)
	if err != nil || len(batches) == 0 {
		return store.Batch{}, nil, err
	}
	jobs, err := q.BatchJobs(batches[0].ID)
	return batches[0], jobs, err
}

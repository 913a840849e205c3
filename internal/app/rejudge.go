package app

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// RejudgeRequest is for all of a problem's submissions, unless UserID or SubmissionID narrows it.
type RejudgeRequest struct {
	ProblemID, UserID, SubmissionID string
	// Reason is shown to each student whose verdict changes.
	Reason string
	// Rerun runs every test and searches for every counterexample again, as after a fault of the machine.
	Rerun bool
}

// StartRejudge grades submissions again in the background, and returns the rejudge's id. Nothing changes for
// anyone until it is applied.
func (a *App) StartRejudge(ctx context.Context, actor Actor, request RejudgeRequest) (string, error) {
	p, err := a.taughtProblem(ctx, actor, request.ProblemID)
	if err != nil {
		return "", err
	}
	batch := a.newBatch(store.Rejudge, p)
	if batch.Reason, err = oneLine(request.Reason, "note", MaxNoteLength); err != nil {
		return "", err
	}
	return batch.ID, a.enqueue(ctx, func(q store.Queries) error {
		submissions, err := q.Submissions(SubmissionFilter{ProblemID: p.ID, UserID: request.UserID})
		if err != nil {
			return err
		}
		submissions = slices.DeleteFunc(submissions, func(s Submission) bool {
			return s.Grading.Verdict == "" || request.SubmissionID != "" && s.ID != request.SubmissionID
		})
		if len(submissions) == 0 {
			return message.New("rejudge.nothing")
		}
		return a.enqueueRejudge(q, batch, submissions, request.Rerun)
	})
}

func (a *App) enqueueRejudge(q store.Queries, batch Batch, submissions []Submission, rerun bool) error {
	if err := q.AddBatch(batch); err != nil {
		return err
	}
	if rerun {
		mark := a.jobFor(submissions[0], job.Grade, store.Rejudging, batch.Version, 0)
		mark.BatchID = batch.ID
		if err := q.MarkRerun(mark); err != nil {
			return err
		}
	}
	for _, s := range submissions {
		gradingID, err := q.AddGrading(s.Number, batch.Version, batch.ID)
		if err != nil {
			return err
		}
		j := a.jobFor(s, job.Grade, store.Rejudging, batch.Version, gradingID)
		if j.BatchID = batch.ID; rerun {
			j.Label = store.RerunLabel
		}
		if err := q.Enqueue(j); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) newBatch(kind store.BatchKind, p Problem) Batch {
	return Batch{ID: newID(), Kind: kind, ProblemID: p.ID, Version: p.Version, CreatedAt: a.now()}
}

// knownResults are those of the submission's current grading that the new version cannot change. The worker
// uses them only if its toolchain is the one that gave them.
func knownResults(q store.Queries, gradingID int64, next problem.Manifest) (known report.KnownResults, err error) {
	submission, err := q.SubmissionGradedBy(gradingID)
	if err != nil {
		return known, err
	}
	findings, err := q.Findings(submission.Grading.ID)
	if err != nil {
		return known, err
	}
	previous, err := q.Manifest(submission.ProblemID, submission.Grading.Version)
	// The points that a checker gives are recorded only under a package's scoring.
	if err != nil || !previous.JudgesLike(next) || previous.Scoring == nil && next.Scoring != nil {
		return known, err
	}
	results := map[string]report.TestResult{}
	for _, result := range findings.Report.Tests {
		results[previous.Tests[result.Number-1].Key()] = result
	}
	known = report.KnownResults{Toolchain: findings.Report.Toolchain, Tests: map[int]report.TestResult{}}
	for i, test := range next.Tests {
		if result, ok := results[test.Key()]; ok {
			known.Tests[i+1] = result
		}
	}
	return known, nil
}

// RejudgeView is what a rejudge would change, as far as it has got.
type RejudgeView struct {
	Batch
	Problem Problem
	Total   int
	// Changes are the submissions whose verdict or score differs.
	Changes []store.Regrading
	// Failed counts those that the judge failed at. They keep their verdicts.
	Failed int
	// Overtaken counts those that have been judged again since it began. They keep those later verdicts.
	Overtaken int
	// Compared counts those that have a new result to set beside the old one.
	Compared int
	// Superseded means that it is undecided and cannot be applied, since the problem might now grade otherwise.
	Superseded bool
}

// Finished counts the submissions that have been graded again.
func (v RejudgeView) Finished() int { return v.Total - v.Remaining }

// Undecided reports whether it can still be applied or discarded.
func (v RejudgeView) Undecided() bool { return v.State == store.Undecided }

func rejudgeBatch(q store.Queries, id string) (Batch, []store.Regrading, error) {
	batch, err := q.Batch(id)
	if err == nil && batch.Kind != store.Rejudge {
		err = ErrNotFound
	}
	if err != nil {
		return batch, nil, err
	}
	regradings, err := q.Regradings(id)
	return batch, regradings, err
}

// replaces is false where the judge failed, or a later rejudge has been applied meanwhile.
func replaces(r store.Regrading) bool {
	return r.After.Verdict != "" && r.After.Verdict != problem.JudgeError && r.After.ID > r.Before.ID && r.Before.Verdict != ""
}

func differs(r store.Regrading) bool {
	return r.After.Verdict != r.Before.Verdict || r.After.Score != r.Before.Score
}

// Rejudge shows one.
func (a *App) Rejudge(ctx context.Context, actor Actor, id string) (v RejudgeView, err error) {
	if err := actor.mustSeeAll(); err != nil {
		return v, err
	}
	var regradings []store.Regrading
	if v.Batch, regradings, err = rejudgeBatch(a.store.Read(ctx), id); err != nil {
		return v, err
	}
	v.Total = len(regradings)
	for _, r := range regradings {
		switch {
		case r.After.Verdict == problem.JudgeError:
			v.Failed++
		case replaces(r):
			if v.Compared++; differs(r) {
				v.Changes = append(v.Changes, r)
			}
		case r.After.Verdict != "":
			v.Overtaken++
		}
	}
	if v.Problem, err = a.Problem(ctx, actor, v.ProblemID); err == nil && v.Undecided() {
		v.Superseded, err = superseded(newHistory(a.store.Read(ctx), v.Problem.ProblemRow, v.Problem.manifest), v.Batch)
	}
	return v, err
}

func superseded(h history, batch Batch) (bool, error) {
	if batch.Version == h.problem.Version {
		return false, nil
	}
	previewed, err := h.manifest(batch.Version)
	return previewed.VerdictKey() != h.current.VerdictKey(), err
}

// DecideRejudge applies, as one step, a finished rejudge that is not superseded, or discards one at any time.
func (a *App) DecideRejudge(ctx context.Context, actor Actor, id string, apply bool) error {
	defer a.live.announce(queueTopic)
	return a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		batch, regradings, err := rejudgeBatch(q, id)
		switch {
		case err != nil:
			return entry, err
		case batch.State != store.Undecided:
			return entry, message.New("rejudge.decided")
		case !apply:
			return entry, q.CloseBatch(id, store.Discarded)
		case batch.Remaining > 0:
			return entry, message.New("rejudge.unfinished")
		}
		rerun, rerunErr := q.IsRerun(id)
		h, historyErr := historyOf(q, batch.ProblemID)
		if err := cmp.Or(rerunErr, historyErr); err != nil {
			return entry, err
		}
		if stale, err := superseded(h, batch); err != nil || stale {
			return entry, cmp.Or[error](err, message.New("rejudge.superseded"))
		}
		changed := 0
		for _, r := range slices.DeleteFunc(regradings, func(r store.Regrading) bool { return !replaces(r) }) {
			if err := a.applyRegrading(h, r, rerun); err != nil {
				return entry, err
			}
			if differs(r) {
				changed++
			}
		}
		return message.New("log.rejudged", "Problem", batch.ProblemID, "Count", changed, "Reason", batch.Reason), q.CloseBatch(id, store.Applied)
	})
}

// applyRegrading keeps an explanation that is still true, unless everything was to be run again.
func (a *App) applyRegrading(h history, r store.Regrading, rerun bool) error {
	if err := errors.Join(h.q.MakeCurrent(r.After.ID, a.now()), h.q.DeleteGradingJobs(r.Before.ID)); err != nil {
		return err
	}
	before, err := h.explainedFailure(r.Before.ID)
	if _, err := found(err); err != nil {
		return err
	}
	after, err := h.failureOf(r.After)
	if err != nil {
		return err
	}
	if !rerun && before.explains(after) && sameInputPrograms(after.manifest, h.current) {
		return h.q.SaveExplanation(r.After.ID, before.Explanation)
	}
	return a.explainAgain(h, Submission{UserID: r.UserID, ProblemID: h.problem.ID, SourceID: r.SourceID, Language: r.Language, Grading: r.After}, store.Explaining)
}

// OpenRejudges lists those that await a decision, for one problem or, if problemID is empty, for all.
func (a *App) OpenRejudges(ctx context.Context, actor Actor, problemID string) ([]Batch, error) {
	if err := actor.mustSeeAll(); err != nil {
		return nil, err
	}
	return a.store.Read(ctx).UndecidedBatches(store.Rejudge, problemID)
}

package rejudge

import (
	"context"
	"slices"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/explanations"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
)

// Request is for all of a problem's submissions, unless UserID or SubmissionID narrows it.
type Request struct {
	ProblemID, UserID, SubmissionID string
	// Reason is shown to each student whose verdict changes.
	Reason string
	// Rerun runs every test and searches for every counterexample again, as after a fault of the machine.
	Rerun bool
}

// Start grades submissions again in the background, and returns the rejudge's id. Nothing changes for
// anyone until it is applied.
func (svc *Service) Start(ctx context.Context, actor access.Actor, request Request) (string, error) {
	p, err := svc.problems.ForInstructor(ctx, actor, request.ProblemID)
	if err != nil {
		return "", err
	}
	batch := store.NewBatch(store.Rejudge, p.ProblemRow, svc.db.Now())
	batch.Rerun = request.Rerun
	if batch.Reason, err = shorttext.OneLine(request.Reason, "note", problem.MaxNoteLength); err != nil {
		return "", err
	}
	defer svc.queue.Wake()
	return batch.ID, svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		submissions, err := q.Submissions(store.SubmissionFilter{ProblemID: p.ID, UserID: request.UserID})
		if err != nil {
			return err
		}
		submissions = slices.DeleteFunc(submissions, func(s store.Submission) bool {
			return s.Grading.Verdict == "" || request.SubmissionID != "" && s.ID != request.SubmissionID
		})
		if len(submissions) == 0 {
			return message.New("rejudge.nothing")
		}
		return svc.enqueueRejudge(q, batch, submissions)
	})
}

func (svc *Service) enqueueRejudge(q store.CourseQueries, batch store.Batch, submissions []store.Submission) error {
	if err := q.AddBatch(batch); err != nil {
		return err
	}
	for _, s := range submissions {
		gradingID, err := q.AddGrading(s.Number, batch.Version, batch.ID)
		if err != nil {
			return err
		}
		j := store.NewJob(job.Grade, store.Rejudging, s, batch.Version, svc.db.Now())
		j.GradingID, j.BatchID = gradingID, batch.ID
		if err := q.Enqueue(j); err != nil {
			return err
		}
	}
	return nil
}

// View is what a rejudge would change, as far as it has got.
type View struct {
	store.Batch
	Problem problemset.View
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
func (v View) Finished() int { return v.Total - v.Remaining }

// Undecided reports whether it can still be applied or discarded.
func (v View) Undecided() bool { return v.State == store.Undecided }

func rejudgeBatch(q store.CourseQueries, id string) (store.Batch, []store.Regrading, error) {
	batch, err := q.Batch(id)
	if err == nil && batch.Kind != store.Rejudge {
		err = store.ErrNotFound
	}
	if err != nil {
		return batch, nil, err
	}
	regradings, err := q.Regradings(id)
	return batch, regradings, err
}

// replaces reports whether the new grading would become the current one. It would not if the judge failed at it, or if
// a later rejudge has been applied meanwhile.
func replaces(r store.Regrading) bool {
	return r.After.Verdict != "" && r.After.Verdict != problem.JudgeError && r.After.ID > r.Before.ID && r.Before.Verdict != ""
}

func differs(r store.Regrading) bool {
	return r.After.Verdict != r.Before.Verdict || r.After.Score != r.Before.Score
}

// Find shows what a rejudge would change, or has changed.
func (svc *Service) Find(ctx context.Context, actor access.Actor, id string) (v View, err error) {
	if err := actor.MustSeeAll(); err != nil {
		return v, err
	}
	var regradings []store.Regrading
	if v.Batch, regradings, err = rejudgeBatch(svc.db.ReadAs(ctx, actor), id); err != nil {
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
	if v.Problem, err = svc.problems.ForMember(ctx, actor, v.ProblemID); err == nil && v.Undecided() {
		v.Superseded, err = superseded(explanations.NewHistory(svc.db.ReadAs(ctx, actor), v.Problem.ProblemRow, v.Problem.Manifest), v.Batch)
	}
	return v, err
}

func superseded(h explanations.History, batch store.Batch) (bool, error) {
	if batch.Version == h.Problem.Version {
		return false, nil
	}
	previewed, err := h.Manifest(batch.Version)
	return previewed.VerdictKey() != h.Current.VerdictKey(), err
}

// Undecided lists those that await a decision, for one problem or, if problemID is empty, for all.
func (svc *Service) Undecided(ctx context.Context, actor access.Actor, problemID string) ([]store.Batch, error) {
	if err := actor.MustSeeAll(); err != nil {
		return nil, err
	}
	return svc.db.ReadAs(ctx, actor).UndecidedBatches(store.Rejudge, problemID)
}

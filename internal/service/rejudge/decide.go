package rejudge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/explanations"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// Decide applies or discards a rejudge. Applying is one transaction, and needs a rejudge that has finished and is not
// superseded.
func (svc *Service) Decide(ctx context.Context, actor access.Actor, id string, apply bool) error {
	defer svc.queue.Wake()
	return svc.db.Change(ctx, actor, svc.decision(id, apply))
}

// Moves gives what applying a rejudge would do to the students' points. It refuses where Decide would.
func (svc *Service) Moves(ctx context.Context, actor access.Actor, id string) (marking.Moves, error) {
	return svc.db.TryChange(ctx, actor, svc.decision(id, true))
}

func (svc *Service) decision(id string, apply bool) func(store.CourseQueries) (message.Message, error) {
	return func(q store.CourseQueries) (entry message.Message, err error) {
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
		h, err := explanations.ReadHistory(q, batch.ProblemID)
		if err != nil {
			return entry, err
		}
		if stale, err := superseded(h, batch); err != nil || stale {
			return entry, cmp.Or[error](err, message.New("rejudge.superseded"))
		}
		changed := 0
		for _, r := range slices.DeleteFunc(regradings, func(r store.Regrading) bool { return !replaces(r) }) {
			if err := svc.applyRegrading(h, r, batch.Rerun); err != nil {
				return entry, err
			}
			if differs(r) {
				changed++
			}
		}
		return message.New("log.rejudged", "Problem", batch.ProblemID, "Count", changed, "Reason", batch.Reason), q.CloseBatch(id, store.Applied)
	}
}

// applyRegrading makes a new grading the current one. It keeps the old explanation if that is still true, unless the
// rejudge is a rerun.
func (svc *Service) applyRegrading(h explanations.History, r store.Regrading, rerun bool) error {
	if err := h.Queries.MakeCurrent(r.After.ID, svc.db.Now()); err != nil {
		return err
	}
	before, err := h.ExplainedFailure(r.Before.ID)
	if _, err := store.Found(err); err != nil {
		return err
	}
	after, err := h.FailureOf(r.After)
	if err != nil {
		return err
	}
	// An explanation that is being searched for again may lack a mistake that was named since.
	pending, err := h.Queries.Findings(r.Before.ID)
	if err = errors.Join(err, h.Queries.DeleteGradingJobs(r.Before.ID)); err != nil {
		return err
	}
	if !rerun && !pending.Explaining && before.Explains(after) && explanations.SameInputPrograms(after.Manifest, h.Current) {
		return h.Queries.SaveExplanation(r.After.ID, before.Explanation)
	}
	regraded := store.Submission{UserID: r.UserID, ProblemID: h.Problem.ID, SourceID: r.SourceID, Language: r.Language, Grading: r.After}
	return h.ExplainAgain(regraded, store.Explaining, svc.db.Now())
}

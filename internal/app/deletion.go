package app

import (
	"context"
	"maps"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// DeleteProblem refuses one that a student's work or points depend on. What instructors have submitted goes with the
// problem, but only once it is hidden, so that an open problem with a history is not lost by one click.
func (a *App) DeleteProblem(ctx context.Context, actor Actor, id string) error {
	p, err := a.customProblem(ctx, actor, id)
	if err != nil {
		return err
	}
	// A new problem may take the id, and its stamps would count from the start again.
	defer forgetProblem(&a.marks, id)
	defer forgetProblem(&a.records, id)
	return a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		if inUse, err := q.ProblemInUse(id); err != nil {
			return entry, err
		} else if inUse {
			return entry, message.New("problem.in-use")
		}
		if tried, err := q.Submissions(SubmissionFilter{ProblemID: id, Limit: 1}); err != nil {
			return entry, err
		} else if len(tried) > 0 && p.Published {
			return entry, message.New("problem.hide-first")
		}
		return message.New("log.problem-deleted", "Problem", id), q.DeleteProblem(id)
	})
}

func forgetProblem[Basis comparable, V any](m *memo[cellKey, Basis, V], problemID string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	maps.DeleteFunc(m.known, func(key cellKey, _ remembered[Basis, V]) bool { return key.problemID == problemID })
}

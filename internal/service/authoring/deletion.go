package authoring

import (
	"context"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// DeleteProblem deletes a problem, unless another course has it, or a student's work or points depend on it.
// Instructors' own submissions are deleted with it. A problem that has some must be hidden first, so that one click cannot lose them.
func (svc *Service) DeleteProblem(ctx context.Context, actor access.Actor, id string) error {
	p, err := svc.problems.CustomForOwner(ctx, actor, id)
	if err != nil {
		return err
	}
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		if holders, err := q.CoursesWithProblem(id); err != nil {
			return entry, err
		} else if len(holders) > 1 {
			return entry, message.New("problem.shared")
		}
		if inUse, err := q.ProblemInUse(id); err != nil {
			return entry, err
		} else if inUse {
			return entry, message.New("problem.in-use")
		}
		if tried, err := q.Submissions(store.SubmissionFilter{ProblemID: id, Limit: 1}); err != nil {
			return entry, err
		} else if len(tried) > 0 && p.Published {
			return entry, message.New("problem.hide-first")
		}
		return message.New("log.problem-deleted", "Problem", id), q.DeleteProblem(id)
	})
}

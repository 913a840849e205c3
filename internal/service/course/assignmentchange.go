package course

import (
	"cmp"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

// assignmentChange is an assignment about to be saved or deleted. For a new one before is zero, and for a deleted one
// after has no problems.
type assignmentChange struct {
	q             store.CourseQueries
	syllabus      problemset.Syllabus
	before, after store.Assignment
}

// elsewhere reports whether another assignment has a problem too.
func (c assignmentChange) elsewhere(problemID string) bool {
	return slices.ContainsFunc(c.syllabus.WithProblem(problemID), func(a store.Assignment) bool { return a.ID != c.after.ID })
}

// prepareProblems does what a change means for the problems that join or leave the assignment.
func (svc *Service) prepareProblems(actor access.Actor, c assignmentChange) error {
	if err := c.keepRubrics(); err != nil {
		return err
	}
	err := svc.adjustOverrides(actor, c)
	// A problem that leaves before all students could see it must not appear as practice.
	now := svc.db.Now()
	secret := now.Before(problemset.LastOpening(c.before)) || c.before.Exam != nil && now.Before(c.syllabus.EndsForAll(&c.before))
	for _, p := range c.before.Problems {
		if secret && !c.after.Has(p.ProblemID) && !c.elsewhere(p.ProblemID) {
			err = errors.Join(err, setPublished(c.q, p.ProblemID, false))
		}
	}
	// From here on the assignment's opening says when students see a problem that joins it. One that was hidden after
	// it joined stays so.
	for _, p := range c.after.Problems {
		if !c.before.Has(p.ProblemID) {
			err = errors.Join(err, setPublished(c.q, p.ProblemID, true))
		}
	}
	return err
}

// adjustOverrides ends the overrides of a problem that leaves the assignment, and of a practice problem that joins it.
// Each is logged, so that its points can be looked up. Those of a problem whose points change keep their share of them.
func (svc *Service) adjustOverrides(actor access.Actor, c assignmentChange) error {
	overrides, err := c.q.Overrides("")
	for _, o := range overrides {
		if stays := c.after.Has(o.ProblemID); o.AssignmentID == c.after.ID && !stays || o.AssignmentID == store.Practice && stays {
			user, userErr := c.q.User(o.UserID)
			entry := message.New("log.override-ended", "Problem", o.ProblemID, "Name", user.Name, "Points", o.Points, "Reason", o.Reason)
			err = errors.Join(err, userErr, c.q.DeleteOverride(o.MarkKey), svc.db.Log(c.q, actor, entry))
		}
	}
	for _, p := range c.before.Problems {
		key := store.RubricKey{AssignmentID: c.before.ID, ProblemID: p.ProblemID}
		err = errors.Join(err, problemset.ScaleOverrides(svc.db, c.q, actor, key, p.Points+p.ManualPoints, c.after.PointsFor(p.ProblemID)+p.ManualPoints))
	}
	return err
}

// keepRubrics refuses to let a problem with a rubric leave the assignment. Putting it back would bring back its
// submissions, but not the work that went into marking them.
func (c assignmentChange) keepRubrics() error {
	rubrics, err := c.q.Rubrics()
	for _, p := range c.before.Problems {
		if rubrics[store.RubricKey{AssignmentID: c.before.ID, ProblemID: p.ProblemID}] != nil && !c.after.Has(p.ProblemID) {
			row, err := c.q.Problem(p.ProblemID)
			return cmp.Or[error](err, message.New("rubric.in-the-way", "Title", cmp.Or(row.Title, row.ID)))
		}
	}
	return err
}

func setPublished(q store.CourseQueries, problemID string, published bool) error {
	p, err := q.Problem(problemID)
	if err != nil {
		return err
	}
	p.Published = published
	return q.SaveProblem(p)
}

package course

import (
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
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
// Those of a problem whose points change keep their share of them. Each is logged, so that its points can be looked up.
func (svc *Service) adjustOverrides(actor access.Actor, c assignmentChange) error {
	overrides, err := c.q.Overrides("")
	for _, o := range overrides {
		own, stays := o.AssignmentID == c.after.ID, c.after.Has(o.ProblemID)
		was, is := c.before.PointsFor(o.ProblemID), c.after.PointsFor(o.ProblemID)
		entry := func(id string) message.Message {
			user, userErr := c.q.User(o.UserID)
			err = errors.Join(err, userErr)
			return message.New(id, "Problem", o.ProblemID, "Name", user.Name, "Points", o.Points, "Reason", o.Reason)
		}
		switch {
		case own && !stays, o.AssignmentID == store.Practice && stays:
			ended := entry("log.override-ended")
			err = errors.Join(err, c.q.DeleteOverride(o.MarkKey), svc.db.Log(c.q, actor, ended))
		case own && was != is && was > 0:
			scaled := entry("log.override-scaled")
			o.Points = marking.Round(o.Points * is / was)
			err = errors.Join(err, c.q.SetOverride(o), svc.db.Log(c.q, actor, scaled))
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

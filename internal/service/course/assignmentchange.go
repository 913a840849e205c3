package course

import (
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

// endedOverrides lists the overrides whose marks will be gone: those of a problem that leaves the assignment, and those
// of a practice problem that joins it.
func (c assignmentChange) endedOverrides() ([]store.Override, error) {
	overrides, err := c.q.Overrides("")
	return slices.DeleteFunc(overrides, func(o store.Override) bool {
		leaves := o.AssignmentID == c.after.ID && !c.after.Has(o.ProblemID)
		joins := o.AssignmentID == store.Practice && c.after.Has(o.ProblemID)
		return !leaves && !joins
	}), err
}

// countLosers counts the students who would lose an override, or whose share of some problem's points would fall.
func (c assignmentChange) countLosers() (int, error) {
	overrides, err := c.endedOverrides()
	if err != nil {
		return 0, err
	}
	losers := map[string]bool{}
	for _, o := range overrides {
		losers[o.UserID] = true
	}
	for _, p := range slices.Concat(c.before.Problems, c.after.Problems) {
		submissions, err := c.q.Submissions(store.SubmissionFilter{ProblemID: p.ProblemID, StudentsOnly: true})
		if err != nil {
			return 0, err
		}
		byMark := map[store.MarkKey][]store.Submission{}
		for _, s := range submissions {
			byMark[s.MarkKey()] = append(byMark[s.MarkKey()], s)
		}
		for key, own := range byMark {
			if c.lowers(key, own) {
				losers[key.UserID] = true
			}
		}
	}
	return len(losers), nil
}

// lowers reports whether the submissions of one mark would earn a smaller share of their problem's points.
func (c assignmentChange) lowers(key store.MarkKey, submissions []store.Submission) bool {
	share := func(in *store.Assignment) float64 { return c.syllabus.Mark(in, key.UserID, submissions, 100).Points }
	switch {
	case key.AssignmentID == store.Practice:
		return !c.before.Has(key.ProblemID) && !c.elsewhere(key.ProblemID) && share(&c.after) < share(nil)
	case key.AssignmentID != c.after.ID:
		// Another assignment loses those that first counted for this one, if the problem returns to it.
		other, _ := c.syllabus.Find(key.AssignmentID)
		staying := slices.DeleteFunc(slices.Clone(submissions), func(s store.Submission) bool { return s.FirstAssignmentID == c.after.ID })
		return c.after.Has(key.ProblemID) && c.syllabus.Mark(&other, key.UserID, staying, 100).Points < share(&other)
	case c.after.Has(key.ProblemID):
		return share(&c.after) < share(&c.before)
	default:
		// They become practice, which is marked only for a problem that is in no assignment.
		return c.elsewhere(key.ProblemID) && share(&c.before) > 0
	}
}

// prepareProblems does what a change means for the problems that join or leave the assignment. It logs each override
// that ends, so that its points can be looked up.
func (svc *Service) prepareProblems(actor access.Actor, c assignmentChange) error {
	overrides, err := c.endedOverrides()
	for _, o := range overrides {
		user, userErr := c.q.User(o.UserID)
		entry := message.New("log.override-ended", "Problem", o.ProblemID, "Name", user.Name, "Points", o.Points, "Reason", o.Reason)
		err = errors.Join(err, userErr, c.q.DeleteOverride(o.MarkKey), svc.db.Log(c.q, actor, entry))
	}
	// A problem that leaves before it was ever open must not appear as practice.
	for _, p := range c.before.Problems {
		if svc.db.Now().Before(c.before.Opens) && !c.elsewhere(p.ProblemID) {
			err = errors.Join(err, setPublished(c.q, p.ProblemID, false))
		}
	}
	// From here on the assignment's opening says when students see its problems.
	for _, p := range c.after.Problems {
		err = errors.Join(err, setPublished(c.q, p.ProblemID, true))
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

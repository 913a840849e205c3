package app_test

func init() { moreUseCases = append(moreUseCases, (*twoCourses).gradeUseCases) }

func (c *twoCourses) gradeUseCases() []useCase {
	return []useCase{
		{name: "Rejudges.Moves", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			// The student's override would otherwise stand in place of the new verdict's points.
			if r.actor == c.instructor.Actor {
				check(r.t, r.Gradebook.SetOverride(r.ctx, r.actor, c.studentsMark(), nil, "", false))
			}
			return r.Rejudges.Moves(r.ctx, r.actor, c.rejudge)
		}},
	}
}

package app_test

import "judge/internal/core/store"

func init() { moreUseCases = append(moreUseCases, (*twoCourses).sectionUseCases) }

func (c *twoCourses) sectionUseCases() []useCase {
	const section = ofCourse + "-section"
	return []useCase{
		{name: "Courses.SaveSection new", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.SaveSection(r.ctx, r.actor, "", "Evening")
		}},
		{name: "Courses.SaveSection existing", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Courses.SaveSection(r.ctx, r.actor, section, "Evening")
		}},
		{name: "Courses.DeleteSection", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Courses.DeleteSection(r.ctx, r.actor, section)
		}},
		{name: "Courses.AddPerson", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.AddPerson(r.ctx, r.actor, newStudent("newcomer"), "")
		}},
		{name: "Courses.UninvitablePeople", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			uninvitable, err := r.Courses.UninvitablePeople(r.ctx, r.actor)
			return []any{uninvitable, labelIf(uninvitable[c.administrator.ID], ofStaff)}, err
		}},
		{name: "Courses.ProtectedPeople", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			protected, err := r.Courses.ProtectedPeople(r.ctx, r.actor)
			return []any{protected, labelIf(protected[c.administrator.ID], ofStaff)}, err
		}},
		{name: "Overviews.OfSection", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Overviews.OfSection(r.ctx, r.actor, openProblem, section)
		}},
		{name: "Status.HealthOfSection", allowed: staff, about: ownCourse, call: func(r request) (any, error) {
			return r.Status.HealthOfSection(r.ctx, r.actor, section)
		}},
		{name: "Submissions.List of a section", allowed: members, about: ownCourse, call: func(r request) (any, error) {
			return both(r.Submissions.List(r.ctx, r.actor, store.SubmissionFilter{SectionID: section}))
		}},
	}
}

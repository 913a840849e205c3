package app_test

import (
	"maps"

	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
)

func init() {
	moreUseCases = append(moreUseCases, (*twoCourses).manyCoursesUseCases)
	maps.Copy(withoutActor, map[string]string{
		"Accounts.CheckPassword": "the password is the credential",
		"Courses.SignInAndJoin":  "the join code and the password are the credentials",
		"Courses.Operator":       "it finds out who the actor is, for a command on the data folder",
	})
}

func (c *twoCourses) manyCoursesUseCases() []useCase {
	return []useCase{
		{name: "Accounts.Courses", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			return r.Accounts.Courses(r.ctx, r.actor)
		}},
		{name: "Accounts.InCourse", allowed: members, about: firstCourse, call: func(r request) (any, error) {
			return r.Accounts.InCourse(r.ctx, r.actor, "1")
		}},
		{name: "Accounts.Elsewhere", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			others, err := r.Accounts.Elsewhere(r.ctx, r.actor)
			// Nobody here is active in two courses, so an empty list is the answer that shows that it worked.
			return []any{others, labelIf(err == nil && len(others) == 0 && r.actor.CourseID == store.FirstCourse, ofCourse)}, err
		}},
		{name: "Accounts.StayInCourse", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			return nil, r.Accounts.StayInCourse(r.ctx, r.actor)
		}},
		{name: "Courses.Create", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.Create(r.ctx, r.actor, course.Details{Name: "New", TimeZone: "UTC"}, false)
		}},
		{name: "Courses.Joinable", allowed: everyone, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.Joinable(r.ctx, r.actor, ownJoinCode(r))
		}},
		{name: "Courses.JoinAnother", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			return r.Courses.JoinAnother(r.ctx, r.actor, ownJoinCode(r))
		}},
		{name: "Courses.Enrol", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			if r.actor.CourseID == store.FirstCourse {
				return r.Courses.Enrol(r.ctx, r.actor, c.otherStudent.Name, store.Student)
			}
			return r.Courses.Enrol(r.ctx, r.actor, c.classmate.Name, store.Student)
		}},
	}
}

// ownJoinCode is that of the caller's course, and empty for someone who is signed out.
func ownJoinCode(r request) string {
	summary, _ := r.Courses.Summary(r.ctx, access.OperatorIn(r.actor.CourseID))
	return summary.JoinCode
}

package app_test

import (
	"bytes"
	"maps"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/judging/expansion"
	"judge/internal/service/course"
	"judge/internal/value/problem"
)

func init() {
	moreUseCases = append(moreUseCases, (*twoCourses).manyCoursesUseCases, (*twoCourses).termUseCases, (*twoCourses).sharingUseCases)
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
				return nil, r.Courses.Enrol(r.ctx, r.actor, c.otherStudent.Name, store.Student)
			}
			return nil, r.Courses.Enrol(r.ctx, r.actor, c.classmate.Name, store.Student)
		}},
	}
}

// ownJoinCode is that of the caller's course, and empty for someone who is signed out.
func ownJoinCode(r request) string {
	summary, _ := r.Courses.Summary(r.ctx, access.OperatorIn(r.actor.CourseID))
	return summary.JoinCode
}

// termUseCases prepare as the caller, so that only someone who is allowed changes anything.
func (c *twoCourses) termUseCases() []useCase {
	next := course.NextTerm{Details: course.Details{Name: "Next", TimeZone: "UTC"}, FirstDay: time.Now().Format(time.DateOnly), Sections: true}
	return []useCase{
		{name: "Courses.PlanNextTerm", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.PlanNextTerm(r.ctx, r.actor, &next)
		}},
		{name: "Courses.StartNextTerm", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.StartNextTerm(r.ctx, r.actor, next)
		}},
		{name: "Courses.ProblemID", allowed: members, about: ownCourse, call: func(r request) (any, error) {
			if r.actor.CourseID != store.FirstCourse {
				return r.Courses.ProblemID(r.ctx, r.actor, expansion.ID)
			}
			return r.Courses.ProblemID(r.ctx, r.actor, openProblem)
		}},
		{name: "Courses.Stakes", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.Stakes(r.ctx, r.actor)
		}},
		{name: "Courses.End", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return nil, r.Courses.End(r.ctx, r.actor)
		}},
		{name: "Courses.Reopen", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			_ = r.Courses.End(r.ctx, r.actor)
			return nil, r.Courses.Reopen(r.ctx, r.actor)
		}},
		{name: "Courses.Erase", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			_ = r.Courses.End(r.ctx, r.actor)
			stakes, _ := r.Courses.Stakes(r.ctx, r.actor)
			erased, err := r.Courses.Erase(r.ctx, r.actor, stakes.Confirmation)
			// The first course is the administrator's only one, which only someone who may erase it is told.
			if r.actor.CourseID == store.FirstCourse && refusalID(err) == "erase.administrator" {
				return ofStaff, nil
			}
			return erased, err
		}},
		{name: "Archives.Write", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			var archive bytes.Buffer
			if err := r.Archives.Write(r.ctx, r.actor, message.English, &archive); err != nil {
				return archive.String(), err
			}
			return filesOfZip(archive.Bytes()), nil
		}},
	}
}

func (c *twoCourses) sharingUseCases() []useCase {
	return []useCase{
		{name: "Sharing.Loans", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			_ = r.Sharing.Offer(r.ctx, r.actor, openProblem, c.administrator.Name)
			return r.Sharing.Loans(r.ctx, r.actor, openProblem)
		}},
		{name: "Sharing.Offer", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Sharing.Offer(r.ctx, r.actor, openProblem, c.otherInstructor.Name)
		}},
		{name: "Sharing.Withdraw", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			_ = r.Sharing.Offer(r.ctx, r.actor, openProblem, c.otherInstructor.Name)
			return nil, r.Sharing.Withdraw(r.ctx, r.actor, openProblem, c.otherInstructor.ID)
		}},
		{name: "Sharing.Lend", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Sharing.Lend(r.ctx, r.actor, openProblem, c.ownersOtherCourse(r).CourseID)
		}},
		{name: "Sharing.Offers", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			_ = r.Sharing.Offer(r.ctx, r.actor, openProblem, r.actor.Name)
			return r.Sharing.Offers(r.ctx, r.actor)
		}},
		{name: "Sharing.Accept", allowed: instructors, about: firstCourse, refusalID: "sharing.no-offer", call: func(r request) (any, error) {
			_ = r.Sharing.Offer(r.ctx, r.actor, draftProblem, r.actor.Name)
			return nil, r.Sharing.Accept(r.ctx, c.ownersOtherCourse(r), draftProblem)
		}},
		{name: "Sharing.Decline", allowed: instructors, about: firstCourse, refusalID: "sharing.no-offer", call: func(r request) (any, error) {
			_ = r.Sharing.Offer(r.ctx, r.actor, openProblem, r.actor.Name)
			return nil, r.Sharing.Decline(r.ctx, r.actor, openProblem)
		}},
		{name: "Sharing.Lender", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			lender, err := r.Sharing.Lender(r.ctx, r.actor, openProblem)
			// The owner's name is the one thing of it that a borrower is meant to learn.
			if lender != nil && lender.CourseName == ofCourse {
				lender.CourseName = ofProblem
			}
			return []any{lender, labelIf(err == nil, ofProblem)}, err
		}},
		{name: "Sharing.Drop", allowed: instructors, about: firstProblem, call: func(r request) (any, error) {
			borrower := c.ownersOtherCourse(r)
			_ = r.Sharing.Lend(r.ctx, r.actor, draftProblem, borrower.CourseID)
			return nil, r.Sharing.Drop(r.ctx, borrower, draftProblem)
		}},
		{name: "Authoring.SaveAudience", allowed: instructors, about: firstProblem, call: func(r request) (any, error) {
			return nil, r.Authoring.SaveAudience(r.ctx, r.actor, openProblem, false, problem.VerdictOnly)
		}},
	}
}

// ownersOtherCourse starts a course for a caller who teaches the first, and gives them as they are there. Any other
// caller stays as they are.
func (c *twoCourses) ownersOtherCourse(r request) access.Actor {
	if r.actor.CourseID != store.FirstCourse || !r.actor.Teaches() {
		return r.actor
	}
	_, err := r.Courses.Create(r.ctx, r.actor, course.Details{Name: "Third", TimeZone: "UTC"}, false)
	check(r.t, err)
	there, err := r.Accounts.InCourse(r.ctx, r.actor, "Third")
	check(r.t, err)
	return there
}

package web

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/service/lti"
	"judge/internal/service/lti/ltitest"
)

func (r *lmsRoom) sync(status int, parts ...string) {
	r.t.Helper()
	r.form("/course/lms", "/course/lms/sync").submit().expect(r.t, status, parts...)
}

func TestTheRosterFollowsThePlatform(t *testing.T) {
	t.Parallel()
	r := connectedRoom(t)
	away := learner("away")
	away.Status = "Inactive"
	r.course.Enrol(learner("cy"), away, staffMember("ta", ltitest.TeachingAssistant), ltitest.Member{ID: "parent", Roles: []string{ltitest.Mentor}})
	r.work()
	// Staff come at their first launch, where they can say that they have an account.
	r.expectPeople("ann:student", "bo:student", "cy:student", "teacher:instructor")
	r.enter(r.home, "ta")

	r.course.Drop("bo")
	r.course.Enrol(learner("away"))
	r.lms.Break(ltitest.Members, ltitest.Fault{Status: http.StatusInternalServerError, After: 2, Times: 1})
	r.sync(http.StatusUnprocessableEntity, "500 Internal Server Error")
	r.teacher.get("/course/lms").expect(t, http.StatusOK, "The last reading failed")
	r.expectPeople("ann:student", "bo:student", "cy:student", "ta:assistant", "teacher:instructor")
	r.sync(http.StatusSeeOther)
	r.expectPeople("ann:student", "away:student", "bo:student-inactive", "cy:student", "ta:assistant", "teacher:instructor")
	r.teacher.get("/log").expect(t, http.StatusOK, "<td>Campus</td>", "Deactivated bo@example.edu", "Added 3 people")

	// What an instructor sets here holds until the platform says something new.
	r.changePerson(r.enter(r.home, "ann"), store.Assistant, true)
	r.changePerson(r.enter(r.home, "cy"), store.Student, false)
	r.course.Enrol(learner("bo"), learner("ta"))
	r.sync(http.StatusSeeOther)
	r.enter(r.home, "ann")
	r.expectPage(r.home.Launch("cy").Run(newClient()), http.StatusUnprocessableEntity, "not active in this course")
	r.expectPeople("ann:assistant", "away:student", "bo:student", "cy:student-inactive", "ta:student", "teacher:instructor")
	r.course.Enrol(learner("teacher"))
	r.enter(r.home, "teacher")
	r.expectPeople("ann:assistant", "away:student", "bo:student", "cy:student-inactive", "ta:student", "teacher:instructor")

	r.course.Enrol(staffMember("ann"))
	r.enter(r.home, "ann")
	r.course.Enrol(learner("ann"))
	r.must(r.LTI.Disconnect(t.Context(), r.teacher.who.Actor))
	r.course.Enrol(staffMember("teacher"))
	r.connect().work()
	r.expectPeople("ann:assistant", "away:student", "bo:student", "cy:student-inactive", "ta:student", "teacher:instructor")
}

func TestStaffLoseTheirRolesWithThePlatform(t *testing.T) {
	t.Parallel()
	r := newLMSRoom(t, "")
	r.course.Enrol(staffMember("old"), staffMember("ta", ltitest.TeachingAssistant))
	old, ta := r.enter(r.home, "old"), r.enter(r.home, "ta")
	sync := func() { r.must(r.LTI.Sync(t.Context(), access.OperatorIn(old.CourseID))) }
	r.course.Drop("old")
	r.course.Enrol(staffMember("new"), learner("ta"))
	sync()
	r.as(old).get("/gradebook").expect(t, http.StatusOK)
	r.as(ta).get("/gradebook").expect(t, http.StatusForbidden)
	successor := r.enter(r.home, "new")
	sync()
	r.as(old).get("/gradebook").expect(t, http.StatusSeeOther)

	// Its owner would never notice a password, and may come to teach.
	if _, err := r.Courses.Reinvite(t.Context(), successor.Actor, ta.ID); !strings.Contains(fmt.Sprint(err), "only the judge’s administrator") {
		t.Errorf("giving a password to an account of the platform's gave %v", err)
	}
}

func TestACampusSignInGoesByAPlatformsEmailOnlyIfThePlatformDoes(t *testing.T) {
	t.Parallel()
	for matchBy, want := range map[string]string{"": "is opened from a learning system", "email": "<nil>"} {
		r := newLMSRoom(t, matchBy).connect()
		r.enter(r.home, "ann")
		_, err := r.Accounts.SignInPerson(t.Context(), account.Person{Provider: "https://id.example", Subject: "1", Detail: account.ByEmail, Value: "ann@example.edu"})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with a platform that matches by %q, signing in gave %v, want %s", matchBy, err, want)
		}
	}
}

func TestARosterThatLacksMostOfTheClassDeactivatesNobody(t *testing.T) {
	t.Parallel()
	r := connectedRoom(t)
	for i := range 4 {
		r.course.Enrol(learner(fmt.Sprint("s", i)))
	}
	r.work()
	for i := range 4 {
		r.course.Drop(fmt.Sprint("s", i))
	}
	r.sync(http.StatusUnprocessableEntity, "lacks 4 of this course’s 7 people")
	if rows := r.Grades().Rows; len(rows) != 6 {
		t.Errorf("the gradebook has %d students left, want 6", len(rows))
	}
}

func TestStudentsKeepTheirAccountsOnlyByTheChosenDetail(t *testing.T) {
	t.Parallel()
	for matchBy, wantKept := range map[string]string{"": "", "email": "ann", "number": "bo"} {
		r, ctx := newLMSRoom(t, matchBy), t.Context()
		bo, cy := learner("bo"), learner("cy")
		bo.SourcedID, cy.SourcedID = "0042", "7"
		r.course.Enrol(bo, cy)
		ids := map[string]string{}
		for _, user := range []store.User{
			{Account: store.Account{Name: "ann", Email: "ANN@example.edu"}}, {Account: store.Account{Name: "bo", StudentNumber: "42"}},
			{Account: store.Account{Name: "cy", Email: cy.Email, StudentNumber: "7"}, Enrolment: store.Enrolment{Role: store.Instructor}},
		} {
			user.Role, user.Active = cmp.Or(user.Role, store.Student), true
			ids[user.Name] = apptest.Must(r.Courses.SavePerson(ctx, access.Operator, user))
		}
		invitation := apptest.Must(r.Courses.Reinvite(ctx, access.Operator, ids["ann"]))
		r.connect().work()
		if _, err := r.Accounts.Invited(ctx, invitation.Secret); err != nil {
			t.Errorf("matching by %q, the roster alone ended a student's way in: %v", matchBy, err)
		}
		for name, id := range ids {
			if kept := r.enter(r.home, name).ID == id; kept != (name == wantKept) {
				t.Errorf("matching by %q, %s got the account that was there: %t", matchBy, name, kept)
			}
		}
		if _, err := r.Accounts.Invited(ctx, invitation.Secret); (err != nil) != (wantKept == "ann") {
			t.Errorf("matching by %q, the invitation gives %v after the launch", matchBy, err)
		}
	}
}

func TestARosterAtItsLimit(t *testing.T) {
	testenv.Soak(t)
	r := connectedRoom(t)
	r.lms.PageSize = 1000
	for i := range lti.MaxMembers - 3 {
		r.course.Enrol(learner(fmt.Sprint("s", i)))
	}
	r.sync(http.StatusSeeOther)
	if got := len(apptest.Must(r.Courses.People(t.Context(), access.Operator))); got != lti.MaxMembers {
		t.Errorf("the course has %d people, want %d", got, lti.MaxMembers)
	}
	r.course.Enrol(learner("one-more"))
	r.sync(http.StatusUnprocessableEntity, "more than 20000 people")
}

func TestRolesInMoodle(t *testing.T) {
	t.Parallel()
	r := connectedRoom(t)
	becomes := func(id, role string) {
		r.course.Enrol(ltitest.Member{ID: id, Email: id + "@example.edu", Roles: []string{role}})
	}
	becomes("ann", "Instructor")
	becomes("bo", "Instructor")
	r.enter(r.home, "ann")
	r.changePerson(r.enter(r.home, "bo"), store.Assistant, true)
	// Cy may not edit, so only his launches say that he teaches.
	becomes("cy", "Learner")
	r.work()
	teaching := r.home.Launch("cy")
	teaching.Edit = setClaim(ltitest.Claim+"roles", []string{ltitest.Instructor})
	teaching.Run(newClient())

	// Ann is made a student there, and stays away. Bo only switches his role for one launch.
	becomes("ann", "Learner")
	becomes("bo", "Learner")
	r.enter(r.home, "bo")
	becomes("bo", "Instructor")
	r.sync(http.StatusSeeOther)
	r.expectPeople("ann:student", "bo:student", "cy:instructor", "teacher:instructor")
}

func TestARoleSetHereAfterADemotionHolds(t *testing.T) {
	t.Parallel()
	r := connectedRoom(t)
	r.course.Enrol(staffMember("ann"))
	ann := r.enter(r.home, "ann")
	r.changePerson(ann, store.Assistant, true)
	r.course.Enrol(learner("ann"))
	r.sync(http.StatusSeeOther)
	r.expectPeople("ann:student", "bo:student", "teacher:instructor")

	r.changePerson(ann, store.Assistant, true)
	r.enter(r.home, "ann")
	r.sync(http.StatusSeeOther)
	r.expectPeople("ann:assistant", "bo:student", "teacher:instructor")
}

func TestAStudentIsToldThatTheirPasswordHasEnded(t *testing.T) {
	t.Parallel()
	r := newLMSRoom(t, "email").connect()
	ann := r.User("ann", store.Student)
	ann.Email = "ann@example.edu"
	r.changePerson(ann, store.Student, true)
	launch, client := r.linkTo(r.assignedTask().AssignmentID).Launch("ann"), newClient()
	launch.In = ltitest.Frame
	door := launch.Run(client)
	r.expectPage(door, http.StatusOK, "password, sessions and API tokens have ended")
	r.expectPage(door.Form().Submit(client), http.StatusOK, "password, sessions and API tokens have ended", "Essay")
}

package web

import (
	"fmt"
	"net/http"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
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

	// What an instructor sets here holds until the platform says something new. A roster lowers no role, and a launch does.
	r.changePerson(r.enter(r.home, "ann"), store.Assistant, true)
	r.changePerson(r.enter(r.home, "cy"), store.Student, false)
	r.course.Enrol(learner("bo"), learner("ta"))
	r.sync(http.StatusSeeOther)
	r.enter(r.home, "ann")
	r.expectPage(r.home.Launch("cy").Run(newClient()), http.StatusUnprocessableEntity, "not active in this course")
	r.expectPeople("ann:assistant", "away:student", "bo:student", "cy:student-inactive", "ta:assistant", "teacher:instructor")
	r.course.Enrol(learner("teacher"))
	r.enter(r.home, "ta")
	r.enter(r.home, "teacher")
	r.expectPeople("ann:assistant", "away:student", "bo:student", "cy:student-inactive", "ta:student", "teacher:instructor")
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
	for matchBy, wantKept := range map[string]bool{"": false, "email": true, "number": false} {
		r := newLMSRoom(t, app.Config{}, matchBy)
		ann, bo := r.User("ann", store.Student), r.User("bo", store.Assistant)
		for _, who := range []apptest.Account{ann, bo} {
			who.Email = who.Name + "@EXAMPLE.edu"
			apptest.Must(r.Courses.SavePerson(t.Context(), access.Operator, who.User))
		}
		r.connect().work()
		if kept := r.enter(r.home, "ann").ID == ann.ID; kept != wantKept {
			t.Errorf("matching by %q, a student with the same email kept her account: %t", matchBy, kept)
		}
		if r.enter(r.home, "bo").ID == bo.ID {
			t.Errorf("matching by %q, a student got an assistant's account", matchBy)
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

package web

import (
	"maps"
	"net/http"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
)

func init() {
	maps.Copy(whoMay, map[string]string{
		"POST /problems/:problem/offer": teaching, "POST /problems/:problem/withdraw": teaching, "POST /problems/:problem/lend": teaching,
		"POST /problems/:problem/drop": teaching, "GET /offers": teaching, "POST /offers": teaching,
	})
	formCases["/problems/:problem/offer"] = formCase{typed: []string{"colleague", "colleague"}, prepare: func(r *room) func() tab {
		r.colleaguesCourse()
		return onPage(builtIn+"/settings", builtIn+"/offer")(r)
	}}
	formCases["/problems/:problem/withdraw"] = formCase{prepare: func(r *room) func() tab {
		r.colleaguesCourse()
		r.must(r.Sharing.Offer(r.t.Context(), access.Operator, "expansion", "colleague"))
		return onPage(builtIn+"/settings", builtIn+"/withdraw")(r)
	}}
	formCases["/problems/:problem/lend"] = formCase{prepare: func(r *room) func() tab {
		r.teachersSecondCourse()
		return onPage(builtIn+"/settings", builtIn+"/lend")(r)
	}}
	formCases["/problems/:problem/drop"] = formCase{prepare: func(r *room) func() tab {
		r.must(r.Sharing.Lend(r.t.Context(), r.teacher.who.Actor, "expansion", r.teachersSecondCourse()))
		return onPage(builtIn+"/settings", builtIn+"/drop")(r)
	}}
	formCases["/offers"] = formCase{prepare: func(r *room) func() tab {
		r.teachersSecondCourse()
		r.must(r.Sharing.Offer(r.t.Context(), access.Operator, "expansion", "teacher"))
		return onPage("/offers", "/offers")(r)
	}}
}

// teachersSecondCourse also moves the teacher's session there.
func (r *room) teachersSecondCourse() int64 {
	return apptest.Must(r.Courses.Create(r.t.Context(), r.teacher.who.Actor, course.Details{Name: "Compilers", TimeZone: "UTC"}, false))
}

func TestSharingAProblemWithAColleague(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.must(r.Courses.SaveDetails(t.Context(), access.Operator, course.Details{Name: "Algorithms", TimeZone: "UTC"}))
	r.teacher.get(own+"/settings").lacks(t, "Sharing")
	colleague, _ := r.colleaguesCourse()
	student := visitor{r.stranger.server, r.UserIn(2, "student", store.Student)}

	offer := r.form(own+"/settings", own+"/offer")
	for _, name := range []string{"student", "nobody"} {
		offer.with("colleague", name).submit().expect(t, http.StatusUnprocessableEntity, "No instructor has that sign-in name")
	}
	r.teacher.follow(t, offer.with("colleague", "Colleague").submit()).expect(t, http.StatusOK, "Has not answered yet").lacks(t, "Biology")
	colleague.get("/").expect(t, http.StatusOK, "offered you a problem")
	colleague.get(own+"/tests").expect(t, http.StatusNotFound)
	answer := colleague.open(t, "/offers")
	r.form(own+"/settings", own+"/withdraw").submit().expect(t, http.StatusSeeOther)
	answer.submit().expect(t, http.StatusUnprocessableEntity, "no longer open")

	r.form(own+"/settings", own+"/offer").with("colleague", "colleague").submit().expect(t, http.StatusSeeOther)
	colleague.follow(t, answer.submit()).expect(t, http.StatusOK, "Shared by Algorithms").lacks(t, own+"/edit", own+"/program", own+"/lab", own+"/format")
	r.teacher.get(own+"/settings").expect(t, http.StatusOK, "Biology").lacks(t, own+"/delete", "Has not answered yet")
	r.teacher.post(own+"/delete").expect(t, http.StatusUnprocessableEntity, "Another course has this problem")
	student.get(own).expect(t, http.StatusNotFound)

	colleague.get(own+"/settings").lacks(t, `name="seconds"`, `name="group-0"`, own+"/offer", own+"/delete")
	colleague.open(t, own+"/settings").without("hidden").with("feedback", "verdict").submit().expect(t, http.StatusSeeOther)
	colleague.post(own+"/settings", "version", "4", "seconds", "9", "memory", "512", "output", "8", "feedback", "verdict").expect(t, http.StatusForbidden)
	student.get(own).expect(t, http.StatusOK).lacks(t, "Algorithms")
	if p := apptest.Must(r.Problems.Find(t.Context(), access.Operator, "own")); p.Published || p.Feedback != "diagnosis" {
		t.Errorf("the borrower's choices reached the owner, who has %+v", p.ProblemRow)
	}

	kept := "/submissions/" + apptest.Must(r.Submissions.Submit(t.Context(), r.teacher.who.Actor, "own", "", anySource))
	apptest.Must(r.Submissions.Submit(t.Context(), colleague.who.Actor, "own", "", anySource))
	colleague.formIn(t, colleague.get(own+"/settings"), own+"/drop").submit().expect(t, http.StatusSeeOther)
	colleague.get(own).expect(t, http.StatusNotFound)
	r.teacher.get(kept).expect(t, http.StatusOK)

	r.must(r.Sharing.Offer(t.Context(), access.Operator, "own", "colleague"))
	colleague.open(t, "/offers").submit().expect(t, http.StatusSeeOther)
	r.must(r.Authoring.Publish(t.Context(), colleague.who.Actor, "own"))
	apptest.Must(r.Submissions.Submit(t.Context(), student.who.Actor, "own", "", anySource))
	colleague.post(own+"/drop").expect(t, http.StatusUnprocessableEntity, "cannot be removed")
}

package web

import (
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
)

func TestTheWorkspaceKeepsToItsCourseInABrowser(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	second := r.teachersSecondCourse()
	r.must(r.Sharing.Lend(t.Context(), r.teacher.who.Actor, "expansion", second))
	b := openBrowser(t, r.Judge)
	b.become(r.teacher.who)
	b.visit(builtIn)
	b.expect(".switcher summary", "Compilers")

	// Another tab switches to the first course, which has the same problem.
	r.must(r.Accounts.StayInCourse(t.Context(), r.teacher.who.Actor))
	b.fill("[name=source]", "int main(){}")
	b.click("#submit button.primary")
	b.wait("#recent li")
	for id, want := range map[int64]int{store.FirstCourse: 0, second: 1} {
		if got, _, err := r.Submissions.List(t.Context(), access.OperatorIn(id), store.SubmissionFilter{}); len(got) != want {
			t.Errorf("course %d has %d submissions, want %d; the error is %v", id, len(got), want, err)
		}
	}
	b.follow(".top nav a")
	b.expect(".switcher summary", "Compilers")
	b.click(".switcher summary")
	b.follow(".switcher button[value='1']")
	b.expect(".switcher summary", "Course 1")
}

func TestThePagesAboutCoursesFitAPhone(t *testing.T) {
	t.Parallel()
	testenv.Soak(t)
	r := newRoom(t).withTeacher().ownProblem()
	r.must(r.Courses.SaveDetails(t.Context(), access.Operator, course.Details{Name: "Algorithms and Data Structures, Autumn", TimeZone: "America/Chicago"}))
	r.recentHomework()
	r.User("assistant", store.Assistant)
	colleague, code := r.colleaguesCourse()
	r.teachersSecondCourse()
	r.must(r.Sharing.Offer(t.Context(), access.Operator, "own", "colleague"))
	r.must(r.Sharing.Offer(t.Context(), access.Operator, "expansion", "colleague"))
	r.must(r.Sharing.Offer(t.Context(), access.Operator, "own", "teacher"))
	r.must(r.Sharing.Accept(t.Context(), colleague.who.Actor, "own"))
	apptest.Must(r.Submissions.Submit(t.Context(), r.teacher.who.Actor, "expansion", "", anySource))
	b := openBrowser(t, r.Judge)
	lookAt := func(language string, paths ...string) {
		for _, path := range paths {
			b.visit(path)
			page, _, _ := strings.Cut(path, "?")
			b.look("courses-" + language + strings.ReplaceAll(page, "/", "-"))
		}
	}
	for _, language := range []string{"en", "ko"} {
		b.become(colleague.who)
		lookAt(language+"-borrower", "/", "/offers", own+"/settings")
		b.become(r.teacher.who)
		lookAt(language, "/join?code="+code, "/courses/new", "/course?course=1", own+"/settings?course=1", "/course/next-term?course=1")
		b.eval(`Object.assign(document.querySelector("[name=first-day]"), {value: "` + nextTermsDay + `"}).value`)
		b.fill("[name=course]", "Spring")
		b.follow("[name=preview]")
		b.click(".switcher summary")
		b.look("courses-" + language + "-dates")
		r.ended()
		lookAt(language+"-ended", "/courses", "/course?course=1", builtIn+"?course=1")
		r.must(r.Courses.Reopen(t.Context(), access.Operator))
		b.follow("#language button")
	}
}

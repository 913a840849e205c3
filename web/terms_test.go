package web

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/internal/value/job"
	"judge/internal/value/report"
)

func init() {
	maps.Copy(whoMay, map[string]string{
		"GET /course": teaching, "GET /course/next-term": teaching, "POST /course/next-term": teaching, "GET /course/archive.zip": teaching,
		"POST /course/end": teaching, "POST /course/reopen": teaching, "POST /course/erase": teaching,
	})
	formCases["/course/next-term"] = formCase{typed: []string{"course", "Spring", "first-day", nextTermsDay}, prepare: func(r *room) func() tab {
		r.recentHomework()
		return func() tab { return r.form("/course/next-term?course=1", "/course/next-term") }
	}}
	// Each of these takes its own form off the page, so a tab that was opened beforehand stands for every later one.
	formCases["/course/end"] = formCase{prepare: func(r *room) func() tab { return openedOnce(r.form("/course", "/course/end")) }}
	formCases["/course/reopen"] = formCase{prepare: func(r *room) func() tab { return openedOnce(r.ended().form("/course", "/course/reopen")) }}
	formCases["/course/erase"] = formCase{typed: []string{"confirmation", "1"}, prepare: func(r *room) func() tab {
		return openedOnce(r.ended().form("/course", "/course/erase"))
	}}
}

var nextTermsDay = time.Now().AddDate(0, 6, 0).Format(time.DateOnly)

func openedOnce(form tab) func() tab { return func() tab { return form } }

func (r *room) ended() *room {
	r.must(r.Courses.End(r.t.Context(), access.Operator))
	return r
}

// recentHomework has the built-in problem. It opened at 09:00 a week ago, and is due at 23:59 in a week.
func (r *room) recentHomework() {
	today := time.Now().UTC().Truncate(24 * time.Hour)
	a := store.Assignment{Title: "Homework 1", Problems: []store.AssignedProblem{{ProblemID: "expansion", Points: 50}}}
	a.Opens, a.Due = today.AddDate(0, 0, -7).Add(9*time.Hour), today.AddDate(0, 0, 8).Add(-time.Minute)
	apptest.Must(r.Courses.SaveAssignment(r.t.Context(), access.Operator, a))
}

func TestNextTermShowsItsDatesFirst(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.recentHomework()
	form := r.teacher.open(t, "/course/next-term").with("course", "Spring", "first-day", nextTermsDay)
	due := apptest.Must(time.Parse(time.DateOnly, nextTermsDay)).AddDate(0, 0, 14)

	form.with("first-day", "0027-01-01", "preview", "1").submit().expect(t, http.StatusUnprocessableEntity, "within 10 years")
	form.with("course", " ").submit().expect(t, http.StatusUnprocessableEntity, "Give the course a name")
	previewed := form.with("preview", "1").submit().expect(t, http.StatusOK, due.Format("Mon, Jan 2, 2006")+", 23:59")
	previewed.lacks(t, "switcher")
	started := r.teacher.formIn(t, previewed, "/course/next-term").submit()
	r.teacher.follow(t, started).expect(t, http.StatusOK, "· Spring</title>", due.Format("Jan 2, 2006")+", 23:59", "/problems/expansion-2?course=2")
	r.teacher.get("/problems/expansion-2").expect(t, http.StatusOK, "Expansion Game", "data-replay")
	form.with(idField, "another tab").submit().expect(t, http.StatusUnprocessableEntity, "already")
}

func TestAnEndedCourseOffersNoChange(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.recentHomework()
	student := visitor{r.stranger.server, r.User("student", store.Student)}
	code := apptest.Must(r.Courses.Summary(t.Context(), access.Operator)).JoinCode
	submitted := "/submissions/" + apptest.Must(r.Submissions.Submit(t.Context(), student.who.Actor, "expansion", "", anySource))
	editor, settings := student.formIn(t, student.get(builtIn), builtIn+"/submit"), r.teacher.open(t, own+"/settings")

	page := r.teacher.get("/course").expect(t, http.StatusOK, "One assignment has not closed", "One submission still waits")
	r.teacher.formIn(t, page, "/course/end").submit().expect(t, http.StatusSeeOther)
	finishNext(t, r.Judge, false, job.Result{Report: report.Report{Verdict: "AC", Score: 100}})
	student.get("/").expect(t, http.StatusOK, "This course has ended", "50")
	editor.with(typedSource...).submit().expect(t, http.StatusUnprocessableEntity, "has ended", "return 0 &lt; 1")
	student.post("/api/v1/submissions", "problem", "expansion", "file@a.c", "int main(){}").expect(t, http.StatusUnprocessableEntity, "has ended")
	settings.with("memory", "99").submit().expect(t, http.StatusUnprocessableEntity, "has ended", `value="99"`)
	r.stranger.post("/join", "code", code, "name", "late", "password", "a long password").expect(t, http.StatusUnprocessableEntity, "has ended")
	apptest.Must(r.Accounts.ResetPassword(t.Context(), access.Operator, "student", false))

	for _, path := range []string{"/", "/people", "/gradebook", "/status", own + "/strength", own + "/history", submitted} {
		for _, form := range r.teacher.formsIn(r.teacher.get(path).expect(t, http.StatusOK), path) {
			if !slices.Contains(switches, form.action) {
				t.Errorf("%s has a form for %s", path, form.action)
			}
		}
	}
	r.form("/course", "/course/reopen").submit().expect(t, http.StatusSeeOther)
	settings.with("memory", "99").submit().expect(t, http.StatusSeeOther)
}

func TestErasingTheOnlyCourseLocksNobodyOut(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.must(r.Courses.SaveDetails(t.Context(), access.Operator, course.Details{Name: "Algorithms", TimeZone: "Asia/Seoul"}))
	student := visitor{r.stranger.server, r.User("student", store.Student)}
	older := r.teacher.open(t, "/new-problem").with("title", "From before")
	page := r.ended().teacher.get("/course").expect(t, http.StatusOK, "the account of one person", "get an empty course")

	erased := r.teacher.formIn(t, page, "/course/erase").with("confirmation", "Algorithms").submit()
	r.teacher.follow(t, erased).expect(t, http.StatusOK, "has been erased.", "/join?code=", `data-zone="Asia/Seoul"`).lacks(t, "Algorithms", "Expansion", "switcher")
	older.submit().expect(t, http.StatusNotFound, "erased", "From before")
	if to := student.get("/").header.Get("Location"); !strings.HasPrefix(to, "/signin") {
		t.Errorf("the erased student is sent to %q, want the sign-in page", to)
	}
	r.stranger.get("/signin").expect(t, http.StatusOK).lacks(t, "Algorithms")
	r.form("/", "/signout").with(courseField, "1").submit().expect(t, http.StatusSeeOther)
	r.stranger.open(t, "/signin").with("name", "teacher", "password", r.teacher.who.Password).submit().expect(t, http.StatusSeeOther)
}

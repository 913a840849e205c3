package web

import (
	"maps"
	"net/http"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
)

func init() {
	maps.Copy(whoMay, map[string]string{
		"GET /join/signin": everyone, "POST /join/signin": everyone,
		"GET /courses": signedIn, "POST /courses/join": signedIn, "POST /courses/switch": signedIn, "GET /api/v1/courses": signedIn,
		"GET /courses/new": teaching, "POST /courses/new": teaching,
	})
	switches = append(switches, "/courses/switch")
	formCases["/courses/new"] = formCase{typed: []string{"course", "Compilers", "zone", "Asia/Seoul"}, prepare: onPage("/courses/new?course=1", "/courses/new")}
	formCases["/courses/join"] = formCase{prepare: func(r *room) func() tab {
		_, code := r.colleaguesCourse()
		// Once the teacher has joined, the link's page has the form no longer.
		return func() tab { return r.form("/join", "/courses/join").with("code", code) }
	}}
	formCases["/join/signin"] = formCase{typed: []string{"name", "teacher"}, prepare: func(r *room) func() tab {
		_, code := r.colleaguesCourse()
		return func() tab {
			return r.stranger.open(r.t, "/join/signin?code="+code).with("password", r.teacher.who.Password)
		}
	}}
}

// colleaguesCourse makes course 2, Biology, whose only member is its instructor. It gives them, and its join code.
func (r *room) colleaguesCourse() (colleague visitor, code string) {
	founder := r.User("colleague", store.Instructor)
	id := apptest.Must(r.Courses.Create(r.t.Context(), founder.Actor, course.Details{Name: "Biology", TimeZone: "Europe/Berlin"}, false))
	founder.Active = false
	apptest.Must(r.Courses.SavePerson(r.t.Context(), access.Operator, founder.User))
	founder.Actor = apptest.Must(r.Accounts.SessionActor(r.t.Context(), founder.Session))
	return visitor{r.stranger.server, founder}, apptest.Must(r.Courses.Summary(r.t.Context(), access.OperatorIn(id))).JoinCode
}

// follow gets the page that a reply redirects to.
func (v visitor) follow(t *testing.T, r reply) reply {
	t.Helper()
	return v.get(r.expect(t, http.StatusSeeOther).header.Get("Location"))
}

func TestOneCourseShowsNothingOfOthers(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	for _, who := range []visitor{r.teacher, {r.stranger.server, r.User("student", store.Student)}} {
		for _, path := range []string{"/", "/account", builtIn} {
			who.get(path).expect(t, http.StatusOK).lacks(t, "switcher", "/courses", "?course=", "&amp;course=")
		}
	}
}

func TestTwoTabsKeepToTheirOwnCourses(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.must(r.Courses.SaveDetails(t.Context(), access.Operator, course.Details{Name: "Algorithms", TimeZone: "UTC"}))
	colleague, code := r.colleaguesCourse()
	older := r.teacher.open(t, "/new-problem").with("title", "Sorting")
	olderOutside := older
	olderOutside.visitor = r.stranger

	joined := r.teacher.formIn(t, r.teacher.get("/join?code="+code).expect(t, http.StatusOK, "Join Biology"), "/courses/join").submit()
	r.teacher.follow(t, joined).expect(t, http.StatusOK, "· Biology</title>", `href="/submissions?course=2"`, "switcher").lacks(t, "/gradebook", "Expansion")
	r.teacher.get("/people").expect(t, http.StatusForbidden)

	// The session is now in a course where they are a student, and the older tab is not.
	r.teacher.follow(t, older.submit()).expect(t, http.StatusOK, "Sorting", "· Algorithms</title>")
	colleague.get("/").lacks(t, "Sorting")
	r.teacher.get("/").expect(t, http.StatusOK, "· Biology</title>")
	older.with(courseField, "2", "title", "Other").submit().expect(t, http.StatusForbidden)
	older.with(courseField, "9", "title", "Lost for good").submit().expect(t, http.StatusNotFound, "not in that course", "Lost for good")
	r.teacher.get("/submissions?course=1").expect(t, http.StatusOK, `href="/people?course=1"`)

	signIn := r.stranger.formIn(t, olderOutside.submit().expect(t, http.StatusUnauthorized), "/signin").with("name", "teacher", "password", r.teacher.who.Password)
	signedIn := signIn.submit().expect(t, http.StatusTemporaryRedirect)
	signIn.action, signIn.who.Session = signedIn.header.Get("Location"), signedIn.session()
	r.teacher.formIn(t, signIn.submit().expect(t, http.StatusOK, "· Algorithms</title>"), "/new-problem").expectField(t, courseField, "1")
	signIn.get("/").expect(t, http.StatusOK, "· Biology</title>")

	// A link that names no course opens in the one that has the thing.
	r.teacher.get("/problems/sorting/tests").expect(t, http.StatusOK, "· Algorithms</title>")
	r.teacher.get("/problems/sorting?course=2").expect(t, http.StatusNotFound)
	r.teacher.get("/exports/grades.csv").expect(t, http.StatusForbidden)
	colleague.get("/problems/sorting").expect(t, http.StatusNotFound)
	colleague.get("/?course=1").expect(t, http.StatusNotFound).lacks(t, "Algorithms")
	r.stranger.get("/signin").lacks(t, "Algorithms", "Biology")

	r.teacher.follow(t, r.form("/courses", "/courses/switch").with("to", "1").submit()).expect(t, http.StatusOK, "· Algorithms</title>")
	r.teacher.get("/people").expect(t, http.StatusOK)
	signIn.get("/").expect(t, http.StatusOK, "· Biology</title>")
}

func TestAnAPITokenStaysInItsCourse(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.save("/courses/new", "course", "Compilers")
	r.teacher.get("/api/v1/courses").expect(t, http.StatusOK,
		`{"id":2,"name":"Compilers","role":"instructor","ended":false,"current":false}`, `{"id":1,"name":"","role":"instructor","ended":false,"current":true}`)
	r.teacher.get("/api/v1/problems").expect(t, http.StatusOK, "expansion")
	r.teacher.get("/api/v1/problems?course=compilers").expect(t, http.StatusOK, `"problems":[]`)
	r.teacher.get("/api/v1/problems?course=nothing").expect(t, http.StatusNotFound, "not in that course")
	r.teacher.post("/api/v1/submissions", "course", "Compilers", "problem", "expansion", "file@a.c", "int main(){}").expect(t, http.StatusNotFound)

	student := visitor{r.stranger.server, r.User("student", store.Student)}
	r.must(r.Courses.Enrol(t.Context(), access.OperatorIn(2), "student", store.Student))
	student.who.Active = false
	apptest.Must(r.Courses.SavePerson(t.Context(), access.Operator, student.who.User))
	student.get("/api/v1/problems").expect(t, http.StatusUnauthorized)
	student.get("/").expect(t, http.StatusOK, "· Compilers</title>")
}

func TestTheStudentsViewIsOfOneCourse(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.save("/courses/new", "course", "Compilers")
	r.form("/?course=1", "/preview").with("on", "1").submit().expect(t, http.StatusSeeOther)
	r.teacher.get("/people?course=1").expect(t, http.StatusForbidden, "End the preview")
	r.teacher.get("/people?course=2").expect(t, http.StatusOK).lacks(t, "End the preview")
	r.form("/?course=1", "/preview").submit().expect(t, http.StatusSeeOther)
	r.teacher.get("/people?course=1").expect(t, http.StatusOK)
}

func TestJoiningWithAnAccountThatExists(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	_, code := r.colleaguesCourse()
	leaver := r.User("leaver", store.Student)
	leaver.Active = false
	apptest.Must(r.Courses.SavePerson(t.Context(), access.Operator, leaver.User))
	first := apptest.Must(r.Courses.Summary(t.Context(), access.Operator)).JoinCode

	r.stranger.get("/join?code="+code).expect(t, http.StatusOK, "Join Biology", `href="/join/signin?code=`+code)
	form := r.stranger.open(t, "/join/signin?code="+code).with("name", "leaver", "password", leaver.Password)
	form.with("code", first).submit().expect(t, http.StatusUnprocessableEntity, "deactivated")
	form.with("password", "not the password").submit().expect(t, http.StatusUnprocessableEntity)
	back := visitor{r.stranger.server, apptest.Account{Session: form.submit().expect(t, http.StatusSeeOther).session()}}
	back.get("/").expect(t, http.StatusOK, "· Biology</title>").lacks(t, "switcher")
	back.post("/courses/join", "code", strings.ToLower(first)).expect(t, http.StatusUnprocessableEntity, "deactivated")

	r.teacher.post("/courses/join", "code", first).expect(t, http.StatusSeeOther)
	r.teacher.get("/people").expect(t, http.StatusOK)
}

func TestLinksGetTheirCourseAndTextIsLeftAlone(t *testing.T) {
	for page, want := range map[string]string{
		`<a href="/p?x=1#top">`:                       `<a href="/p?x=1&amp;course=7#top">`,
		`<a href="/?course=2"><a href="#top">`:        "",
		`<a href="//example.com/"><a href="https:x">`: "",
		`<img src="/static/icon.svg">`:                "",
		`<textarea><a href="/"></textarea>`:           "",
		`<svg viewBox="0 0 1 1"></svg> a &lt; b`:      "",
		`<form method="post" action="/p">`:            "",
		`<form action="/p">`:                          `<form action="/p"><input type="hidden" name="course" value="7">`,
	} {
		if want == "" {
			want = page
		}
		if got := string(linkWithinCourse([]byte(page), 7)); got != want {
			t.Errorf("%s became %s, want %s", page, got, want)
		}
	}
}

func TestANewCourseCanHaveTheBuiltInProblem(t *testing.T) {
	t.Parallel()
	testenv.Soak(t)
	r := newRoom(t).withTeacher()
	r.save("/courses/new", "course", "Compilers", "built-in", "on")
	r.teacher.get("/problems/expansion-2/tests").expect(t, http.StatusOK, "Expansion Game", "· Compilers</title>", "one-cell")
	if id := apptest.Must(r.Courses.ProblemID(t.Context(), access.OperatorIn(2), "expansion")); id != "expansion-2" {
		t.Errorf("in the new course, expansion stands for %s", id)
	}
}

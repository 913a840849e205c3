package web

import (
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

func init() {
	const candidates = "O S"
	maps.Copy(whoMay, map[string]string{
		"GET /exams/:assignment": signedIn, "GET /api/v1/exams": signedIn, "POST /exams/:assignment/start": candidates, "POST /exams/:assignment/finish": candidates,
		"POST /exams/:assignment/extra-time": teaching, "POST /exams/:assignment/readmit": teaching,
	})
	morePaths = append(morePaths, func(t *testing.T, judge *apptest.Judge, _ map[string]apptest.Account) []string {
		// Nobody gives its code, so it closes nothing.
		page := addExam(t, judge, judge.EchoProblem("For the exam"), store.Exam{AccessCode: "secret"})
		return []string{"/exams/:assignment", page}
	})
	formCases["/exams/:assignment/start"] = formCase{typed: []string{"code", "blue"}, prepare: func(r *room) func() tab {
		page := r.examAsStudent()
		// The page has the form only until the exam is started.
		first := r.form(page, page+"/start")
		return func() tab { return first }
	}}
	formCases["/exams/:assignment/finish"] = formCase{chosen: []string{"sure", "on"}, prepare: func(r *room) func() tab {
		page := r.examAsStudent()
		r.form(page, page+"/start").with("code", "blue").submit().expect(r.t, http.StatusSeeOther)
		return onPage(page, page+"/finish")(r)
	}}
	formCases["/exams/:assignment/extra-time"] = formCase{typed: []string{"minutes", "20"}, meanwhile: inAnotherTab("minutes", "5"), prepare: func(r *room) func() tab {
		student, page := r.person("student"), addExam(r.t, r.Judge, "expansion", store.Exam{})
		return func() tab { return r.form(page, page+"/extra-time").with("user", student) }
	}}
	formCases["/exams/:assignment/readmit"] = formCase{chosen: []string{"afresh", "1"}, prepare: func(r *room) func() tab {
		student, page := r.person("student"), addExam(r.t, r.Judge, "expansion", store.Exam{})
		finished := access.Actor{User: apptest.Must(r.Courses.Person(r.t.Context(), access.Operator, student))}
		r.must(errors.Join(r.Exams.Start(r.t.Context(), finished, path.Base(page), ""), r.Exams.Finish(r.t.Context(), finished, path.Base(page))))
		return func() tab { return r.form(page, page+"/readmit").with("candidate", student) }
	}}
}

// addExam gives the page of an exam that is open for the next two hours.
func addExam(t *testing.T, judge *apptest.Judge, problemID string, settings store.Exam) string {
	now := judge.Now().Truncate(time.Minute)
	return "/exams/" + apptest.Must(judge.Courses.SaveAssignment(t.Context(), access.Operator, store.Assignment{
		Title: "Midterm", Exam: &settings, Problems: []store.AssignedProblem{{ProblemID: problemID, Points: 50}},
		DeadlinePolicy: marking.DeadlinePolicy{Opens: now.Add(-time.Minute), Due: now.Add(2 * time.Hour)},
	}))
}

// examAsStudent makes the room's teacher a student of a course with an exam whose code is "blue".
func (r *room) examAsStudent() string {
	page := addExam(r.t, r.Judge, "expansion", store.Exam{AccessCode: "blue"})
	r.teacher.who.Role = store.Student
	apptest.Must(r.Courses.SavePerson(r.t.Context(), access.Operator, r.teacher.who.User))
	return page
}

func TestAnExamsSettingsSurviveTheirFormAndAReleasedScript(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	page := r.homework()
	typed := []string{"timed", "on", "minutes", "45", "code", "Blue <fox>", "addresses", "10.1.2.0/24, 10.1.3.7, 2001:db8::/32", "ranking", "icpc", "freeze", "10"}
	r.save(page, typed...)
	form := r.teacher.open(t, page)
	form.without(idField, basisField, "timed", "minutes", "code", "addresses", "holds", "ranking", "freeze").submit().expect(t, http.StatusSeeOther)
	for i := 0; i < len(typed); i += 2 {
		r.teacher.open(t, page).expectField(t, typed[i], typed[i+1])
	}
	for _, bad := range [][3]string{{"addresses", "10.1.2.1-10.1.2.9", "10.1.2.1-10.1.2.9"}, {"minutes", "soon", "whole number"}, {"freeze", "46", "0 to 45"}, {"ranking", "luck", "scoreboard"}} {
		form.with(bad[0], bad[1]).submit().expect(t, http.StatusUnprocessableEntity, bad[2])
	}
}

func TestAnExamClosesTheRestInPagesAndTheAPI(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	student := visitor{r.stranger.server, r.User("student", store.Student)}
	earlier := explainedSubmission(t, r.Judge, student.who)
	page := addExam(t, r.Judge, r.EchoProblem("Secret Task"), store.Exam{Minutes: 30, AccessCode: "blue"})
	for _, address := range []string{"/", page, "/api/v1/problems", "/api/v1/exams", "/submissions"} {
		student.get(address).expect(t, http.StatusOK).lacks(t, "Secret Task", "secret-task", "blue")
	}
	student.follow(t, student.formIn(t, student.get(page), page+"/start").with("code", "blue").submit()).expect(t, http.StatusOK, "Secret Task", `id="countdown"`)
	for _, address := range []string{"/", "/api/v1/problems", "/submissions", "/api/v1/submissions"} {
		student.get(address).expect(t, http.StatusOK).lacks(t, "Expansion", earlier)
	}
	for _, address := range []string{builtIn, builtIn + "/draft", "/problems/secret-task?from=ID", "/submissions/ID", "/submissions/ID/source", "/submissions/ID/counterexample", "/api/v1/submissions/ID"} {
		student.get(strings.ReplaceAll(address, "ID", earlier)).expect(t, http.StatusNotFound)
	}
	student.post("/api/v1/submissions", "problem", "expansion", "file@main.c", "int main(void) {}").expect(t, http.StatusNotFound)
	student.get("/api/v1/exams").expect(t, http.StatusOK, `"state":"sitting"`)
	student.formIn(t, student.get(page), page+"/finish").with("sure", "on").submit().expect(t, http.StatusSeeOther)
	student.get("/submissions/"+earlier).expect(t, http.StatusOK).lacks(t, `id="countdown"`)
}

func TestOnlyAKnownProxySaysWhoIsInTheRoom(t *testing.T) {
	t.Parallel()
	behindProxies := &Server{config: Config{PublicURL: &url.URL{}, Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.5/32")}}}
	for _, c := range []struct {
		server                *Server
		peer, forwarded, want string
	}{
		{new(Server), "127.0.0.1:1", "10.1.2.5", "127.0.0.1"},
		{behindProxies, "127.0.0.1:1", "", "127.0.0.1"},
		{behindProxies, "127.0.0.1:1", "10.1.2.5, 10.9.9.9", "10.9.9.9"},
		{behindProxies, "10.9.9.9:1", "10.1.2.5", "10.9.9.9"},
		{behindProxies, "[::ffff:10.0.0.5]:1", "10.1.2.5", "10.1.2.5"},
	} {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.RemoteAddr, request.Header["X-Forwarded-For"] = c.peer, []string{c.forwarded}
		if got := c.server.provenAddress(request).String(); got != c.want {
			t.Errorf("%s, forwarding for %q, is taken for %s, want %s", c.peer, c.forwarded, got, c.want)
		}
	}
}

func TestAChangeThatHarmsARunningSittingAsksFirst(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	student, id := visitor{r.stranger.server, r.User("student", store.Student)}, path.Base(addExam(t, r.Judge, "expansion", store.Exam{Minutes: 60}))
	r.must(r.Exams.Start(t.Context(), student.who.Actor, id, ""))
	page := "/assignments/" + id
	edit := r.teacher.open(t, page)
	for says, form := range map[string]tab{
		"instead of": edit.with("minutes", "30"), "ends at once": edit.with("timed", ""), "addresses": edit.with("addresses", "10.1.2.0/24"),
		"no longer allowed": edit.with("language-c", "on"), "would have run until": r.form("/course", "/course/end").with("sure", "on"),
		"problem is taken away": r.teacher.open(t, builtIn+"/settings").with("hidden", "on"),
	} {
		form.submit().expect(t, http.StatusConflict, "sitting an exam", says)
	}
	r.save(page, "minutes", "90", "title", "Longer")
	r.teacher.formIn(t, r.teacher.open(t, page).with("addresses", "10.1.2.0/24").submit(), page).submit().expect(t, http.StatusSeeOther)
	student.post("/api/v1/submissions", "problem", "expansion", "file@main.c", "int main(void) {}").expect(t, http.StatusNotFound, "only in its room")
}

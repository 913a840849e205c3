package web

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/value/program"
	"judge/internal/value/report"

	"judge/internal/format/bundle"
)

func signedInAs(t *testing.T, role store.Role) (*apptest.Judge, visitor) {
	judge := apptest.Start(t, app.Config{})
	return judge, visitor{apptest.Must(New(judge.App, Config{})), judge.User("user", role)}
}

func TestBadSourceIsRefusedAndKept(t *testing.T) {
	_, student := signedInAs(t, store.Student)
	for want, fields := range map[string][]string{
		"is empty":        {"file@main.c", " \n"},
		"not a text file": {"file@main.c", "\x7fELF\x02\x01\x00\x00\x00"},
		"256 KiB":         {"file@main.c", strings.Repeat("x", program.MaxSourceBytes+1)},
		"no language":     {"file@main.c", "int x;", "language", "cobol"},
		"cannot be told":  {"file@main.txt", "int x;"},
	} {
		student.post("/problems/expansion/submit", fields...).expect(t, http.StatusUnprocessableEntity, want)
		student.post("/api/v1/submissions", append(fields, "problem", "expansion")...).expect(t, http.StatusUnprocessableEntity, `{"error":`, want)
	}
	student.post("/problems/expansion/submit", "source", "if (a < b) </textarea>").
		expect(t, http.StatusUnprocessableEntity, "Choose the language", "if (a &lt; b) &lt;/textarea&gt;")
	student.post("/api/v1/submissions", "problem", "expansion", "file@main.c", strings.Repeat("x", bundle.MaxProjectBytes)).expect(t, http.StatusRequestEntityTooLarge, "64 MiB")
	student.post("/api/v1/submissions", "problem", "absent", "file@main.c", "int x;").expect(t, http.StatusNotFound, "no such problem")
	student.get("/api/v1/submissions").expect(t, http.StatusOK, `"submissions":[]`)
}

func TestSourceComesBackByteForByte(t *testing.T) {
	_, student := signedInAs(t, store.Student)
	student.post("/account/encoding", "encoding", "CP949").expect(t, http.StatusSeeOther)
	const legacy = "// \xc7\xd1\xb1\xdb <script>\r\nint main(void) {}\r\n"
	page := student.post("/problems/expansion/submit", "file@과제 <1>.C", legacy).expect(t, http.StatusSeeOther).header.Get("Location")
	student.get(page).expect(t, http.StatusOK, "한글 &lt;script&gt;", "과제 &lt;1&gt;.C")
	if got := student.get(page + "/source"); got.body != legacy || !strings.HasPrefix(got.header.Get("Content-Disposition"), "attachment; filename*=utf-8''") {
		t.Errorf("got %q as %q", got.body, got.header.Get("Content-Disposition"))
	}
}

func TestAddingATestByAPI(t *testing.T) {
	_, teacher := signedInAs(t, store.Instructor)
	const path = "/api/v1/problems/expansion/tests"
	teacher.post(path, "input@a.in", "1 3 1\n7\n1.#\n", "answer", "3").expect(t, http.StatusUnprocessableEntity, "“3”", "“2”")
	teacher.post(path, "input@a.in", "1 3 1\n7\n1.2\n").expect(t, http.StatusUnprocessableEntity, "Line 3, column 3")
	teacher.post(path, "name", "x").expect(t, http.StatusUnprocessableEntity, "“input” is missing")
	teacher.post(path, "input@a.in", "\uFEFF1  3 1\r\n7\t\r\n\r\n1.#", "answer@a.ans", "2\r\n", "name", "mine", "sample", "true").expect(t, http.StatusCreated, `"answer":"2\n"`, "line ends")
	teacher.post(path, "input", "1 3 1\n7\n1.#\n").expect(t, http.StatusOK, `"name":"mine"`)
	if got := teacher.get("/problems/expansion/tests/4/in").body; got != "1 3 1\n7\n1.#\n" {
		t.Errorf("stored %q", got)
	}
	teacher.post("/problems/expansion/add", "files@tests.zip", teacher.get("/problems/expansion/tests.zip").body).expect(t, http.StatusOK, "nothing new to add")
	teacher.post("/problems/expansion/add", "how", "generate", "family", "maze", "seed", "7", "size", "9").expect(t, http.StatusOK, "maze-seed-7", "data-replay")
	teacher.post("/problems/expansion/add", "how", "generate", "family", "maze", "seed", "7", "size", "1001").expect(t, http.StatusUnprocessableEntity, "from 3 to 1000")
}

func TestListsArePaged(t *testing.T) {
	_, student := signedInAs(t, store.Student)
	for range 5 {
		student.post("/api/v1/submissions", "problem", "expansion", "file@main.c", "int x;").expect(t, http.StatusAccepted)
	}
	seen := map[string]bool{}
	for next, pages := "", 1; ; pages++ {
		var list apiSubmissionList
		if err := json.Unmarshal([]byte(student.get("/api/v1/submissions?limit=2&before="+next).body), &list); err != nil {
			t.Fatal(err)
		}
		for _, listed := range list.Submissions {
			seen[listed.ID] = true
		}
		if next = list.Next; next == "" {
			if len(seen) != 5 || pages != 3 {
				t.Errorf("%d submissions on %d pages", len(seen), pages)
			}
			return
		}
	}
}

func TestRequestsFromElsewhereAreRefused(t *testing.T) {
	_, student := signedInAs(t, store.Student)
	for _, path := range []string{"/signout", "/api/v1/submissions"} {
		forged := httptest.NewRequest(http.MethodPost, path, nil)
		forged.AddCookie(&http.Cookie{Name: sessionCookie, Value: student.who.Session})
		if got := student.do(forged).status; got != http.StatusForbidden && got != http.StatusUnauthorized {
			t.Errorf("%s with only a cookie gave %d", path, got)
		}
	}
	if policy := student.get("/").expect(t, http.StatusOK).header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	for _, next := range []string{"//elsewhere.example", "https://elsewhere.example", `/\elsewhere.example`, "/\t/elsewhere.example"} {
		if got := student.post("/signin", "name", "user", "password", student.who.Password, "next", next).header.Get("Location"); got != "/" {
			t.Errorf("%q leads to %q", next, got)
		}
	}
}

func TestBehindATLSProxy(t *testing.T) {
	t.Parallel()
	judge, teacher := signedInAs(t, store.Instructor)
	teacher.server = apptest.Must(New(judge.App, Config{PublicURL: apptest.Must(url.Parse("https://judge.example"))}))
	teacher.get("/people").expect(t, http.StatusOK, "https://judge.example/join?code=")
	cookies := teacher.post("/signin", "name", "user", "password", teacher.who.Password).header.Values("Set-Cookie")
	if len(cookies) != 2 || strings.Count(strings.Join(cookies, "\n"), "HttpOnly; Secure") != 2 {
		t.Errorf("cookies: %q", cookies)
	}
}

func TestOpenAPIDescribesTheRoutesAndTheirFields(t *testing.T) {
	var description struct {
		Paths      map[string]map[string]json.RawMessage
		Components struct {
			Schemas map[string]struct{ Properties map[string]json.RawMessage }
		}
	}
	if err := json.Unmarshal(assets()["openapi.json"].content, &description); err != nil {
		t.Fatal(err)
	}
	for _, r := range slices.DeleteFunc(new(Server).routes(), func(r route) bool { return !strings.HasPrefix(r.path, "/api/") }) {
		methods := description.Paths[regexp.MustCompile(`:(\w+)`).ReplaceAllString(r.path, "{$1}")]
		if methods[strings.ToLower(r.method)] == nil {
			t.Errorf("%s %s is not described", r.method, r.path)
		}
		delete(methods, strings.ToLower(r.method))
	}
	for path, methods := range description.Paths {
		if len(methods) > 0 {
			t.Errorf("%s is described but not served", path)
		}
	}
	for name, value := range map[string]any{
		"Course": apiCourse{}, "Student": apiStudent{}, "Mark": apiMark{}, "Exam": apiExam{}, "Import": apiImport{}, "ImportedPackage": apiImported{},
		"Scoreboard": apiScoreboard{}, "ScoreRow": apiScoreRow{}, "ScoreResult": apiScoreResult{}, "Announcement": apiAnnouncement{},
		"SimilarityCheck": apiSimilarityCheck{}, "SimilarityResult": apiSimilarityResult{}, "SimilarPair": apiSimilarPair{}, "SimilarWork": apiSimilarWork{},
		"Manual": apiManual{}, "Review": apiReview{},
		"Problem": apiProblem{}, "AddedTest": apiTest{}, "Submission": apiSubmission{}, "Test": report.PublicTest{}, "Counterexample": report.PublicCounterexample{},
	} {
		properties := description.Components.Schemas[name].Properties
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if tag != "" && properties[tag] == nil {
				t.Errorf("%s.%s is not described", name, tag)
			}
			delete(properties, tag)
		}
		if len(properties) > 0 {
			t.Errorf("%s has no %v", name, properties)
		}
	}
}

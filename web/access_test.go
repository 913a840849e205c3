package web

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/service/rejudge"
	"judge/internal/service/statements"
	"judge/internal/value/job"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// Who may use a route: nobody signed in, the student whose work it is, another student, an assistant, an instructor.
const (
	everyone  = "N O S A I"
	signedIn  = "O S A I"
	ownerOnly = "O"
	ownWork   = "O A I"
	allStaff  = "A I"
	teaching  = "I"
)

var whoMay = map[string]string{
	"GET /healthz": everyone, "GET /static/:name": everyone, "GET /api/v1/openapi.json": everyone,
	"GET /setup/:secret": everyone, "POST /setup/:secret": everyone, "GET /join": everyone, "POST /join": everyone,
	"GET /signin": everyone, "POST /signin": everyone, "POST /language": everyone,

	"GET /": signedIn, "POST /signout": signedIn, "GET /account": signedIn, "POST /account/password": signedIn,
	"POST /account/encoding": signedIn, "POST /account/tokens": signedIn, "POST /account/tokens/:token/revoke": signedIn,
	"GET /problems/:problem": signedIn, "POST /problems/:problem/submit": signedIn,
	"GET /problems/:problem/draft": signedIn, "POST /problems/:problem/draft": signedIn,
	"GET /problems/:problem/try": signedIn, "POST /problems/:problem/try": signedIn, "GET /submissions": signedIn,
	"GET /api/v1/problems": signedIn, "GET /api/v1/submissions": signedIn, "POST /api/v1/submissions": signedIn,

	"GET /runs/:run":               ownerOnly,
	"GET /submissions/:submission": ownWork, "GET /submissions/:submission/source": ownWork, "GET /submissions/:submission/compare": ownWork,
	"GET /submissions/:submission/counterexample": ownWork, "GET /api/v1/submissions/:submission": ownWork,

	"POST /preview": allStaff, "GET /people": allStaff, "GET /status": allStaff, "GET /rejudges/:rejudge": allStaff,
	"GET /problems/:problem/tests": allStaff, "GET /problems/:problem/tests.zip": allStaff,
	"GET /problems/:problem/tests/:number": allStaff, "GET /problems/:problem/tests/:number/:file": allStaff,
	"GET /problems/:problem/strength": allStaff, "GET /problems/:problem/class": allStaff, "GET /problems/:problem/class/:mistake": allStaff,

	"POST /course": teaching, "POST /course/joining": teaching, "GET /log": teaching, "POST /problems/:problem/tests": teaching,
	"GET /problems/:problem/add": teaching, "POST /problems/:problem/add": teaching, "POST /problems/:problem/add/save": teaching,
	"GET /problems/:problem/settings": teaching, "POST /problems/:problem/settings": teaching,
	"POST /problems/:problem/verify": teaching, "POST /problems/:problem/challenge": teaching, "POST /problems/:problem/challenge/:break": teaching,
	"GET /problems/:problem/rejudge": teaching, "POST /problems/:problem/rejudge": teaching, "POST /rejudges/:rejudge": teaching,
	"POST /jobs/:job/retry": teaching, "POST /api/v1/problems/:problem/tests": teaching,

	"GET /problems/:problem/history": allStaff, "GET /problems/:problem/other-files/:which/*": allStaff, "POST /problems/:problem/restore": teaching,

	"GET /problems/:problem/files/*": signedIn, "GET /problems/:problem/package.zip": allStaff,
	"GET /new-problem": teaching, "POST /new-problem": teaching, "POST /imports": teaching, "GET /imports/:import": teaching,
	"POST /imports/:import/cancel": teaching, "GET /problems/:problem/edit": teaching, "POST /problems/:problem/edit": teaching,
	"GET /problems/:problem/programs": teaching, "POST /problems/:problem/programs": teaching, "GET /problems/:problem/program": teaching,
	"POST /problems/:problem/program": teaching, "POST /problems/:problem/remove-program": teaching,
	"GET /problems/:problem/format": teaching, "POST /problems/:problem/format": teaching,
	"POST /problems/:problem/publish": teaching, "POST /problems/:problem/delete": teaching,

	"GET /problems/:problem/mistakes": allStaff, "GET /problems/:problem/mistake": teaching, "POST /problems/:problem/mistake": teaching,
	"POST /problems/:problem/remove-mistake": teaching, "POST /problems/:problem/class": teaching,

	"GET /invitation/:secret": everyone, "POST /invitation/:secret": everyone,
	"GET /gradebook": allStaff, "GET /gradebook/:person/:problem": allStaff, "GET /exports/:export": allStaff,
	"GET /api/v1/gradebook": allStaff, "GET /metrics": allStaff,
	"POST /gradebook/:person/:problem": teaching, "POST /invitations": teaching, "GET /roster": teaching, "POST /roster": teaching,
	"GET /people/new": teaching, "POST /people/new": teaching, "GET /people/:person": teaching, "POST /people/:person": teaching,
	"POST /people/:person/reset": teaching, "GET /assignments/new": teaching, "POST /assignments/new": teaching,
	"GET /assignments/:assignment": teaching, "POST /assignments/:assignment": teaching,
	"POST /assignments/:assignment/delete": teaching, "POST /assignments/:assignment/extensions": teaching,
}

// finishNext stands in for a worker, so that these tests need no sandbox.
func finishNext(t *testing.T, judge *apptest.Judge, background bool, result job.Result) {
	result.Ticket = apptest.Must(judge.Queue.Take(t.Context(), job.Filter{Background: background, Languages: []string{"c"}})).Ticket
	if err := judge.Queue.Finish(t.Context(), result); err != nil {
		t.Fatal(err)
	}
}

var (
	anySource = program.SingleFile("main.c", "", []byte("int main(void) {}\n"))
	failure   = report.Failure{Input: report.Excerpt{Text: "HIDDEN INPUT"}, Got: report.Excerpt{Text: "HIDDEN OUTPUT"}, Stderr: report.Excerpt{Text: "HIDDEN ERROR"}}
	wrong     = job.Result{Report: report.Report{Verdict: "WA", TestCount: 50, Peak: &report.Peak{CPUMillis: 137, MemoryKiB: 31337}, Tests: []report.TestResult{
		{Number: 4, Name: "one-cell", Verdict: "WA", Usage: &report.Usage{CPUMillis: 137, MemoryKiB: 31337}, Failure: &failure},
	}}}
	explained = job.Result{Explanation: &report.Explanation{
		Counterexample: &report.Counterexample{Verdict: "WA", Input: "1 2 1\n2\n1.\n", Evidence: report.Failure{Got: report.Excerpt{Text: "FRESH OUTPUT"}}},
		Diagnosis:      &report.Diagnosis{ID: "exact-distance"},
	}}
)

func explainedSubmission(t *testing.T, judge *apptest.Judge, who apptest.Account) string {
	id := apptest.Must(judge.Submissions.Submit(t.Context(), who.Actor, "expansion", "", anySource))
	finishNext(t, judge, false, wrong)
	finishNext(t, judge, true, explained)
	return id
}

// authoringPaths are replacements for the routes that the built-in problem does not have.
func authoringPaths(t *testing.T, judge *apptest.Judge, teacher apptest.Account) []string {
	ctx, id := t.Context(), apptest.Must(judge.Authoring.CreateProblem(t.Context(), teacher.Actor, authoring.NewProblem{Name: "Own"}))
	apptest.Must(judge.Authoring.AddTest(ctx, teacher.Actor, id, authoring.NewTest{}, bundle.TextUpload("", "1\n"), new(bundle.TextUpload("", "1\n"))))
	edit := statements.Edit{Title: "Own", Text: problem.StatementText{Language: "en", Format: problem.Markdown}, Add: []bundle.Upload{bundle.TextUpload("a.txt", "a")}}
	apptest.Must(judge.Statements.Edit(ctx, teacher.Actor, id, edit))
	if err := judge.Authoring.Publish(ctx, teacher.Actor, id); err != nil {
		t.Fatal(err)
	}
	// A submission keeps it from being deleted.
	apptest.Must(judge.Submissions.Submit(ctx, teacher.Actor, id, "", anySource))
	paths := []string{"*", "a.txt", ":which", "2", ":import", apptest.Must(judge.Packages.StartImport(ctx, teacher.Actor, []bundle.Upload{bundle.TextUpload("empty/a", "")}, authoring.NewProblem{}))}
	for _, page := range []string{"/files", "/other-files", "/edit", "/format", "/program", "/remove-program", "/delete"} {
		paths = append(paths, ":problem"+page, id+page)
	}
	return paths
}

// morePaths are added by other test files. Each makes what its routes need, and gives pairs of a part of a route and what
// to put in its place. These go before the usual ones. people has the accounts by their letters.
var morePaths []func(t *testing.T, judge *apptest.Judge, people map[string]apptest.Account) []string

func TestWhoMayUseEachRoute(t *testing.T) {
	t.Parallel()
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	server := apptest.Must(New(judge.App, Config{}))
	people := map[string]apptest.Account{
		"N": {}, "O": judge.User("owner", store.Student), "S": judge.User("other", store.Student),
		"A": judge.User("assistant", store.Assistant), "I": judge.User("instructor", store.Instructor),
	}
	accepted := apptest.Must(judge.Submissions.Submit(ctx, people["O"].Actor, "expansion", "", anySource))
	finishNext(t, judge, false, job.Result{Report: report.Report{Verdict: "AC"}})
	submission := explainedSubmission(t, judge, people["O"])
	if err := judge.Audits.Challenge(ctx, people["I"].Actor, "expansion"); err != nil {
		t.Fatal(err)
	}
	finishNext(t, judge, true, explained)
	run := apptest.Must(judge.Submissions.StartCustomRun(ctx, people["O"].Actor, "expansion", anySource, []byte("1 1 1\n1\n1")))
	assignment := apptest.Must(judge.Courses.SaveAssignment(ctx, access.Operator, store.Assignment{
		Title: "Homework", DeadlinePolicy: marking.DeadlinePolicy{Opens: time.Unix(1, 0), Due: time.Now().Add(time.Hour)}, Problems: []store.AssignedProblem{{ProblemID: "expansion"}},
	}))
	var paths []string
	for _, more := range morePaths {
		paths = append(paths, more(t, judge, people)...)
	}
	fill := strings.NewReplacer(append(append(paths, authoringPaths(t, judge, people["I"])...),
		":assignment", assignment, ":person", judge.User("bystander", store.Student).ID, ":export", "grades.csv",
		":problem", "expansion", ":submission", submission, ":run", run, ":job", run, ":name", "style.css", ":number", "4", ":file", "in",
		":mistake", "exact-distance", ":break", apptest.Must(judge.Audits.Latest(ctx, people["I"].Actor, "expansion")).FailingInputs[0].ID,
		":rejudge", apptest.Must(judge.Rejudges.Start(ctx, people["I"].Actor, rejudge.Request{ProblemID: "expansion"})))...)

	// Longer paths go first, so that a challenge's finding is adopted before a new challenge replaces it.
	routes := slices.SortedFunc(slices.Values(server.echo.Routes()), func(a, b *echo.Route) int { return len(b.Path) - len(a.Path) })
	if len(routes) != len(whoMay) {
		t.Errorf("there are %d routes, and %d in the table", len(routes), len(whoMay))
	}
	for _, route := range routes {
		allowed, listed := whoMay[route.Method+" "+route.Path]
		if !listed {
			t.Errorf("%s %s is missing from the table", route.Method, route.Path)
		}
		for letter, who := range people {
			if route.Path == "/signout" && letter != "N" {
				who.Session = apptest.Must(judge.Accounts.SignIn(ctx, who.Name, who.Password, "test"))
			}
			got := visitor{server, who}.send(route.Method, fill.Replace(route.Path)+"?with="+accepted+"&solution="+namedSolution)
			sentToSignIn := letter == "N" && strings.HasPrefix(got.header.Get("Location"), "/signin")
			refused := sentToSignIn || got.status == http.StatusUnauthorized || got.status == http.StatusForbidden || got.status == http.StatusNotFound
			if refused == strings.Contains(allowed, letter) || got.status >= 500 {
				t.Errorf("%s %s gave %s the status %d", route.Method, route.Path, letter, got.status)
			}
		}
	}
}

func TestStudentsGetOnlyWhatTheProblemAllows(t *testing.T) {
	t.Parallel()
	judge := apptest.Start(t, app.Config{})
	server := apptest.Must(New(judge.App, Config{}))
	student, teacher := visitor{server, judge.User("student", store.Student)}, visitor{server, judge.User("instructor", store.Instructor)}
	id := explainedSubmission(t, judge, student.who)
	run := apptest.Must(judge.Submissions.StartCustomRun(t.Context(), student.who.Actor, "expansion", anySource, []byte("1 1 1\n1\n1")))
	finishNext(t, judge, false, job.Result{CustomRun: &report.CustomRun{Verdict: "WA", Usage: &report.Usage{}, Evidence: report.Failure{Expected: report.Excerpt{Text: "THE ANSWER"}}}})

	for level, feedback := range problem.Feedbacks() {
		teacher.post("/problems/expansion/settings", "version", "1", "seconds", "2", "memory", "512", "output", "8", "feedback", string(feedback)).expect(t, http.StatusSeeOther)
		for _, path := range []string{"/submissions/" + id, "/api/v1/submissions/" + id} {
			teacher.get(path).expect(t, http.StatusOK, "HIDDEN INPUT", "HIDDEN ERROR", "one-cell", "137", "FRESH OUTPUT", "exactly S steps")
			got := student.get(path).expect(t, http.StatusOK)
			got.lacks(t, "HIDDEN", "one-cell", "137 ms", ":137", "31337,", "30.6 MiB")
			if strings.Contains(got.body, "FRESH OUTPUT") != (level >= 1) || strings.Contains(got.body, "exactly S steps") != (level == 2) {
				t.Errorf("%s at the level %s:\n%s", path, feedback, got.body)
			}
		}
		_, shown, _ := strings.Cut(student.get("/runs/"+run).body, `<section id="run">`)
		shown, _, _ = strings.Cut(shown, "</section>")
		for _, part := range []string{"THE ANSWER", "Wrong answer", "data-replay"} {
			if has := strings.Contains(shown, part); has != (level >= 1) {
				t.Errorf("at the level %s, a run's page has %q: %t", feedback, part, has)
			}
		}
		if got := student.get("/submissions/" + id + "/counterexample").status; (got == http.StatusOK) != (level >= 1) {
			t.Errorf("the download at the level %s gave %d", feedback, got)
		}
	}

	teacher.post("/preview", "on", "1").expect(t, http.StatusSeeOther)
	teacher.get("/submissions/"+id).expect(t, http.StatusNotFound)
	teacher.get("/problems/expansion/tests").expect(t, http.StatusForbidden, "End the preview")
}

package web

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/service/authoring"
	"judge/internal/service/course"
	"judge/internal/value/job"
	"judge/internal/value/marking"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// room is a judge with an instructor, and no worker, so that nothing changes by itself.
type room struct {
	*apptest.Judge
	t                 *testing.T
	teacher, stranger visitor
}

const (
	builtIn = "/problems/expansion"
	own     = "/problems/own"
)

func newRoom(t *testing.T) *room { return newRoomWith(t, app.Config{}) }

func newRoomWith(t *testing.T, config app.Config) *room {
	judge := apptest.Start(t, config)
	server := apptest.Must(New(judge.App, Config{}))
	return &room{Judge: judge, t: t, stranger: visitor{server: server}}
}

func (r *room) withTeacher() *room {
	r.teacher = visitor{r.stranger.server, r.User("teacher", store.Instructor)}
	return r
}

func (r *room) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// form is the one on the page that posts to the action, as the instructor sees it.
func (r *room) form(page, action string) tab {
	r.t.Helper()
	return r.teacher.formIn(r.t, r.teacher.get(page), action)
}

// save fills in the form on the page at the address, and sends it.
func (r *room) save(address string, namesAndValues ...string) {
	r.t.Helper()
	r.teacher.open(r.t, address).with(namesAndValues...).submit().expect(r.t, http.StatusSeeOther)
}

// ownProblem makes the draft at own, with the tests a, b and c, whose inputs and answers are 1, 2 and 3.
func (r *room) ownProblem() *room {
	id := apptest.Must(r.Authoring.CreateProblem(r.t.Context(), access.Operator, authoring.NewProblem{Name: "Own"}))
	for i, name := range []string{"a", "b", "c"} {
		number := string(rune('1'+i)) + "\n"
		apptest.Must(r.Authoring.AddTest(r.t.Context(), access.Operator, id, authoring.NewTest{Name: name}, bundle.TextUpload("", number), new(bundle.TextUpload("", number))))
	}
	return r
}

func (r *room) saveProgram(role authoring.ProgramRole, source string) {
	r.t.Helper()
	runnertest.Shared(r.t, "c")
	r.must(r.Authoring.SaveProgram(r.t.Context(), access.Operator, "own", authoring.NewProgram{Role: role, Source: program.SingleFile("main.c", "", []byte(source)), MaxSize: 10, ReplaceAnswers: true}))
}

func (r *room) person(name string) string {
	return apptest.Must(r.Courses.SavePerson(r.t.Context(), access.Operator, store.User{Account: store.Account{Name: name}, Enrolment: store.Enrolment{Role: store.Student, Active: true}}))
}

// homework gives the page of a new assignment.
func (r *room) homework() string {
	due := time.Now().Add(time.Hour).Truncate(time.Minute)
	return "/assignments/" + apptest.Must(r.Courses.SaveAssignment(r.t.Context(), access.Operator, store.Assignment{
		Title: "Homework", DeadlinePolicy: marking.DeadlinePolicy{Opens: time.Unix(60, 0), Due: due, Closes: due}, Problems: []store.AssignedProblem{{ProblemID: "expansion", Points: 50}},
	}))
}

func (r *room) accepted() {
	apptest.Must(r.Submissions.Submit(r.t.Context(), r.teacher.who.Actor, "expansion", "", anySource))
	finishNext(r.t, r.Judge, false, job.Result{Report: report.Report{Verdict: "AC"}})
}

// formUnder is the first on the page whose action starts with the prefix.
func (r *room) formUnder(page, prefix string) tab {
	r.t.Helper()
	for _, form := range r.teacher.formsIn(r.teacher.get(page), page) {
		if strings.HasPrefix(form.action, prefix) {
			return form
		}
	}
	return r.form(page, prefix)
}

// formCase says how to reach and fill in one route's form.
type formCase struct {
	// savesDraft is true of the workspace, whose revision does the work of a state. See drafts_test.go.
	savesDraft bool
	// prepare makes what the form needs, and gives a function that opens it in a new tab.
	prepare func(*room) func() tab
	// typed and chosen each alternate names and values.
	// typed must all come back if the form is not acted on. chosen are buttons, files and passwords, which do not.
	typed, chosen []string
	// meanwhile changes what the form rests on, from elsewhere. Only a form that overwrites something has it.
	meanwhile func(r *room, open func() tab)
	// storesNothing marks a form that leads to a preview, or that acts outside the database.
	storesNothing bool
	// newFields are those that the form did not have in format 1, apart from the ones that every form has.
	// A form that format 1 did not have at all lists none.
	newFields []string
}

func onPage(page, action string) func(*room) func() tab {
	return func(r *room) func() tab { return func() tab { return r.form(page, action) } }
}

func onOwnPage(page, action string) func(*room) func() tab {
	return func(r *room) func() tab { return onPage(own+page, own+action)(r.ownProblem()) }
}

func asStranger(r *room, address string) func() tab {
	return func() tab { return r.stranger.open(r.t, address) }
}

// inAnotherTab saves the same form with other values.
func inAnotherTab(namesAndValues ...string) func(*room, func() tab) {
	return func(r *room, open func() tab) {
		open().with(namesAndValues...).submit().expect(r.t, http.StatusSeeOther)
	}
}

func savingAt(address string, namesAndValues ...string) func(*room, func() tab) {
	return func(r *room, _ func() tab) { r.save(address, namesAndValues...) }
}

func onHomework(action string) func(*room) func() tab {
	return func(r *room) func() tab {
		page := r.homework()
		return onPage(page, page+action)(r)
	}
}

const (
	echoing  = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }\n"
	squaring = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * n); }\n"
)

var (
	newPassword = []string{"password", "a long password"}
	typedSource = []string{"language", "c", "source", "int main(void) {\n  return 0 < 1;\n}"}
)

// switches only set something of the sender's own session, and hold nothing that was typed.
var switches = []string{"/signout", "/language", "/preview"}

var formCases = map[string]formCase{
	"/setup/:secret": {typed: []string{"course", "Algorithms", "zone", "Asia/Seoul", "name", "first"}, chosen: newPassword,
		prepare: func(r *room) func() tab {
			return asStranger(r, "/setup/"+apptest.Must(r.Courses.SetupSecret(r.t.Context())))
		}},
	"/join": {typed: []string{"name", "joiner"}, chosen: newPassword, prepare: func(r *room) func() tab {
		r.must(r.Courses.SetJoining(r.t.Context(), access.Operator, true))
		return asStranger(r, "/join?code="+apptest.Must(r.Courses.Summary(r.t.Context(), access.Operator)).JoinCode)
	}},
	"/signin": {typed: []string{"name", "teacher"}, prepare: func(r *room) func() tab {
		return func() tab { return asStranger(r, "/signin")().with("password", r.teacher.who.Password) }
	}},
	"/invitation/:secret": {chosen: newPassword, prepare: func(r *room) func() tab {
		return asStranger(r, "/invitation/"+apptest.Must(r.Courses.Reinvite(r.t.Context(), access.Operator, r.person("invited"))).Secret)
	}},
	"/account/password": {chosen: newPassword, prepare: func(r *room) func() tab {
		return func() tab { return r.form("/account", "/account/password").with("current", r.teacher.who.Password) }
	}},
	"/account/encoding": {prepare: onPage("/account", "/account/encoding"), typed: []string{"encoding", "GBK"}, meanwhile: inAnotherTab("encoding", "Big5")},
	"/account/tokens":   {prepare: onPage("/account", "/account/tokens"), typed: []string{"label", "my laptop"}},
	"/account/tokens/:token/revoke": {prepare: func(r *room) func() tab {
		return func() tab { return r.formUnder("/account", "/account/tokens/") }
	}},
	"/course":         {prepare: onPage("/people", "/course"), typed: []string{"course", "Algorithms"}, meanwhile: inAnotherTab("zone", "Asia/Seoul")},
	"/course/joining": {prepare: onPage("/people", "/course/joining"), chosen: []string{"open", "1"}, meanwhile: inAnotherTab("open", "1")},

	"/problems/:problem/submit": {prepare: onPage(builtIn, builtIn+"/submit"), typed: typedSource, savesDraft: true},
	"/problems/:problem/draft":  {prepare: onPage(builtIn, builtIn+"/draft"), typed: typedSource, savesDraft: true},
	"/problems/:problem/try":    {prepare: onPage(builtIn+"/try", builtIn+"/try"), typed: append([]string{"input", "1 1 1\n1\n1"}, typedSource...), savesDraft: true},

	"/problems/:problem/tests": {prepare: onOwnPage("/tests", "/tests"), typed: []string{"note-2", "the second", "sample-2", "on"}, meanwhile: inAnotherTab("name-3", "last")},
	"/problems/:problem/add":   {prepare: onOwnPage("/add", "/add"), typed: []string{"input", "4", "answer", "4"}, storesNothing: true},
	"/problems/:problem/add/save": {typed: []string{"name-0", "four", "sample-0", "on"}, newFields: []string{"version", "from-reference-0"},
		meanwhile: savingAt(own+"/settings", "group-0", "all", "points-0", "100"),
		prepare: func(r *room) func() tab {
			r.ownProblem()
			return func() tab {
				return r.teacher.formIn(r.t, r.teacher.open(r.t, own+"/add").with("input", "4", "answer", "4").submit(), own+"/add/save")
			}
		}},
	"/problems/:problem/settings": {prepare: onOwnPage("/settings", "/settings"), typed: []string{"memory", "100"}, meanwhile: inAnotherTab("seconds", "7")},
	"/problems/:problem/restore":  {prepare: onOwnPage("/history?version=2", "/restore"), meanwhile: savingAt(own+"/settings", "seconds", "7")},
	"/problems/:problem/verify":   {prepare: onPage(builtIn+"/strength", builtIn+"/verify")},
	"/problems/:problem/challenge": {prepare: func(r *room) func() tab {
		r.accepted()
		return onPage(builtIn+"/strength", builtIn+"/challenge")(r)
	}},
	"/problems/:problem/challenge/:break": {prepare: func(r *room) func() tab {
		r.accepted()
		r.must(r.Audits.Challenge(r.t.Context(), access.Operator, "expansion"))
		finishNext(r.t, r.Judge, true, explained)
		return func() tab { return r.formUnder(builtIn+"/strength", builtIn+"/challenge/") }
	}},
	"/problems/:problem/rejudge": {typed: []string{"reason", "a new test"}, prepare: func(r *room) func() tab {
		r.accepted()
		return onPage(builtIn+"/rejudge", builtIn+"/rejudge")(r)
	}},
	"/rejudges/:rejudge": {chosen: []string{"apply", "1"}, meanwhile: savingAt(own+"/settings", "seconds", "7"), prepare: func(r *room) func() tab {
		page, _ := r.ownProblem().failingRejudge()
		return func() tab {
			if strings.Contains(r.teacher.get(page).body, `id="superseded"`) {
				page = r.rejudgeToFail()
			}
			return r.form(page, page)
		}
	}},
	"/jobs/:job/retry": {prepare: func(r *room) func() tab {
		apptest.Must(r.Submissions.Submit(r.t.Context(), r.teacher.who.Actor, "expansion", "", anySource))
		r.failForGood()
		return func() tab { return r.formUnder("/status", "/jobs/") }
	}},

	"/new-problem": {prepare: onPage("/new-problem", "/new-problem"), typed: []string{"title", "Sum of two"}},
	"/imports": {storesNothing: true, prepare: func(r *room) func() tab {
		return func() tab {
			forms := r.teacher.formsIn(r.teacher.get("/new-problem"), "")
			for forms[0].action != "/imports" || !forms[0].multipart {
				forms = forms[1:]
			}
			return forms[0]
		}
	}, typed: []string{"import-id", "mine"}, chosen: []string{"folder@empty/a", ""}},
	"/imports/:import/cancel": {storesNothing: true, prepare: func(r *room) func() tab {
		runnertest.Shared(r.t, "c")
		page := "/imports/" + apptest.Must(r.Packages.StartImport(r.t.Context(), r.teacher.who.Actor, endlessPackage(), authoring.NewProblem{}))
		form := r.form(page, page+"/cancel")
		return func() tab { return form }
	}},
	"/problems/:problem/edit": {prepare: onOwnPage("/edit", "/edit"), typed: []string{"text", "Print it.\n\nThat is all."}, newFields: []string{"shown", "pending"},
		meanwhile: inAnotherTab("title", "Renamed")},
	"/problems/:problem/format": {typed: []string{"text", "# One number.\nn: 1..9"}, meanwhile: inAnotherTab("text", "n: 0..5"),
		prepare: func(r *room) func() tab {
			// With no format, the field would start with the proposal, which counts as typed.
			open := onOwnPage("/format", "/format")(r)
			r.must(r.Authoring.SaveFormat(r.t.Context(), access.Operator, "own", "n: 1..5", false))
			return open
		}},
	"/problems/:problem/programs": {prepare: onOwnPage("/programs", "/programs"), typed: []string{"comparison", "exact"}, meanwhile: inAnotherTab("comparison", "case")},
	"/problems/:problem/program": {typed: []string{"language", "c", "source", echoing + "// Mine."},
		meanwhile: func(r *room, _ func() tab) { r.saveProgram(authoring.Reference, echoing+"// Theirs.") },
		prepare: func(r *room) func() tab {
			runnertest.Shared(r.t, "c")
			return onOwnPage("/program?duty=reference", "/program")(r)
		}},
	"/problems/:problem/remove-program": {meanwhile: func(r *room, _ func() tab) { r.saveProgram(authoring.Reference, echoing+"// Theirs.") },
		prepare: func(r *room) func() tab {
			r.ownProblem().saveProgram(authoring.Reference, echoing)
			return func() tab {
				return r.form(own+"/programs", own+"/remove-program").with("path", apptest.Must(r.Authoring.Programs(r.t.Context(), access.Operator, "own")).All[0].Path)
			}
		}},
	"/problems/:problem/mistake": {prepare: onPage(mistakeAt, builtIn+"/mistake"), typed: []string{"name", "Turn order", "hint", "Who moves first?\nPlayer 1."},
		meanwhile: inAnotherTab("name", "Theirs", "hint", "Their hint.")},
	"/problems/:problem/remove-mistake": {meanwhile: func(r *room, _ func() tab) { r.nameMistake("Theirs") }, prepare: func(r *room) func() tab {
		r.nameMistake("Mine")
		return onPage(mistakeAt, builtIn+"/remove-mistake")(r)
	}},
	"/problems/:problem/class": {typed: []string{"name", "Stops early", "hint", "Go on.\nTo the end."}, prepare: func(r *room) func() tab {
		r.groupedSubmission("student", "a group")
		form := r.form(builtIn+"/class", builtIn+"/class")
		return func() tab { return form }
	}},
	"/problems/:problem/publish": {prepare: onOwnPage("", "/publish")},
	"/problems/:problem/delete":  {prepare: onOwnPage("/settings", "/delete"), chosen: []string{"sure", "on"}, meanwhile: savingAt(own+"/tests", "name-1", "first")},

	"/invitations": {prepare: func(r *room) func() tab {
		r.person("invited")
		return onPage("/people", "/invitations")(r)
	}},
	"/roster": {chosen: []string{"apply", "1"}, newFields: []string{"previewed"}, meanwhile: func(r *room, _ func() tab) { r.person("latecomer") }, prepare: func(r *room) func() tab {
		return func() tab {
			return r.teacher.formIn(r.t, r.teacher.open(r.t, "/roster").with("file@class.csv", "Student number,Name\n2024001,Student One\n").submit(), "/roster")
		}
	}},
	"/people/new": {prepare: onPage("/people/new", "/people/new"), typed: []string{"name", "newcomer", "number", "2024001"}},
	"/people/:person": {typed: []string{"number", "2024001"}, meanwhile: inAnotherTab("active", ""), prepare: func(r *room) func() tab {
		page := "/people/" + r.person("student")
		return onPage(page, page)(r)
	}},
	"/people/:person/reset": {prepare: func(r *room) func() tab {
		page := "/people/" + r.person("student")
		return onPage(page, page+"/reset")(r)
	}},
	"/assignments/new": {prepare: onPage("/assignments/new", "/assignments/new"), typed: []string{"title", "Week 1", "problem-expansion", "on"},
		meanwhile: func(r *room, _ func() tab) {
			r.must(r.Courses.SaveDetails(r.t.Context(), access.Operator, course.Details{Name: "Algorithms", TimeZone: "Asia/Seoul"}))
		}},
	"/assignments/:assignment": {prepare: onHomework(""), typed: []string{"title", "Week 1"}, meanwhile: inAnotherTab("attempts", "3")},
	"/assignments/:assignment/delete": {prepare: onHomework("/delete"), chosen: []string{"sure", "on"}, meanwhile: func(r *room, open func() tab) {
		r.save(strings.TrimSuffix(open().action, "/delete"), "title", "Renamed")
	}},
	"/assignments/:assignment/extensions": {typed: []string{"until", "2099-01-01T12:00"}, meanwhile: inAnotherTab("until", "2098-01-01T12:00"),
		prepare: func(r *room) func() tab {
			student, page := r.person("student"), r.homework()
			return func() tab { return r.form(page, page+"/extensions").with("user", student) }
		}},
	"/gradebook/:person/:problem": {typed: []string{"points", "20", "reason", "an oral exam"}, meanwhile: inAnotherTab("points", "30", "reason", "a regrade"),
		prepare: func(r *room) func() tab {
			r.homework()
			page := "/gradebook/" + r.person("student") + "/expansion"
			return onPage(page, page)(r)
		}},
}

// failForGood fails the next job until it is given up.
func (r *room) failForGood() {
	for apptest.Must(r.Status.JudgeErrors(r.t.Context(), r.teacher.who.Actor)) == 0 {
		finishNext(r.t, r.Judge, false, job.Result{Failure: "the disk is broken"})
	}
}

// endlessPackage takes until its time limit to import, because its solution sleeps.
func endlessPackage() []bundle.Upload {
	return []bundle.Upload{
		bundle.TextUpload("slow/problem.yaml", "name: Slow\nlimits:\n  time_limit: 60\n"), bundle.TextUpload("slow/problem_statement/problem.md", "Wait."),
		bundle.TextUpload("slow/data/secret/1.in", "1\n"), bundle.TextUpload("slow/data/secret/1.ans", "1\n"),
		bundle.TextUpload("slow/submissions/accepted/sleep.c", "#include <unistd.h>\nint main(void) { sleep(50); }\n"),
	}
}

package web

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"
)

// access is the least that a route asks of its caller. It only saves reading a stranger's upload and gives a
// friendlier refusal: the use cases check for themselves.
type access int

const (
	// asset needs no session, so none is looked up.
	asset access = iota
	anyone
	member
	staff
	instructor
)

// The limits on a request's body.
const (
	smallForm     = 64 << 10
	rosterForm    = 3 << 20
	sourceForm    = 4 << 20
	statementForm = 32 << 20
	testsForm     = 256 << 20
	packageForm   = 1 << 30
)

type route struct {
	method, path string
	access       access
	handler      echo.HandlerFunc
	maxBody      int64
}

func get(path string, a access, handler echo.HandlerFunc) route {
	return route{http.MethodGet, path, a, handler, 0}
}

func post(path string, a access, handler echo.HandlerFunc) route {
	return route{http.MethodPost, path, a, handler, smallForm}
}

func (r route) upTo(bytes int64) route {
	r.maxBody = bytes
	return r
}

func (s *Server) routes() []route {
	return slices.Concat(s.accountRoutes(), s.studentRoutes(), s.workbenchRoutes(), s.authorRoutes(), s.classRoutes(), s.apiRoutes(), []route{
		get("/healthz", asset, s.health),
		get(metricsPath, staff, s.serveMetrics),
		get("/static/:name", asset, serveStatic),
	})
}

func (s *Server) accountRoutes() []route {
	return []route{
		get("/setup/:secret", anyone, s.setupPage),
		post("/setup/:secret", anyone, s.setup),
		get("/join", anyone, s.joinPage),
		post("/join", anyone, s.join),
		get("/signin", anyone, s.signInPage),
		post("/signin", anyone, s.signIn),
		post("/signout", member, s.signOut),
		post("/language", anyone, s.switchLanguage),
		post("/preview", member, s.preview),
		get("/account", member, s.accountPage),
		post("/account/password", member, s.changePassword),
		post("/account/tokens", member, s.newToken),
		post("/account/tokens/:token/revoke", member, s.revokeToken),
		get("/people", staff, s.peoplePage),
		post("/course", instructor, s.saveCourse),
		post("/course/joining", instructor, s.setJoining),
		get("/log", instructor, s.logPage),
	}
}

func (s *Server) studentRoutes() []route {
	return []route{
		get("/", member, s.homePage),
		get("/problems/:problem", member, s.problemPage),
		post("/problems/:problem/submit", member, s.submit).upTo(sourceForm),
		get("/problems/:problem/try", member, s.tryPage),
		post("/problems/:problem/try", member, s.try).upTo(sourceForm),
		get("/problems/:problem/files/*", member, s.statementFile),
		get("/runs/:run", member, s.trialPage),
		get("/submissions", member, s.submissionsPage),
		get("/submissions/:submission", member, s.submissionPage),
		get("/submissions/:submission/source", member, s.downloadSource),
		get("/submissions/:submission/counterexample", member, s.downloadCounterexample),
		get("/submissions/:submission/compare", member, s.comparePage),
	}
}

func (s *Server) workbenchRoutes() []route {
	return []route{
		get("/problems/:problem/tests", staff, s.testsPage),
		post("/problems/:problem/tests", instructor, s.editTests).upTo(sourceForm),
		get("/problems/:problem/tests.zip", staff, s.downloadTests),
		get("/problems/:problem/tests/:number", staff, s.testPage),
		get("/problems/:problem/tests/:number/:file", staff, s.downloadTest),
		get("/problems/:problem/add", instructor, s.addTestsPage),
		post("/problems/:problem/add", instructor, s.draftTests).upTo(testsForm),
		post("/problems/:problem/add/save", instructor, s.saveTests).upTo(sourceForm),
		get("/problems/:problem/settings", instructor, s.settingsPage),
		post("/problems/:problem/settings", instructor, s.saveSettings),
		get("/problems/:problem/strength", staff, s.strengthPage),
		post("/problems/:problem/verify", instructor, s.verify),
		post("/problems/:problem/challenge", instructor, s.challenge),
		post("/problems/:problem/challenge/:break", instructor, s.adoptBreak),
		get("/problems/:problem/class", staff, s.overviewPage),
		get("/problems/:problem/class/:mistake", staff, s.lecturePage),
		get("/problems/:problem/rejudge", instructor, s.newRejudgePage),
		post("/problems/:problem/rejudge", instructor, s.startRejudge),
		get("/rejudges/:rejudge", staff, s.rejudgePage),
		post("/rejudges/:rejudge", instructor, s.decideRejudge),
		get("/status", staff, s.statusPage),
		post("/jobs/:job/retry", instructor, s.retry),
	}
}

func (s *Server) authorRoutes() []route {
	return []route{
		get("/new-problem", instructor, s.newProblemPage),
		post("/new-problem", instructor, s.createProblem),
		post("/imports", instructor, s.startImport).upTo(packageForm),
		get("/imports/:import", instructor, s.importPage),
		post("/imports/:import/cancel", instructor, s.cancelImport),
		get("/problems/:problem/package.zip", staff, s.exportProblem),
		get("/problems/:problem/edit", instructor, s.editPage),
		post("/problems/:problem/edit", instructor, s.editStatement).upTo(statementForm),
		get("/problems/:problem/programs", instructor, s.programsPage),
		post("/problems/:problem/programs", instructor, s.chooseComparison),
		get("/problems/:problem/program", instructor, s.programPage),
		post("/problems/:problem/program", instructor, s.saveProgram).upTo(sourceForm),
		post("/problems/:problem/remove-program", instructor, s.removeProgram),
		post("/problems/:problem/publish", instructor, s.publish),
		post("/problems/:problem/delete", instructor, s.deleteProblem),
	}
}

func (s *Server) classRoutes() []route {
	return []route{
		get("/invitation/:secret", anyone, s.invitationPage),
		post("/invitation/:secret", anyone, s.acceptInvitation),
		post("/invitations", instructor, s.invite),
		get("/roster", instructor, s.rosterPage),
		post("/roster", instructor, s.importRoster).upTo(rosterForm),
		get("/people/new", instructor, s.personPage),
		post("/people/new", instructor, s.savePerson),
		get("/people/:person", instructor, s.personPage),
		post("/people/:person", instructor, s.savePerson),
		post("/people/:person/reset", instructor, s.reinvite),
		get("/assignments/new", instructor, s.assignmentPage),
		post("/assignments/new", instructor, s.saveAssignment),
		get("/assignments/:assignment", instructor, s.assignmentPage),
		post("/assignments/:assignment", instructor, s.saveAssignment),
		post("/assignments/:assignment/delete", instructor, s.deleteAssignment),
		post("/assignments/:assignment/extensions", instructor, s.extend),
		get("/gradebook", staff, s.gradebookPage),
		get("/exports/:export", staff, s.exportGradebook),
		get("/gradebook/:person/:problem", staff, s.cellPage),
		post("/gradebook/:person/:problem", instructor, s.override),
	}
}

func (s *Server) apiRoutes() []route {
	return []route{
		get("/api/v1/openapi.json", asset, serveOpenAPI),
		get("/api/v1/gradebook", staff, s.apiGradebook),
		get("/api/v1/problems", member, s.apiProblems),
		post("/api/v1/problems/:problem/tests", instructor, s.apiAddTest).upTo(testsForm),
		get("/api/v1/submissions", member, s.apiSubmissions),
		post("/api/v1/submissions", member, s.apiSubmit).upTo(sourceForm),
		get("/api/v1/submissions/:submission", member, s.apiSubmission),
	}
}

package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

// audience is who may use a route. The services make the check that counts. This earlier one only avoids reading a
// stranger's upload, and gives a friendlier refusal.
type audience int

const (
	// asset needs no session, so none is looked up. Its handler reads any body itself.
	asset audience = iota
	anyone
	member
	staff
	instructor
)

// The limits on a request's body.
const (
	smallBodyLimit = 64 << 10
	// tableBodyLimit has a row for each of a problem's tests, or of a course's problems or people.
	tableBodyLimit     = 32 << 20
	sourceBodyLimit    = 4 << 20
	statementBodyLimit = 32 << 20
	testsBodyLimit     = 256 << 20
	packageBodyLimit   = 1 << 30
)

type route struct {
	method, path string
	audience     audience
	handler      echo.HandlerFunc
	maxBody      int64
	form
}

func get(path string, a audience, handler echo.HandlerFunc) route {
	return route{method: http.MethodGet, path: path, audience: a, handler: handler}
}

// post is the route of a form. page is the handler of the page that has the form; it is nil for the API and for a
// switch (see form.page).
func post(path string, a audience, handler, page echo.HandlerFunc) route {
	return route{method: http.MethodPost, path: path, audience: a, handler: handler, maxBody: smallBodyLimit, form: form{page: page}}
}

func (r route) isForm() bool {
	return r.method == http.MethodPost && r.audience != asset && !strings.HasPrefix(r.path, "/api/")
}

// overwrites is for a form that must be refused if it was made from an older state.
func (r route) overwrites(state func(view any) formState) route {
	r.state = state
	return r
}

func (r route) upTo(bytes int64) route {
	r.maxBody = bytes
	return r
}

func (s *Server) routes() []route {
	return slices.Concat(s.accountRoutes(), s.studentRoutes(), s.testRoutes(), s.authorRoutes(), s.mistakeRoutes(), s.labRoutes(),
		s.packageRoutes(), s.similarityRoutes(), s.courseRoutes(), s.peopleRoutes(), s.assignmentRoutes(), s.contestRoutes(), s.gradebookRoutes(),
		s.reviewRoutes(), s.ltiRoutes(), s.apiRoutes(), []route{
			get("/healthz", asset, s.health),
			get(metricsPath, staff, s.serveMetrics),
			get("/static/:name", asset, serveStatic),
		})
}

func (s *Server) accountRoutes() []route {
	return []route{
		get("/setup/:secret", anyone, s.setupPage),
		post("/setup/:secret", anyone, bind(s.setup), s.setupPage),
		get("/signin", anyone, bind(s.signInPage)),
		post("/signin", anyone, bind(s.signIn), bind(s.signInPage)).upTo(sourceBodyLimit),
		get("/signin/link/:secret", anyone, s.signInLinkPage),
		post("/signin/link/:secret", anyone, s.signInByLink, s.signInLinkPage),
		post("/oidc/start", anyone, bind(s.startOIDC), nil).upTo(sourceBodyLimit),
		get(OIDCCallbackPath, anyone, s.oidcCallback),
		post("/signout", member, s.signOut, nil),
		post("/language", anyone, bind(s.switchLanguage), nil).upTo(sourceBodyLimit),
		post("/preview", member, bind(s.switchStudentView), nil),
		get("/account", member, s.accountPage),
		post("/account/password", member, bind(s.changePassword), s.accountPage),
		post("/account/disconnect", member, bind(s.disconnectOwn), s.accountPage).overwrites(stateIn(accountView.RemovalState)),
		post("/account/encoding", member, bind(s.saveEncoding), s.accountPage).overwrites(stateIn(accountView.EncodingState)),
		post("/account/tokens", member, bind(s.newToken), s.accountPage),
		post("/account/tokens/:token/revoke", member, s.revokeToken, s.accountPage),
	}
}

func (s *Server) studentRoutes() []route {
	return []route{
		get("/", member, s.homePage),
		get("/problems/:problem", member, bind(s.problemPage)),
		post("/problems/:problem/submit", member, bind(s.submit), bind(s.problemPage)).upTo(sourceBodyLimit),
		get("/problems/:problem/draft", member, s.listDrafts),
		post("/problems/:problem/draft", member, bind(s.saveDraft), bind(s.problemPage)).upTo(sourceBodyLimit),
		get("/problems/:problem/try", member, bind(s.newCustomRunPage)),
		post("/problems/:problem/try", member, bind(s.startCustomRun), bind(s.newCustomRunPage)).upTo(sourceBodyLimit),
		get("/problems/:problem/files/*", member, s.statementFile),
		get("/runs/:run", member, s.customRunPage),
		get("/submissions", member, bind(s.submissionsPage)),
		get("/submissions/:submission", member, bind(s.submissionPage)),
		get("/submissions/:submission/source", member, s.downloadSource),
		get("/submissions/:submission/counterexample", member, bind(s.downloadCounterexample)),
		get("/submissions/:submission/compare", member, bind(s.comparePage)),
	}
}

func (s *Server) testRoutes() []route {
	return []route{
		get("/problems/:problem/tests", staff, s.testsPage),
		post("/problems/:problem/tests", instructor, bind(s.editTests), s.testsPage).overwrites(stateIn(testsView.State)).upTo(tableBodyLimit),
		get("/problems/:problem/tests.zip", staff, s.downloadTests),
		get("/problems/:problem/tests/:number", staff, bind(s.testPage)),
		get("/problems/:problem/tests/:number/:file", staff, bind(s.downloadTest)),
		get("/problems/:problem/add", instructor, s.addTestsPage),
		post("/problems/:problem/add", instructor, bind(s.previewTests), s.addTestsPage).upTo(testsBodyLimit),
		post("/problems/:problem/add/save", instructor, bind(s.saveTests), bind(s.testPreviewPage)).overwrites(stateIn(addTestsView.State)).upTo(tableBodyLimit),
		get("/problems/:problem/settings", instructor, s.settingsPage),
		post("/problems/:problem/settings", instructor, bind(s.saveSettings), s.settingsPage).overwrites(stateIn(settingsView.State)).upTo(tableBodyLimit),
		get("/problems/:problem/history", staff, bind(s.historyPage)),
		post("/problems/:problem/restore", instructor, bind(s.restore), bind(s.historyPage)).overwrites(stateIn(historyView.State)),
		get("/problems/:problem/other-files/:which/*", staff, s.otherStatementFile),
		get("/problems/:problem/strength", staff, s.auditPage),
		post("/problems/:problem/verify", instructor, s.verify, s.auditPage),
		post("/problems/:problem/challenge", instructor, s.challenge, s.auditPage),
		post("/problems/:problem/challenge/:break", instructor, bind(s.addFailingInput), s.auditPage),
		get("/problems/:problem/class", staff, s.overviewPage),
		get("/problems/:problem/class/:mistake", staff, s.lecturePage),
		get("/problems/:problem/rejudge", instructor, bind(s.newRejudgePage)),
		post("/problems/:problem/rejudge", instructor, bind(s.startRejudge), bind(s.newRejudgePage)),
		get("/rejudges/:rejudge", staff, s.rejudgePage),
		post("/rejudges/:rejudge", instructor, bind(s.decideRejudge), s.rejudgePage).overwrites(stateIn(rejudgeView.DecisionState)),
		get("/status", staff, s.statusPage),
		post("/jobs/:job/retry", instructor, s.retry, s.statusPage),
	}
}

func (s *Server) authorRoutes() []route {
	return []route{
		get("/new-problem", instructor, s.newProblemPage),
		post("/new-problem", instructor, bind(s.createProblem), s.newProblemPage),
		get("/problems/:problem/edit", instructor, bind(s.editPage)),
		post("/problems/:problem/edit", instructor, bind(s.editStatement), bind(s.editPage)).overwrites(stateIn(editView.State)).upTo(statementBodyLimit),
		get("/problems/:problem/format", instructor, bind(s.inputFormatPage)),
		post("/problems/:problem/format", instructor, bind(s.saveInputFormat), bind(s.inputFormatPage)).overwrites(stateIn(inputFormatView.State)).upTo(sourceBodyLimit),
		get("/problems/:problem/programs", instructor, s.programsPage),
		post("/problems/:problem/programs", instructor, bind(s.chooseComparison), s.programsPage).overwrites(stateIn(programsView.ComparisonState)),
		get("/problems/:problem/program", instructor, bind(s.programPage)),
		post("/problems/:problem/program", instructor, bind(s.saveProgram), bind(s.programPage)).overwrites(stateIn(programView.State)).upTo(sourceBodyLimit),
		post("/problems/:problem/remove-program", instructor, bind(s.removeProgram), s.programsPage).overwrites(stateIn(programsView.RemovalState)).upTo(tableBodyLimit),
		post("/problems/:problem/publish", instructor, s.publish, bind(s.problemPage)),
		post("/problems/:problem/delete", instructor, s.deleteProblem, s.settingsPage).overwrites(stateIn(settingsView.DeletionState)),
	}
}

func (s *Server) mistakeRoutes() []route {
	return []route{
		get("/problems/:problem/mistakes", staff, s.mistakesPage),
		get("/problems/:problem/mistake", instructor, bind(s.mistakePage)),
		post("/problems/:problem/mistake", instructor, bind(s.nameMistake), bind(s.mistakePage)).overwrites(stateIn(mistakeView.State)),
		post("/problems/:problem/remove-mistake", instructor, bind(s.removeMistake), bind(s.mistakePage)).overwrites(stateIn(mistakeView.RemovalState)),
		post("/problems/:problem/class", instructor, bind(s.nameGroup), s.overviewPage),
	}
}

func (s *Server) apiRoutes() []route {
	return []route{
		get("/api/v1/openapi.json", asset, serveOpenAPI),
		get("/api/v1/problems", member, s.apiProblems),
		post("/api/v1/problems/:problem/tests", instructor, withEncodingField(bind(s.apiAddTest)), nil).upTo(testsBodyLimit),
		get("/api/v1/submissions", member, bind(s.apiSubmissions)),
		post("/api/v1/submissions", member, withEncodingField(bind(s.apiSubmit)), nil).upTo(sourceBodyLimit),
		get("/api/v1/submissions/:submission", member, s.apiSubmission),
	}
}

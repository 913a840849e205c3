package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/core/queue"
	"judge/internal/service/audit"
)

type auditView struct {
	audit.SuiteAudit
	Class classList
}

// Changing implements liveView.
func (v auditView) Changing() bool   { return v.Verification.Remaining+v.Challenge.Remaining > 0 }
func (auditView) topic() queue.Topic { return unannounced }

func (v auditView) examplesThat(wanted func(audit.ExampleResult) bool) []audit.ExampleResult {
	return slices.DeleteFunc(slices.Clone(v.Examples), func(e audit.ExampleResult) bool { return !wanted(e) })
}

// Escapes lists the wrong programs that no test catches.
func (v auditView) Escapes() []audit.ExampleResult {
	return v.examplesThat(func(e audit.ExampleResult) bool { return e.Escapes })
}

// FailingRight lists the right programs that the tests reject.
func (v auditView) FailingRight() []audit.ExampleResult {
	return v.examplesThat(func(e audit.ExampleResult) bool { return e.Unexpected && e.Expected.Right() })
}

// Surprising lists the other programs whose results were not the expected ones.
func (v auditView) Surprising() []audit.ExampleResult {
	return v.examplesThat(func(e audit.ExampleResult) bool { return e.Unexpected && !e.Expected.Right() && !e.Escapes })
}

// NotRun lists the programs of which nothing was learnt.
func (v auditView) NotRun() []audit.ExampleResult {
	return v.examplesThat(func(e audit.ExampleResult) bool { return !e.NotRun.IsZero() })
}

// WrongRun counts the wrong programs that were run on the tests.
func (v auditView) WrongRun() int {
	return len(v.examplesThat(func(e audit.ExampleResult) bool { return e.Expected.Wrong() && e.Verdict != "" }))
}

// AllAsExpected reports whether every known program got its expected result on the current version.
func (v auditView) AllAsExpected() bool {
	return v.Verification.Version == v.Problem.Version &&
		!slices.ContainsFunc(v.Examples, func(e audit.ExampleResult) bool { return e.Verdict == "" || e.Unexpected })
}

// Ended counts the accepted submissions whose challenge has ended.
func (v auditView) Ended() int { return v.Challenged - v.Challenge.Remaining }

// AllHold reports whether every submission that is accepted now has held, under the problem as it is now.
func (v auditView) AllHold() bool { return v.Held == v.Challenged && v.LeftOut == 0 && !v.Outdated }

func (s *Server) auditPage(c echo.Context) error {
	return renderLive(s, c, "audit", func() (v auditView, err error) {
		if v.Class, err = s.classListOf(c); err == nil {
			v.SuiteAudit, err = s.app.Audits.Latest(ctxOf(c), actorOf(c), c.Param("problem"))
		}
		return v, err
	})
}

func (s *Server) verify(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Audits.Verify(ctxOf(c), actorOf(c), c.Param("problem")), problemPath(c, "/strength#verification"))
}

func (s *Server) challenge(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Audits.Challenge(ctxOf(c), actorOf(c), c.Param("problem")), problemPath(c, "/strength"))
}

type failingInputForm struct {
	Group string `form:"group"`
}

func (s *Server) addFailingInput(c echo.Context, form failingInputForm) error {
	added, err := s.app.Audits.AddFailingInput(ctxOf(c), actorOf(c), c.Param("problem"), c.Param("break"), form.Group)
	if added.Existed {
		return redirectOnSuccess(c, err, problemPath(c, "/strength"))
	}
	return redirectOnSuccess(c, err, problemPath(c, "/strength?done=added&count=1"))
}

package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/app"
)

type strengthView struct{ app.Strength }

// Changing implements liveView.
func (v strengthView) Changing() bool { return v.Verification.Remaining+v.Challenge.Remaining > 0 }
func (strengthView) topic() app.Topic { return unannounced }

// Escapes lists the wrong programs that no test catches.
func (v strengthView) Escapes() []app.ExampleResult {
	return slices.DeleteFunc(slices.Clone(v.Examples), func(e app.ExampleResult) bool { return !e.Escapes() })
}

// Checked counts the accepted submissions whose challenge has ended.
func (v strengthView) Checked() int { return v.Challenged - v.Challenge.Remaining }

func (s *Server) strengthPage(c echo.Context) error {
	return renderLive(s, c, "strength", func() (strengthView, error) {
		strength, err := s.app.Strength(ctxOf(c), actorOf(c), c.Param("problem"))
		return strengthView{strength}, err
	})
}

func (s *Server) verify(c echo.Context) error {
	return then(c, s.app.Verify(ctxOf(c), actorOf(c), c.Param("problem")), problemPath(c, "/strength#verification"), s.strengthPage)
}

func (s *Server) challenge(c echo.Context) error {
	return then(c, s.app.Challenge(ctxOf(c), actorOf(c), c.Param("problem")), problemPath(c, "/strength"), s.strengthPage)
}

func (s *Server) adoptBreak(c echo.Context) error {
	_, err := s.app.AdoptBreak(ctxOf(c), actorOf(c), c.Param("problem"), c.Param("break"))
	return then(c, err, problemPath(c, "/strength?done=added&count=1"), s.strengthPage)
}

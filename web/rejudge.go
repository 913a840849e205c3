package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/service/rejudge"
)

type newRejudgeView struct {
	Problem problemset.View
	People  []store.User
	Request rejudge.Request
}

func rejudgeRequestOf(c echo.Context) rejudge.Request {
	return rejudge.Request{
		ProblemID: c.Param("problem"), UserID: c.FormValue("user"), SubmissionID: c.FormValue("submission"),
		Reason: c.FormValue("reason"), Rerun: checked(c, "rerun"),
	}
}

func (s *Server) newRejudgePage(c echo.Context) (err error) {
	v := newRejudgeView{Request: rejudgeRequestOf(c)}
	if v.Problem, err = s.problemOf(c); err == nil {
		v.People, err = s.app.Courses.People(ctxOf(c), actorOf(c))
	}
	return render(s, c, "new-rejudge", v, err)
}

func (s *Server) startRejudge(c echo.Context) error {
	id, err := s.app.Rejudges.Start(ctxOf(c), actorOf(c), rejudgeRequestOf(c))
	return then(c, err, "/rejudges/"+id)
}

type rejudgeView struct{ rejudge.View }

// Changing implements liveView.
func (v rejudgeView) Changing() bool   { return v.Remaining > 0 }
func (rejudgeView) topic() queue.Topic { return unannounced }

func (s *Server) rejudgePage(c echo.Context) error {
	return renderLive(s, c, "rejudge", func() (rejudgeView, error) {
		rejudge, err := s.app.Rejudges.Find(ctxOf(c), actorOf(c), c.Param("rejudge"))
		return rejudgeView{rejudge}, err
	})
}

func (s *Server) decideRejudge(c echo.Context) error {
	err := s.app.Rejudges.Decide(ctxOf(c), actorOf(c), c.Param("rejudge"), checked(c, "apply"))
	return then(c, err, "/rejudges/"+c.Param("rejudge"))
}

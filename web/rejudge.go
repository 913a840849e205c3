package web

import (
	"errors"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/service/rejudge"
)

type newRejudgeView struct {
	Problem problemset.View
	Class   classList
	Request rejudge.Request
}

type rejudgeForm struct {
	ProblemID    string   `param:"problem"`
	UserID       string   `form:"user"`
	SubmissionID string   `form:"submission"`
	Reason       string   `form:"reason"`
	Rerun        checkbox `form:"rerun"`
}

func (f rejudgeForm) request() rejudge.Request {
	return rejudge.Request{ProblemID: f.ProblemID, UserID: f.UserID, SubmissionID: f.SubmissionID, Reason: f.Reason, Rerun: bool(f.Rerun)}
}

func (s *Server) newRejudgePage(c echo.Context, form rejudgeForm) (err error) {
	v := newRejudgeView{Request: form.request()}
	if v.Problem, err = s.problemOf(c); err == nil {
		v.Class, err = s.classListOf(c)
	}
	return render(s, c, "new-rejudge", v, err)
}

func (s *Server) startRejudge(c echo.Context, form rejudgeForm) error {
	id, err := s.app.Rejudges.Start(ctxOf(c), actorOf(c), form.request())
	return redirectOnSuccess(c, err, "/rejudges/"+id)
}

type rejudgeView struct {
	rejudge.View
	// Points is nil unless the reader could apply the rejudge now.
	Points *movesTable
	Class  classList
}

// Changing implements liveView.
func (v rejudgeView) Changing() bool   { return v.Remaining > 0 }
func (rejudgeView) topic() queue.Topic { return unannounced }

func (s *Server) rejudgePage(c echo.Context) error {
	return renderLive(s, c, "rejudge", func() (v rejudgeView, err error) {
		if v.Class, err = s.classListOf(c); err == nil {
			v.View, err = s.app.Rejudges.Find(ctxOf(c), actorOf(c), c.Param("rejudge"))
		}
		if err != nil || !v.Undecided() || v.Remaining > 0 || v.Superseded || !actorOf(c).Teaches() {
			return v, err
		}
		moves, err := s.app.Rejudges.Moves(ctxOf(c), actorOf(c), v.ID)
		if errors.As(err, new(message.Message)) {
			// Applying it would be refused with the same message.
			return v, nil
		}
		v.Points = &movesTable{moves}
		return v, err
	})
}

type decisionForm struct {
	Apply checkbox `form:"apply"`
}

func (s *Server) decideRejudge(c echo.Context, form decisionForm) error {
	err := s.app.Rejudges.Decide(ctxOf(c), actorOf(c), c.Param("rejudge"), bool(form.Apply))
	return redirectOnSuccess(c, err, "/rejudges/"+c.Param("rejudge"))
}

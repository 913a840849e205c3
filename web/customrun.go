package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/service/submission"
	"judge/internal/value/problem"
)

// customRunView is the form for a run on one's own input, under the run's result once there is one.
type customRunView struct {
	submission.CustomRunView
	Editor editor
}

// Changing implements liveView.
func (v customRunView) Changing() bool     { return v.Status == queue.Queued || v.Status == queue.Running }
func (v customRunView) topic() queue.Topic { return v.Topic }

// Picture is the replay of the input, if it may be shown.
func (v customRunView) Picture() *problem.Picture {
	if !v.ShowsAnswer {
		return nil
	}
	return v.Problem.Draw(v.Input)
}

type customRunForm struct {
	Input textarea `form:"input"`
	// From is a submission whose source and counterexample start the form. Without it, the input is the first sample.
	From string `query:"from"`
}

func (s *Server) newCustomRunPage(c echo.Context, form customRunForm) (err error) {
	var v customRunView
	if v.Problem, err = s.problemOf(c); err != nil {
		return err
	}
	if !v.Problem.Solvable {
		return store.ErrNotFound
	}
	if v.Editor, err = s.newEditor(c, v.Problem, form.From); err != nil {
		return err
	}
	samples, err := s.app.Problems.Samples(v.Problem)
	if len(samples) > 0 && !samples[0].Input.Cut {
		v.Input = samples[0].Input.Text
	}
	if form.From != "" && err == nil {
		var submission submission.View
		submission, err = s.app.Submissions.Excerpt(ctxOf(c), actorOf(c), form.From, 0)
		if found := shownCounterexample(submission); found != nil && err == nil {
			v.Input, err = s.app.Submissions.CounterexampleToTry(*found)
		}
	}
	return render(s, c, "try", v, err)
}

func (s *Server) startCustomRun(c echo.Context, form customRunForm) error {
	var id string
	source, err := s.editedSource(c)
	if err == nil {
		id, err = s.app.Submissions.StartCustomRun(ctxOf(c), actorOf(c), c.Param("problem"), source, []byte(form.Input.lines()))
	}
	return redirectOnSuccess(c, err, "/runs/"+id)
}

func (s *Server) customRunPage(c echo.Context) error {
	return renderLive(s, c, "try", func() (customRunView, error) {
		run, err := s.app.Submissions.CustomRun(ctxOf(c), actorOf(c), c.Param("run"))
		return customRunView{run, editor{Languages: run.Problem.Languages(s.app.Languages())}.with(run.Source)}, err
	})
}

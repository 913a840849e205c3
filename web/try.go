package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/service/submission"
	"judge/internal/value/problem"
)

// tryView is the form for a run on one's own input, under the run's result once there is one.
type tryView struct {
	submission.CustomRunView
	Editor editor
}

// Changing implements liveView.
func (v tryView) Changing() bool     { return v.Status == queue.Queued || v.Status == queue.Running }
func (v tryView) topic() queue.Topic { return v.Topic }

// Picture is the replay of the input, if it may be shown.
func (v tryView) Picture() *problem.Picture {
	if !v.ShowsAnswer {
		return nil
	}
	return v.Problem.Draw(v.Input)
}

// tryPage starts from the counterexample of the submission named by from, or else from the first sample.
func (s *Server) tryPage(c echo.Context) (err error) {
	var v tryView
	if v.Problem, err = s.problemOf(c); err != nil {
		return err
	}
	if !v.Problem.Solvable {
		return store.ErrNotFound
	}
	if v.Editor, err = s.newEditor(c, v.Problem); err != nil {
		return err
	}
	samples, err := s.app.Problems.Samples(v.Problem)
	if len(samples) > 0 && !samples[0].Input.Cut {
		v.Input = samples[0].Input.Text
	}
	if from := c.QueryParam("from"); from != "" && err == nil {
		var submission submission.View
		submission, err = s.app.Submissions.Excerpt(ctxOf(c), actorOf(c), from, 0)
		if found := shownCounterexample(submission); found != nil && err == nil {
			v.Input, err = s.app.Submissions.CounterexampleToTry(*found)
		}
	}
	return render(s, c, "try", v, err)
}

func (s *Server) try(c echo.Context) error {
	var id string
	source, err := s.editedSource(c)
	if err == nil {
		id, err = s.app.Submissions.StartCustomRun(ctxOf(c), actorOf(c), c.Param("problem"), source, []byte(typedLines(c, "input")))
	}
	return then(c, err, "/runs/"+id)
}

func (s *Server) trialPage(c echo.Context) error {
	return renderLive(s, c, "try", func() (tryView, error) {
		trial, err := s.app.Submissions.CustomRun(ctxOf(c), actorOf(c), c.Param("run"))
		return tryView{trial, editor{Languages: trial.Problem.Languages(s.app.Languages())}.with(trial.Source)}, err
	})
}

package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"judge/internal/core/queue"
	"judge/internal/service/status"
)

type statusView struct {
	status.Health
	Class classList
}

// jobRow is a job with the person whom it is for.
type jobRow struct {
	status.JobView
	Person listedPerson
}

// Row finds a job's person.
func (v statusView) Row(job status.JobView) jobRow { return jobRow{job, v.Class.Person(job.UserID)} }

// Changing implements liveView.
func (statusView) Changing() bool     { return true }
func (statusView) topic() queue.Topic { return unannounced }

func (s *Server) statusPage(c echo.Context) error {
	return renderLive(s, c, "status", func() (v statusView, err error) {
		if v.Class, err = s.classListOf(c); err == nil {
			v.Health, err = s.app.Status.HealthOfSection(ctxOf(c), actorOf(c), v.Class.Chosen)
		}
		return v, err
	})
}

func (s *Server) retry(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Status.Retry(ctxOf(c), actorOf(c), c.Param("job")), "/status?done=retried")
}

func (s *Server) health(c echo.Context) error {
	if err := s.app.Ready(ctxOf(c)); err != nil {
		return c.String(http.StatusServiceUnavailable, "the database cannot be read\n")
	}
	return c.String(http.StatusOK, "ok\n")
}

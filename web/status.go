package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"judge/internal/core/queue"
	"judge/internal/service/status"
)

type statusView struct{ status.Health }

// Changing implements liveView.
func (statusView) Changing() bool     { return true }
func (statusView) topic() queue.Topic { return unannounced }

func (s *Server) statusPage(c echo.Context) error {
	return renderLive(s, c, "status", func() (statusView, error) {
		health, err := s.app.Status.Health(ctxOf(c), actorOf(c))
		return statusView{health}, err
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

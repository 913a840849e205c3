package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
)

// An upload's notices say which of its files were left out. A form that submits or runs an upload ends in a redirect, to
// a page that may reload itself, so the server holds them for that page. They are no part of the submission or the run,
// and are kept only in memory.

const (
	uploadNoticesKey = "upload-notices"
	// heldUploads is how many uploads' notices are held, the latest first.
	heldUploads = 2000
)

// uploadNotices are those of the request's own upload.
func uploadNotices(c echo.Context) []message.Message {
	notices, _ := c.Get(uploadNoticesKey).([]message.Message)
	return notices
}

// holdNotices keeps the request's notices for the submission or the run with the id.
func (s *Server) holdNotices(c echo.Context, id string) {
	if notices := uploadNotices(c); len(notices) > 0 {
		s.notices.Add(id, notices)
	}
}

// heldNotices is for a submission or a run that the actor is known to be allowed to see.
func (s *Server) heldNotices(id string) []message.Message {
	notices, _ := s.notices.Get(id)
	return notices
}

package web

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/service/lti"
)

type linkChoicesView struct {
	lti.Visit
	lti.LinkChoices
	Refusal message.Message
}

func (s *Server) linkChoicesPage(c echo.Context, visit lti.Visit, refusal message.Message) error {
	choices, err := s.app.LTI.LinkChoices(ctxOf(c), visit.Ticket)
	if err != nil {
		return s.doorPage(c, visit, lti.Admission{}, err)
	}
	return renderFramed(s, c, http.StatusOK, "lti-choose", linkChoicesView{visit, choices, refusal})
}

// chooseLink only shows the choices afresh if none was made.
func (s *Server) chooseLink(c echo.Context, visit lti.Visit) error {
	chosen := c.Request().PostForm["assignment"]
	if len(chosen) == 0 {
		return s.linkChoicesPage(c, visit, message.Message{})
	}
	answer, err := s.app.LTI.MakeLink(ctxOf(c), visit.Ticket, chosen[0], s.origin(c))
	if refusal, refused := errors.AsType[message.Message](err); refused {
		return s.linkChoicesPage(c, visit, refusal)
	} else if err != nil {
		return err
	}
	return renderFramed(s, c, http.StatusOK, "lti-return", answer)
}

package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
)

// addSharing tells staff whose problem a page is about, and an instructor's home page what they have been offered.
func (s *Server) addSharing(c echo.Context, f *frame) (err error) {
	switch problemID := c.Param("problem"); {
	case problemID != "" && f.Actor.SeesAll():
		f.Lender, err = s.app.Sharing.Lender(ctxOf(c), f.Actor, problemID)
		_, err = store.Found(err)
	case f.Route == "/" && f.Actor.Teaches():
		var offers []store.Offer
		offers, err = s.app.Sharing.Offers(ctxOf(c), f.Actor)
		f.Offers = len(offers)
	}
	return err
}

type offerForm struct {
	Name string `form:"colleague"`
}

func (s *Server) offerProblem(c echo.Context, form offerForm) error {
	err := s.app.Sharing.Offer(ctxOf(c), actorOf(c), c.Param("problem"), form.Name)
	return redirectOnSuccess(c, err, problemPath(c, "/settings?done=offered"))
}

type withdrawalForm struct {
	UserID string `form:"person"`
}

func (s *Server) withdrawOffer(c echo.Context, form withdrawalForm) error {
	err := s.app.Sharing.Withdraw(ctxOf(c), actorOf(c), c.Param("problem"), form.UserID)
	return redirectOnSuccess(c, err, problemPath(c, "/settings?done=offer-withdrawn"))
}

type loanForm struct {
	CourseID wholeNumber `form:"to"`
}

func (s *Server) lendProblem(c echo.Context, form loanForm) error {
	err := s.app.Sharing.Lend(ctxOf(c), actorOf(c), c.Param("problem"), int64(form.CourseID))
	return redirectOnSuccess(c, err, problemPath(c, "/settings?done=lent"))
}

func (s *Server) dropProblem(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Sharing.Drop(ctxOf(c), actorOf(c), c.Param("problem")), "/?done=dropped")
}

func (s *Server) offersPage(c echo.Context) error {
	offers, err := s.app.Sharing.Offers(ctxOf(c), actorOf(c))
	return render(s, c, "offers", offers, err)
}

type offerAnswerForm struct {
	ProblemID string   `form:"problem"`
	Decline   checkbox `form:"decline"`
}

func (s *Server) answerOffer(c echo.Context, form offerAnswerForm) error {
	if form.Decline {
		return redirectOnSuccess(c, s.app.Sharing.Decline(ctxOf(c), actorOf(c), form.ProblemID), "/offers?done=declined")
	}
	return redirectOnSuccess(c, s.app.Sharing.Accept(ctxOf(c), actorOf(c), form.ProblemID), "/problems/"+form.ProblemID+"?done=borrowed")
}

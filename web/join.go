package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/service/account"
	"judge/internal/service/course"
)

type joinView struct {
	signInMethods
	Code string
	// Course is zero unless the code is that of one.
	Course course.Joinable
	// HasAccount shows the form with which someone who is signed out joins with the account that they have.
	HasAccount bool
}

type joinForm struct {
	Code    string `form:"code"`
	Account registrationFields
	// Campus takes the place of Account.
	Campus checkbox `form:"campus"`
}

func (s *Server) showJoin(c echo.Context, code string, hasAccount bool) error {
	joinable, err := s.app.Courses.Joinable(ctxOf(c), actorOf(c), code)
	return render(s, c, "join", joinView{signInMethods: s.signInMethods(), Code: code, Course: joinable, HasAccount: hasAccount}, err)
}

func (s *Server) joinPage(c echo.Context, form joinForm) error {
	return s.showJoin(c, form.Code, false)
}

func (s *Server) signInToJoinPage(c echo.Context, form joinForm) error {
	return s.showJoin(c, form.Code, true)
}

func (s *Server) join(c echo.Context, form joinForm) error {
	if form.Campus {
		if err := s.app.Courses.CheckJoinCode(ctxOf(c), form.Code); err != nil {
			return err
		}
		return s.leaveForProvider(c, oidcStartForm{Errand: errand{Code: form.Code}})
	}
	session, err := s.app.Courses.Join(ctxOf(c), form.Code, account.Registration(form.Account))
	return s.beginSession(c, session, err)
}

func (s *Server) signInToJoin(c echo.Context, form joinForm) error {
	session, err := s.app.Courses.SignInAndJoin(ctxOf(c), form.Code, form.Account.Name, form.Account.Password, c.RealIP())
	return s.beginSession(c, session, err)
}

func (s *Server) joinAnother(c echo.Context, form joinForm) error {
	id, err := s.app.Courses.JoinAnother(ctxOf(c), actorOf(c), form.Code)
	return redirectOnSuccess(c, err, addressInCourse("/?done=joined", id))
}

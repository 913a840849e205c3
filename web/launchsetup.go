package web

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"judge/internal/service/lti"
)

// ticketCookie carries a visit to the set-up page, and through signing in on the way.
const ticketCookie = "judge_launch"

type launchSetupForm struct {
	Ticket string `form:"ticket"`
	// Account is the id of the one that is signed in, and CourseID that of a course to connect. Each is empty for a new one.
	Account  string      `form:"account"`
	CourseID wholeNumber `form:"connect"`
	Course   courseForm
	Password string `form:"current"`
}

type launchSetupView struct {
	lti.SetupChoices
	// AsksPassword means that the account which is signed in has one.
	AsksPassword bool
}

func (s *Server) launchSetupPage(c echo.Context) error {
	ticket := cookieValue(c, ticketCookie)
	if c.Request().Method == http.MethodPost {
		// Only a form that has shown where it comes from is shown again, so no link can plant another person's ticket.
		ticket = cmp.Or(c.Request().PostForm.Get("ticket"), ticket)
	}
	choices, err := s.app.LTI.SetupChoices(ctxOf(c), actorOf(c).Account, ticket)
	var own identityList
	if err == nil && choices.Own != nil {
		own, err = s.identitiesOf(c, choices.Own.Name)
	}
	return render(s, c, "lti-setup", launchSetupView{choices, own.PasswordWorks()}, err)
}

func (s *Server) setUpLaunch(c echo.Context, form launchSetupForm) error {
	visit, err := s.app.LTI.Visit(form.Ticket)
	if err != nil {
		return err
	}
	admission, session, err := s.app.LTI.SetUp(ctxOf(c), actorOf(c).Account, form.Ticket, lti.Setup{
		OwnID: form.Account, CourseID: int64(form.CourseID), Name: form.Course.Name, TimeZone: form.Course.TimeZone,
		ProveOwner: func() error { return s.app.Accounts.ProveOwner(ctxOf(c), actorOf(c), form.Password, c.RealIP()) },
	})
	if err == nil {
		s.setCookie(c, ticketCookie, "", 0)
	}
	if visit.Choosing {
		return s.arrive(c, admission, session, err, "/?done=lms-go-back")
	}
	return s.arrive(c, admission, session, err, destinationOf(admission))
}

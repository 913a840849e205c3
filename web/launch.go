package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/service/account"
	"judge/internal/service/lti"
	"judge/internal/service/lti/protocol"
)

// stateCookie shows that a launch has come to the browser that began its login. Each login has its own, so that several
// can run at once. It is partitioned, which browsers allow in a frame even while they block third-party cookies.
func stateCookie(state string, lifetime time.Duration) *http.Cookie {
	return &http.Cookie{
		Name: "judge_login_" + state, Value: "1", Path: lti.LaunchPath, MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: true, SameSite: http.SameSiteNoneMode, Partitioned: true,
	}
}

func (s *Server) beginLaunch(c echo.Context, login protocol.Login) error {
	address, state, err := s.app.LTI.BeginLogin(ctxOf(c), login, s.origin(c))
	if err != nil {
		return err
	}
	c.SetCookie(stateCookie(state, lti.LoginLifetime))
	return c.Redirect(http.StatusFound, address)
}

type launchForm struct {
	State   string `form:"state"`
	IDToken string `form:"id_token"`
	// Error and Description come in place of a token if the platform has refused the login.
	Error       string `form:"error"`
	Description string `form:"error_description"`
}

// launch must not let one person's launch sign in another's browser, which would hand over all that is then submitted.
// The state's cookie rules that out. A browser that keeps even that from a frame gets a page that signs nobody in until
// its button is pressed, and that shows only inside the platform's own pages.
func (s *Server) launch(c echo.Context, form launchForm) error {
	sameBrowser := cookieValue(c, stateCookie(form.State, 0).Name) != ""
	switch {
	case form.Error != "":
		return message.New("lti.login-refused", "Cause", shorttext.Brief([]byte(cmp.Or(form.Description, form.Error))))
	case c.Request().Method != http.MethodPost, form.IDToken == "":
		return message.New("lti.not-from-a-platform")
	case !sameBrowser && !inFrame(c):
		return message.New("lti.other-browser")
	case sameBrowser:
		c.SetCookie(stateCookie(form.State, -time.Second))
	}
	visit, err := s.app.LTI.Launch(ctxOf(c), form.State, form.IDToken, s.origin(c))
	if err != nil {
		return err
	}
	if c.Set(platformLocaleKey, visit.Locale); !sameBrowser {
		frameOnlyIn(c, visit.Origins)
	}
	switch {
	case visit.Choosing:
		return s.linkChoicesPage(c, visit, message.Message{})
	case inFrame(c):
		admission, err := s.app.LTI.Admit(ctxOf(c), visit.Ticket)
		return s.doorPage(c, visit, admission, err)
	}
	return s.openVisit(c, visit)
}

// withVisit is for the forms of the framed pages. No other site may send one, since anyone can get a ticket of their own.
func (s *Server) withVisit(handler func(echo.Context, lti.Visit) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		if http.NewCrossOriginProtection().Check(c.Request()) != nil {
			return message.New("lti.other-browser")
		}
		visit, err := s.app.LTI.Visit(c.Request().PostForm.Get("ticket"))
		if err != nil {
			return err
		}
		c.Set(platformLocaleKey, visit.Locale)
		return handler(c, visit)
	}
}

type doorView struct {
	lti.Visit
	lti.Admission
	NeedsSetup bool
}

// doorPage has the button that opens the judge in a tab of its own. err is that of the admission.
func (s *Server) doorPage(c echo.Context, visit lti.Visit, admission lti.Admission, err error) error {
	if err != nil && !errors.Is(err, lti.ErrNeedsSetup) {
		return err
	}
	return renderFramed(s, c, http.StatusOK, "lti-door", doorView{visit, admission, err != nil})
}

// openVisit runs outside any frame, so the cookies that it sets are the judge's own.
func (s *Server) openVisit(c echo.Context, visit lti.Visit) error {
	admission, session, err := s.app.LTI.SignIn(ctxOf(c), visit.Ticket)
	if errors.Is(err, lti.ErrNeedsSetup) {
		s.setCookie(c, ticketCookie, visit.Ticket, lti.VisitLifetime)
		return c.Redirect(http.StatusSeeOther, launchSetupPath)
	}
	return s.arrive(c, admission, session, err, destinationOf(admission))
}

// arrive ends a launch. Without a session, as when the button is pressed again, the browser must have the person's already.
func (s *Server) arrive(c echo.Context, a lti.Admission, session string, err error, destination string) error {
	if err != nil {
		return err
	}
	if session != "" {
		s.setCookie(c, sessionCookie, session, account.SessionLifetime)
	} else if actor, err := s.identify(c); err != nil || actor.ID != a.User.ID {
		return cmp.Or[error](err, message.New("lti.stale-launch"))
	}
	address := addressInCourse(destination, a.User.CourseID)
	if a.PasswordEnded {
		address = withDone(address, "notice-lms-claimed")
	}
	return c.Redirect(http.StatusSeeOther, address)
}

func destinationOf(a lti.Admission) string {
	switch {
	case a.Unopened:
		return "/?done=notice-unopened"
	case a.Lost:
		return "/?done=notice-lost-link"
	case a.Assignment == nil:
		return "/"
	case a.Assignment.Exam != nil:
		return "/exams/" + a.Assignment.ID
	case a.ProblemID != "":
		return "/problems/" + url.PathEscape(a.ProblemID) + "?assignment=" + a.Assignment.ID
	}
	return "/#assignment-" + a.Assignment.ID
}

package web

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/service/account"
	"judge/internal/service/course"
)

const languageLifetime = 365 * 24 * time.Hour

func newUserOf(c echo.Context) account.Registration {
	return account.Registration{Name: c.FormValue("name"), FullName: c.FormValue("full_name"), Password: c.FormValue("password")}
}

func courseDetailsOf(c echo.Context) course.Details {
	return course.Details{Name: c.FormValue("course"), TimeZone: c.FormValue("zone")}
}

// enter ends a form that signs someone in.
func (s *Server) enter(c echo.Context, session string, err error) error {
	if err != nil {
		return err
	}
	s.setCookie(c, sessionCookie, session, account.SessionLifetime)
	return goOn(c)
}

func (s *Server) setupPage(c echo.Context) error {
	return render(s, c, "setup", c.Param("secret"), s.app.Courses.CheckSetupSecret(ctxOf(c), c.Param("secret")))
}

func (s *Server) setup(c echo.Context) error {
	session, err := s.app.Courses.Setup(ctxOf(c), c.Param("secret"), courseDetailsOf(c), newUserOf(c))
	return s.enter(c, session, err)
}

func (s *Server) joinPage(c echo.Context) error {
	return render(s, c, "join", c.QueryParam("code"), nil)
}

func (s *Server) join(c echo.Context) error {
	session, err := s.app.Courses.Join(ctxOf(c), c.FormValue("code"), newUserOf(c))
	return s.enter(c, session, err)
}

type signInView struct {
	Next       string
	NeedsSetup bool
	// Kept is a form that was sent while signed out, and Typed its texts.
	Kept  string
	Typed []string
}

func (s *Server) signInPage(c echo.Context) error {
	needsSetup, err := s.app.Courses.NeedsSetup(ctxOf(c))
	v := signInView{Next: localPath(c.FormValue("next")), NeedsSetup: needsSetup}
	if kept, ok := carried(c); ok && c.Request().Method == http.MethodPost {
		v.Kept, v.Typed = c.FormValue(keptField), typedTexts(kept.Fields)
	}
	return render(s, c, "signin", v, err)
}

func (s *Server) signIn(c echo.Context) error {
	session, err := s.app.Accounts.SignIn(ctxOf(c), c.FormValue("name"), c.FormValue("password"), c.RealIP())
	return s.enter(c, session, err)
}

func (s *Server) signOut(c echo.Context) error {
	s.setCookie(c, sessionCookie, "", 0)
	return then(c, s.app.Accounts.SignOut(ctxOf(c), actorOf(c)), "/signin")
}

func (s *Server) switchLanguage(c echo.Context) error {
	s.setCookie(c, languageCookie, string(message.Choose(c.FormValue("locale"))), languageLifetime)
	return goOn(c)
}

func (s *Server) preview(c echo.Context) error {
	return then(c, s.app.Accounts.Preview(ctxOf(c), actorOf(c), checked(c, "on")), "/")
}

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

type registrationFields struct {
	Name     string `form:"name"`
	FullName string `form:"full_name"`
	Password string `form:"password"`
}

// beginSession ends a form that signs someone in.
func (s *Server) beginSession(c echo.Context, session string, err error) error {
	if err != nil {
		return err
	}
	s.setCookie(c, sessionCookie, session, account.SessionLifetime)
	return continueToNext(c)
}

func (s *Server) setupPage(c echo.Context) error {
	return render(s, c, "setup", c.Param("secret"), s.app.Courses.CheckSetupSecret(ctxOf(c), c.Param("secret")))
}

type setupForm struct {
	Course  courseForm
	Account registrationFields
}

func (s *Server) setup(c echo.Context, form setupForm) error {
	session, err := s.app.Courses.Setup(ctxOf(c), c.Param("secret"), course.Details(form.Course), account.Registration(form.Account))
	return s.beginSession(c, session, err)
}

type signInView struct {
	Next       string
	NeedsSetup bool
	// Kept is a form that was sent while signed out, and Typed its texts.
	Kept  string
	Typed []string
}

type signInForm struct {
	Name     string `form:"name"`
	Password string `form:"password"`
	Next     string `form:"next"`
	Kept     string `form:"_kept"`
}

func (s *Server) signInPage(c echo.Context, form signInForm) error {
	needsSetup, err := s.app.Courses.NeedsSetup(ctxOf(c))
	v := signInView{Next: localPath(form.Next), NeedsSetup: needsSetup}
	if kept, ok := carried(c); ok && c.Request().Method == http.MethodPost {
		v.Kept, v.Typed = form.Kept, typedTexts(kept.Fields)
	}
	return render(s, c, "signin", v, err)
}

func (s *Server) signIn(c echo.Context, form signInForm) error {
	session, err := s.app.Accounts.SignIn(ctxOf(c), form.Name, form.Password, c.RealIP())
	return s.beginSession(c, session, err)
}

func (s *Server) signOut(c echo.Context) error {
	s.setCookie(c, sessionCookie, "", 0)
	return redirectOnSuccess(c, s.app.Accounts.SignOut(ctxOf(c), actorOf(c)), "/signin")
}

type languageForm struct {
	Locale string `form:"locale"`
}

func (s *Server) switchLanguage(c echo.Context, form languageForm) error {
	s.setCookie(c, languageCookie, string(message.Choose(form.Locale)), languageLifetime)
	return continueToNext(c)
}

type studentViewForm struct {
	On checkbox `form:"on"`
}

func (s *Server) switchStudentView(c echo.Context, form studentViewForm) error {
	return redirectOnSuccess(c, s.app.Accounts.Preview(ctxOf(c), actorOf(c), bool(form.On)), "/")
}

// SignInConfig says how people sign in.
type SignInConfig struct{}

package web

import (
	"cmp"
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

type setupView struct {
	signInMethods
	Secret string
}

func (s *Server) setupPage(c echo.Context) error {
	return render(s, c, "setup", setupView{s.signInMethods(), c.Param("secret")}, s.app.Courses.CheckSetupSecret(ctxOf(c), c.Param("secret")))
}

type setupForm struct {
	Course  courseForm
	Account registrationFields
	// Campus takes the place of Account.
	Campus checkbox `form:"campus"`
}

func (s *Server) setup(c echo.Context, form setupForm) error {
	if form.Campus {
		if err := cmp.Or(s.app.Courses.CheckSetupSecret(ctxOf(c), c.Param("secret")), course.Details(form.Course).Check()); err != nil {
			return err
		}
		return s.leaveForProvider(c, oidcStartForm{Errand: errand{Setup: c.Param("secret"), Course: form.Course.Name, Zone: form.Course.TimeZone}})
	}
	session, err := s.app.Courses.Setup(ctxOf(c), c.Param("secret"), course.Details(form.Course), account.Registration(form.Account))
	return s.beginSession(c, session, err)
}

type signInView struct {
	signInMethods
	Next       string
	NeedsSetup bool
	// MayJoin means that some course takes a join code.
	MayJoin bool
	// Kept is a form that was sent while signed out, and Typed its texts.
	Kept  string
	Typed []string
	// Left is "campus" or "lms" for someone who has just signed out, and may still be signed in there. CampusSignOut is
	// the provider's page for ending that, if it has one.
	Left, CampusSignOut string
}

// Resume is where the Kept form goes, once its sender has signed in from another tab.
func (v signInView) Resume() string { return resumePath(v.Kept) }

type signInForm struct {
	Name     string `form:"name"`
	Password string `form:"password"`
	Next     string `form:"next"`
	Kept     string `form:"_kept"`
	Left     string `query:"left"`
}

func (s *Server) signInPage(c echo.Context, form signInForm) error {
	needsSetup, setupErr := s.app.Courses.NeedsSetup(ctxOf(c))
	mayJoin, err := s.app.Courses.JoiningIsOpen(ctxOf(c))
	v := signInView{signInMethods: s.signInMethods(), Next: localPath(form.Next), NeedsSetup: needsSetup, MayJoin: mayJoin, Left: form.Left}
	if v.Campus {
		v.CampusSignOut = s.config.OIDC.SignOutURL()
	}
	if kept, ok := carried(c); ok && c.Request().Method == http.MethodPost {
		v.Kept, v.Typed = form.Kept, typedTexts(kept.Fields)
	}
	return render(s, c, "signin", v, cmp.Or(setupErr, err))
}

func (s *Server) signIn(c echo.Context, form signInForm) error {
	session, err := s.app.Accounts.SignIn(ctxOf(c), form.Name, form.Password, c.RealIP())
	return s.beginSession(c, session, err)
}

func (s *Server) signInLinkPage(c echo.Context) error {
	user, err := s.app.Accounts.Linked(ctxOf(c), c.Param("secret"))
	return render(s, c, "signinlink", user, err)
}

func (s *Server) signInByLink(c echo.Context) error {
	session, err := s.app.Accounts.SignInByLink(ctxOf(c), c.Param("secret"))
	return s.beginSession(c, session, err)
}

func (s *Server) signOut(c echo.Context) error {
	s.setCookie(c, sessionCookie, "", 0)
	identities, err := s.identitiesOf(c, actorOf(c).Name)
	next := "/signin"
	if identities.HasCampus() {
		s.setCookie(c, signedOutCookie, "1", account.SessionLifetime)
		next += "?left=campus"
	} else if identities.hasLearningSystem() {
		next += "?left=lms"
	}
	return redirectOnSuccess(c, cmp.Or(s.app.Accounts.SignOut(ctxOf(c), actorOf(c)), err), next)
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

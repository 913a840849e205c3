package web

// Signing in with a campus account, by OpenID Connect. A form posts an errand, the browser leaves for the provider with
// the errand in a cookie, and the callback carries it out for the person who comes back.

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/service/account"
	"judge/internal/service/course"
	"judge/internal/service/oidc"
)

// OIDCCallbackPath ends the redirect address that the provider must have on record.
const OIDCCallbackPath = "/oidc/callback"

var errNoOIDC = message.New("oidc.off")

// errand is what a person goes to the provider for. With none of Code, Setup and Connect, it is to sign in.
type errand struct {
	Next string `form:"next"`
	// Code is a join code, and Setup the secret for setting up the Course in a Zone.
	Code   string `form:"code"`
	Setup  string `form:"setup"`
	Course string `form:"course"`
	Zone   string `form:"zone"`
	// Connect ties the campus account to the one that is signed in.
	Connect checkbox `form:"connect"`
}

type oidcStartForm struct {
	Errand errand
	// Another asks the provider to let the person choose an account.
	Another checkbox `form:"another"`
	Kept    string   `form:"_kept"`
	// Password is the account's current one, for connecting.
	Password string `form:"current"`
}

// oidcView is for each page of the way. It has one of Address, Resume and Refusal.
type oidcView struct {
	signInMethods
	Errand errand
	// Address is the provider's page to go on to.
	Address string
	// Resume is the path of the Kept form, whose sender is now signed in.
	Resume  string
	Refusal message.Message
	// Said is what the provider said of a person who was refused.
	Said string
	// Kept is as in signInView. Lost means that there was such a form, which is held no longer.
	Kept  string
	Typed []string
	Lost  bool
	// AsksPassword means that another try at connecting needs the current password.
	AsksPassword bool
	// MayJoin is as in signInView.
	MayJoin bool
}

func (s *Server) newOIDCView(e errand, kept string) oidcView {
	v := oidcView{signInMethods: s.signInMethods(), Errand: e}
	if form, ok := parseKept(kept); ok {
		v.Kept, v.Typed = kept, typedTexts(form.Fields)
	}
	return v
}

func (s *Server) startOIDC(c echo.Context, form oidcStartForm) error {
	err := s.leaveForProvider(c, form)
	if refusal, ok := errors.AsType[message.Message](err); ok && s.config.OIDC != nil {
		v := s.newOIDCView(form.Errand, form.Kept)
		status, _ := classify(c, err)
		if v.Refusal = refusal; refusal.ID == "oidc.unreachable" {
			status = http.StatusServiceUnavailable
		}
		return s.showOIDCRefusal(c, status, v)
	}
	return err
}

// leaveForProvider answers with a page that moves on by itself. A redirect would still count as the form's, and the
// content policy lets no form lead to another site, nor could it list all that a provider may pass the browser on to.
func (s *Server) leaveForProvider(c echo.Context, form oidcStartForm) error {
	provider, t := s.config.OIDC, trip{Attempt: oidc.NewAttempt(), Errand: form.Errand}
	if provider == nil {
		return errNoOIDC
	}
	if t.Errand.Connect {
		if err := s.app.Accounts.ProveOwner(ctxOf(c), actorOf(c), form.Password, c.RealIP()); err != nil {
			return err
		}
		t.Session = actorOf(c).TokenID
	}
	askAgain := bool(form.Another || t.Errand.Connect) || cookieValue(c, signedOutCookie) != ""
	address, err := provider.SignInURL(t.Attempt, s.origin(c)+OIDCCallbackPath, askAgain)
	if err != nil {
		return err
	}
	if _, t.HasForm = parseKept(form.Kept); t.HasForm {
		provider.Held.Put(t.Attempt, form.Kept)
	}
	s.beginTrip(c, t)
	c.Response().Header().Set("Refresh", "0; url="+address)
	return renderWith(s, c, http.StatusOK, "oidc", oidcView{signInMethods: s.signInMethods(), Address: address})
}

func (s *Server) oidcCallback(c echo.Context) error {
	t, ok := tripOf(c)
	// Only the trip says what was done, whatever the address claims.
	c.QueryParams().Set("done", t.Done)
	switch {
	case s.config.OIDC == nil:
		return errNoOIDC
	case !ok && actorOf(c).SignedIn():
		// The Back button leads here.
		return c.Redirect(http.StatusSeeOther, "/")
	case !ok:
		return s.showOutcome(c, trip{Refusal: message.New("oidc.expired")})
	case t.Ended:
		return s.showOutcome(c, t)
	}
	person, err := s.config.OIDC.Finish(ctxOf(c), t.Attempt, s.origin(c)+OIDCCallbackPath, c.QueryParams())
	if err == nil {
		t.Said = person.Describe()
		t.Done, err = s.runErrand(c, t, person)
	}
	// An outcome gets an address of its own, without the code, so that it survives reloading and a change of language.
	next := OIDCCallbackPath + "?state=" + t.State
	switch t.Ended = true; {
	case errors.As(err, &t.Refusal), err == nil && t.HasForm:
		s.saveTrip(c, t)
	case err != nil:
		return err
	default:
		s.forgetTrip(c, t.State)
		next = withDone(localPath(t.Errand.Next), t.Done)
	}
	return c.Redirect(http.StatusSeeOther, next)
}

// runErrand gives the name of the message that reports what it did, if that needs saying.
func (s *Server) runErrand(c echo.Context, t trip, person account.Person) (done string, err error) {
	var entry account.Entry
	switch e := t.Errand; {
	case bool(e.Connect) && (t.Session == "" || t.Session != actorOf(c).TokenID):
		return "", message.New("oidc.other-session")
	case bool(e.Connect):
		if err := s.app.Accounts.Connect(ctxOf(c), actorOf(c), person); err != nil {
			return "", err
		}
		return "connected", nil
	case e.Setup != "":
		entry.Session, err = s.app.Courses.SetupAsPerson(ctxOf(c), e.Setup, course.Details{Name: e.Course, TimeZone: e.Zone}, person)
	case e.Code != "":
		entry, err = s.app.Courses.JoinAsPerson(ctxOf(c), e.Code, person)
	default:
		entry, err = s.app.Accounts.SignInPerson(ctxOf(c), person)
	}
	if err != nil {
		return "", err
	}
	s.setCookie(c, sessionCookie, entry.Session, account.SessionLifetime)
	s.setCookie(c, signedOutCookie, "", 0)
	// The redirect must not be kept in a course of whoever was signed in before.
	c.Set(actorKey, access.Actor{})
	if entry.PasswordEnded {
		return "claimed", nil
	}
	return "", nil
}

func (s *Server) showOutcome(c echo.Context, t trip) error {
	v := s.newOIDCView(t.Errand, s.config.OIDC.Held.Get(t.Attempt))
	if v.Refusal, v.Said, v.Lost = t.Refusal, t.Said, t.HasForm && v.Kept == ""; !v.Refusal.IsZero() {
		return s.showOIDCRefusal(c, http.StatusForbidden, v)
	}
	if err := actorOf(c).MustBeSignedIn(); err != nil {
		return c.Redirect(http.StatusSeeOther, "/signin")
	}
	v.Resume = resumePath(v.Kept)
	return renderWith(s, c, http.StatusOK, "oidc", v)
}

func (s *Server) showOIDCRefusal(c echo.Context, status int, v oidcView) (err error) {
	if v.MayJoin, err = s.app.Courses.JoiningIsOpen(ctxOf(c)); err != nil {
		return err
	}
	if actor := actorOf(c); bool(v.Errand.Connect) && actor.SignedIn() {
		identities, err := s.identitiesOf(c, actor.Name)
		if err != nil {
			return err
		}
		v.AsksPassword = identities.PasswordWorks()
	}
	return renderWith(s, c, status, "oidc", v)
}

// withDone makes a page of this site report a message of frameQuery.Done, unless that is empty.
func withDone(path, done string) string {
	address, err := url.Parse(path)
	if err != nil || done == "" {
		return path
	}
	query := address.Query()
	query.Set("done", done)
	address.RawQuery = query.Encode()
	return address.String()
}

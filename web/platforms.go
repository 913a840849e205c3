package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/lti"
	"judge/internal/service/lti/protocol"
)

func (s *Server) serveKeys(c echo.Context) error {
	keys, err := s.app.LTI.PublicKeys(ctxOf(c))
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, keys)
}

func (s *Server) serveCanvasConfiguration(c echo.Context) error {
	document, err := protocol.CanvasConfiguration(lti.ToolAt(s.origin(c)))
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, document)
}

type registrationQuery struct {
	Configuration string `query:"openid_configuration"`
	Token         string `query:"registration_token"`
}

func (s *Server) registerDynamically(c echo.Context, query registrationQuery) error {
	platform, err := s.app.LTI.Register(ctxOf(c), c.Param("secret"), s.origin(c), query.Configuration, query.Token)
	if err != nil {
		return err
	}
	return renderFramed(s, c, http.StatusOK, "lti-registered", platform.Name)
}

// toolView is what a platform's administrator needs to know of the judge.
type toolView struct{ protocol.Tool }

// Secure reports whether platforms and browsers will take the judge's address.
func (v toolView) Secure() bool { return protocol.CheckURL(v.Origin) == nil }

// Canvas is the address of the document from which Canvas fills in its form.
func (v toolView) Canvas() string { return v.Origin + canvasConfigurationPath }

type platformsView struct {
	lti.Installation
	Tool toolView
	// Link is one for dynamic registration that has just been made.
	Link string
}

func (s *Server) platformsView(c echo.Context) (v platformsView, err error) {
	v.Tool = toolView{lti.ToolAt(s.origin(c))}
	v.Installation, err = s.app.LTI.Installation(ctxOf(c), actorOf(c))
	return v, err
}

func (s *Server) platformsPage(c echo.Context) error {
	v, err := s.platformsView(c)
	return render(s, c, "platforms", v, err)
}

type invitePlatformForm struct {
	MatchBy string `form:"match"`
}

func (s *Server) invitePlatform(c echo.Context, form invitePlatformForm) error {
	secret, err := s.app.LTI.InvitePlatform(ctxOf(c), actorOf(c), form.MatchBy)
	if err != nil {
		return err
	}
	v, err := s.platformsView(c)
	v.Link = s.origin(c) + registrationPath + secret
	return render(s, c, "platforms", v, err)
}

type rotateKeysForm struct {
	Leaked checkbox `form:"leaked"`
}

func (s *Server) rotateKeys(c echo.Context, form rotateKeysForm) error {
	return redirectOnSuccess(c, s.app.LTI.RotateKeys(ctxOf(c), actorOf(c), bool(form.Leaked)), "/platforms?done=lms-keys")
}

// platformView has an empty ID for a new one.
type platformView struct {
	store.Platform
	Tool    toolView
	Courses int
}

// DeploymentList is the text of the form's field.
func (v platformView) DeploymentList() string { return strings.Join(v.Deployments, ", ") }

// State is the whole registration.
func (v platformView) State() formState {
	return stateOf(
		textValue("name", "col.name", v.Name), textValue("issuer", "lms.issuer", v.Issuer), textValue("client", "lms.client", v.ClientID),
		textValue("deployments", "lms.deployments", v.DeploymentList()), textValue("login", "lms.login-url", v.LoginURL),
		textValue("token", "lms.token-url", v.TokenURL), textValue("keys", "lms.keys-url", v.KeysURL), textValue("audience", "lms.audience", v.TokenAudience),
		textValue("match", "lms.match", v.MatchBy).shownAs(message.New("lms.match-"+cmp.Or(v.MatchBy, "none"))))
}

// DeletionState makes sure that the administrator has seen how many courses they disconnect.
func (v platformView) DeletionState() formState {
	return stateOf(fact("col.name", v.Name), fact("lms.connected-courses", v.Courses))
}

func (s *Server) platformPage(c echo.Context) error {
	all, err := s.platformsView(c)
	v := platformView{Tool: all.Tool}
	if id := c.Param("platform"); id != "" && err == nil {
		at := slices.IndexFunc(all.Platforms, func(p store.Platform) bool { return p.ID == id })
		if at < 0 {
			return store.ErrNotFound
		}
		v.Platform, v.Courses = all.Platforms[at], all.Courses[id]
	}
	return render(s, c, "platform", v, err)
}

type platformForm struct {
	Name        string `form:"name"`
	Issuer      string `form:"issuer"`
	ClientID    string `form:"client"`
	Deployments string `form:"deployments"`
	LoginURL    string `form:"login"`
	TokenURL    string `form:"token"`
	KeysURL     string `form:"keys"`
	Audience    string `form:"audience"`
	MatchBy     string `form:"match"`
}

func (s *Server) savePlatform(c echo.Context, form platformForm) error {
	return redirectOnSuccess(c, s.app.LTI.SavePlatform(ctxOf(c), actorOf(c), store.Platform{
		ID: c.Param("platform"), Name: form.Name, Issuer: form.Issuer, ClientID: form.ClientID, LoginURL: form.LoginURL, TokenURL: form.TokenURL,
		KeysURL: form.KeysURL, TokenAudience: form.Audience, MatchBy: form.MatchBy,
		Deployments: strings.FieldsFunc(form.Deployments, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }),
	}), "/platforms?done=saved")
}

func (s *Server) deletePlatform(c echo.Context) error {
	return redirectOnSuccess(c, s.app.LTI.DeletePlatform(ctxOf(c), actorOf(c), c.Param("platform")), "/platforms?done=lms-removed")
}

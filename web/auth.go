package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/core/access"
)

const (
	sessionCookie  = "judge_session"
	languageCookie = "judge_language"
	// signedOutCookie makes the provider ask who is there, since the next person at this browser may be another.
	signedOutCookie = "judge_signed_out"
	actorKey        = "actor"

	// One account may make this many requests a second, after a burst. No person comes near it.
	requestsPerSecond = 50
	requestBurst      = 500
)

func newFloodLimiter() *middleware.RateLimiterMemoryStore {
	return middleware.NewRateLimiterMemoryStoreWithConfig(middleware.RateLimiterMemoryStoreConfig{Rate: requestsPerSecond, Burst: requestBurst})
}

func isAPI(c echo.Context) bool {
	path := c.Request().URL.Path
	return strings.HasPrefix(path, "/api/") || path == metricsPath
}

func ctxOf(c echo.Context) context.Context { return c.Request().Context() }

func actorOf(c echo.Context) access.Actor {
	actor, _ := c.Get(actorKey).(access.Actor)
	return actor
}

func cookieValue(c echo.Context, name string) string {
	if cookie, err := c.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

func localeOf(c echo.Context) message.Locale {
	return message.Choose(cookieValue(c, languageCookie), c.Request().Header.Get("Accept-Language"))
}

// setCookie deletes the cookie if value is empty.
func (s *Server) setCookie(c echo.Context, name, value string, lifetime time.Duration) {
	s.setCookieUnder(c, "/", name, value, lifetime)
}

func (s *Server) setCookieUnder(c echo.Context, path, name, value string, lifetime time.Duration) {
	if value == "" {
		lifetime = -time.Second
	}
	c.SetCookie(&http.Cookie{
		Name: name, Value: value, Path: path, MaxAge: int(lifetime.Seconds()), HttpOnly: true, Secure: s.secure(), SameSite: http.SameSiteLaxMode,
	})
}

// identify never takes a cookie for the API, which is why the API needs no CSRF check.
func (s *Server) identify(c echo.Context) (access.Actor, error) {
	lookUp, secret := s.app.Accounts.SessionActor, cookieValue(c, sessionCookie)
	if isAPI(c) {
		scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
		if lookUp, secret = s.app.Accounts.TokenActor, ""; strings.EqualFold(scheme, "Bearer") {
			secret = strings.TrimSpace(token)
		}
	}
	if secret == "" {
		return access.Actor{}, nil
	}
	actor, err := lookUp(ctxOf(c), secret)
	if errors.Is(err, access.ErrSignedOut) {
		return access.Actor{}, nil
	}
	return actor, err
}

// authorise finds out who is asking and in which course, and refuses anyone with less access than is needed.
func (s *Server) authorise(c echo.Context, needed audience) error {
	actor, err := s.identify(c)
	if err != nil {
		return err
	}
	actor.Encoding = cmp.Or(actor.Encoding, textfile.ForLanguage(string(localeOf(c))))
	actor.Address = s.provenAddress(c.Request())
	c.Set(actorKey, actor)
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	if actor.SignedIn() {
		if allowed, _ := s.floods.Allow(actor.ID); !allowed {
			return access.TooOften{Message: message.New("error.flood", "Limit", requestsPerSecond)}
		}
	}
	if err := s.enterCourse(c, c.QueryParam(courseParameter)); needed <= anyone {
		return nil
	} else if err != nil {
		return err
	}
	keepRedirectInCourse(c)
	if err := needed.admits(actorOf(c)); err != nil && !s.mayPostElsewhere(c, needed) {
		return err
	}
	return nil
}

// admits gives the error for an actor who is not among the audience.
func (a audience) admits(actor access.Actor) error {
	switch a {
	case member:
		return actor.MustBeSignedIn()
	case staff:
		return actor.MustSeeAll()
	case instructor:
		return actor.MustTeach()
	default:
		return nil
	}
}

// checkCSRF refuses a form that does not show that it comes from one of the judge's own pages.
func (s *Server) checkCSRF(c echo.Context) error {
	return s.csrf(func(echo.Context) error { return nil })(c)
}

// csrfToken is the proof for the forms of a page. The middleware gives none to a form that fails its check, so it is
// asked as if the page had been opened afresh.
func (s *Server) csrfToken(c echo.Context) string {
	const key = "csrf"
	if request := c.Request(); c.Get(key) == nil {
		opened := *request
		opened.Method = http.MethodGet
		c.SetRequest(&opened)
		defer c.SetRequest(request)
		_ = s.checkCSRF(c)
	}
	token, _ := c.Get(key).(string)
	return token
}

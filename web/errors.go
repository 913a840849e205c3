package web

import (
	"errors"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// httpError is a refusal that only HTTP has.
type httpError struct {
	status int
	text   message.Message
}

func (e *httpError) Error() string { return e.text.Error() }

var errExpiredForm = &httpError{http.StatusForbidden, message.New("error.stale-form")}

// classify is the one place where errors become statuses.
func classify(c echo.Context, err error) (int, message.Message) {
	if own, ok := errors.AsType[*httpError](err); ok {
		return own.status, own.text
	}
	if often, ok := errors.AsType[access.TooOften](err); ok {
		c.Response().Header().Set(echo.HeaderRetryAfter, "30")
		return http.StatusTooManyRequests, often.Message
	}
	if refusal, ok := errors.AsType[message.Message](err); ok {
		return http.StatusUnprocessableEntity, refusal
	}
	switch {
	case errors.Is(err, access.ErrSignedOut):
		c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
		return http.StatusUnauthorized, message.New("error.no-token")
	case errors.Is(err, access.ErrForbidden):
		return http.StatusForbidden, message.New("error.forbidden")
	case errors.Is(err, store.ErrNotFound), errors.Is(err, echo.ErrNotFound):
		return http.StatusNotFound, message.New("error.not-found")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return http.StatusMethodNotAllowed, message.New("error.method")
	case errors.As(err, new(*echo.HTTPError)):
		return errExpiredForm.status, errExpiredForm.text
	}
	if ctxOf(c).Err() == nil {
		// The route, not the path, which may hold a secret.
		slog.Error("request failed", "method", c.Request().Method, "route", c.Path(), "cause", err)
	}
	if store.OutOfSpace(err) {
		return http.StatusInsufficientStorage, message.New("error.disk-full")
	}
	return http.StatusInternalServerError, message.New("error.internal")
}

// errorView has what was typed into a form that cannot be shown again.
type errorView struct {
	Text  message.Message
	Typed []string
}

type apiError struct {
	Error string `json:"error"`
}

func (s *Server) handleError(err error, c echo.Context) {
	status, text := classify(c, err)
	if status == http.StatusNotFound {
		text = s.notFoundInExam(c, text)
	}
	switch {
	case c.Response().Committed:
		return
	case isAPI(c), wantsJSON(c):
		err = c.JSON(status, apiError{localeOf(c).Text(text)})
	case status == http.StatusUnauthorized:
		err = c.Redirect(http.StatusSeeOther, signInPath(c))
	default:
		if c.Get(actorKey) == nil {
			actor, _ := s.identify(c)
			c.Set(actorKey, actor)
		}
		if err = renderWith(s, c, status, "error", errorView{text, typedTexts(c.Request().PostForm)}); err != nil {
			err = c.String(status, localeOf(c).Text(text))
		}
	}
	if err != nil {
		slog.Debug("cannot send an error", "cause", err)
	}
}

func signInPath(c echo.Context) string {
	if target := c.Request().URL.RequestURI(); c.Request().Method == http.MethodGet && target != "/" {
		return "/signin?next=" + url.QueryEscape(target)
	}
	return "/signin"
}

package web

// The few pages that a learning system may show in a frame. They read no session, since a browser may give a frame no
// cookies, and they have no menus, since no other page may be framed.

import (
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/service/course"
)

const (
	// framedBodyLimit holds an ID token with many roles and parameters.
	framedBodyLimit = 256 << 10
	// framedPolicy has no form-action, since a link goes back to its platform by a form, which may be redirected anywhere.
	framedPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'"
	// platformLocaleKey has the person's language on the platform.
	platformLocaleKey = "platform-locale"
)

// framed lets any site frame a handler's answer, and shows its refusal in the frame.
func (s *Server) framed(handler echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		header := c.Response().Header()
		header.Del(echo.HeaderXFrameOptions)
		header.Set(echo.HeaderContentSecurityPolicy, framedPolicy)
		header.Set(echo.HeaderCacheControl, "no-store")
		// With a stricter policy, the form that takes a link back to its platform would come from the origin "null".
		header.Set(echo.HeaderReferrerPolicy, "strict-origin")
		if c.Request().Method == http.MethodPost {
			defer discardUploads(c)
			err = readBody(c, framedBodyLimit)
		}
		if err == nil {
			err = handler(c)
		}
		if err == nil || c.Response().Committed {
			return err
		}
		status, text := classify(c, err)
		// Moodle fetches a link's address whenever the link is saved.
		if text.ID != "lti.not-from-a-platform" {
			slog.Info("refused a request of a learning system", "route", c.Path(), "cause", text)
		}
		return renderFramed(s, c, status, "lti-refusal", text)
	}
}

// frameOnlyIn narrows who may frame the answer to some origins.
func frameOnlyIn(c echo.Context, origins []string) {
	c.Response().Header().Set(echo.HeaderContentSecurityPolicy, framedPolicy+"; frame-ancestors "+strings.Join(origins, " "))
}

// inFrame reports whether the browser says that it will show the answer in a frame.
func inFrame(c echo.Context) bool {
	destination := c.Request().Header.Get("Sec-Fetch-Dest")
	return destination == "iframe" || destination == "frame"
}

func renderFramed[V any](s *Server, c echo.Context, status int, name string, view V) error {
	onPlatform, _ := c.Get(platformLocaleKey).(string)
	locale := message.Choose(cookieValue(c, languageCookie), onPlatform, c.Request().Header.Get("Accept-Language"))
	html, err := execute(s, frame{Locale: locale, Course: course.Summary{Zone: time.UTC}}, name, "layout", view)
	if err != nil {
		return err
	}
	return c.HTMLBlob(status, html)
}

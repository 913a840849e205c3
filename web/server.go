// Package web serves the judge's pages and its API. It parses requests and renders results; package app decides.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"judge/internal/app"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	shutdownGrace = 10 * time.Second
	maxHeaderSize = 32 << 10

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Config sets up a Server.
type Config struct {
	// PublicURL is where users reach the judge, if a proxy stands in front of it. Links then start with it,
	// cookies are secure if it is https, and a proxy on a private address is believed about the client's.
	PublicURL *url.URL
}

// Server is the web app.
type Server struct {
	app       *app.App
	config    Config
	echo      *echo.Echo
	templates templates
	metrics   metrics
	floods    *middleware.RateLimiterMemoryStore
	streams   streamCounts
	// closing ends the live streams, which would otherwise hold up a shutdown.
	closing chan struct{}
}

// New builds the routes and parses the templates.
func New(a *app.App, config Config) (*Server, error) {
	s := &Server{app: a, config: config, echo: echo.New(), metrics: newMetrics(), floods: newFloodLimiter(), closing: make(chan struct{})}
	s.streams.open = map[string]int{}
	var err error
	if s.templates, err = parseTemplates(); err != nil {
		return nil, err
	}
	s.echo.HTTPErrorHandler = s.handleError
	if s.echo.IPExtractor = echo.ExtractIPDirect(); config.PublicURL != nil {
		s.echo.IPExtractor = echo.ExtractIPFromXFFHeader()
	}
	s.echo.Pre(middleware.RemoveTrailingSlash())
	s.echo.Use(s.metrics.timed, middleware.Recover(), middleware.SecureWithConfig(middleware.SecureConfig{
		ContentTypeNosniff: "nosniff", XFrameOptions: "DENY", ContentSecurityPolicy: contentPolicy, ReferrerPolicy: "same-origin",
	}))
	csrf := middleware.CSRFWithConfig(middleware.CSRFConfig{
		Skipper: isAPI, TokenLookup: "form:_csrf", CookiePath: "/", CookieMaxAge: int(app.SessionLifetime.Seconds()),
		CookieHTTPOnly: true, CookieSecure: s.secure(), CookieSameSite: http.SameSiteLaxMode,
		ErrorHandler: func(error, echo.Context) error { return errStaleForm },
	})
	for _, r := range s.routes() {
		if r.access == asset {
			s.echo.Add(r.method, r.path, r.handler)
			continue
		}
		// A body is read only once its sender is known to be allowed to send one of that size.
		s.echo.Add(r.method, r.path, r.handler, s.admit(r.access), readForm(r.maxBody), csrf)
	}
	return s, nil
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.echo.ServeHTTP(w, r) }

// Serve answers requests until ctx ends, and then lets those in progress finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderSize,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	close(s.closing)
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

func (s *Server) secure() bool {
	return s.config.PublicURL != nil && s.config.PublicURL.Scheme == "https"
}

// origin is the start of a link that someone will open elsewhere.
func (s *Server) origin(c echo.Context) string {
	if public := s.config.PublicURL; public != nil {
		return public.Scheme + "://" + public.Host
	}
	return "http://" + c.Request().Host
}

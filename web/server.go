// Package web serves the judge's pages and its API. It parses requests and renders results; package app decides.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"judge/internal/app"
	"judge/internal/base/message"
	"judge/internal/service/account"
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
	// Proxies are those on other machines that are believed about who is in an exam's room.
	Proxies []netip.Prefix
	SignInConfig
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
	csrf      echo.MiddlewareFunc
	// answers and locks serve forms that are sent twice.
	answers *lru.Cache[string, answer]
	notices *lru.Cache[string, []message.Message]
	locks   namedLocks
	// closing ends the live streams, which would otherwise hold up a shutdown.
	closing chan struct{}
}

// New builds the routes and parses the templates.
func New(a *app.App, config Config) (*Server, error) {
	s := &Server{app: a, config: config, echo: echo.New(), metrics: newMetrics(), floods: newFloodLimiter(), closing: make(chan struct{})}
	s.streams.open = map[string]int{}
	var err error
	if s.templates, err = sharedTemplates(); err != nil {
		return nil, err
	}
	if s.answers, err = lru.New[string, answer](keptAnswers); err != nil {
		return nil, err
	}
	if s.notices, err = lru.New[string, []message.Message](heldUploads); err != nil {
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
	s.csrf = middleware.CSRFWithConfig(middleware.CSRFConfig{
		Skipper: isAPI, TokenLookup: "form:" + csrfField, CookiePath: "/", CookieMaxAge: int(account.SessionLifetime.Seconds()),
		CookieHTTPOnly: true, CookieSecure: s.secure(), CookieSameSite: http.SameSiteLaxMode,
		ErrorHandler: func(error, echo.Context) error { return errExpiredForm },
	})
	for _, r := range s.routes() {
		switch r = s.inItsCourse(r); {
		case r.audience == asset:
			s.echo.Add(r.method, r.path, r.handler)
		case r.isForm():
			s.echo.Add(r.method, r.path, s.serveForm(r))
		default:
			s.echo.Add(r.method, r.path, s.serve(r))
		}
	}
	return s, nil
}

// serve is for pages and the API. A body is read only once its sender is known to be allowed to send one of that size.
func (s *Server) serve(r route) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := s.authorise(c, r.audience); err != nil {
			return s.lookElsewhere(c, r, err)
		}
		if r.method == http.MethodPost {
			defer discardUploads(c)
			if err := readBody(c, r.maxBody); err != nil {
				return err
			}
		}
		return s.lookElsewhere(c, r, r.handler(c))
	}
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

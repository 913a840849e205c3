// Package web serves the judge's pages and its API. It parses requests and renders results; package app decides.
package web

import (
	"context"
	"errors"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"judge/internal/app"
	"judge/internal/base/certificate"
	"judge/internal/base/message"
	"judge/internal/service/account"
	"judge/internal/service/oidc"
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
	// PublicURL is where users reach the judge, if the operator said. Links then start with it, and cookies are
	// secure if it is https. Without a Certificate it implies a proxy, and one on a private address is believed about the client's.
	PublicURL *url.URL
	// Proxies are those on other machines that are believed about who is in an exam's room.
	Proxies []netip.Prefix
	// Certificate, unless it is nil, makes the server speak HTTPS. Only the Proxies are then believed about anything.
	Certificate certificate.Source
	// OIDC is nil unless people can sign in with a campus account.
	OIDC *oidc.Provider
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
	if config.Certificate != nil {
		s.echo.Pre(s.ignoreForwarding)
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
	server := newHTTPServer(s)
	failed := make(chan error, 1)
	if s.config.Certificate == nil {
		go func() { failed <- server.Serve(listener) }()
	} else {
		server.TLSConfig = s.config.Certificate.TLSConfig()
		go func() { failed <- server.ServeTLS(listener, "", "") }()
	}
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

func newHTTPServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderSize,
		// A stream's own deadline cannot end it while the client reads nothing from the connection.
		HTTP2:    &http.HTTP2Config{WriteByteTimeout: sendTimeout},
		ErrorLog: log.New(connectionLog{}, "", 0),
	}
}

// connectionLog takes net/http's own complaints. Failed handshakes are left out of the usual log, since every port
// scanner causes them.
type connectionLog struct{}

func (connectionLog) Write(line []byte) (int, error) {
	if text := strings.TrimSpace(string(line)); strings.HasPrefix(text, "http: TLS handshake error") {
		slog.Debug(text)
	} else {
		slog.Warn(text)
	}
	return len(line), nil
}

func (s *Server) secure() bool {
	return s.config.Certificate != nil || s.config.PublicURL != nil && s.config.PublicURL.Scheme == "https"
}

// origin is the start of a link that someone will open elsewhere.
func (s *Server) origin(c echo.Context) string {
	if public := s.config.PublicURL; public != nil {
		return public.Scheme + "://" + public.Host
	}
	if s.secure() {
		return "https://" + c.Request().Host
	}
	return "http://" + c.Request().Host
}

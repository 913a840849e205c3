package web

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

// ignoreForwarding is for a judge that is itself the front. X-Forwarded-For is then the client's own claim, unless it
// comes from a proxy that the operator named.
func (s *Server) ignoreForwarding(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		peer, _ := netip.ParseAddrPort(c.Request().RemoteAddr)
		address := peer.Addr().Unmap().WithZone("")
		if !slices.ContainsFunc(s.config.Proxies, func(p netip.Prefix) bool { return p.Contains(address) }) {
			c.Request().Header.Del(echo.HeaderXForwardedFor)
		}
		return next(c)
	}
}

// RedirectToHTTPS sends each request on to the same page of the public URL. If that is nil, it keeps the host that
// was asked for, and changes the port.
func RedirectToHTTPS(public *url.URL, port string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A client that followed a redirect would go on sending its token or password in the clear, unnoticed.
		if r.Method != http.MethodGet && r.Method != http.MethodHead || r.Header.Get(echo.HeaderAuthorization) != "" {
			http.Error(w, "Use https:// for this judge.", http.StatusBadRequest)
			return
		}
		host := strings.TrimSuffix(net.JoinHostPort((&url.URL{Host: r.Host}).Hostname(), port), ":443")
		if public != nil {
			host = public.Host
		}
		target := url.URL{Scheme: "https", Host: host, Path: r.URL.Path, RawPath: r.URL.RawPath, RawQuery: r.URL.RawQuery}
		http.Redirect(w, r, target.String(), http.StatusFound)
	})
}

// ServePlain answers plain HTTP beside a Server that speaks HTTPS, until ctx ends.
func ServePlain(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := newHTTPServer(handler)
	server.ReadTimeout, server.WriteTimeout = headerTimeout, sendTimeout
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

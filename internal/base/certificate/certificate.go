// Package certificate gives a server its TLS certificate, from files or from an ACME certificate authority, and keeps
// it current without a restart.
package certificate

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"net/http"
	"time"
)

const (
	// firstRetry is longer than the minute for which autocert remembers a failure.
	firstRetry    = 2 * time.Minute
	checkInterval = 12 * time.Hour
	// longestRetry keeps within the five failures an hour that Let's Encrypt allows.
	longestRetry = time.Hour
	lastWarning  = 14 * 24 * time.Hour
)

// Source is where the certificate comes from.
type Source interface {
	// TLSConfig is for the server's listener.
	TLSConfig() *tls.Config
	// HTTPHandler is for plain HTTP. It answers the authority's challenges, and leaves other requests to fallback.
	HTTPHandler(fallback http.Handler) http.Handler
	// Current is the certificate that a browser would get now. If there is none yet, it waits for one.
	Current() (*x509.Certificate, error)
}

// Watch gets the certificate before the first visitor needs it, and then logs whatever would keep browsers from
// accepting it for host, which may be empty. It returns when ctx ends, or after that once Current does.
func Watch(ctx context.Context, source Source, host string, log *slog.Logger) {
	var known *x509.Certificate
	for retry := firstRetry; ; {
		pause := checkInterval
		if current, err := source.Current(); err != nil {
			log.Error("there is no certificate, so nobody can connect", "cause", err, "retry_in", retry)
			pause, retry = retry, min(2*retry, longestRetry)
		} else {
			if !current.Equal(known) {
				log.Info("serving HTTPS", "names", current.DNSNames, "issuer", current.Issuer.CommonName, "expires", current.NotAfter)
			}
			if fault := faultOf(current, host, time.Now()); fault != "" {
				log.Warn(fault, "names", current.DNSNames, "expires", current.NotAfter)
			}
			known, retry = current, firstRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// faultOf is empty if nothing is wrong. Renewal is usually due when a third of a certificate's life is left, so one with
// only a sixth has been missed.
func faultOf(c *x509.Certificate, host string, now time.Time) string {
	switch left := c.NotAfter.Sub(now); {
	case left < 0:
		return "the certificate has expired"
	case now.Before(c.NotBefore):
		return "the certificate is not valid yet; check this machine's clock"
	case host != "" && c.VerifyHostname(host) != nil:
		return "the certificate is not for " + host
	case left < min(lastWarning, c.NotAfter.Sub(c.NotBefore)/6):
		return "the certificate expires soon, and has not been renewed"
	}
	return ""
}

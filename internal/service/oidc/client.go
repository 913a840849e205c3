package oidc

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"
)

// The limits on each request to the provider.
const (
	defaultTimeout = 10 * time.Second
	maxAnswerBytes = 1 << 20
	maxRedirects   = 3
)

func isLoopback(address *url.URL) bool {
	return address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}

// isSafe is true of an address whose traffic nobody on the network can read or change.
func isSafe(address *url.URL, allowLoopback bool) bool {
	return address.Host != "" && (address.Scheme == "https" || address.Scheme == "http" && allowLoopback && isLoopback(address))
}

func newClient(timeout time.Duration, allowLoopback bool) *http.Client {
	return &http.Client{
		Timeout: timeout, Transport: guardedTransport{allowLoopback},
		CheckRedirect: func(_ *http.Request, earlier []*http.Request) error {
			// A POST holds the client's secret, which is only for the address that the provider published.
			if len(earlier) > maxRedirects || earlier[0].Method != http.MethodGet {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
}

// guardedTransport holds every request to the limits, whichever address a discovery document or a redirect names.
type guardedTransport struct{ allowLoopback bool }

// RoundTrip implements http.RoundTripper.
func (t guardedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isSafe(request.URL, t.allowLoopback) {
		return nil, errors.New("not an https address")
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	}
	return response, err
}

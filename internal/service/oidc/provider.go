// Package oidc asks an OpenID Connect provider who someone is. It holds no database: package account decides what
// follows from the answer.
//
// A sign-in is the authorization code flow. An Attempt has its three secrets, and stays with the browser that began it.
// The state shows that the provider's answer is meant for that browser, the PKCE verifier that the code is, and the
// nonce that the ID token is.
package oidc

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	openid "github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"judge/internal/base/message"
	"judge/internal/service/account"
)

const (
	// discoveryLifetime also bounds how long a key that the provider has withdrawn is believed. A new key is fetched as
	// soon as a token names it.
	discoveryLifetime = time.Hour
	// retryAfter keeps a whole class from queueing, one timeout each, behind a provider that hangs.
	retryAfter = 5 * time.Second
)

// Config is the judge's registration with a provider. Issuer and ClientID are required.
type Config struct {
	Issuer, ClientID string
	// ClientSecret is empty for a public client.
	ClientSecret string
	// Name is what people call their account there. It may be empty.
	Name string
	// Scopes are asked for besides openid.
	Scopes []string
	// Claim is compared with an account's Detail, at a person's first sign-in. Both default to the email.
	Claim  string
	Detail account.Detail
	// Domain, if set, must end the claim after an @. It is cut off unless the Detail is the email.
	Domain string
	// Timeout bounds each request, and Now replaces the clock.
	Timeout time.Duration
	Now     func() time.Time
	// Log replaces the default logger.
	Log *slog.Logger
}

// Provider is safe for concurrent use.
type Provider struct {
	Config
	Held   HeldForms
	client *http.Client

	// discovering is held while the provider is asked, and mutex only while the outcome is read or set.
	discovering, mutex sync.Mutex
	latest             discovery
}

// discovery is what the provider says of itself, or why it has not.
type discovery struct {
	*openid.Provider
	SignOutURL  string   `json:"end_session_endpoint"`
	AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	KeysURL     string   `json:"jwks_uri"`

	// keys check a signed answer from userinfo.
	keys  openid.KeySet
	err   error
	until time.Time
}

// New checks the settings, and makes no request, so that a provider that is down cannot stop the judge from starting.
func New(config Config) (*Provider, error) {
	issuer, err := url.Parse(config.Issuer)
	switch {
	case err != nil || !isSafe(issuer, true) || issuer.RawQuery != "" || issuer.Fragment != "":
		return nil, message.New("oidc.bad-issuer", "Value", config.Issuer)
	case config.ClientID == "":
		return nil, message.New("oidc.no-client")
	}
	config.Claim, config.Detail = cmp.Or(config.Claim, emailClaim), cmp.Or(config.Detail, account.ByEmail)
	if config.Now == nil {
		config.Now = time.Now
	}
	return &Provider{Config: config, client: newClient(cmp.Or(config.Timeout, defaultTimeout), isLoopback(issuer))}, nil
}

// Check asks the provider about itself, and logs what is wrong, so that the operator hears of it before a student does.
func (p *Provider) Check() { _, _ = p.discover() }

func (p *Provider) known() discovery {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.latest
}

func (p *Provider) discover() (discovery, error) {
	p.discovering.Lock()
	defer p.discovering.Unlock()
	if d := p.known(); p.Now().Before(d.until) {
		return d, d.err
	}
	d, err := p.fetchDiscovery()
	if d.until = p.Now().Add(discoveryLifetime); err != nil {
		d = discovery{err: p.failure("oidc.unreachable", err), until: p.Now().Add(retryAfter)}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.latest = d
	return d, d.err
}

// fetchDiscovery has no caller's context, since others wait for it too.
func (p *Provider) fetchDiscovery() (d discovery, err error) {
	ctx := openid.ClientContext(context.Background(), p.client)
	provider, err := openid.NewProvider(ctx, p.Issuer)
	if err != nil {
		return d, err
	}
	if err := provider.Claims(&d); err != nil {
		return d, err
	}
	d.keys = openid.NewRemoteKeySet(ctx, d.KeysURL)
	if d.Provider = provider; !p.maySendBrowserTo(d.Endpoint().AuthURL) {
		return d, fmt.Errorf("its authorization_endpoint %q is not an https address", d.Endpoint().AuthURL)
	}
	return d, nil
}

func (p *Provider) maySendBrowserTo(address string) bool {
	issuer, _ := url.Parse(p.Issuer)
	target, err := url.Parse(address)
	return err == nil && isSafe(target, isLoopback(issuer))
}

func (p *Provider) oauth(d discovery, redirectURL string) *oauth2.Config {
	endpoint := d.Endpoint()
	// Left to guess, the library would send a code twice, and report only the second refusal.
	endpoint.AuthStyle = oauth2.AuthStyleInHeader
	if p.ClientSecret == "" || len(d.AuthMethods) > 0 && !slices.Contains(d.AuthMethods, "client_secret_basic") {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	others := slices.DeleteFunc(slices.Clone(p.Scopes), func(scope string) bool { return scope == openid.ScopeOpenID })
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: endpoint, RedirectURL: redirectURL,
		Scopes: append([]string{openid.ScopeOpenID}, others...),
	}
}

// SignOutURL is the provider's page for ending its own session. It is empty if none is known. It makes no request.
func (p *Provider) SignOutURL() string {
	address := p.known().SignOutURL
	if !p.maySendBrowserTo(address) {
		return ""
	}
	page, _ := url.Parse(address)
	query := page.Query()
	query.Set("client_id", p.ClientID)
	page.RawQuery = query.Encode()
	return page.String()
}

// failure logs a cause for the operator, and gives the user a message without it. It may hold a whole page of the provider's.
func (p *Provider) failure(id string, cause error) message.Message {
	const most = 300
	cmp.Or(p.Log, slog.Default()).Warn("OpenID Connect failed", "issuer", p.Issuer, "cause", fmt.Sprintf("%.*s", most, cause))
	return message.New(id)
}

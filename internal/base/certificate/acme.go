package certificate

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"judge/internal/base/message"
)

// LetsEncrypt is the directory of the usual authority.
const LetsEncrypt = autocert.DefaultACMEDirectory

const requestTimeout = 30 * time.Second

// ACMEConfig names a certificate and the authority that issues it. Whoever uses one has agreed to the authority's terms.
type ACMEConfig struct {
	Host string
	// Directory is the authority's URL. RootsFile, if set, holds the certificates to trust for it.
	Directory, RootsFile string
	// Email is where the authority may write. It is optional.
	Email string
	// BindingID and BindingKey, in base64url, are the external account binding that some authorities require.
	BindingID, BindingKey string
	// CacheDir keeps the account's key and the certificates between starts.
	CacheDir string
}

// ACME is a certificate that the server gets and renews by itself.
type ACME struct {
	config  ACMEConfig
	manager *autocert.Manager
	// tried is closed once Current has first returned, and issued is set once it has had a certificate.
	tried    chan struct{}
	firstTry sync.Once
	issued   atomic.Bool
}

// NewACME checks the configuration. It contacts nobody, and writes nothing, until a certificate is needed.
func NewACME(config ACMEConfig) (*ACME, error) {
	if !strings.Contains(strings.Trim(config.Host, "."), ".") || net.ParseIP(config.Host) != nil {
		return nil, message.New("acme.bad-host")
	}
	directory, err := url.Parse(config.Directory)
	if err != nil || directory.Scheme != "https" || directory.Hostname() == "" {
		return nil, message.New("acme.bad-directory")
	}
	binding, err := config.binding()
	if err != nil {
		return nil, err
	}
	client, err := config.httpClient()
	if err != nil {
		return nil, err
	}
	// Each authority has a folder of its own, so that a trial with a staging one leaves no certificate in use.
	digest := sha256.Sum256([]byte(config.Directory))
	cache := filepath.Join(config.CacheDir, fmt.Sprintf("%s-%x", directory.Hostname(), digest[:4]))
	return &ACME{config: config, tried: make(chan struct{}), manager: &autocert.Manager{
		Client: &acme.Client{DirectoryURL: config.Directory, HTTPClient: client, UserAgent: "judge"},
		Cache:  loggedCache{autocert.DirCache(cache)}, HostPolicy: only(config.Host), Email: config.Email, ExternalAccountBinding: binding,
		Prompt: func(terms string) bool {
			slog.Info("agreeing to the certificate authority's terms", "terms", terms)
			return true
		},
	}}, nil
}

func (c ACMEConfig) binding() (*acme.ExternalAccountBinding, error) {
	if c.BindingID == "" && c.BindingKey == "" {
		return nil, nil
	}
	// Authorities hand the key out with or without padding, and some in the other alphabet.
	key, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(strings.TrimSpace(c.BindingKey)))
	if err != nil || len(key) == 0 || c.BindingID == "" {
		return nil, message.New("acme.bad-binding")
	}
	return &acme.ExternalAccountBinding{KID: c.BindingID, Key: key}, nil
}

func (c ACMEConfig) httpClient() (*http.Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if c.RootsFile != "" {
		blocks, err := readPEM(c.RootsFile, "CERTIFICATE", "https.no-certificate")
		if err != nil {
			return nil, err
		}
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM(encode(blocks)) {
			return nil, message.New("https.no-certificate", "Path", c.RootsFile)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return &http.Client{Transport: transport, Timeout: requestTimeout}, nil
}

// only allows one host, with any port: a challenge over HTTP names the port unless it is 80.
func only(host string) autocert.HostPolicy {
	allowed := autocert.HostWhitelist(host)
	return func(ctx context.Context, asked string) error {
		return allowed(ctx, (&url.URL{Host: asked}).Hostname())
	}
}

// TLSConfig implements Source. Every client gets the one certificate, even one that names no host, as a health check by
// address does. Only Current orders it, or strangers could use up the failures that the authority allows.
func (a *ACME) TLSConfig() *tls.Config {
	config := a.manager.TLSConfig()
	config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if slices.Equal(hello.SupportedProtos, []string{acme.ALPNProto}) {
			// This is the authority's challenge.
			return a.manager.GetCertificate(hello)
		}
		select {
		case <-a.tried:
		case <-hello.Context().Done():
		}
		if !a.issued.Load() {
			return nil, errors.New("there is no certificate yet")
		}
		return a.getOrOrder()
	}
	return config
}

func (a *ACME) getOrOrder() (*tls.Certificate, error) {
	// Without such a suite, autocert would order a second certificate, for clients that know only RSA.
	return a.manager.GetCertificate(&tls.ClientHelloInfo{ServerName: a.config.Host, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}})
}

// HTTPHandler implements Source.
func (a *ACME) HTTPHandler(fallback http.Handler) http.Handler {
	return a.manager.HTTPHandler(fallback)
}

// Current implements Source. The server must be answering connections, since the authority makes one.
func (a *ACME) Current() (*x509.Certificate, error) {
	defer a.firstTry.Do(func() { close(a.tried) })
	pair, err := a.getOrOrder()
	switch {
	case err == nil:
		a.issued.Store(true)
		return pair.Leaf, nil
	// This is all that autocert tells of challenges that failed.
	case strings.Contains(err.Error(), "no viable challenge"):
		return nil, message.New("acme.unreachable", "Host", a.config.Host)
	default:
		return nil, message.New("acme.failed", "Directory", a.config.Directory, "Cause", err)
	}
}

// loggedCache reports the failures to save that autocert ignores. They would make each start order a new certificate.
type loggedCache struct{ autocert.Cache }

func (c loggedCache) Put(ctx context.Context, key string, data []byte) error {
	err := c.Cache.Put(ctx, key, data)
	if err != nil {
		slog.Error("cannot save what the certificate authority gave", "cause", err)
	}
	return err
}

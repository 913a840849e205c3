// Package certificatetest makes certificates for tests.
package certificatetest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"judge/internal/base/testenv"
)

// Pair is a self-signed certificate and its key, in PEM.
type Pair struct{ Certificate, Key []byte }

// New makes one for a host and for 127.0.0.1, which lasts 90 days.
func New(host string) Pair {
	key := testenv.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	start := time.Now().Add(-time.Minute)
	template := &x509.Certificate{DNSNames: []string{host}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotBefore: start, NotAfter: start.AddDate(0, 0, 90)}
	template.Subject.CommonName = host
	return Pair{
		Certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: testenv.Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))}),
		Key:         pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testenv.Must(x509.MarshalPKCS8PrivateKey(key))}),
	}
}

// Save writes cert.pem and key.pem into a folder.
func (p Pair) Save(t testing.TB, dir string) (certificatePath, keyPath string) {
	certificatePath, keyPath = filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	for path, content := range map[string][]byte{certificatePath: p.Certificate, keyPath: p.Key} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return certificatePath, keyPath
}

// Client trusts only a root, in PEM, and takes whatever it reaches for host. It follows no redirect.
func Client(t testing.TB, root []byte, host string, http2 bool) *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(root)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: host}, ForceAttemptHTTP2: http2}
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport, Timeout: time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

package certificate

import (
	"crypto/tls"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"judge/internal/base/testenv"
)

func TestVisitorsCauseNoOrders(t *testing.T) {
	var requests atomic.Int32
	authority := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer authority.Close()
	roots := filepath.Join(t.TempDir(), "roots.pem")
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authority.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	source := testenv.Must(NewACME(ACMEConfig{Host: "judge.test", Directory: authority.URL, RootsFile: roots, CacheDir: t.TempDir()}))
	if _, err := source.Current(); err == nil || requests.Swap(0) == 0 {
		t.Fatalf("the authority should have been asked, and have refused: %v", err)
	}
	// autocert takes a client of TLS 1.3 alone for one that needs RSA, and has no failure on record for that.
	for _, name := range []string{"", "judge.test"} {
		near, far := net.Pipe()
		go func() {
			defer far.Close()
			_ = tls.Client(far, &tls.Config{ServerName: name, MinVersion: tls.VersionTLS13, InsecureSkipVerify: true}).Handshake()
		}()
		err := tls.Server(near, source.TLSConfig()).Handshake()
		if near.Close(); err == nil || requests.Load() > 0 {
			t.Errorf("a visitor to %q got %v, and caused %d requests", name, err, requests.Load())
		}
	}
}

//go:build linux

package main

import (
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/base/certificate/certificatetest"
	"judge/internal/base/testenv"
)

const (
	acmeHost   = "judge.test"
	bindingKey = "c2hhcmVkIGJ5IHRoZSB0ZXN0IGFuZCBpdHMgb3duIHBlYmJsZSEhIQ=="
)

// authority is Pebble, Let's Encrypt's ACME server for tests, with a name server that leads every name to loopback.
type authority struct {
	*installation
	pebble *exec.Cmd
	// flags point a judge at it, and client trusts only what it issues.
	flags  []string
	client *http.Client
	// lifetime is that of its certificates, if not Pebble's five years.
	lifetime time.Duration
}

// newACMETrial leaves the authority to be started, once the test knows the addresses.
func newACMETrial(t *testing.T) *authority {
	testenv.Slow(t)
	t.Parallel()
	testenv.Tool(t, "pebble")
	dir := t.TempDir()
	return &authority{installation: &installation{t: t, dir: dir, data: filepath.Join(dir, "data"), address: freeAddress()}}
}

// open starts an authority that makes its challenges to the ports of these addresses.
func (a *authority) open(httpsAddress, httpAddress string, needsBinding bool) {
	own := certificatetest.New("localhost")
	certificatePath, keyPath := own.Save(a.t, a.dir)
	directory, management, names := freeAddress(), freeAddress(), freeAddress()
	port := func(address string) int { return apptest.Must(net.ResolveTCPAddr("tcp", address)).Port }
	a.write("only-c.yaml", []byte("[]"))
	a.write("pebble.json", fmt.Appendf(nil, `{"pebble": {"listenAddress": %q, "managementListenAddress": %q, "certificate": %q, "privateKey": %q,
		"tlsPort": %d, "httpPort": %d, "certificateValidityPeriod": %d, "externalAccountBindingRequired": %t, "externalAccountMACKeys": {"campus": %q}}}`,
		directory, management, certificatePath, keyPath, port(httpsAddress), port(httpAddress), int(a.lifetime.Seconds()), needsBinding,
		strings.TrimRight(bindingKey, "=")))
	a.start(exec.Command("pebble-challtestsrv", "-dns01", names, "-management", freeAddress(), "-defaultIPv6", "", "-http01", "", "-https01", "", "-tlsalpn01", ""))
	a.pebble = exec.Command("pebble", "-strict", "-config", filepath.Join(a.dir, "pebble.json"), "-dnsserver", names)
	a.pebble.Env = []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"}
	a.start(a.pebble)
	var root []byte
	toPebble := certificatetest.Client(a.t, own.Certificate, "localhost", false)
	apptest.Eventually(a.t, "Pebble and its name server answer", func() bool {
		root, _ = fetch(toPebble, "https://"+management+"/roots/0")
		return root != nil && listens(directory) && listens(names)
	})
	a.client = certificatetest.Client(a.t, root, acmeHost, true)
	a.flags = []string{"--jobs", "0", "--public-url", "https://" + acmeHost, "--acme", "--acme-agree-terms", "--acme-email", "operator@judge.test",
		"--acme-directory", "https://" + directory + "/dir", "--acme-ca", certificatePath}
}

func listens(address string) bool {
	connection, err := net.Dial("tcp", address)
	return err == nil && connection.Close() == nil
}

// fetch gives nil if there is no answer.
func fetch(client *http.Client, url string) ([]byte, http.Header) {
	response, err := client.Get(url)
	if err != nil {
		return nil, nil
	}
	defer response.Body.Close()
	return apptest.Must(io.ReadAll(response.Body)), response.Header
}

// serveUntil returns once the judge's log has a text. No visitor comes before that.
func (a *authority) serveUntil(logged string, flags ...string) *exec.Cmd {
	log := apptest.Must(os.CreateTemp(a.dir, "log"))
	defer log.Close()
	server := a.command(append(append([]string{"serve", "--addr", a.address}, a.flags...), flags...)...)
	server.Stderr = log
	if err := server.Start(); err != nil {
		a.t.Fatal(err)
	}
	a.t.Cleanup(func() { kill(server); a.t.Logf("%s", apptest.Must(os.ReadFile(log.Name()))) })
	apptest.Eventually(a.t, "the log says "+logged, func() bool { return strings.Contains(string(apptest.Must(os.ReadFile(log.Name()))), logged) })
	return server
}

// served is the certificate with which the judge answers a client that trusts only the authority.
func (a *authority) served() *x509.Certificate {
	response, err := a.client.Get("https://" + a.address + "/healthz")
	if err != nil {
		a.t.Fatal(err)
	}
	defer a.client.CloseIdleConnections()
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.ProtoMajor != 2 {
		a.t.Errorf("got %s over %s", response.Status, response.Proto)
	}
	return response.TLS.PeerCertificates[0]
}

func TestACMEOnTheHTTPSPortAlone(t *testing.T) {
	a := newACMETrial(t)
	a.open(a.address, freeAddress(), false)
	server := a.serveUntil("serving HTTPS")
	first := a.served()

	kill(a.pebble)
	a.stopGracefully(server)
	a.serveUntil("serving HTTPS")
	if !a.served().Equal(first) {
		t.Error("a restart should keep the certificate")
	}
}

func TestACMEOverPlainHTTPWithAnAccountBinding(t *testing.T) {
	testenv.Soak(t)
	a, plain := newACMETrial(t), freeAddress()
	a.open(freeAddress(), plain, true)
	a.stopGracefully(a.serveUntil("externalAccountRequired"))
	a.serveUntil("serving HTTPS", "--redirect-addr", plain, "--acme-eab-id", "campus", "--acme-eab-key", bindingKey)
	a.served()
	if _, header := fetch(a.client, "http://"+plain+"/join?code=1"); header.Get("Location") != "https://judge.test/join?code=1" {
		t.Errorf("plain HTTP gives %v", header)
	}
}

func TestACMERenewsWhileItServes(t *testing.T) {
	testenv.Soak(t)
	a := newACMETrial(t)
	a.lifetime = 30 * time.Second
	a.open(a.address, freeAddress(), false)
	a.serveUntil("serving HTTPS")
	// The client refuses an expired certificate, so this fails unless the new one comes in time.
	for first := a.served(); a.served().Equal(first); time.Sleep(time.Second) {
		if time.Until(first.NotAfter) > a.lifetime {
			t.Fatalf("Pebble's certificate lasts until %s", first.NotAfter)
		}
	}
}

func TestACMEFailuresAreLoggedWithTheirCause(t *testing.T) {
	testenv.Soak(t)
	a := newACMETrial(t)
	a.open(freeAddress(), freeAddress(), false)
	a.stopGracefully(a.serveUntil("could not confirm that this machine is judge.test"))
	kill(a.pebble)
	a.stopGracefully(a.serveUntil("connection refused"))
}

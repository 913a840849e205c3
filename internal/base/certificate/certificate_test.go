package certificate

import (
	"bytes"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"judge/internal/base/certificate/certificatetest"
	"judge/internal/base/testenv"
)

type pair = certificatetest.Pair

func TestFilesAsPeopleSaveThem(t *testing.T) {
	own, other := certificatetest.New("judge.example"), certificatetest.New("issuer.example")
	notepad := func(text []byte) []byte {
		return append([]byte("\uFEFF"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
	}
	block, _ := pem.Decode(own.Certificate)
	for name, c := range map[string]struct {
		chain, key []byte
		refusal    string
	}{
		"a chain":                  {slices.Concat(own.Certificate, other.Certificate), own.Key, ""},
		"from Notepad":             {slices.Concat(notepad(own.Certificate), notepad(other.Certificate)), notepad(own.Key), ""},
		"joined with no line end":  {slices.Concat(bytes.TrimSpace(own.Certificate), other.Certificate), own.Key, ""},
		"both in one file":         {slices.Concat(own.Key, own.Certificate), slices.Concat(own.Certificate, own.Key), ""},
		"at the limit":             {slices.Concat(own.Certificate, bytes.Repeat([]byte("\n"), maxFileSize-len(own.Certificate))), own.Key, ""},
		"past the limit":           {bytes.Repeat([]byte("\n"), maxFileSize+1), own.Key, "larger than 1 MiB"},
		"another's key":            {own.Certificate, other.Key, "private key does not match"},
		"the issuer first":         {slices.Concat(other.Certificate, own.Certificate), own.Key, "must come first"},
		"swapped":                  {own.Key, own.Certificate, "cert.pem holds no certificate"},
		"not in PEM":               {block.Bytes, own.Key, "cert.pem holds no certificate"},
		"an empty key":             {own.Certificate, nil, "key.pem holds no private key"},
		"a passphrase":             {own.Certificate, bytes.ReplaceAll(own.Key, []byte("PRIVATE"), []byte("ENCRYPTED PRIVATE")), "needs a passphrase"},
		"a passphrase, of old use": {own.Certificate, bytes.Replace(own.Key, []byte("-\n"), []byte("-\nDEK-Info: AES-128-CBC,00\n\n"), 1), "needs a passphrase"},
	} {
		files, err := OpenFiles(pair{Certificate: c.chain, Key: c.key}.Save(t, t.TempDir()))
		switch {
		case c.refusal != "":
			if err == nil || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%s: got %v, want a refusal with %q", name, err, c.refusal)
			}
		case err != nil:
			t.Errorf("%s: %v", name, err)
		case files.current.Leaf.DNSNames[0] != "judge.example" || len(files.current.Certificate) != bytes.Count(c.chain, []byte("BEGIN CERT")):
			t.Errorf("%s: serves %v in a chain of %d", name, files.current.Leaf.DNSNames, len(files.current.Certificate))
		}
	}
}

func TestAFileThatCannotBeReadIsNamed(t *testing.T) {
	dir := t.TempDir()
	chain, _ := certificatetest.New("judge.example").Save(t, dir)
	for key, cause := range map[string]string{filepath.Join(dir, "none.pem"): "no such file", dir: "is a directory"} {
		if _, err := OpenFiles(chain, key); err == nil || !strings.Contains(err.Error(), key+": "+cause) {
			t.Errorf("%s gives %v, want %q", key, err, cause)
		}
	}
}

func TestARenewalIsTakenUpOnlyOnceItIsWhole(t *testing.T) {
	dir, old, renewed := t.TempDir(), certificatetest.New("old.example"), certificatetest.New("new.example")
	files := testenv.Must(OpenFiles(old.Save(t, dir)))
	expect := func(when, want string) {
		t.Helper()
		files.readAt = files.readAt.Add(-rereadAfter)
		if got := testenv.Must(files.TLSConfig().GetCertificate(nil)).Leaf.DNSNames[0]; got != want {
			t.Errorf("%s, it serves %s, want %s", when, got, want)
		}
	}
	pair{Certificate: renewed.Certificate, Key: old.Key}.Save(t, dir)
	expect("between the two writes", "old.example")
	renewed.Save(t, dir)
	expect("after both", "new.example")
	_ = os.RemoveAll(dir)
	expect("with the files gone", "new.example")
}

func TestFaultsThatBrowsersWouldRefuse(t *testing.T) {
	leaf := testenv.Must(OpenFiles(certificatetest.New("judge.example").Save(t, t.TempDir()))).current.Leaf
	for _, c := range []struct {
		day         int
		host, fault string
	}{{0, "judge.example", ""}, {70, "", ""}, {80, "", "expires soon"}, {91, "", "has expired"}, {-1, "", "clock"}, {0, "other.example", "not for other.example"}} {
		if got := faultOf(leaf, c.host, time.Now().AddDate(0, 0, c.day)); !strings.Contains(got, c.fault) || (got == "") != (c.fault == "") {
			t.Errorf("on day %d for %q: got %q, want %q", c.day, c.host, got, c.fault)
		}
	}
}

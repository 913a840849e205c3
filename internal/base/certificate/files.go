package certificate

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"judge/internal/base/message"
)

const (
	maxFileSize = 1 << 20
	// rereadAfter keeps a rush of connections from reading the files for each one.
	rereadAfter = time.Second
)

// Files is a certificate that someone else renews. When its files change, new connections get the new one.
type Files struct {
	chainPath, keyPath string

	mutex   sync.Mutex
	current *tls.Certificate
	readAt  time.Time
	// trouble is the last failure to read them again, which is logged only once.
	trouble string
}

// OpenFiles reads a chain of certificates and its key, both in PEM. They may be in one file.
func OpenFiles(chainPath, keyPath string) (*Files, error) {
	pair, err := loadPair(chainPath, keyPath)
	if err != nil {
		return nil, err
	}
	return &Files{chainPath: chainPath, keyPath: keyPath, current: pair, readAt: time.Now()}, nil
}

// TLSConfig implements Source.
func (f *Files) TLSConfig() *tls.Config {
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.latest(), nil }}
}

// HTTPHandler implements Source.
func (f *Files) HTTPHandler(fallback http.Handler) http.Handler { return fallback }

// Current implements Source.
func (f *Files) Current() (*x509.Certificate, error) { return f.latest().Leaf, nil }

// latest keeps the last good pair while the files are unusable, as they are between the two writes of a renewal.
func (f *Files) latest() *tls.Certificate {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if time.Since(f.readAt) < rereadAfter {
		return f.current
	}
	f.readAt = time.Now()
	pair, err := loadPair(f.chainPath, f.keyPath)
	if err != nil {
		if err.Error() != f.trouble {
			slog.Warn("keeping the certificate that is in use", "cause", err)
		}
		f.trouble = err.Error()
		return f.current
	}
	if !pair.Leaf.Equal(f.current.Leaf) {
		slog.Info("took up a new certificate", "file", f.chainPath, "expires", pair.Leaf.NotAfter)
	}
	f.current, f.trouble = pair, ""
	return pair
}

func loadPair(chainPath, keyPath string) (*tls.Certificate, error) {
	chain, err := readPEM(chainPath, "CERTIFICATE", "https.no-certificate")
	if err != nil {
		return nil, err
	}
	key, err := readPEM(keyPath, "PRIVATE KEY", "https.no-key")
	if err != nil {
		return nil, err
	}
	if _, encrypted := key[0].Headers["DEK-Info"]; encrypted || strings.HasPrefix(key[0].Type, "ENCRYPTED") {
		return nil, message.New("https.encrypted-key", "Path", keyPath)
	}
	pair, err := tls.X509KeyPair(encode(chain), encode(key))
	if err != nil {
		return nil, message.New("https.bad-pair", "Certificate", chainPath, "Key", keyPath, "Cause", strings.TrimPrefix(err.Error(), "tls: "))
	}
	return &pair, nil
}

// readPEM gives a file's blocks of one kind. If it has none, the error is the message of that id.
func readPEM(path, kind, idIfNone string) (blocks []*pem.Block, err error) {
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	// Notepad starts a file with a byte order mark, and files that were joined may have no line break between them.
	// Either would hide a block.
	content = bytes.ReplaceAll(content, []byte("\uFEFF"), nil)
	content = bytes.ReplaceAll(content, []byte("-----BEGIN "), []byte("\n-----BEGIN "))
	for block, rest := pem.Decode(content); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, kind) {
			blocks = append(blocks, block)
		}
	}
	if len(blocks) == 0 {
		return nil, message.New(idIfNone, "Path", path)
	}
	return blocks, nil
}

func readFile(path string) (content []byte, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		content, err = io.ReadAll(io.LimitReader(file, maxFileSize+1))
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, message.New("https.not-permitted", "Path", path)
	case err != nil:
		return nil, message.New("command.cannot-read", "Path", path, "Cause", errors.Unwrap(err))
	case len(content) > maxFileSize:
		return nil, message.New("https.too-large", "Path", path)
	}
	return content, nil
}

func encode(blocks []*pem.Block) (text []byte) {
	for _, block := range blocks {
		text = append(text, pem.EncodeToMemory(block)...)
	}
	return text
}

package web

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
)

// Answers can hold secrets, such as a new token, so they are kept only in memory, and not for long. After that, the
// database still knows that the form was acted on.
const (
	keptAnswers    = 2000
	answerLifetime = time.Hour
)

var errAlreadySent = &httpError{http.StatusConflict, message.New("form.already-sent")}

// answer is a response that can be sent again.
type answer struct {
	at     time.Time
	status int
	header http.Header
	body   []byte
}

// once lets a form act one time, however often it is sent.
func (s *Server) once(r route, act echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if r.page == nil || c.FormValue(idField) == "" {
			return act(c)
		}
		// A form that signs someone in can come again with the session that it has just begun.
		sender := ""
		if r.audience > anyone {
			sender = actorOf(c).ID
		}
		fingerprint, err := fingerprintOf(c.Request(), sender)
		if err != nil {
			return err
		}
		unlock, err := s.locks.lock(ctxOf(c), fingerprint)
		if err != nil {
			return err
		}
		defer unlock()
		if first, ok := s.answers.Get(fingerprint); ok && s.stillHolds(ctxOf(c), first) {
			maps.Copy(c.Response().Header(), first.header.Clone())
			return c.Blob(first.status, first.header.Get(echo.HeaderContentType), first.body)
		}
		if acted, err := s.app.HasReceipt(ctxOf(c), fingerprint); err != nil {
			return err
		} else if acted && sender != "" {
			return errAlreadySent
		}
		return s.actAndRemember(c, fingerprint, act)
	}
}

// actAndRemember keeps no refusal and no preview, since sending those again does no harm and may now end otherwise.
func (s *Server) actAndRemember(c echo.Context, fingerprint string, act echo.HandlerFunc) error {
	response := c.Response()
	copied := &copyingWriter{ResponseWriter: response.Writer}
	response.Writer = copied
	defer func() { response.Writer = copied.ResponseWriter }()
	c.SetRequest(c.Request().WithContext(s.app.WithReceipt(ctxOf(c), fingerprint)))
	if err := act(c); err != nil {
		return err
	}
	acted, err := s.app.HasReceipt(ctxOf(c), fingerprint)
	if response.Header().Get(echo.HeaderLocation) != "" || acted && response.Status == http.StatusOK {
		s.answers.Add(fingerprint, answer{at: s.app.Now(), status: response.Status, header: response.Header().Clone(), body: copied.body})
	}
	return err
}

// stillHolds is false for an answer that is old, or that began a session which has ended since.
func (s *Server) stillHolds(ctx context.Context, a answer) bool {
	for _, cookie := range (&http.Response{Header: a.header}).Cookies() {
		if cookie.Name != sessionCookie {
			continue
		}
		if _, err := s.app.Accounts.SessionActor(ctx, cookie.Value); err != nil {
			return false
		}
	}
	return s.app.Now().Sub(a.at) < answerLifetime
}

// fingerprintOf is equal for requests in which one sender sends the same form, files included, from the same page.
func fingerprintOf(request *http.Request, sender string) (string, error) {
	sum, fields := sha256.New(), maps.Clone(request.Form)
	fields.Del(csrfField)
	fmt.Fprintf(sum, "%q %q %q", sender, request.URL.Path, fields)
	if request.MultipartForm != nil {
		for _, name := range slices.Sorted(maps.Keys(request.MultipartForm.File)) {
			for _, header := range request.MultipartForm.File[name] {
				file, err := header.Open()
				if err != nil {
					return "", err
				}
				fmt.Fprintf(sum, "%q %d", header.Header.Get(echo.HeaderContentDisposition), header.Size)
				_, err = io.Copy(sum, file)
				if file.Close(); err != nil {
					return "", err
				}
			}
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// copyingWriter keeps the whole body even if the client has gone, as the first of a double click has.
type copyingWriter struct {
	http.ResponseWriter
	body []byte
}

func (w *copyingWriter) Write(part []byte) (int, error) {
	w.body = append(w.body, part...)
	_, _ = w.ResponseWriter.Write(part)
	return len(part), nil
}

// Unwrap lets http.ResponseController reach the connection.
func (w *copyingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// namedLocks has a lock for any name, and holds memory only for those that are locked.
type namedLocks struct{ held sync.Map }

func (l *namedLocks) lock(ctx context.Context, name string) (unlock func(), err error) {
	for released := make(chan struct{}); ; {
		other, taken := l.held.LoadOrStore(name, released)
		if !taken {
			return func() {
				l.held.Delete(name)
				close(released)
			}, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

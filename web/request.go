package web

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/value/program"
)

const (
	// formMemory is how much of an upload stays in memory; the rest goes to a temporary file.
	formMemory = 1 << 20
	// A body may take bodyTimeout, and a second more for each slowestBytesPerSecond that it declares.
	bodyTimeout           = 20 * time.Second
	slowestBytesPerSecond = 64 << 10
)

// readBody parses a POST's body, within limits of size and time. go.mod sets the limits on the number of fields.
// Call discardUploads afterwards, even after an error.
func readBody(c echo.Context, limit int64) error {
	if limit == sourceBodyLimit && mayCarryProject(c) {
		limit = bundle.MaxProjectBytes
	}
	switch err := parseBody(c, limit); {
	case errors.As(err, new(*http.MaxBytesError)):
		return &httpError{http.StatusRequestEntityTooLarge, tooLarge(limit)}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return &httpError{http.StatusRequestTimeout, message.New("error.slow-body")}
	case errors.Is(err, multipart.ErrMessageTooLarge):
		return &httpError{http.StatusRequestEntityTooLarge, message.New("error.too-many-parts")}
	case err == nil, store.OutOfSpace(err):
		return err
	default:
		return &httpError{http.StatusBadRequest, message.New("error.bad-body", "Cause", err)}
	}
}

// mayCarryProject is true of a member's upload. A project's folder holds much more than the program that is kept of it.
func mayCarryProject(c echo.Context) bool {
	return actorOf(c).MustBeSignedIn() == nil && strings.HasPrefix(c.Request().Header.Get(echo.HeaderContentType), echo.MIMEMultipartForm)
}

func discardUploads(c echo.Context) {
	if uploaded := c.Request().MultipartForm; uploaded != nil {
		_ = uploaded.RemoveAll()
	}
}

func tooLarge(limit int64) message.Message {
	if limit == sourceBodyLimit || limit == bundle.MaxProjectBytes {
		return message.New("error.too-large-source", "Limit", byteSize(limit), "LimitKiB", program.MaxSourceBytes>>10)
	}
	return message.New("error.too-large", "Limit", byteSize(limit))
}

func parseBody(c echo.Context, limit int64) error {
	request := c.Request()
	if request.ContentLength > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	limitBody(c, limit)
	if err := request.ParseForm(); err != nil {
		return err
	}
	if err := request.ParseMultipartForm(formMemory); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return err
	}
	_ = http.NewResponseController(c.Response().Writer).SetReadDeadline(time.Time{})
	return nil
}

func limitBody(c echo.Context, limit int64) {
	request := c.Request()
	request.Body = http.MaxBytesReader(c.Response().Writer, request.Body, limit)
	allowed := bodyTimeout + time.Duration(min(limit, max(0, request.ContentLength))/slowestBytesPerSecond)*time.Second
	_ = http.NewResponseController(c.Response().Writer).SetReadDeadline(time.Now().Add(allowed))
}

func fileHeaders(c echo.Context, name string) []*multipart.FileHeader {
	if form := c.Request().MultipartForm; form != nil {
		return form.File[name]
	}
	return nil
}

// uploads are a field's files. They can be read until the request ends.
func uploads(c echo.Context, name string) (files []bundle.Upload) {
	for _, header := range fileHeaders(c, name) {
		files = append(files, bundle.Upload{Name: header.Filename, Size: header.Size, Content: uploadContent{header}})
	}
	return files
}

// uploadContent is open only during a read, since a folder may have more files than a process may hold open.
type uploadContent struct{ header *multipart.FileHeader }

func (u uploadContent) ReadAt(buffer []byte, offset int64) (int, error) {
	file, err := u.header.Open()
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(buffer, offset)
}

// localPath keeps a redirect on this site.
func localPath(target string) string {
	if parsed, err := url.Parse(target); err != nil || parsed.Host != "" || !strings.HasPrefix(target, "/") ||
		strings.HasPrefix(target, "//") || strings.Contains(target, `\`) {
		return "/"
	}
	return target
}

// download starts a response that the browser saves under the name.
func download(c echo.Context, name, contentType string) io.Writer {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, contentType)
	header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": strings.ReplaceAll(name, "/", "-")}))
	return c.Response()
}

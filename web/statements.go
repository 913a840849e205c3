package web

import (
	"html/template"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/core/problemset"
	"judge/internal/judging/statement"
	"judge/internal/value/problem"
)

// statementView is a statement in one of its languages.
type statementView struct {
	problem.Statement
	Text problem.StatementText
	// HTML is for a Markdown text.
	HTML template.HTML
	base string
}

// URL is the address of one of the statement's files.
func (v statementView) URL(name string) string { return statement.FileURL(v.base, name) }

func filesPath(p problemset.View) string { return "/problems/" + p.ID + "/files/" }

// otherFilesPath is where the files of an earlier revision or of a preview are; see statements.Service.UnpublishedFile.
func otherFilesPath(p problemset.View, which string) string {
	return "/problems/" + p.ID + "/other-files/" + which + "/"
}

// newStatementView takes the address that the names of the statement's files are added to.
func newStatementView(base string, s problem.Statement, text problem.StatementText) (v statementView, err error) {
	v = statementView{Statement: s, Text: text, base: base}
	if text.Format == problem.Markdown {
		v.HTML, err = statement.Render(text, s, v.base)
	}
	return v, err
}

// statementOf returns the statement in the wanted language if it has it, or else in the reader's.
func (s *Server) statementOf(c echo.Context, p problemset.View, wanted string) (statementView, error) {
	stored, err := s.app.Statements.Current(ctxOf(c), p)
	if err != nil {
		return statementView{}, err
	}
	return newStatementView(filesPath(p), stored, stored.Choose(wanted, string(localeOf(c))))
}

func (s *Server) statementFile(c echo.Context) error {
	return sendStatementFile(c, func(name string) (*os.File, error) {
		return s.app.Statements.File(ctxOf(c), actorOf(c), c.Param("problem"), name)
	})
}

func (s *Server) otherStatementFile(c echo.Context) error {
	return sendStatementFile(c, func(name string) (*os.File, error) {
		return s.app.Statements.UnpublishedFile(ctxOf(c), actorOf(c), c.Param("problem"), c.Param("which"), name)
	})
}

// sendStatementFile lets nothing in a file run: a picture is sandboxed, and what is neither that nor a PDF is a download.
func sendStatementFile(c echo.Context, open func(name string) (*os.File, error)) error {
	name := c.Param("*")
	if unescaped, err := url.PathUnescape(name); err == nil && c.Request().URL.RawPath != "" {
		name = unescaped
	}
	file, err := open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	header, extension := c.Response().Header(), strings.ToLower(path.Ext(name))
	switch {
	case problem.IsImage(name):
		header.Set(echo.HeaderContentSecurityPolicy, "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	case extension == ".pdf":
		// Browsers will not show a PDF that is sandboxed, and run its scripts apart from any page.
		header.Set(echo.HeaderContentSecurityPolicy, "frame-ancestors 'self'")
		header.Set(echo.HeaderXFrameOptions, "SAMEORIGIN")
	default:
		_, err = io.Copy(download(c, path.Base(name), echo.MIMEOctetStream), file)
		return err
	}
	return c.Stream(http.StatusOK, mime.TypeByExtension(extension), file)
}

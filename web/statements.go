package web

import (
	"html/template"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/app"
	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/statement"
)

// statementView is a statement in one of its languages.
type statementView struct {
	job.Statement
	Text job.Text
	// HTML is for a Markdown text.
	HTML template.HTML
	base string
}

// URL is the address of one of the statement's files.
func (v statementView) URL(name string) string { return statement.FileURL(v.base, name) }

func newStatementView(p app.Problem, s job.Statement, text job.Text) (v statementView, err error) {
	v = statementView{Statement: s, Text: text, base: "/problems/" + p.ID + "/files/"}
	if text.Format == job.Markdown {
		v.HTML, err = statement.Render(text, s, v.base)
	}
	return v, err
}

// statementOf is in the language that the address asks for, or else the reader's.
func (s *Server) statementOf(c echo.Context, p app.Problem) (statementView, error) {
	stored, err := s.app.Statement(ctxOf(c), p)
	if err != nil {
		return statementView{}, err
	}
	return newStatementView(p, stored, stored.Choose(c.QueryParam("lang"), string(localeOf(c))))
}

// statementFile lets nothing in a file run: a picture is sandboxed, and what is neither that nor a PDF is a download.
func (s *Server) statementFile(c echo.Context) error {
	name := c.Param("*")
	if unescaped, err := url.PathUnescape(name); err == nil && c.Request().URL.RawPath != "" {
		name = unescaped
	}
	file, err := s.app.StatementFile(ctxOf(c), actorOf(c), c.Param("problem"), name)
	if err != nil {
		return err
	}
	defer file.Close()
	header, extension := c.Response().Header(), strings.ToLower(path.Ext(name))
	switch {
	case job.IsImage(name):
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

type editView struct {
	Problem   app.Problem
	Statement statementView
	Warning   message.Message
}

func (s *Server) editPage(c echo.Context) (err error) {
	var v editView
	if v.Problem, err = s.problemOf(c); err != nil {
		return err
	}
	if !v.Problem.Custom() {
		return app.ErrNotFound
	}
	v.Statement, err = s.statementOf(c, v.Problem)
	return render(s, c, "edit", v, err)
}

func (s *Server) editStatement(c echo.Context) error {
	files, done, err := uploads(c, "files")
	defer done()
	if err != nil {
		return err
	}
	edit := app.StatementEdit{
		Title: c.FormValue("title"), Add: files, Remove: c.Request().Form["remove"], Preview: c.FormValue("preview") != "",
		Text: job.Text{Language: strings.TrimSpace(c.FormValue("lang")), Format: job.TextFormat(c.FormValue("format")), Source: typed(c, "text")},
	}
	edited, err := s.app.EditStatement(ctxOf(c), actorOf(c), c.Param("problem"), edit)
	if err != nil || !edit.Preview && edited.Warning.IsZero() {
		return then(c, err, problemPath(c, "/edit?done=saved&lang="+url.QueryEscape(edit.Text.Language)), s.editPage)
	}
	v := editView{Warning: edited.Warning}
	if v.Problem, err = s.problemOf(c); err == nil {
		v.Statement, err = newStatementView(v.Problem, edited.Statement, edited.Choose(edit.Text.Language))
	}
	c.Set(keepFormKey, true)
	return render(s, c, "edit", v, err)
}

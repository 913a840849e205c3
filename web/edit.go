package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/statements"
	"judge/internal/value/problem"
)

type editView struct {
	Problem problemset.View
	Saved   problem.Statement
	// Language is that of the saved text that the form started from. The form may name another to save it under.
	Language string
	Pending  statements.PendingFiles
	// Statement is what the side of the page shows: the saved one or, if Previewing, the edited one.
	Statement  statementView
	Previewing bool
	Warning    message.Message
}

// SavedText is what the form's fields start from. A PDF has no text to edit.
func (v editView) SavedText() problem.StatementText {
	at := slices.IndexFunc(v.Saved.Texts, func(t problem.StatementText) bool { return t.Language == v.Language && t.Format != problem.PDF })
	if at < 0 {
		return problem.StatementText{Language: v.Language, Format: problem.Markdown}
	}
	return v.Saved.Texts[at]
}

// listedFile is a row of the form's list of files.
type listedFile struct {
	Name, URL string
	Pending   bool
}

// Files lists the saved files and the pending ones. A pending file stands in for a saved one of its name.
func (v editView) Files() (files []listedFile) {
	saved, pending := statementView{base: filesPath(v.Problem)}, statementView{base: v.previewPath()}
	for _, file := range slices.Concat(v.Saved.Files, v.Saved.Attachments) {
		if !slices.ContainsFunc(v.Pending.Files, func(f blob.File) bool { return f.Path == file.Path }) {
			files = append(files, listedFile{Name: file.Path, URL: saved.URL(file.Path)})
		}
	}
	for _, file := range v.Pending.Files {
		files = append(files, listedFile{Name: file.Path, URL: pending.URL(file.Path), Pending: true})
	}
	return files
}

func (v editView) previewPath() string {
	if v.Pending.Key == "" {
		return filesPath(v.Problem)
	}
	return otherFilesPath(v.Problem, string(v.Pending.Key))
}

// holdUploads adds the form's uploads to its pending files, which it then names in their place.
func (s *Server) holdUploads(c echo.Context) (statements.PendingFiles, error) {
	pending, err := s.app.Statements.PendingFiles(actorOf(c), blob.Hash(c.FormValue("pending")), uploads(c, "files"))
	if err == nil {
		uploadIsKept(c, "files")
	}
	return pending, err
}

func (s *Server) editViewOf(c echo.Context) (v editView, err error) {
	if v.Problem, err = s.problemOf(c); err != nil {
		return v, err
	}
	if !v.Problem.Custom() {
		return v, store.ErrNotFound
	}
	if v.Saved, err = s.app.Statements.Current(ctxOf(c), v.Problem); err != nil {
		return v, err
	}
	v.Language = cmp.Or(c.FormValue("shown"), v.Saved.Choose(c.FormValue("lang"), string(localeOf(c))).Language)
	if sentFormOf(c).again {
		// An upload that is refused is the reason for showing the form again, or is listed as one to choose again.
		v.Pending, _ = s.holdUploads(c)
		c.Request().Form.Set("pending", string(v.Pending.Key))
	}
	v.Statement, err = newStatementView(filesPath(v.Problem), v.Saved, v.Saved.Choose(v.Language))
	return v, err
}

func (s *Server) editPage(c echo.Context) error {
	v, err := s.editViewOf(c)
	return render(s, c, "edit", v, err)
}

func (s *Server) editStatement(c echo.Context) error {
	pending, err := s.holdUploads(c)
	if err != nil {
		return err
	}
	edit := statements.Edit{
		Title: c.FormValue("title"), Pending: pending.Key, Remove: c.Request().Form["remove"], Preview: c.FormValue("preview") != "",
		Text: problem.StatementText{Language: strings.TrimSpace(c.FormValue("lang")), Format: problem.TextFormat(c.FormValue("format")), Source: typed(c, "text")},
	}
	edit.KeepFiles = !c.Request().Form.Has("pending")
	if !checked(c, "replace") {
		edit.Shown = c.FormValue("shown")
	}
	edited, err := s.app.Statements.Edit(ctxOf(c), actorOf(c), c.Param("problem"), edit)
	switch {
	case err != nil:
		return err
	case edit.Preview:
		return showAgain(c, http.StatusOK, message.Message{}, func(c echo.Context) error { return s.showPreview(c, edit, edited) })
	case edited.Warning.IsZero():
		return c.Redirect(http.StatusSeeOther, problemPath(c, "/edit?done=saved&lang="+url.QueryEscape(edit.Text.Language)))
	}
	c.Request().Form.Set("shown", edit.Text.Language)
	v, err := s.editViewOf(c)
	v.Warning = edited.Warning
	return render(s, c, "edit", v, err)
}

func (s *Server) showPreview(c echo.Context, edit statements.Edit, edited statements.Edited) error {
	v, err := s.editViewOf(c)
	if err == nil {
		v.Previewing, v.Warning = true, edited.Warning
		v.Statement, err = newStatementView(v.previewPath(), edited.Statement, edited.Choose(edit.Text.Language))
	}
	return render(s, c, "edit", v, err)
}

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

type statementForm struct {
	Title    string             `form:"title"`
	Language string             `form:"lang"`
	Format   problem.TextFormat `form:"format"`
	Text     textarea           `form:"text"`
	Remove   []string           `form:"remove"`
	Preview  checkbox           `form:"preview"`
	// Shown is the language of the text that the form started from. Replace agrees to overwrite another language's.
	Shown   string   `form:"shown"`
	Replace checkbox `form:"replace"`
	// Pending is the key of the files that were uploaded for a preview and are not saved yet.
	Pending blob.Hash `form:"pending"`
}

// holdUploads adds the form's uploads to its pending files, which it then names in their place.
func (s *Server) holdUploads(c echo.Context, form statementForm) (statements.PendingFiles, error) {
	pending, err := s.app.Statements.PendingFiles(actorOf(c), form.Pending, uploads(c, "files"))
	if err == nil {
		uploadIsKept(c, "files")
	}
	return pending, err
}

func (s *Server) editViewOf(c echo.Context, form statementForm) (v editView, err error) {
	if v.Problem, err = s.problemOf(c); err != nil {
		return v, err
	}
	if !v.Problem.Custom() {
		return v, store.ErrNotFound
	}
	if v.Saved, err = s.app.Statements.Current(ctxOf(c), v.Problem); err != nil {
		return v, err
	}
	v.Language = cmp.Or(form.Shown, v.Saved.Choose(form.Language, string(localeOf(c))).Language)
	if sentFormOf(c).again {
		// An upload that is refused is the reason for showing the form again, or is listed as one to choose again.
		v.Pending, _ = s.holdUploads(c, form)
		c.Request().Form.Set("pending", string(v.Pending.Key))
	}
	v.Statement, err = newStatementView(filesPath(v.Problem), v.Saved, v.Saved.Choose(v.Language))
	return v, err
}

func (s *Server) editPage(c echo.Context, form statementForm) error {
	v, err := s.editViewOf(c, form)
	return render(s, c, "edit", v, err)
}

func (s *Server) editStatement(c echo.Context, form statementForm) error {
	pending, err := s.holdUploads(c, form)
	if err != nil {
		return err
	}
	edit := statements.Edit{
		Title: form.Title, Pending: pending.Key, Remove: form.Remove, Preview: bool(form.Preview),
		Text: problem.StatementText{Language: strings.TrimSpace(form.Language), Format: form.Format, Source: form.Text.text()},
	}
	// A client of format 1 has no such field, and expects a preview to save its uploads.
	edit.KeepFiles = !c.Request().Form.Has("pending")
	if !form.Replace {
		edit.Shown = form.Shown
	}
	edited, err := s.app.Statements.Edit(ctxOf(c), actorOf(c), c.Param("problem"), edit)
	switch {
	case err != nil:
		return err
	case edit.Preview:
		return showAgain(c, http.StatusOK, message.Message{}, func(c echo.Context) error { return s.showPreview(c, form, edit, edited) })
	case edited.Warning.IsZero():
		return c.Redirect(http.StatusSeeOther, problemPath(c, "/edit?done=saved&lang="+url.QueryEscape(edit.Text.Language)))
	}
	form.Shown = edit.Text.Language
	v, err := s.editViewOf(c, form)
	v.Warning = edited.Warning
	return render(s, c, "edit", v, err)
}

func (s *Server) showPreview(c echo.Context, form statementForm, edit statements.Edit, edited statements.Edited) error {
	v, err := s.editViewOf(c, form)
	if err == nil {
		v.Previewing, v.Warning = true, edited.Warning
		v.Statement, err = newStatementView(v.previewPath(), edited.Statement, edited.Choose(edit.Text.Language))
	}
	return render(s, c, "edit", v, err)
}

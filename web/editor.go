package web

import (
	"io"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/program"
)

// editor is the part of an instructor's form in which a program is given. Students have the workspace.
type editor struct {
	Languages      program.Languages
	Language, Text string
	// Encoding is the one that Text was read in, if it comes from a file that is not Unicode.
	Encoding textfile.Encoding
}

// with fills the editor with a source.
func (e editor) with(source program.Source) editor {
	e.Language, e.Text, e.Encoding = source.Language, readable(source), source.Encoding
	return e
}

// Digest lets the server tell whether the text that a page showed was edited.
func (editor) Digest(text string) string { return digest(textarea(text).text()) }

// errFileAndText refuses a form with both an upload and an edited text, since either may be the one that is meant.
var errFileAndText = message.New("workspace.file-and-text")

// editorFields are an editor's fields, apart from its upload, which is named file.
type editorFields struct {
	Language string   `form:"language"`
	Source   textarea `form:"source"`
	// Shown is the digest of the text that the page showed.
	Shown string `form:"shown"`
}

// editedSource reads an editor's fields. A page cannot fill in a file field, so it also puts an uploaded file's text,
// name and language into the request's form, for the page that shows the form again if it is refused.
func (s *Server) editedSource(c echo.Context) (program.Source, error) {
	form := c.Request().Form
	fields, err := bindValues[editorFields](c, form)
	if err != nil {
		return program.Source{}, err
	}
	source, err := sourceOf(c, fields.Language, fields.Source)
	if err != nil {
		return source, err
	}
	name := source.Main().Path
	if name == "" {
		if source.Language == "" && source.Check() == nil {
			err = message.New("source.choose-language")
		}
		return source, err
	}
	if typed := fields.Source.text(); strings.TrimSpace(typed) != "" && digest(typed) != fields.Shown && typed != readable(source) {
		return source, errFileAndText
	}
	if source.Check() == nil {
		form.Set("source", readable(source))
		form.Set("read-as", string(source.Encoding))
		uploadIsKept(c, "file")
	}
	if language, unknown := s.app.Languages().Choose(source.Language, name); unknown == nil {
		form.Set("language", language.ID)
		form.Set("name", name)
	}
	return source, nil
}

// sourceOf returns the file that was uploaded in the field named file or, if there is none, the pasted text.
func sourceOf(c echo.Context, language string, pasted textarea) (program.Source, error) {
	files := uploads(c, "file")
	if len(files) == 0 {
		return program.SingleFile("", language, []byte(pasted.text())), nil
	}
	content, err := io.ReadAll(io.NewSectionReader(files[0].Content, 0, program.MaxSourceBytes+1))
	return program.SingleFile(files[0].Name, language, content).WithEncoding(actorOf(c).Encoding), err
}

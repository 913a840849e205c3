package web

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/program"
)

// editedFile is a file as the workspace holds it.
type editedFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Original is the file's bytes in base64, if they are not those of Text. It stands for the file until Text is edited,
	// so that passing through the editor changes no picture, no line end and no encoding.
	Original string `json:"original"`
	Binary   bool   `json:"binary"`
}

// editedCode is a program as the workspace holds it. It has at least one file.
type editedCode struct {
	Language string            `json:"language"`
	Files    []editedFile      `json:"files"`
	Encoding textfile.Encoding `json:"encoding"`
}

func newEditedCode(source program.Source) editedCode {
	code := editedCode{Language: source.Language, Encoding: source.Encoding}
	for _, file := range source.Files {
		text, err := source.TextOf(file)
		edited := editedFile{Path: textfile.Printable([]byte(file.Path)), Text: string(text.Content), Binary: err != nil}
		if edited.Text != string(file.Content) {
			edited.Original = base64.StdEncoding.EncodeToString(file.Content)
		}
		code.Files = append(code.Files, edited)
	}
	if len(code.Files) == 0 {
		code.Files = []editedFile{{}}
	}
	return code
}

// source is the reverse of newEditedCode.
func (code editedCode) source() program.Source {
	originals := program.Source{Language: code.Language, Encoding: code.Encoding}
	for _, file := range code.Files {
		content, _ := base64.StdEncoding.DecodeString(file.Original) // What is not base64 will not match the text.
		originals.Files = append(originals.Files, program.File{Path: file.Path, Content: content})
	}
	source := originals
	source.Files = slices.Clone(originals.Files)
	for i, file := range code.Files {
		if text, _ := originals.TextOf(originals.Files[i]); string(text.Content) != file.Text {
			source.Files[i].Content = []byte(file.Text)
		}
	}
	return source.WithEncoding(code.Encoding)
}

// Digest lets the server tell whether a page's text was edited.
func (code editedCode) Digest() string {
	var texts []string
	for _, file := range code.Files {
		texts = append(texts, file.Text)
	}
	return digest(fmt.Sprintf("%q", texts))
}

func (code editedCode) isBlank() bool {
	return !slices.ContainsFunc(code.Files, func(file editedFile) bool { return strings.TrimSpace(file.Text) != "" })
}

// fillIn puts the code into a form's fields.
func (code editedCode) fillIn(form url.Values) {
	for _, name := range []string{"path", "source", "original", "remove", "new-file"} {
		form.Del(name)
	}
	for _, file := range code.Files {
		form.Add("path", file.Path)
		form.Add("source", file.Text)
		form.Add("original", file.Original)
	}
	form.Set("language", code.Language)
	form.Set("read-as", string(code.Encoding))
}

// codeFields are the workspace's code, apart from its upload, which is named file. A client may send only language and
// source.
type codeFields struct {
	Language string `form:"language"`
	// Editing is the language whose code the page showed, and Shown is that code's Digest.
	Editing string `form:"editing"`
	Shown   string `form:"shown"`
	// Paths, Texts and Originals have an entry for each file.
	Paths     []string   `form:"path"`
	Texts     []textarea `form:"source"`
	Originals []string   `form:"original"`
	Encoding  string     `form:"read-as"`
	// Removed has the indices of files, and NewFile a path. Only a page without its script sends them.
	Removed []string `form:"remove"`
	NewFile string   `form:"new-file"`
}

// maxEditedFiles is above the limit on a program, so that a form with a few files too many can be shown again.
const maxEditedFiles = 2 * program.MaxFiles

func codeFieldsOf(c echo.Context) (codeFields, error) {
	if form := c.Request().Form; max(len(form["source"]), len(form["remove"])) > maxEditedFiles {
		return codeFields{}, message.New("source.too-many-files", "Limit", program.MaxFiles)
	}
	return bindValues[codeFields](c, c.Request().Form)
}

// typedCode is the code in the fields.
func (s *Server) typedCode(fields codeFields) editedCode {
	code := editedCode{Language: fields.Language}
	code.Encoding, _ = textfile.ParseEncoding(fields.Encoding) // An unknown one is as good as none.
	for i, text := range fields.Texts {
		if !slices.Contains(fields.Removed, strconv.Itoa(i)) {
			code.Files = append(code.Files, editedFile{Path: strings.TrimSpace(entryAt(fields.Paths, i)), Text: text.text(), Original: entryAt(fields.Originals, i)})
		}
	}
	if name := strings.TrimSpace(fields.NewFile); name != "" || len(code.Files) == 0 {
		code.Files = append(code.Files, editedFile{Path: name})
	}
	if len(code.Files) > 1 {
		code.Files[0].Path = cmp.Or(code.Files[0].Path, usualFileName(s.app.Languages().Find(cmp.Or(fields.Editing, fields.Language))))
	}
	return code
}

func entryAt(list []string, index int) string {
	if index < len(list) {
		return list[index]
	}
	return ""
}

// usualFileName labels code that was typed into an empty editor, and becomes its name once there is a second file.
func usualFileName(language program.Language) string {
	extension := cmp.Or(language.Extensions...)
	if extension == ".java" || extension == ".kt" {
		return "Main" + extension
	}
	return "main" + extension
}

// sentCode is the program that the workspace's form gives: its upload or, if it has none, its text. It refuses a form
// that has both an upload and text of the sender's own.
//
// A page cannot fill in a file field, so an upload also goes into the request's form, for the page that shows it again.
// What was left out of it is in uploadNotices afterwards.
func (s *Server) sentCode(c echo.Context) (source program.Source, err error) {
	fields, err := codeFieldsOf(c)
	if err != nil {
		return source, err
	}
	typed := s.typedCode(fields)
	if len(fileHeaders(c, "file")) == 0 {
		if source = typed.source(); source.Language == "" && source.Main().Path == "" && source.Check() == nil {
			err = message.New("source.choose-language")
		}
		return source, err
	}
	source, notices, err := s.uploadedCode(c, fields)
	if err != nil {
		return source, err
	}
	opened := newEditedCode(source)
	if !typed.isBlank() && typed.Digest() != fields.Shown && typed.Digest() != opened.Digest() {
		return source, errFileAndText
	}
	if source.Check() == nil {
		opened.fillIn(c.Request().Form)
		uploadIsKept(c, "file")
		c.Set(uploadNoticesKey, notices)
	}
	return source, nil
}

// uploadedCode reads the upload. The language that the editor happened to be in is no choice of the sender's, so it
// counts only where the files do not tell another.
func (s *Server) uploadedCode(c echo.Context, fields codeFields) (program.Source, []message.Message, error) {
	if fields.Language != fields.Editing {
		return s.uploadedSource(c, fields.Language)
	}
	source, notices, err := s.uploadedSource(c, "")
	if fields.Editing == "" {
		return source, notices, err
	}
	if err != nil {
		if inEditor, notices, refusal := s.uploadedSource(c, fields.Editing); refusal == nil {
			return inEditor, notices, nil
		}
		return source, nil, err
	}
	all := s.app.Languages()
	told, unknown := all.Choose(source.Language, source.Main().Path)
	source.Language = told.ID
	if unknown != nil || slices.Contains(all.Find(fields.Editing).Extensions, strings.ToLower(path.Ext(source.Main().Path))) {
		source.Language = fields.Editing
	}
	return source, notices, nil
}

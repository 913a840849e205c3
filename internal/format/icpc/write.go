package icpc

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/naming"
	"judge/internal/format/bundle"
	"judge/internal/value/problem"
)

// Export is a problem to write as a package.
type Export struct {
	ID, Title string
	Manifest  problem.Manifest
	Statement problem.Statement
	Feedback  problem.Feedback
	// Misfit names a test that does not fit the accepted input format, if there is one.
	Misfit string
	// Format, if empty, is the one whose rules the problem has, or the newest if both can say them.
	Format Format
	Open   func(blob.Hash) (io.ReadCloser, error)
	// ToLaTeX converts a Markdown statement for the legacy format. If it gives a warning, the text lacks its markup.
	ToLaTeX  func(markdown string) (latex string, warning message.Message)
	Modified time.Time
}

// Archive is a package that is laid out, and that only a failure of the store can keep from being written.
type Archive struct {
	// Name is the package's short name, which its zip should have too.
	Name string
	// Warnings say what other judges will miss.
	Warnings []message.Message

	entries  []entry
	open     func(blob.Hash) (io.ReadCloser, error)
	modified time.Time
}

// entry is a stored file or, with no hash, a text.
type entry struct {
	path, text string
	hash       blob.Hash
}

// writer lays out a package in one format. It keeps its first error.
type writer struct {
	Export
	Archive
	layout
	legacy bool
	extras extras
	// taken has the paths that are in use.
	taken naming.Set
	// validators are those in input_validators, by the names that they have there.
	validators map[string]problem.ValidatorProgram
	err        error
}

// Pack refuses, with a message.Message, a format in which other judges would grade the problem differently.
func Pack(export Export) (Archive, error) {
	m := export.Manifest
	switch {
	case export.Format == Legacy, export.Format == Newest:
	case export.Format != "":
		return Archive{}, message.New("export.unknown-format", "Name", some([]string{string(export.Format)}))
	case m.Scoring != nil && m.Scoring.Legacy, len(m.Checking.Checkers) > 1:
		export.Format = Legacy
	default:
		export.Format = Newest
	}
	w := &writer{
		Export: export, Archive: Archive{Name: shortName(export.ID), open: export.Open, modified: export.Modified},
		legacy: export.Format == Legacy, taken: naming.Set{},
		extras: extras{
			Feedback: export.Feedback, LanguageFactors: !m.Limits.Flat,
			Names: map[string]string{}, Programs: map[string]extraProgram{}, Originals: map[string]originalText{},
		},
	}
	if w.Name != w.ID {
		w.extras.ID = w.ID
	}
	if len(w.Statement.Texts) == 0 {
		w.warn("export.no-statement")
		w.Statement.Texts = []problem.StatementText{{Language: "en", Format: problem.Markdown}}
	}
	steps := []func(){w.layOut, w.addConfig, w.addCheckers, w.addValidators, w.addGenerator, w.addLab, w.addExamples, w.addTests, w.addStatement, w.addExtras}
	if m.Lab.UnitTests != nil {
		steps = []func(){w.addUnitTests, w.addConfig, w.addLab, w.addExamples, w.addStatement, w.addExtras}
	}
	for _, step := range steps {
		if step(); w.err != nil {
			return Archive{}, w.err
		}
	}
	return w.Archive, nil
}

func (w *writer) warn(id string, namesAndValues ...any) {
	w.Warnings = message.AppendOnce(w.Warnings, message.New(id, namesAndValues...))
}

func (w *writer) refuse(id string, namesAndValues ...any) {
	if w.err == nil {
		w.err = message.New(id, append(namesAndValues, "Format", string(w.Format))...)
	}
}

func (w *writer) addText(name, text string) {
	w.entries = append(w.entries, entry{path: name, text: text})
}

func (w *writer) addStored(name string, hash blob.Hash) {
	w.entries = append(w.entries, entry{path: name, hash: hash})
}

func marshal[T any](w *writer, value T) string {
	text, err := yaml.Marshal(value)
	w.err = cmp.Or(w.err, err)
	return string(text)
}

// addExtras puts the warnings at the top, where someone who got the package from a browser can read them.
func (w *writer) addExtras() {
	var text strings.Builder
	for _, warning := range w.Warnings {
		text.WriteString("# Warning: " + strings.Join(strings.Fields(warning.Error()), " ") + "\n")
	}
	w.addText(extrasFile, text.String()+marshal(w, w.extras))
}

// Tree gives the files that Write would put into the zip, and reads none of them. size measures a stored file.
func (a Archive) Tree(size func(blob.Hash) (int64, error)) (_ bundle.Tree, err error) {
	files := make([]bundle.File, len(a.entries))
	for i, entry := range a.entries {
		files[i] = bundle.TextUpload(a.Name+"/"+entry.path, entry.text).File()
		if entry.hash == "" {
			continue
		}
		files[i].Open = func() (io.ReadCloser, error) { return a.open(entry.hash) }
		if files[i].Size, err = size(entry.hash); err != nil {
			return bundle.Tree{}, err
		}
	}
	return bundle.TreeOf(files), nil
}

// Write makes the zip.
func (a Archive) Write(to io.Writer) error {
	archive := zip.NewWriter(to)
	for _, entry := range a.entries {
		if err := a.writeEntry(archive, entry); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (a Archive) writeEntry(archive *zip.Writer, entry entry) (err error) {
	content := io.NopCloser(strings.NewReader(entry.text))
	if entry.hash != "" {
		if content, err = a.open(entry.hash); err != nil {
			return err
		}
	}
	mode := fs.FileMode(0o644)
	if base := path.Base(entry.path); base == "build" || base == "run" {
		mode = 0o755
	}
	header := &zip.FileHeader{Name: a.Name + "/" + entry.path, Method: zip.Deflate, Modified: a.modified}
	header.SetMode(mode)
	to, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(to, content)
	}
	return errors.Join(err, content.Close())
}

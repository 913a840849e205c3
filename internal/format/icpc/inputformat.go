package icpc

import (
	"strings"

	"judge/internal/format/inputformat"
)

const formatFile = "input.format"

// readFormat leaves it to the importer to find faults in the text. An empty file is no format, which is what
// `judge problem format . > input.format` finds while it runs.
func (r *reader) readFormat() error {
	if !r.has(formatFile) {
		return nil
	}
	// The file may be in UTF-16, which takes more bytes than the text that it holds.
	raw, err := r.read(formatFile, 4*inputformat.MaxBytes)
	if err != nil {
		return err
	}
	text, err := r.decode(formatFile, raw)
	if strings.TrimSpace(string(text.Content)) != "" {
		r.Manifest.Format.Text = string(text.Content)
	}
	return err
}

// addFormat writes an accepted format, and a validator made from it for judges that cannot read the format itself.
func (w *writer) addFormat() {
	text := w.Manifest.Format.Accepted()
	if text == "" {
		return
	}
	format, err := inputformat.Parse(text)
	if err != nil {
		w.refuse("package.bad-format", "Cause", err)
		return
	}
	validator := w.taken.Take("input_validators/input_format", ".py")
	w.addText(formatFile, text)
	w.addText(validator, format.PythonValidator())
	w.extras.Names[validator] = ""
}

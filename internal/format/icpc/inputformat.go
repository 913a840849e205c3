package icpc

import (
	"strings"

	"judge/internal/base/message"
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
	if err != nil {
		return message.New("package.bad-file", "Path", formatFile, "Cause", err)
	}
	if strings.TrimSpace(string(text.Content)) != "" {
		r.Manifest.Format.Text = string(text.Content)
	}
	return nil
}

// addFormat writes an accepted format, and a validator made from it for judges that cannot read the format itself. It
// reports whether it wrote that validator.
func (w *writer) addFormat() bool {
	text := w.Manifest.Format.Accepted()
	if text == "" {
		return false
	}
	format, err := inputformat.Parse(text)
	if err != nil {
		w.refuse("package.bad-format", "Cause", err)
		return false
	}
	w.addText(formatFile, text)
	// Other judges refuse a package whose validator refuses one of its tests.
	if w.Misfit != "" {
		w.warn("export.misfit", "Name", w.Misfit)
		return false
	}
	validator := w.taken.Take("input_validators/input_format", ".py")
	w.addText(validator, format.PythonValidator())
	w.extras.Names[validator] = ""
	return true
}

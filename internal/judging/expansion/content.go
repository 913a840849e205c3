package expansion

import (
	"embed"
	"io/fs"

	"judge/internal/base/message"
)

// The underscore keeps the Go tools out of the example written in Go.
//
//go:embed statement _examples/*/*
var content embed.FS

//go:embed _validator/validate.c
var validator []byte

// Statement is the problem's text in Markdown, in English if there is no translation.
func Statement(locale message.Locale) string {
	text, err := content.ReadFile("statement/" + string(locale) + ".md")
	if err != nil && locale != message.English {
		return Statement(message.English)
	}
	return string(text)
}

// Examples holds right and wrong programs, in folders named for their verdicts as in a problem package.
func Examples() fs.FS {
	examples, _ := fs.Sub(content, "_examples")
	return examples
}

// Validator is the input validator that an exported package has in place of the judge's own parser.
func Validator() (fileName string, source []byte) { return "validate.c", validator }

// Package shorttext tidies the names and notes that people type, and shortens long texts for messages.
package shorttext

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
)

// OneLine collapses white space and control characters into single spaces. It refuses a text of more than limit
// characters, with the message whose id is "too-long." followed by field.
func OneLine(text, field string, limit int) (string, error) {
	text = strings.Join(strings.FieldsFunc(norm.NFC.String(strings.ToValidUTF8(text, "\uFFFD")), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
	if utf8.RuneCountInString(text) > limit {
		return "", message.New("too-long."+field, "Limit", limit)
	}
	return text, nil
}

// Fit cuts another system's text to one line of some characters. Its owner could not correct a text that was refused.
func Fit(text string, most int) string {
	line, _ := OneLine(text, "", math.MaxInt)
	return strings.TrimSpace(fmt.Sprintf("%.*s", most, line))
}

// Brief gives the start of some content as one printable line, for quoting in a message.
func Brief(content []byte) string {
	const most = 100
	text := strings.Join(strings.Fields(textfile.Printable(content[:min(len(content), most)])), " ")
	if len(content) > most {
		text += "…"
	}
	return text
}

package shorttext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Lines is OneLine for a text that keeps its line breaks and indentation. It drops the other control characters, and
// the white space at both ends.
func Lines(text, field string, limit int) (string, error) {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, lineEnds.Replace(norm.NFC.String(strings.ToValidUTF8(text, "\uFFFD")))))
	if utf8.RuneCountInString(text) > limit {
		return "", message.New("too-long."+field, "Limit", limit)
	}
	return text, nil
}

package textfile

import "strings"

// Printable replaces invalid UTF-8, and control characters that could drive a terminal, with U+FFFD.
func Printable(content []byte) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' && r != '\r' || r >= 0x7F && r < 0xA0 {
			return '\uFFFD'
		}
		return r
	}, strings.ToValidUTF8(string(content), "\uFFFD"))
}

package language

import (
	"bytes"
	"regexp"
	"unicode"
	"unicode/utf8"
)

var (
	// foreignWord runs from a character outside ASCII to the next space. It holds every byte that can be the second
	// half of a character in one encoding and ASCII in another.
	foreignWord = regexp.MustCompile(`[^\x00-\x7F][^ \t\n]*`)
	// activeBackslashes join the next line to a comment in C, or start an escape that Java reads even in a comment.
	activeBackslashes = regexp.MustCompile(`\\+(?:u|[\v\f]*$)`)
)

// withInertComments makes the comments of a source that is not Unicode mean the same to a compiler whichever
// encoding they were read in. In Shift_JIS, GBK and Big5 the second byte of a character can be a backslash, and any
// encoding can turn foreign bytes into a line separator or another invisible character. All of these become U+FFFD.
func (r recipe) withInertComments(content []byte) []byte {
	const replacement = "\uFFFD"
	regions, inert, done := r.regions(content), make([]byte, 0, len(content)), 0
	for _, bounds := range foreignWord.FindAllIndex(content, -1) {
		// A word may hold code too, as in "é*/x=1;/*é".
		for start, end := bounds[0], bounds[0]; start < bounds[1]; start = end {
			for end < bounds[1] && regions[end] == regions[start] {
				end++
			}
			if regions[start] == inComment {
				inert = append(inert, content[done:start]...)
				// In Haskell, two dashes before a symbol are an operator.
				if r.LineComment == "--" && bytes.HasSuffix(inert, []byte("--")) {
					inert = append(inert, ' ')
				}
				inert = append(inert, bytes.Map(visible, activeBackslashes.ReplaceAllLiteral(content[start:end], []byte(replacement)))...)
				done = end
			}
		}
	}
	return append(inert, content[done:]...)
}

func visible(r rune) rune {
	if r >= utf8.RuneSelf && !unicode.IsPrint(r) {
		return utf8.RuneError
	}
	return r
}

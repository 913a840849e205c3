package winnow

import (
	"regexp"
	"strconv"
	"strings"
)

// A dialect is what chroma cannot tell of a language, and what would hide a whole program if it were misread.
type dialect struct {
	// splices says that a backslash joins two lines anywhere, even within a comment's marks.
	splices bool
	// unicodeEscapes says that a character can be written by its number anywhere.
	unicodeEscapes bool
	// longStrings says that any string can run over several lines.
	longStrings bool
	// docstrings says that a string on a line of its own does nothing.
	docstrings bool
	// rawString matches the start of a string that has no escapes. It ends at rawClose, expanded with that match.
	rawString *regexp.Regexp
	rawClose  string
}

var cDialect = dialect{splices: true, rawString: regexp.MustCompile(`^(?:u8|[uUL])?R"([^\s()\\]{0,16})\(`), rawClose: `)${1}"`}

// dialects are listed under the names of chroma's lexers.
var dialects = map[string]dialect{
	"C":        cDialect,
	"C++":      cDialect,
	"C#":       {rawString: regexp.MustCompile(`^@\$?"`), rawClose: `"`},
	"Java":     {unicodeEscapes: true},
	"Python":   {docstrings: true},
	"Python 2": {docstrings: true},
	"R":        {longStrings: true},
	"Ruby":     {longStrings: true},
	"Rust":     {longStrings: true, rawString: regexp.MustCompile(`^[bc]?r(#*)"`), rawClose: `"${1}`},
}

var (
	splice = regexp.MustCompile(`\\[ \t]*\n`)
	// unicodeEscape also matches two backslashes, since the second of those starts no escape.
	unicodeEscape = regexp.MustCompile(`\\\\|\\u+[0-9a-fA-F]{4}`)
)

// asCompiled gives a text as its compiler's scanner gets it, and the places in that at which a line of the file ended
// unseen. A line break that the file does not show is a CR, and all others are LF.
func (d dialect) asCompiled(text string) (compiled string, joints []int) {
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	if d.unicodeEscapes {
		text = unicodeEscape.ReplaceAllStringFunc(text, unescaped)
	}
	if !d.splices {
		return text, nil
	}
	pieces, at := splice.Split(text, -1), 0
	for _, piece := range pieces[:len(pieces)-1] {
		at += len(piece)
		joints = append(joints, at)
	}
	return strings.Join(pieces, ""), joints
}

func unescaped(escape string) string {
	switch number, err := strconv.ParseUint(strings.TrimLeft(escape[1:], "u"), 16, 16); {
	case err != nil:
		return escape
	case number == '\n':
		return "\r"
	default:
		return string(rune(number))
	}
}

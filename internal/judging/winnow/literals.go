package winnow

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// longestRawStart is that of Rust, which allows 255 marks.
const longestRawStart = len(`br"`) + 255

// rawLength measures a raw string at the start of rest. After one that does not end, no other is looked for.
func (s *scanner) rawLength(rest string) int {
	if s.rawString == nil || s.rawUnclosed || strings.IndexByte("RuULrbc@", rest[0]) < 0 {
		return 0
	}
	start := rest[:min(len(rest), longestRawStart)]
	if !strings.ContainsAny(start[:min(len(start), len(`u8R"`))], `"#`) {
		return 0
	}
	match := s.rawString.FindStringSubmatchIndex(start)
	if match == nil {
		return 0
	}
	_, after, closed := strings.Cut(rest[match[1]:], string(s.rawString.ExpandString(nil, s.rawClose, start, match)))
	if s.rawUnclosed = !closed; !closed {
		return 0
	}
	return len(rest) - len(after)
}

// regexLength measures a regular expression such as /[/*]/ at the start of rest.
func (s *scanner) regexLength(rest string) int {
	if !s.regexes || rest[0] != '/' || s.at < s.unclosed["/"] || !s.expectsValue() {
		return 0
	}
	at, inClass := 1, false
	for ; at < len(rest) && rest[at] != '\n'; at++ {
		switch c := rest[at]; {
		case c == '\\':
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return at + 1 + wordLength(rest[at+1:])
		}
	}
	s.unclosed["/"] = s.at + at
	return 0
}

// expectsValue says that a slash here cannot divide.
func (s *scanner) expectsValue() bool {
	ls, last := s.found, len(s.found)-1
	switch {
	case last < 0:
		return true
	case ls.text(last) == ")":
		return ls.isAny(s.lastOpened-1, "if", "while", "for")
	case ls[last].kind == chroma.Operator:
		return !ls.isAny(last, "]", "++", "--")
	}
	// Other keywords, such as JavaScript's "of" and "static", can also be the names of variables.
	return ls.isAny(last, "return", "typeof", "case", "when", "in", "if", "unless", "else", "do", "and", "or", "not", "throw", "yield", "await") && !ls.isAccess(last-1)
}

// keep adds a lexeme, and follows the round brackets for expectsValue.
func (s *scanner) keep(l lexeme) {
	if l.text == "(" {
		s.opened = append(s.opened, len(s.found))
	} else if last := len(s.opened) - 1; l.text == ")" && last >= 0 {
		s.opened, s.lastOpened = s.opened[:last], s.opened[last]
	}
	s.found = append(s.found, l)
}

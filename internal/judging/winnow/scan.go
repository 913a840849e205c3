package winnow

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
)

// pairedOperators are read as one lexeme. Any other punctuation is read a character at a time, so that space between
// operators does not matter.
var pairedOperators = map[string]bool{
	"++": true, "--": true, "+=": true, "-=": true, "*=": true, "/=": true, "%=": true, "==": true, "!=": true, "<=": true, ">=": true,
	"&&": true, "||": true, "->": true, "::": true, ":=": true, "..": true,
}

// stringPrefixes are dropped, so that a raw or formatted string is like any other.
var stringPrefixes = wordSet("f r b u F R L rb br rf fr u8 $")

// scan splits a text into lexemes, and drops its space and comments. A mistake in the text, or a construct that the
// lexicon has no place for, spoils no more than its line, unless it opens a comment or a long string.
func scan(l *lexicon, text string) lexemes {
	text, joints := l.asCompiled(text)
	s := scanner{lexicon: l, text: text, unclosed: map[string]int{}, found: make(lexemes, 0, len(text)/3)}
	line, lineStart, startsLine := int32(1), 0, true
	for s.at < len(text) {
		for len(joints) > 0 && joints[0] <= s.at {
			line, joints = line+1, joints[1:]
		}
		length, kind := s.next()
		written := text[s.at : s.at+length]
		if kind != chroma.Text {
			if l.ignoreCase && kind != chroma.LiteralString {
				written = strings.ToLower(written)
			}
			s.keep(lexeme{text: written, kind: kind, line: line, startsLine: startsLine, indent: int32(s.at - lineStart)})
			startsLine = false
		}
		if breaks := strings.Count(written, "\n"); breaks > 0 {
			line, lineStart, startsLine = line+int32(breaks), s.at+strings.LastIndexByte(written, '\n')+1, kind == chroma.Text
		}
		s.at += length
	}
	return s.found.pairBrackets()
}

type scanner struct {
	*lexicon
	text string
	at   int
	// unclosed has, for an opening mark, how far a search for its end has failed. No text is searched twice.
	unclosed    map[string]int
	rawUnclosed bool
	found       lexemes
	// opened has the places in found of the round brackets that are open, and lastOpened that of the last to be closed.
	opened     []int
	lastOpened int
}

// next measures what starts at the current place. Space and comments are chroma.Text.
func (s *scanner) next() (length int, kind chroma.TokenType) {
	rest := s.text[s.at:]
	if length = spaceLength(rest); length > 0 {
		return length, chroma.Text
	}
	for _, e := range s.enclosures[rest[0]] {
		if !strings.HasPrefix(rest, e.open) {
			continue
		}
		if length = s.enclosed(e, rest); length > 0 && e.comment {
			return length, chroma.Text
		} else if length > 0 {
			return length, chroma.LiteralString
		}
	}
	if length = max(s.rawLength(rest), s.regexLength(rest)); length > 0 {
		return length, chroma.LiteralString
	}
	if length = numberLength(rest); length > 0 {
		return length, chroma.LiteralNumber
	}
	if length = wordLength(rest); length > 0 {
		return s.word(rest, length)
	}
	if len(rest) >= 2 && pairedOperators[rest[:2]] {
		return 2, chroma.Operator
	}
	_, length = utf8.DecodeRuneInString(rest)
	return length, chroma.Operator
}

// word measures a name or a keyword, given the length of its letters.
func (s *scanner) word(rest string, length int) (int, chroma.TokenType) {
	word, after := rest[:length], rest[length:]
	quoted := strings.HasPrefix(after, "'")
	if quoted && s.primes && characterLength(after) == 0 {
		return length + len(after) - len(strings.TrimLeft(after, "'")), chroma.Name
	}
	if stringPrefixes[word] && (quoted || strings.HasPrefix(after, `"`)) {
		return length, chroma.Text
	}
	if s.ignoreCase {
		word = strings.ToLower(word)
	}
	if kind, ok := s.keywords[word]; ok {
		return length, kind
	}
	return length, chroma.Name
}

// enclosed measures the comment or string at the start of rest. It is 0 if that does not end.
func (s *scanner) enclosed(e enclosure, rest string) int {
	switch {
	case e.close == "":
		if end := strings.IndexAny(rest, "\n\r"); end >= 0 {
			return end
		}
		return len(rest)
	case e.oneCharacter:
		return characterLength(rest)
	case s.at < s.unclosed[e.open]:
		return 0
	}
	oneLine := !s.longStrings && (e.open == `"` || e.open == "'")
	at, depth := len(e.open), 1
	for at < len(rest) && (!oneLine || rest[at] != '\n') {
		switch {
		case e.escapes && rest[at] == '\\':
			at += 2
		case strings.HasPrefix(rest[at:], e.close):
			if at, depth = at+len(e.close), depth-1; depth == 0 {
				return at
			}
		case e.nests && strings.HasPrefix(rest[at:], e.open):
			at, depth = at+len(e.open), depth+1
		default:
			at++
		}
	}
	s.unclosed[e.open] = s.at + at
	return 0
}

// characterLength measures a literal such as 'a' or '\n'.
func characterLength(text string) int {
	const longest = len(`'\u{10FFFF}'`)
	if len(text) > 3 && text[1] == '\\' {
		if end := strings.IndexAny(text[3:min(len(text), longest)], "'\n"); end >= 0 && text[3+end] == '\'' {
			return end + 4
		}
		return 0
	}
	if _, size := utf8.DecodeRuneInString(text[1:]); strings.HasPrefix(text[1+size:], "'") {
		return size + 2
	}
	return 0
}

// spaceLength takes invisible characters, and the backslash that joins two lines, for space.
func spaceLength(text string) int {
	for at, r := range text {
		if r > ' ' && r != '\\' && (r < utf8.RuneSelf || !unicode.IsSpace(r) && unicode.IsGraphic(r)) {
			return at
		}
	}
	return len(text)
}

func isWordCharacter(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func wordLength(text string) int {
	for at, r := range text {
		if !isWordCharacter(r) {
			return at
		}
	}
	return len(text)
}

func numberLength(text string) (length int) {
	digitAt := func(at int) bool { return at < len(text) && '0' <= text[at] && text[at] <= '9' }
	if text[0] == '.' && digitAt(1) {
		length++
	}
	for digitAt(length) {
		length += wordLength(text[length:])
		if digitAt(length+1) && (text[length] == '.' || text[length] == '\'') {
			length++
		}
	}
	return length
}

package winnow

import (
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// A lexeme is a word, literal or operator as it was written.
type lexeme struct {
	text string
	kind chroma.TokenType
	line int32
	// reach is how far away a bracket's partner is, or 0.
	reach int32
	// startsLine says that only space and comments come before it on its line, and indent is how many bytes they take.
	startsLine bool
	indent     int32
}

// lexemes are those of one file. The methods that look at a place accept one beyond either end.
type lexemes []lexeme

func (ls lexemes) at(place int) lexeme {
	if place < 0 || place >= len(ls) {
		return lexeme{}
	}
	return ls[place]
}

func (ls lexemes) text(at int) string { return ls.at(at).text }
func (ls lexemes) isName(at int) bool { return ls.at(at).kind == chroma.Name }
func (ls lexemes) isWord(at int) bool {
	return ls.isName(at) || ls.at(at).kind.InCategory(chroma.Keyword)
}
func (ls lexemes) partner(at int) int { return at + int(ls.at(at).reach) }
func (ls lexemes) isAccess(at int) bool {
	return ls.text(at) == "." || ls.text(at) == "->" || ls.text(at) == "::"
}

func (ls lexemes) isAny(at int, texts ...string) bool { return slices.Contains(texts, ls.text(at)) }

// pairBrackets must be called again after lexemes are removed.
func (ls lexemes) pairBrackets() lexemes {
	var open [3][]int
	for at, l := range ls {
		ls[at].reach = 0
		if l.kind != chroma.Operator {
			continue
		}
		if kind := strings.IndexByte("([{", l.text[0]); kind >= 0 {
			open[kind] = append(open[kind], at)
		} else if kind := strings.IndexByte(")]}", l.text[0]); kind >= 0 && len(open[kind]) > 0 {
			start := open[kind][len(open[kind])-1]
			open[kind] = open[kind][:len(open[kind])-1]
			ls[start].reach, ls[at].reach = int32(at-start), int32(start-at)
		}
	}
	return ls
}

// enclosingBrackets has, for each lexeme, the innermost bracket that is open there, or 0.
func (ls lexemes) enclosingBrackets() []byte {
	within := make([]byte, len(ls))
	var open []int
	for at, l := range ls {
		for len(open) > 0 && ls.partner(open[len(open)-1]) <= at {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			within[at] = ls[open[len(open)-1]].text[0]
		}
		if l.reach > 0 {
			open = append(open, at)
		}
	}
	return within
}

// without removes, in place, the lexemes that drop marks.
func (ls lexemes) without(drop []bool) lexemes {
	kept := ls[:0]
	for at, l := range ls {
		if !drop[at] {
			kept = append(kept, l)
		}
	}
	return kept.pairBrackets()
}

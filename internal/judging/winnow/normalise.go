package winnow

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// The words in these sets count only in a language in which they are keywords.
var (
	// optional words and marks are dropped, since adding or changing them takes no understanding of the program.
	optional = wordSet(`{ } ; : , ) ] begin end then do pass public private protected internal static final const constexpr inline
		register volatile extern virtual override pub mut auto var let val void struct`)
	synonyms = map[string]string{"while": "for", "loop": "for", "foreach": "for", "until": "for", ">": "<", ">=": "<=", ":=": "="}
	zeros    = wordSet(`0 0.0 0. 0.0f 0f 0L 0LL "" '' null NULL nullptr nil None false False`)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// normaliser turns the lexemes of one file into tokens.
type normaliser struct {
	lexemes
	language *lexicon
	tokens   []token
	// own has the spellings of the names that the work defines, or uses in any way but a call.
	own     map[uint32]bool
	outline outline
	// unitsSeen is how far the outline has been searched for the start of a unit.
	unitsSeen int
}

// essentials drops the statements and parts of declarations that say nothing of how a program works.
func essentials(language *lexicon, written lexemes) lexemes {
	return withoutDeclarations(language, withoutImports(language, withoutDisabled(written)))
}

// normalise takes the essentials of a file, and its assignments that nothing reads.
func normalise(language *lexicon, ls lexemes, idle []assignment, own map[uint32]bool) []token {
	n := normaliser{lexemes: ls, language: language, own: own, outline: outlineOf(language, ls)}
	for _, a := range idle {
		for at := a.start; at < a.end; at++ {
			n.outline.roles[at] = unread
		}
	}
	for at := 0; at < len(n.lexemes) && len(n.tokens) < maxTokens; {
		at += n.take(at)
	}
	return n.tokens
}

// take adds the tokens for what starts at a place, and says how many lexemes that was.
func (n *normaliser) take(at int) int {
	if length := n.takeUpdate(at); length > 0 {
		return length
	}
	switch l := n.lexemes[at]; {
	case n.setsToZero(at):
		n.own[hashText(l.text)] = true
		return 3
	case l.text == "this" && !n.isName(at) && n.isAccess(at+1), l.text == "std" && n.text(at+1) == "::":
		return 2
	case n.isAccess(at) && n.isWord(at+1):
		n.addName(at+1, memberSymbol)
		return 2
	case l.kind == chroma.Name:
		n.addName(at, nameSymbol)
	case l.kind == chroma.LiteralNumber:
		n.add(at, numberSymbol, spellingOf(l.text, l.text))
	case l.kind == chroma.LiteralString:
		n.add(at, stringSymbol, stringSpelling(l.text))
	case optional[l.text], l.kind == chroma.KeywordType, l.text == "(" && !n.isName(at-1):
	default:
		n.addSymbol(at, l.text)
	}
	return 1
}

func (n *normaliser) add(at int, symbol uint16, spelling uint32) {
	t := token{spelling: spelling, line: n.lexemes[at].line, symbol: symbol, role: n.outline.roles[at], startsUnit: len(n.tokens) == 0}
	for ; n.unitsSeen <= at; n.unitsSeen++ {
		t.startsUnit = t.startsUnit || n.outline.startsUnit[n.unitsSeen]
	}
	n.tokens = append(n.tokens, t)
}

func (n *normaliser) addSymbol(at int, text string) {
	if synonym, ok := synonyms[text]; ok {
		text = synonym
	}
	n.add(at, symbolOf(text), 0)
}

func (n *normaliser) addName(at int, symbol uint16) {
	n.add(at, symbol, hashText(n.lexemes[at].text))
	if name := n.tokens[len(n.tokens)-1]; name.role != call && name.role != unread {
		n.own[name.spelling] = true
	}
}

// setsToZero finds a statement such as "sum = 0". It can be moved, or added to any declaration, at no cost.
func (n *normaliser) setsToZero(at int) bool {
	if !n.isName(at) || n.text(at+1) != "=" && n.text(at+1) != ":=" || !zeros[n.text(at+2)] {
		return false
	}
	return n.isAny(at+3, "", ";", ",", "}") || n.isWord(at+3)
}

// takeUpdate reads "x = x + …", "x++" and "++x" as "x += …".
func (n *normaliser) takeUpdate(at int) int {
	isStep := func(at int) bool { return n.text(at) == "++" || n.text(at) == "--" }
	switch {
	case n.isName(at) && n.text(at+1) == "=" && n.text(at+2) == n.text(at) && n.isAny(at+3, "+", "-", "*", "/", "%"):
		n.addName(at, nameSymbol)
		n.addSymbol(at, n.text(at+3)+"=")
		return 4
	case isStep(at) && n.isName(at+1) && n.language.typeFirst:
		n.addName(at+1, nameSymbol)
		n.addStep(at)
		return 2
	case isStep(at):
		n.addStep(at)
		return 1
	}
	return 0
}

func (n *normaliser) addStep(at int) {
	n.addSymbol(at, n.text(at)[:1]+"=")
	n.add(at, numberSymbol, spellingOf("1", "1"))
}

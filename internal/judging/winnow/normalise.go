package winnow

import (
	"github.com/alecthomas/chroma/v2"
)

// A token is what is left of a lexeme when all that a disguise can easily change is taken away.
type token struct {
	// symbol is the hash of a keyword or operator, or one of the symbols below.
	symbol uint32
	// spelling is the hash of a name or literal as it was written.
	spelling uint32
	line     int32
}

const (
	nameSymbol uint32 = iota + 1
	numberSymbol
	stringSymbol
)

func normalise(lexemes []lexeme) []token {
	var tokens []token
	for _, l := range lexemes {
		t := token{symbol: hashText(l.text), spelling: hashText(l.text), line: l.line}
		switch {
		case l.text == "{" || l.text == "}" || l.text == ";":
			continue
		case l.kind.InCategory(chroma.Name):
			t.symbol = nameSymbol
		case l.kind == chroma.LiteralNumber:
			t.symbol = numberSymbol
		case l.kind == chroma.LiteralString:
			t.symbol = stringSymbol
		}
		tokens = append(tokens, t)
	}
	return tokens
}

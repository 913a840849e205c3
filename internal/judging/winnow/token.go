package winnow

import (
	"regexp"
	"strings"
	"unicode"
)

// A token is what is left of a lexeme when all that a disguise can easily change is taken away.
type token struct {
	// spelling is the hash of a name or literal as it was written.
	spelling uint32
	line     int32
	// symbol is the hash of a keyword or operator, or one of the symbols below.
	symbol uint16
	role   role
	// startsUnit marks the first token of a file, a class, a function, or the code after a function. No fingerprint
	// spans two units, so their order does not matter.
	startsUnit bool
}

const (
	nameSymbol uint16 = iota
	memberSymbol
	numberSymbol
	stringSymbol
	firstHashedSymbol
)

func symbolOf(text string) uint16 {
	hash := hashText(text)
	return max(uint16(hash^hash>>16), firstHashedSymbol)
}

func (t token) isName() bool    { return t.symbol == nameSymbol || t.symbol == memberSymbol }
func (t token) isLiteral() bool { return t.symbol == numberSymbol || t.symbol == stringSymbol }

// styleBits are the low bits of a literal's spelling. The others are equal for literals that say the same.
const styleBits = 8

func spellingOf(gist, exact string) uint32 {
	return hashText(gist)<<styleBits | hashText(exact)>>(32-styleBits)
}

// placeholder is where a string shows a variable, whose name may change.
var placeholder = regexp.MustCompile(`[$#]?\{[^{}]*\}|\$\pL\w*`)

// stringSpelling takes a string's letters and digits for its gist, and its case, spaces and punctuation for its style.
// Its quotes count for nothing.
func stringSpelling(literal string) uint32 {
	inside := strings.Trim(literal, literal[:1])
	if strings.ContainsAny(inside, "{$") {
		inside = placeholder.ReplaceAllString(inside, "{}")
	}
	gist := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(inside, `\n`, ""))
	if gist == "" || len(inside) == 1 {
		gist = inside
	}
	return spellingOf(gist, inside)
}

// hashText is FNV-1a.
func hashText(text string) uint32 {
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 16777619
	}
	return hash
}

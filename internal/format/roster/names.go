package roster

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Likeness is what two full names say about whether they are one person's.
type Likeness int

// Names are Unknown if one is missing or masked.
const (
	Unknown Likeness = iota
	Alike
	Unlike
)

// isMasked reports whether some of a text is hidden for privacy, as in "김*지" or "ki***@example.edu".
func isMasked(text string) bool { return strings.ContainsAny(text, "*＊●○•") }

// CompareNames sets aside case, accents, punctuation, spacing, the order of the words, and middle names.
func CompareNames(a, b string) Likeness {
	if a == b && a != "" {
		return Alike
	}
	short, long := nameWords(a), nameWords(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) == 0 || isMasked(a) || isMasked(b) {
		return Unknown
	}
	// "Hong Gildong" is a rotation of "Gil Dong Hong".
	for at := range long {
		if strings.Join(long[at:], "")+strings.Join(long[:at], "") == strings.Join(short, "") {
			return Alike
		}
	}
	if len(short) > 1 && !slices.ContainsFunc(short, func(word string) bool { return !slices.Contains(long, word) }) {
		return Alike
	}
	return Unlike
}

// BetterName is the name from a roster, unless that is missing, or masked where the known one is not.
func BetterName(listed, known string) string {
	if listed == "" || isMasked(listed) && known != "" && !isMasked(known) {
		return known
	}
	return listed
}

func nameWords(name string) []string {
	return strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLetter(r), unicode.IsDigit(r):
			return unicode.ToLower(r)
		case unicode.IsMark(r), r == '\'', r == '’':
			return -1
		default:
			return ' '
		}
	}, norm.NFKD.String(name)))
}

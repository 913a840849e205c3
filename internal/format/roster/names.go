package roster

import (
	"regexp"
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

// NameKey is equal for two spellings of a name that differ only in case, accents, punctuation, spacing, and whether the
// family name comes first.
func NameKey(name string) string {
	words := nameWords(name)
	letters := strings.Join(words, "")
	least, twice := letters, letters+letters
	for at := range letters {
		least = min(least, twice[at:at+len(letters)])
	}
	return least
}

// BetterName is the name from a roster, unless that is missing, or masked where the known one is not.
func BetterName(listed, known string) string {
	if listed == "" || isMasked(listed) && known != "" && !isMasked(known) {
		return known
	}
	return listed
}

// afterComma is what follows a comma in a name that is not written "Family, Given".
var afterComma = regexp.MustCompile(`^(?i:jr|sr|ii|iii|iv|ph\.?d|m\.?d|esq)\.?$`)

// FamilyNameIn gives the family name of a full name that is written "Family, Given". For any other it gives the known
// one, if that is still part of the name.
func FamilyNameIn(fullName, known string) string {
	family, given, hasComma := strings.Cut(fullName, ",")
	if given = strings.TrimSpace(given); hasComma && given != "" && !afterComma.MatchString(given) {
		return strings.TrimSpace(family)
	}
	if IsPartOfName(known, fullName) {
		return known
	}
	return ""
}

// IsPartOfName reports whether a family name is some of a full name's words, or starts one in a script with no spaces.
func IsPartOfName(family, fullName string) bool {
	words := strings.Join(nameWords(family), " ")
	return words != "" && (strings.Contains(" "+strings.Join(nameWords(fullName), " ")+" ", " "+words+" ") ||
		isUnspaced(family) && strings.HasPrefix(fullName, family))
}

// isUnspaced reports whether a name is in a script that puts the family name first, with no space after it.
func isUnspaced(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Hangul, unicode.Han) })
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

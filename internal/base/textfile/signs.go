package textfile

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

var spaceSigns = map[rune]string{' ': "·", '\t': "⇥", '\n': "↵", '\r': `\r`}

// IsInvisible reports whether a character leaves no mark, and is not a plain space, a tab or a part of a line end.
func IsInvisible(r rune) bool {
	return spaceSigns[r] == "" && (!unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector))
}

// Sign stands for a character that cannot be seen: a symbol for white space, and the code of any other. It is empty
// for a character that can be seen.
func Sign(r rune) string {
	if IsInvisible(r) {
		return fmt.Sprintf("<%U>", r)
	}
	return spaceSigns[r]
}

// WithSigns replaces each character that cannot be seen by its Sign. The result is safe to print in a terminal.
func WithSigns(text string) string {
	var shown strings.Builder
	for _, r := range text {
		shown.WriteString(cmp.Or(Sign(r), string(r)))
	}
	return shown.String()
}

// CharacterStart moves an index back to where the text can be cut without splitting a character.
func CharacterStart(text []byte, index int) int {
	for start := index; index < len(text) && start >= 0 && start > index-utf8.UTFMax; start-- {
		if utf8.RuneStart(text[start]) {
			return start
		}
	}
	return index
}

package inputformat

import (
	"slices"
	"strings"
	"unicode"
)

// alphabet is some fixed characters, and the digits within ranges that may depend on earlier values.
type alphabet struct {
	// fixed is in the order in which it was written. The first character counts as the simplest.
	fixed  []rune
	digits []interval
}

// characters gives the alphabet with no character twice. The caller must not change the result.
func (a alphabet) characters(v values) []rune {
	all := slices.Clip(a.fixed)
	for _, digits := range a.digits {
		low, high := digits.whole(v)
		for digit := max(low, 0); digit <= min(high, 9); digit++ {
			if c := '0' + rune(digit); !slices.Contains(all, c) {
				all = append(all, c)
			}
		}
	}
	return all
}

func (a *alphabet) add(characters []rune) {
	for _, c := range characters {
		if !slices.Contains(a.fixed, c) {
			a.fixed = append(a.fixed, c)
		}
	}
}

// class is equal for two lower-case letters, two capitals or two digits of ASCII, and 0 for anything else.
func class(c rune) rune {
	for _, bounds := range []string{"az", "AZ", "09"} {
		if c >= rune(bounds[0]) && c <= rune(bounds[1]) {
			return rune(bounds[0])
		}
	}
	return 0
}

// ExpandRanges reads a-z, A-F or 0-9 as all the characters from the one to the other. Any other dash is itself.
func ExpandRanges(written string) (all []rune) {
	runes := []rune(written)
	for i := 0; i < len(runes); i++ {
		if i+2 < len(runes) && runes[i+1] == '-' && class(runes[i]) != 0 && class(runes[i]) == class(runes[i+2]) && runes[i] < runes[i+2] {
			for c := runes[i]; c <= runes[i+2]; c++ {
				all = append(all, c)
			}
			i += 2
		} else {
			all = append(all, runes[i])
		}
	}
	return all
}

// QuoteAlphabet writes characters as an alphabet of the language, in their order, with runs as ranges.
func QuoteAlphabet(characters []rune) string {
	const shortestRange = 4
	var text strings.Builder
	for i := 0; i < len(characters); i++ {
		end := i
		for end+1 < len(characters) && class(characters[i]) != 0 && class(characters[end+1]) == class(characters[i]) && characters[end+1] == characters[end]+1 {
			end++
		}
		if end-i+1 >= shortestRange {
			text.WriteString(string([]rune{characters[i], '-', characters[end]}))
			i = end
		} else if characters[i] != '-' {
			text.WriteRune(characters[i])
		}
	}
	if slices.Contains(characters, '-') {
		text.WriteByte('-') // At the end it cannot be read as part of a range.
	}
	return Quote(text.String())
}

// defaultAlphabet is the lower-case letters for a word, and all of printable ASCII for a text.
func defaultAlphabet(k kind) (a alphabet) {
	a.add(ExpandRanges("a-z"))
	for c := ' '; k == textKind && c < unicode.MaxASCII; c++ {
		a.add([]rune{c})
	}
	return a
}

// allows reports whether the tally's bound holds for a number of characters.
func (t tally) allows(found int64, v values) bool {
	wanted := t.count.whole(v)
	return found == wanted || t.sign > 0 && found > wanted || t.sign < 0 && found < wanted
}

// groups gives the sets of characters that the tally counts: one set, or one for each character.
func (t tally) groups(v values) [][]rune {
	if t.each {
		return slices.Collect(slices.Chunk(t.of.characters(v), 1))
	}
	return [][]rune{t.of.characters(v)}
}

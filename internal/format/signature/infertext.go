package signature

import (
	"maps"
	"slices"
)

const (
	// A text is taken to be one of a few words if at most maxWords of them, used wordUses times each on average, make up
	// usualShare of all that was seen.
	maxWords, wordUses, usualShare = 16, 3, 0.8
	maxWordBytes                   = 24
	// More different texts or characters than these are not kept.
	maxTexts, maxAlphabet = 64, 200
)

// texts is what the tests have at a place of the type Str.
type texts struct {
	count      int
	uses       map[string]textUse
	characters map[rune]bool
	oddSpaces  bool
}

// textUse tells whether a text is the secret of one hidden test.
type textUse struct {
	count, firstTest int
	shared           bool
}

func (u textUse) with(other textUse) textUse {
	if u.count == 0 {
		return other
	}
	return textUse{u.count + other.count, u.firstTest, u.shared || other.shared || u.firstTest != other.firstTest}
}

func (seen *texts) note(text string, test int, isSample bool) {
	if seen.count++; seen.count == 1 {
		seen.uses, seen.characters = map[string]textUse{}, map[rune]bool{}
	}
	for _, c := range text {
		if len(seen.characters) < maxAlphabet {
			seen.characters[c] = true
		}
	}
	seen.oddSpaces = seen.oddSpaces || !hasSingleSpaces(text)
	if use, known := seen.uses[text]; known || len(seen.uses) < maxTexts && len(text) <= maxWordBytes {
		seen.uses[text] = use.with(textUse{1, test, isSample})
	}
}

// overlaps reports whether two places seem to hold the same kind of thing, as a month and a list of dates do.
func (seen *texts) overlaps(other *texts) bool {
	common := 0
	for text := range seen.uses {
		if other.uses[text].count > 0 {
			common++
		}
	}
	return common > 0 && 2*common >= min(len(seen.uses), len(other.uses))
}

// boundText gives a Str the few words that the tests use for it, or else their alphabet. A word that only one hidden test
// has is never among them.
func (in *Inference) boundText(t *Type) {
	if t.Kind != Str || t.words != nil || t.alphabet != nil {
		return
	}
	seen, uses, all := &in.seen[t].texts, map[string]textUse{}, 0
	for _, other := range in.seen {
		if seen.overlaps(&other.texts) {
			all += other.texts.count
			for text, use := range other.texts.uses {
				uses[text] = uses[text].with(use)
			}
		}
	}
	maps.DeleteFunc(uses, func(_ string, use textUse) bool { return !use.shared })
	if t.length == nil && isVocabulary(uses, all) {
		t.words = slices.Sorted(maps.Keys(uses))
	} else if len(seen.characters) > 0 {
		t.alphabet = slices.SortedFunc(maps.Keys(seen.characters), func(a, b rune) int { return characterWeight(a) - characterWeight(b) })
		t.singleSpaces = t.singleSpaces || seen.characters[' '] && !seen.oddSpaces
	}
}

// isVocabulary is false for many texts made of a few characters, such as the rows of a grid.
func isVocabulary(uses map[string]textUse, all int) bool {
	covered, characters := 0, map[rune]bool{}
	for text, use := range uses {
		covered += use.count
		for _, c := range text {
			characters[c] = true
		}
	}
	return covered > 0 && len(uses) <= min(maxWords, len(characters)+2) && covered >= wordUses*len(uses) && float64(covered) >= usualShare*float64(all)
}

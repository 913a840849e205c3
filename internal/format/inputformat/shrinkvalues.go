package inputformat

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"judge/internal/base/shrinking"
)

// byField groups the tokens that can change without changing the input's shape.
func (o *outline) byField() [][]token {
	tokens := make([][]token, len(o.format.fields))
	for _, t := range o.tokens {
		if !t.field.isSize {
			tokens[t.field.slot] = append(tokens[t.field.slot], t)
		}
	}
	return slices.DeleteFunc(tokens, func(of []token) bool { return len(of) == 0 })
}

func changeEach(tokens []token, change func(int64) int64) (edits []edit) {
	for _, t := range tokens {
		edits = append(edits, setTo(t, change(t.value.whole)))
	}
	return edits
}

// withFieldsFlat sets all the integers of a field to 0, or the nearest valid value. It goes first on an input of middling
// size, whose many smaller sizes would use up the budget before any value was made simpler. On a larger one, each try
// would cost too much.
func (o *outline) withFieldsFlat(inputBytes int) candidates {
	const from, upTo = 2 << 10, 128 << 10
	return func(yield func([]edit) bool) {
		if inputBytes < from || inputBytes > upTo {
			return
		}
		for _, tokens := range o.byField() {
			if tokens[0].field.kind == integerKind && len(tokens) > 1 && !yield(changeEach(tokens, func(int64) int64 { return 0 })) {
				return
			}
		}
	}
}

// withFieldsSimpler changes many integers at once: those of one field, and then all of them. The changes keep the order
// of the values, or else make them equal.
func (o *outline) withFieldsSimpler(yield func([]edit) bool) {
	sets := slices.DeleteFunc(o.byField(), func(of []token) bool { return of[0].field.kind != integerKind || of[0].indexOf >= 0 })
	for _, tokens := range append([][]token{slices.Concat(sets...)}, sets...) {
		if len(tokens) < 2 {
			continue
		}
		sorted := make([]int64, len(tokens))
		for i, t := range tokens {
			sorted[i] = t.value.whole
		}
		slices.Sort(sorted)
		sorted = slices.Compact(sorted)
		negatives, _ := slices.BinarySearch(sorted, 0)
		rank := func(n int64) int64 {
			at, _ := slices.BinarySearch(sorted, n)
			return int64(at - negatives)
		}
		for _, change := range []func(int64) int64{
			func(int64) int64 { return 0 }, rank, func(n int64) int64 { return rank(n) + 1 },
			func(n int64) int64 { return n - sorted[0] }, func(n int64) int64 { return n - sorted[0] + 1 },
			func(n int64) int64 { return n / 1000 }, func(n int64) int64 { return n / 10 }, func(n int64) int64 { return n / 2 },
			roundDown, roundUp, stepDown,
		} {
			if !yield(changeEach(tokens, change)) {
				return
			}
		}
	}
}

// longNumber is the size from which a number is worth rounding.
const longNumber = 1000

// roundDown keeps only the first digit of a long number.
func roundDown(n int64) int64 { return n - n%leadingUnit(n) }

// roundUp moves a long number away from 0, to the next that has only a first digit.
func roundUp(n int64) int64 {
	const largest = 9e18
	if down := roundDown(n); down != n && max(down, -down) < largest {
		return down + leadingUnit(n)*int64(cmp.Compare(n, 0))
	}
	return n
}

// leadingUnit is the place value of a long number's first digit, and 1 for any other.
func leadingUnit(n int64) int64 {
	unit, size := int64(1), max(n, -n)
	for size >= longNumber && unit <= size/10 {
		unit *= 10
	}
	return unit
}

// stepDown takes 1 from a small number. Doing so to large ones could go on for millions of steps.
func stepDown(n int64) int64 {
	const small = 100
	if n > 0 && n <= small {
		return n - 1
	}
	return n
}

// withValuesSimpler changes one value at a time, and equal integers together.
func (o *outline) withValuesSimpler(yield func([]edit) bool) {
	equal := map[int64][]token{}
	for _, t := range o.tokens {
		if t.field.kind == integerKind && !t.field.isSize {
			equal[t.value.whole] = append(equal[t.value.whole], t)
		}
	}
	for _, t := range o.tokens {
		for _, text := range o.simplerThan(t) {
			if alike := equal[t.value.whole]; t.field.kind == integerKind && len(alike) > 1 && alike[0].extent == t.extent {
				together := make([]edit, len(alike))
				for i, other := range alike {
					together[i] = edit{other.extent, text}
				}
				if !yield(together) {
					return
				}
			}
			if !yield([]edit{{t.extent, text}}) {
				return
			}
		}
	}
}

// simplerThan lists what could stand in a token's place, the simplest first.
func (o *outline) simplerThan(t token) (texts []string) {
	switch f := t.field; {
	case f.isSize:
	case f.kind == integerKind && t.value.whole != 0 && t.value.whole != math.MinInt64:
		for _, n := range append(shrinking.LowerThan(t.value.whole), roundUp(t.value.whole)) {
			texts = append(texts, drawnInteger(n).text)
		}
	case f.kind == realKind:
		x := t.value.real
		if whole := int64(min(max(x, -1<<62), 1<<62)); whole != 0 {
			for _, n := range shrinking.LowerThan(whole) {
				texts = append(texts, f.formatReal(float64(n)))
			}
		}
		for _, scale := range []float64{1, 10, 1000} {
			texts = append(texts, f.formatReal(math.Trunc(x*scale)/scale), f.formatReal(math.Ceil(x*scale)/scale))
		}
	case f.kind == choiceKind:
		return f.choices[:slices.Index(f.choices, o.text(t))]
	case len(t.alphabet) > 0:
		return simplerWriting([]rune(o.text(t)), t.alphabet)
	}
	return texts
}

// simplerWriting replaces spans of a word by the alphabet's first character, and then each character by an earlier one
// throughout.
func simplerWriting(word, alphabet []rune) (texts []string) {
	const mostTexts, earliest = 200, 3
	for start, size := range shrinking.Spans(len(word)) {
		if slices.ContainsFunc(word[start:][:size], func(c rune) bool { return c != alphabet[0] }) {
			texts = append(texts, string(word[:start])+strings.Repeat(string(alphabet[0]), size)+string(word[start+size:]))
		}
		if len(texts) == mostTexts || len(texts)*len(word) > maxCells {
			return texts
		}
	}
	for i, c := range alphabet {
		for _, earlier := range alphabet[:min(i, earliest)] {
			if slices.Contains(word, c) && len(texts)*len(word) <= maxCells {
				texts = append(texts, strings.ReplaceAll(string(word), string(c), string(earlier)))
			}
		}
	}
	return texts
}

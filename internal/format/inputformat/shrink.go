package inputformat

import (
	"crypto/sha256"
	"iter"
	"slices"
	"strings"

	"judge/internal/base/shrinking"
)

// maxShrinkBytes bounds the candidates that one call of Reductions reads, valid or not. It is enough for all those of a
// small input.
const maxShrinkBytes = 96 << 20

// candidates yields the edits for one changed input after another.
type candidates = iter.Seq[[]edit]

// Complexity implements problem.Reducer. It has the measures of any text, in which the odd digits of a long number count
// twice, since a round one is easier to work with. Last comes how far characters and choices are from the first that the
// format lists.
func (f *Format) Complexity(input []byte) []int { return complexityOf(input, f.outlineOf(input)) }

// complexityOf takes a nil outline for an invalid input.
func complexityOf(input []byte, o *outline) []int {
	const length = 1
	complexity := shrinking.Complexity(input)
	if o == nil {
		return complexity
	}
	for _, t := range o.tokens {
		if t.field.kind == integerKind && !t.field.isSize && max(t.value.whole, -t.value.whole) >= longNumber {
			complexity[length] += len(strings.Trim(o.text(t), "-0")) - 1
		}
	}
	return append(complexity, o.distanceFromFirst())
}

func (o *outline) distanceFromFirst() (distance int) {
	for _, t := range o.tokens {
		if t.field.kind == choiceKind {
			distance += slices.Index(t.field.choices, o.text(t))
		}
		for _, c := range o.text(t) {
			distance += max(0, slices.Index(t.alphabet, c))
		}
	}
	return distance
}

// Reductions implements problem.Reducer. It yields only valid inputs, and none for an input that is invalid itself.
func (f *Format) Reductions(input []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		o := f.outlineOf(input)
		if o == nil {
			return
		}
		before, seen, read := complexityOf(input, o), map[[sha256.Size]byte]bool{}, 0
		for _, kind := range []candidates{o.withFieldsFlat(len(input)), o.withSmallerSizes, o.withoutElements, o.withFieldsSimpler, o.withMergedNodes, o.withValuesSimpler, o.withSmallerSizesAndLargestValues} {
			for edits := range kind {
				if read += len(input); read > maxShrinkBytes {
					return
				}
				reduced, valid := f.mend(f.tidy(applyEdits(input, edits)))
				key := sha256.Sum256(reduced)
				if valid && !seen[key] && slices.Compare(f.Complexity(reduced), before) < 0 && !yield(reduced) {
					return
				}
				seen[key] = seen[key] || valid
			}
		}
	}
}

// mend moves each integer that is out of bounds to the nearest bound, and reports whether the input is then valid.
func (f *Format) mend(input []byte) ([]byte, bool) {
	r := f.newReader(input)
	r.mending = true
	if r.read(f) != nil {
		return nil, false
	}
	if len(r.mends) == 0 {
		return input, true
	}
	input = applyEdits(input, r.mends)
	return input, f.newReader(input).read(f) == nil
}

// withoutElements removes parts of whatever the input does not count: the lines before a sentinel or the end, the
// values of a list that fills its line, and the characters of a word of free length.
func (o *outline) withoutElements(yield func([]edit) bool) {
	for _, g := range o.groups {
		if g.count != nil {
			continue
		}
		for start, size := range shrinking.Spans(len(g.elements)) {
			if !yield([]edit{{extent: extent{g.elements[start].start, g.elements[start+size-1].end}}}) {
				return
			}
		}
	}
}

// Loosened compiles a format with its constant lower bounds moved down to 1, wherever they are higher. The lower bounds
// of an inferred format are only those of the tests, so shrinking may go below them if a validator vets each input.
func Loosened(text string) (*Format, error) {
	f, err := Parse(text)
	if err != nil {
		return nil, err
	}
	loosen := func(i *interval) {
		if !i.exact() && i.low.isConstant() && i.low.value.real > 1 {
			i.low = constant(1)
		}
	}
	for _, field := range f.fields {
		if loosen(&field.bounds); field.list != nil {
			loosen(field.list)
		}
	}
	for _, b := range f.blocks {
		loosen(&b.count)
	}
	return f, nil
}

// Package shrinking holds what every way of shrinking a text input shares: a measure of an input, and the order in which
// to try removing parts and lowering numbers.
package shrinking

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strconv"
)

// Complexity orders inputs by their tokens, then their bytes, then the sizes of their numbers.
func Complexity(input []byte) []int {
	tokens, magnitude := bytes.Fields(input), 0
	for _, token := range tokens {
		if value, err := strconv.ParseInt(string(token), 10, 64); err == nil {
			magnitude += int(min(math.Abs(float64(value)), 1<<40))
		}
	}
	return []int{len(tokens), len(input), magnitude}
}

// Spans yields parts of the range from 0 to length: halves first, then ever shorter ones. Of a short range it yields
// every part.
func Spans(length int) iter.Seq2[int, int] {
	const few = 6
	return func(yield func(start, size int) bool) {
		for size := (length + 1) / 2; size > 0; {
			step := size
			if length <= 2*few {
				step = 1
			}
			for start := length - size; start >= 0; start -= step {
				if !yield(start, size) {
					return
				}
			}
			if size > few/2 {
				size = (size + 1) / 2
			} else {
				size--
			}
		}
	}
}

// LowerThan lists a few numbers nearer to 0, the nearest first, and favours round ones.
func LowerThan(value int64) (lower []int64) {
	const countDownBelow = 100
	if value == 0 {
		return nil
	}
	size, unit := max(value, -value), int64(1)
	for unit <= size/10 {
		unit *= 10
	}
	choices := []int64{0, 1, unit / 10, size / 2, unit, size / unit * unit, size - unit}
	if size < countDownBelow {
		choices = append(choices, size-1)
	}
	slices.Sort(choices)
	for _, choice := range slices.Compact(choices) {
		if choice < size {
			lower = append(lower, choice*(value/size))
		}
	}
	if value < 0 {
		lower = append(lower, size)
	}
	return lower
}

package infer

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"judge/internal/format/inputformat"
)

// plainlySmall is the size up to which a bound is kept as it was seen. A search would come upon such a number anyway.
const plainlySmall = 100

// unitOf gives the power of ten that leaves a positive number with that many digits.
func unitOf(n int64, digits int) int64 {
	return int64(math.Pow10(max(0, len(strconv.FormatInt(n, 10))-digits)))
}

// roundUp gives the first likely bound from n upwards: a number with two leading digits, or one by a power of two.
func roundUp(n int64) int64 {
	switch {
	case n < -plainlySmall:
		return -roundDown(-max(n, -math.MaxInt64))
	case n <= plainlySmall:
		return n
	case n > 9e18:
		return math.MaxInt64
	}
	up := func(unit int64) int64 { return (n + unit - 1) / unit * unit }
	if roundest := up(unitOf(n, 1)); roundest-n <= n/50 {
		return roundest
	}
	if bits.OnesCount64(uint64(n)) == 1 {
		return n
	}
	return min(up(unitOf(n, 2)), 1<<bits.Len64(uint64(n))-1)
}

func roundDown(n int64) int64 {
	switch {
	case n < -9e18:
		return math.MinInt64
	case n < -plainlySmall && roundUp(-n)&(roundUp(-n)+1) == 0:
		return -roundUp(-n) - 1 // The lower end of a signed type.
	case n < -plainlySmall:
		return -roundUp(-n)
	case n <= plainlySmall:
		return n
	default:
		return n / unitOf(n, 2) * unitOf(n, 2)
	}
}

// writeInteger writes a large round number as a statement would.
func writeInteger(n int64) string {
	const leastZeros = 4
	if n == math.MinInt64 {
		return "-2^63"
	}
	text := strconv.FormatInt(n, 10)
	lead := strings.TrimRight(text, "0")
	switch power := "10^" + strconv.Itoa(len(text)-len(lead)); {
	case len(text)-len(lead) < leastZeros || len(strings.TrimPrefix(lead, "-")) > 1:
		return text
	case lead == "1" || lead == "-1":
		return strings.TrimSuffix(lead, "1") + power
	default:
		return lead + "*" + power
	}
}

func outerBounds(e extremes[int64]) (low, high int64) {
	low, high = e.low, e.high
	if !e.lowShown {
		low = roundDown(low)
	}
	if !e.highShown {
		high = roundUp(high)
	}
	return low, high
}

func writeRange(low, high string) string {
	if low == high {
		return low
	}
	return low + ".." + high
}

func writeExtremes(e extremes[int64]) string {
	low, high := outerBounds(e)
	return writeRange(writeInteger(low), writeInteger(high))
}

// writeReal rounds outwards to two leading digits, unless a sample shows the value.
func writeReal(x float64, shown bool, round func(float64) float64) string {
	if !shown && x != 0 {
		digits := 1 - int(math.Floor(math.Log10(math.Abs(x))))
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(round(x*math.Pow10(digits)), 'f', 0, 64)+"e"+strconv.Itoa(-digits), 64)
		// The product may have lost the last bit, and rounding must never go inwards.
		if (rounded-x)*(round(0.5)-0.5) >= 0 {
			x = rounded
		}
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// alphabet writes the characters that a column has. With byUse the commonest comes first, and otherwise the plainest.
func (k *column) alphabet(byUse bool) string {
	seen := maps.Clone(k.characters)
	for _, class := range []string{"az", "AZ"} {
		// Nearly all letters stand for all of them.
		const nearlyAll = 22
		letters := slices.DeleteFunc(slices.Collect(maps.Keys(seen)), func(c rune) bool { return c < rune(class[0]) || c > rune(class[1]) })
		for c := rune(class[0]); len(letters) >= nearlyAll && c <= rune(class[1]); c++ {
			seen[c]++
		}
	}
	rank := func(c rune) int {
		if byUse && len(seen) <= maxVocabulary && (c < '0' || c > '9') {
			return -seen[c]
		}
		return slices.IndexFunc([]string{"az", "AZ", "09", "!\U0010ffff", "  "}, func(class string) bool { return c >= []rune(class)[0] && c <= []rune(class)[1] })
	}
	return inputformat.QuoteAlphabet(slices.SortedFunc(maps.Keys(seen), func(a, b rune) int { return cmp.Or(rank(a)-rank(b), int(a-b)) }))
}

// choices gives the column's words if they are a small vocabulary, each of which is in a sample or in several tests.
func (k *column) choices() (quoted []string) {
	// A column with very few words holds keywords, even if some are rare.
	const veryFew = 4
	severalTests := 3
	if len(k.vocabulary) <= veryFew {
		severalTests = 2
	}
	if len(k.vocabulary) > maxVocabulary || k.count < 2*len(k.vocabulary) {
		return nil
	}
	for _, word := range slices.Sorted(maps.Keys(k.vocabulary)) {
		if use := k.vocabulary[word]; !use.inSample && use.tests < severalTests {
			return nil
		}
		quoted = append(quoted, inputformat.Quote(word))
	}
	return quoted
}

// lengthColumn gives the column in scope that has always been this word's length, or nil.
func (k *column) lengthColumn() *column {
	for slot, other := range slices.Backward(k.scope) {
		varies := other.integers.low != other.integers.high
		if !k.otherLength[slot] && k.count > 0 && (varies && other.integers.high > 2 || k.notReals && other.integers.high > 1) {
			return other
		}
	}
	return nil
}

func (k *column) isInteger() bool { return !k.notIntegers && k.lengthColumn() == nil }
func (k *column) isNumber() bool  { return !k.notReals && k.lengthColumn() == nil }

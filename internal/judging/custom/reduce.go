package custom

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/shrinking"
)

// maxCounters bounds how many numbers are tried as the count of any one thing.
const maxCounters = 4

// reducer shrinks inputs whose format it does not know. Most of what it yields is invalid, and is weeded out
// by the validators.
type reducer struct{}

// Complexity implements problem.Reducer.
func (reducer) Complexity(input []byte) []int { return shrinking.Complexity(input) }

// Reductions implements problem.Reducer.
func (r reducer) Reductions(input []byte) iter.Seq[[]byte] {
	t, before := textOf(input), r.Complexity(input)
	return func(yield func([]byte) bool) {
		for _, kind := range []iter.Seq[text]{t.withoutLines, t.withoutTokens, t.withoutCharacters, t.withLowerNumbers} {
			for candidate := range kind {
				if reduced := candidate.bytes(); slices.Compare(r.Complexity(reduced), before) < 0 && !yield(reduced) {
					return
				}
			}
		}
	}
}

// text is lines of tokens. Its methods share the lines that they do not change.
type text [][]string

type place struct{ line, token int }

func textOf(input []byte) (t text) {
	for line := range strings.Lines(string(input)) {
		t = append(t, strings.Fields(line))
	}
	return t
}

func (t text) bytes() []byte {
	var all bytes.Buffer
	for _, line := range t {
		all.WriteString(strings.Join(line, " ") + "\n")
	}
	return all.Bytes()
}

func (t text) number(at place) (int64, bool) {
	value, err := strconv.ParseInt(t[at.line][at.token], 10, 64)
	return value, err == nil
}

func (t text) with(at place, value int64) text { return t.withToken(at, strconv.FormatInt(value, 10)) }

func (t text) withToken(at place, token string) text {
	changed := slices.Clone(t)
	changed[at.line] = slices.Clone(t[at.line])
	changed[at.line][at.token] = token
	return changed
}

func (t text) lowered(at place, by int) text {
	value, _ := t.number(at)
	return t.with(at, value-int64(by))
}

// counters finds the numbers before a place for which fits is true. It looks where counts are usually written: at the
// start of the input, and just before what they count.
func (t text) counters(before place, fits func(value int64, at place) bool) (found []place) {
	const headLines, nearLines, headTokens = 2, 40, 6
	lines := []int{before.line}
	for line := before.line - 1; line >= 0; line-- {
		if line < headLines || line >= before.line-nearLines {
			lines = append(lines, line)
		} else {
			line = headLines
		}
	}
	// The head of the input goes first, and then the nearest lines.
	slices.SortStableFunc(lines, func(a, b int) int { return min(a, headLines) - min(b, headLines) })
	for _, line := range lines {
		for token := range min(len(t[line]), headTokens) {
			at := place{line, token}
			if value, ok := t.number(at); ok && (line < before.line || token < before.token) && fits(value, at) && len(found) < maxCounters {
				found = append(found, at)
			}
		}
	}
	return found
}

func without[T any](all []T, start, size int) []T {
	return slices.Concat(all[:start], all[start+size:])
}

// withoutLines yields the text with some lines dropped. It also tries lowering a count by the number of those lines, or
// by one where a record takes several lines.
func (t text) withoutLines(yield func(text) bool) {
	for start, size := range shrinking.Spans(len(t)) {
		candidates := []text{t}
		for _, at := range t.counters(place{start, 0}, func(v int64, at place) bool { return v > 0 && v <= int64(len(t)-at.line) }) {
			count, _ := t.number(at)
			if count >= int64(size) {
				candidates = append(candidates, t.lowered(at, size))
				// In a square table, a row takes its column with it.
				if column := start - at.line - 1; len(t[start]) == int(count) && column+size <= int(count) {
					candidates = append(candidates, t.withoutColumns(at.line+1, int(count), column, size).lowered(at, size))
				}
			}
			if size > 1 {
				candidates = append(candidates, t.lowered(at, 1))
			}
		}
		for _, candidate := range slices.Backward(candidates) {
			if !yield(without(candidate, start, size)) {
				return
			}
		}
	}
}

// withoutColumns drops the same tokens from each line of the given length, from one line on.
func (t text) withoutColumns(from, length, start, size int) text {
	changed := slices.Clone(t)
	for line := from; line < len(t); line++ {
		if len(t[line]) == length {
			changed[line] = without(t[line], start, size)
		}
	}
	return changed
}

// withoutTokens drops part of a line, or of all lines like it, and lowers a count that is about its length.
func (t text) withoutTokens(yield func(text) bool) {
	for line, tokens := range t {
		likeIt := func(other []string) bool { return len(other) == len(tokens) }
		for start, size := range shrinking.Spans(len(tokens)) {
			alone := slices.Clone(t)
			alone[line] = without(tokens, start, size)
			var candidates []text
			for _, at := range t.counters(place{line, start}, func(v int64, _ place) bool { return v >= int64(max(size, len(tokens)-1)) && v <= int64(len(tokens)+1) }) {
				candidates = append(candidates, alone.lowered(at, size))
				if at.line < line && slices.ContainsFunc(t[line+1:], likeIt) && !slices.ContainsFunc(t[at.line+1:line], likeIt) {
					candidates = append(candidates, t.withoutColumns(line, len(tokens), start, size).lowered(at, size))
				}
			}
			if len(candidates) == 0 && (line == 0 || !likeIt(t[line-1])) {
				candidates = append(candidates, alone)
			}
			if !yieldAll(yield, candidates) {
				return
			}
		}
	}
}

// withoutCharacters shortens a word, or every row of a grid, and lowers a count that is its length.
func (t text) withoutCharacters(yield func(text) bool) {
	for line, tokens := range t {
		if len(tokens) != 1 || len(tokens[0]) < 2 {
			continue
		}
		word := []rune(tokens[0])
		isRow := func(l []string) bool { return len(l) == 1 && len([]rune(l[0])) == len(word) }
		counters := t.counters(place{line, 0}, func(v int64, _ place) bool { return v == int64(len(word)) })
		if _, isNumber := t.number(place{line, 0}); len(counters) == 0 && isNumber || len(counters) > 0 && line > 1 && isRow(t[line-1]) {
			continue
		}
		for start, size := range shrinking.Spans(len(word)) {
			alone, grid := slices.Clone(t), slices.Clone(t)
			alone[line] = []string{string(without(word, start, size))}
			for row := line; row < len(t) && isRow(t[row]); row++ {
				grid[row] = []string{string(without([]rune(t[row][0]), start, size))}
			}
			candidates := []text{alone}
			for _, at := range counters {
				candidates = append(candidates, grid.lowered(at, size))
			}
			if !yieldAll(yield, candidates[min(1, len(counters)):]) {
				return
			}
		}
	}
}

// withLowerNumbers lowers one number at a time, and then all that are equal to it together.
func (t text) withLowerNumbers(yield func(text) bool) {
	places := map[int64][]place{}
	var order []place
	for line, tokens := range t {
		for token := range tokens {
			if value, ok := t.number(place{line, token}); ok && value != 0 && value != math.MinInt64 {
				places[value], order = append(places[value], place{line, token}), append(order, place{line, token})
			}
		}
	}
	const mostTogether = 64
	for _, at := range order {
		value, _ := t.number(at)
		for _, lower := range shrinking.LowerThan(value) {
			candidates := []text{t.with(at, lower)}
			if equal := places[value]; len(equal) > 1 && len(equal) <= mostTogether && equal[0] == at {
				together := t
				for _, other := range equal {
					together = together.with(other, lower)
				}
				candidates = []text{together, candidates[0]}
			}
			if !yieldAll(yield, candidates) {
				return
			}
		}
	}
}

func yieldAll(yield func(text) bool, candidates []text) bool {
	return !slices.ContainsFunc(candidates, func(candidate text) bool { return !yield(candidate) })
}

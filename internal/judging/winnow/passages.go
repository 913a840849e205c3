package winnow

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
)

const (
	// MaxPassages is the most that Passages gives. It keeps the longest.
	MaxPassages = 200
	// minRun is the fewest tokens that are worth showing as a match, and minUnit the fewest if they are a whole function.
	minRun, minUnit = 10, 5
)

// Passage is a stretch of code that two works have in common.
type Passage struct {
	A, B Lines
	// Tokens is its length.
	Tokens int
}

// Lines is a part of one file. First and Last count from 1, and both are included. LF, CRLF and CR each end a line.
type Lines struct {
	// Path is as it was given to Tokenise.
	Path        string
	First, Last int
}

// Passages finds where two works match, in the order of a's files and lines, and leaves out starter code. No token is in
// two passages, though a line can be. Its only error is the context's.
func Passages(ctx context.Context, a, b Code, starter []Code) ([]Passage, error) {
	given := newStarter(starter)
	left, right := newStrand(a, given), newStrand(b, given)
	shorter := min(len(left.tokens), len(right.tokens))
	shortest := max(1, min(minRun, shorter))
	tiles := layWholeUnits(left, right)
	// This is greedy string tiling, with a length that halves so that the time stays near linear.
	for length := shortest << bits.Len(uint(shorter/shortest)); length >= shortest; length /= 2 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		tiles = append(tiles, layTiles(left, right, length)...)
	}
	tiles = slices.DeleteFunc(joined(tiles, left, right), func(t tile) bool { return t.length < min(minUnit, shorter) })
	tiles = splitAtStarter(tiles, left, right)
	slices.SortStableFunc(tiles, func(s, t tile) int { return cmp.Compare(t.length, s.length) })
	tiles = tiles[:min(len(tiles), MaxPassages)]
	slices.SortFunc(tiles, func(s, t tile) int { return cmp.Compare(s.left, t.left) })
	passages := make([]Passage, len(tiles))
	for i, t := range tiles {
		passages[i] = Passage{left.lines(t.left, t.length), right.lines(t.right, t.length), t.length}
	}
	return passages, nil
}

// joined makes one tile of those that follow each other in both works, as the functions of a copied file do.
func joined(tiles []tile, left, right *strand) (result []tile) {
	slices.SortFunc(tiles, func(s, t tile) int { return cmp.Compare(s.left, t.left) })
	for _, t := range tiles {
		if last := len(result) - 1; last >= 0 && left.follows(result[last].left, result[last].length, t.left) &&
			right.follows(result[last].right, result[last].length, t.right) {
			result[last].length += t.length
		} else {
			result = append(result, t)
		}
	}
	return result
}

func (s *strand) follows(start, length, next int) bool {
	return start+length == next && s.files[start] == s.files[next]
}

// splitAtStarter cuts tiles where whole lines of starter code were taken out, so that no passage spans them.
func splitAtStarter(tiles []tile, left, right *strand) (split []tile) {
	for _, t := range tiles {
		from := 0
		for k := 1; k <= t.length; k++ {
			if k == t.length || left.followsStarter(t.left+k) || right.followsStarter(t.right+k) {
				split, from = append(split, tile{t.left + from, t.right + from, k - from}), k
			}
		}
	}
	return split
}

func (s *strand) followsStarter(at int) bool {
	return s.skipped[at] > s.skipped[at-1] && s.tokens[at].line > s.tokens[at-1].line+1
}

// SharedRuns counts the runs of three tokens that two works have in common, and all those of each, leaving out starter code.
// Unlike their Passages, the count falls only a little with each small edit.
func SharedRuns(a, b Code, starter []Code) (shared int, all [2]int) {
	given, unmatched := newStarter(starter), map[uint64]int{}
	short := view{length: 3, library: true, literals: true}
	for side, code := range []Code{a, b} {
		tokens := newStrand(code, given).tokens
		for at := 0; at+short.length <= len(tokens); at++ {
			all[side]++
			if hash := short.hash(tokens[at : at+short.length]); side == 0 {
				unmatched[hash]++
			} else if unmatched[hash] > 0 {
				unmatched[hash]--
				shared++
			}
		}
	}
	return shared, all
}

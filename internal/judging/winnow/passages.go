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
	// minPassage is the fewest tokens that are worth showing as a match.
	minPassage = 8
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
	shortest := max(1, min(minPassage, shorter))
	var tiles []tile
	// This is greedy string tiling, with a length that halves so that the time stays near linear.
	for length := shortest << bits.Len(uint(shorter/shortest)); length >= shortest; length /= 2 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		tiles = append(tiles, layTiles(left, right, length)...)
	}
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

// A tile is a run of tokens that starts at these places of two strands.
type tile struct{ left, right, length int }

// A strand is the author's own tokens of all the files of a work, end to end.
type strand struct {
	code   Code
	tokens []token
	// files and places say where each token came from.
	files, places []int
	tiled         []bool
}

func newStrand(code Code, given starter) *strand {
	s := &strand{code: code}
	for i, file := range code.files {
		own, places := given.strip(file.tokens)
		s.tokens, s.places = append(s.tokens, own...), append(s.places, places...)
		s.files = append(s.files, slices.Repeat([]int{i}, len(own))...)
	}
	s.tiled = make([]bool, len(s.tokens))
	return s
}

func (s *strand) lines(start, length int) Lines {
	return Lines{s.code.files[s.files[start]].path, int(s.tokens[start].line), int(s.tokens[start+length-1].line)}
}

// freeRuns yields the start and the rolling hash of each run of a length that lies in one file and under no tile. It
// allows for tiles that are laid meanwhile over the run that it gave last.
func (s *strand) freeRuns(length int) func(yield func(int, uint64) bool) {
	const base = 0x9E3779B97F4A7C15
	leaving := uint64(1)
	for range length {
		leaving *= base
	}
	return func(yield func(int, uint64) bool) {
		hash, start := uint64(0), 0
		for at, t := range s.tokens {
			if s.tiled[start] || s.tiled[at] || s.files[at] != s.files[start] {
				hash, start = 0, at
			}
			if hash = hash*base + uint64(t.symbol); at-start == length {
				hash, start = hash-leaving*uint64(s.tokens[start].symbol), start+1
			}
			if at-start+1 == length && !s.tiled[at] && !yield(start, hash) {
				return
			}
		}
	}
}

// layTiles covers the matches of at least a length.
func layTiles(left, right *strand, length int) (tiles []tile) {
	starts := map[uint64][]int{}
	for start, hash := range right.freeRuns(length) {
		starts[hash] = append(starts[hash], start)
	}
	for i, hash := range left.freeRuns(length) {
		// No tile is shorter than the run, so one that overlaps it covers one of its ends.
		candidates := starts[hash]
		for len(candidates) > 0 && (right.tiled[candidates[0]] || right.tiled[candidates[0]+length-1]) {
			candidates = candidates[1:]
		}
		if len(candidates) == 0 {
			delete(starts, hash)
			continue
		}
		starts[hash] = candidates[1:]
		t := tile{i, candidates[0], matchLength(left, right, i, candidates[0])}
		if t.length >= length {
			for k := range t.length {
				left.tiled[t.left+k], right.tiled[t.right+k] = true, true
			}
			tiles = append(tiles, t)
		}
	}
	return tiles
}

func matchLength(left, right *strand, i, j int) (length int) {
	for left.continues(i, length) && right.continues(j, length) && left.tokens[i+length].symbol == right.tokens[j+length].symbol {
		length++
	}
	return length
}

func (s *strand) continues(start, length int) bool {
	return start+length < len(s.tokens) && !s.tiled[start+length] && s.files[start+length] == s.files[start]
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
	return s.places[at] > s.places[at-1]+1 && s.tokens[at].line > s.tokens[at-1].line+1
}

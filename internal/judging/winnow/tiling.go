package winnow

import (
	"iter"
	"slices"
)

// A tile is a run of tokens that starts at these places in two strands.
type tile struct{ left, right, length int }

func (t tile) lay(left, right *strand) tile {
	for k := range t.length {
		left.tiled[t.left+k], right.tiled[t.right+k] = true, true
	}
	return t
}

// A strand is the author's own tokens of all the files of a work, end to end.
type strand struct {
	code   Code
	tokens []token
	// files says where each token came from, and skipped how much starter code was before it there.
	files, skipped []int
	tiled          []bool
}

func newStrand(code Code, given starter) *strand {
	s := &strand{code: code}
	for i, file := range code.files {
		own, skipped := given.strip(file.tokens)
		s.tokens, s.skipped = append(s.tokens, own...), append(s.skipped, skipped...)
		s.files = append(s.files, slices.Repeat([]int{i}, len(own))...)
	}
	s.tiled = make([]bool, len(s.tokens))
	return s
}

func (s *strand) lines(start, length int) Lines {
	return Lines{s.code.files[s.files[start]].path, int(s.tokens[start].line), int(s.tokens[start+length-1].line)}
}

// freeRuns yields the start and the rolling hash of each run of a length that lies in one unit and under no tile. It
// allows for tiles that are laid meanwhile over the run that it gave last.
func (s *strand) freeRuns(length int) iter.Seq2[int, uint64] {
	const base = 0x9E3779B97F4A7C15
	leaving := uint64(1)
	for range length {
		leaving *= base
	}
	return func(yield func(int, uint64) bool) {
		hash, start := uint64(0), 0
		for at, t := range s.tokens {
			if s.tiled[start] || s.tiled[at] || t.startsUnit {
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

// layWholeUnits pairs the functions that are the same but for their names, before any can be taken for a lookalike.
func layWholeUnits(left, right *strand) (tiles []tile) {
	whole := view{literals: true}
	waiting := map[uint64][]tile{}
	for start, unit := range units(right.tokens) {
		hash := whole.hash(unit)
		waiting[hash] = append(waiting[hash], tile{right: start, length: len(unit)})
	}
	for start, unit := range units(left.tokens) {
		if hash := whole.hash(unit); len(waiting[hash]) > 0 && waiting[hash][0].length == len(unit) {
			tiles = append(tiles, tile{start, waiting[hash][0].right, len(unit)}.lay(left, right))
			waiting[hash] = waiting[hash][1:]
		}
	}
	return tiles
}

// layTiles covers the matches of at least a length.
func layTiles(left, right *strand, length int) (tiles []tile) {
	starts := map[uint64][]int{}
	for start, hash := range right.freeRuns(length) {
		starts[hash] = append(starts[hash], start)
	}
	for i, hash := range left.freeRuns(length) {
		// No tile in its unit is shorter than the run, so one that overlaps it covers one of its ends.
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
			tiles = append(tiles, t.lay(left, right))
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
	return start+length < len(s.tokens) && !s.tiled[start+length] && (length == 0 || !s.tokens[start+length].startsUnit)
}

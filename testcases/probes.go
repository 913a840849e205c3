package testcases

import (
	"slices"
	"sync"

	"judge/reference"
)

const (
	// probesPerModel is how many of the probes each model must get wrong.
	probesPerModel = 4
	// maxProbeDraws ends the search for boards that tell a model from the rules.
	maxProbeDraws = 3000
	// Probes and confirmations take seeds that the suite's fixed tests do not.
	probeSeeds        = 1 << 32
	confirmationSeeds = 2 << 32
)

// smallestFailures are the least boards known to show each mistake, and the smallest case of each bound.
var smallestFailures = []string{
	"1 1 1/2/1", "1 2 1/2/.1", "2 1 1/1/1/.", "1 2 2/1 1/21", "1 3 1/2/1#.", "1 3 2/1 1/2.1", "3 1 2/1 1/1/./2",
	"2 2 2/2 1/2./1.", "2 2 1/2/../11", "2 2 1/1/1#/#.", "1 4 2/3 1/12..", "1 4 2/2 1/1..2", "1 5 2/1 2/1...2",
	"2 3 2/2 1/1.2/1..", "2 3 2/4 1/12./...", "3 2 2/1 2/1./.2/.#", "3 5 2/9 1/1#.../.#.#./....2",
	"2 5 9/1 1 1 1 1 1 1 1 1/12345/6789.", "1 3 2/1000000000 1000000000/1.2",
}

// drawSmall gives varied small boards.
func drawSmall(seed uint64, larger int) reference.Board {
	d := newDice("small", seed)
	switch roll := d.below(100); {
	case roll < 12:
		return generated("detour", seed, d.between(4, 6)+larger)
	case roll < 30:
		return generated("crowded", seed, d.between(4, 6)+larger)
	case roll < 45:
		return generated("random", seed, d.between(4, 6)+larger)
	default:
		return generated("tiny", seed, min(6, d.between(3, 5)+larger))
	}
}

// Probes are small boards, simplest first, on which every model of a mistake goes wrong several times.
// The result is shared and must not be changed.
func Probes() []reference.Board { return probes() }

var probes = sync.OnceValue(func() []reference.Board {
	var models []model
	for _, mistake := range mistakes() {
		models = append(models, mistake.models...)
	}
	var boards []reference.Board
	for _, text := range smallestFailures {
		boards = append(boards, drawn(text))
	}
	boards = append(boards, telling(models, probesPerModel, probeSeeds, 0)...)
	slices.SortStableFunc(boards, func(a, b reference.Board) int { return slices.Compare(Complexity(a), Complexity(b)) })
	return boards
})

// telling draws boards until each model has gone wrong on count of them.
func telling(models []model, count int, firstSeed uint64, larger int) []reference.Board {
	var boards []reference.Board
	wrong := make([]int, len(models))
	for draw := uint64(0); draw < maxProbeDraws && slices.Min(wrong) < count; draw++ {
		board := drawSmall(firstSeed+draw, larger)
		right, useful := reference.Solve(board), false
		for i, m := range models {
			if wrong[i] < count && !slices.Equal(m(board).Counts, right) {
				wrong[i]++
				useful = true
			}
		}
		if useful {
			boards = append(boards, board)
		}
	}
	return boards
}

// longDetours have corridors of more than twice the longest side that a board may have.
func longDetours() []reference.Board {
	var boards []reference.Board
	for i := range minMatches + 1 {
		boards = append(boards, generated("detour", probeSeeds+uint64(i), 66+2*i))
	}
	return boards
}

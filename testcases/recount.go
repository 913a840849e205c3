package testcases

import (
	"slices"

	"judge/reference"
)

// maxRepeats bounds a model whose queue can double at every step.
const maxRepeats = 5000

// countsTwice models programs that play rightly, but count a cell each time that a search arrives at it.
func countsTwice() []model {
	models := []model{
		inRounds(upDownLeftRight, markAfterLayer(true)), inRounds(upDownLeftRight, markAfterLayer(false)),
		inRounds(upDownLeftRight, countPerCastle), inRounds(upDownLeftRight, fromEveryCastle(countPerCastle)),
	}
	for _, ways := range usualOrders[:2] {
		models = append(models, inRounds(ways, markLate(true)), inRounds(ways, markLate(false)), inRounds(ways, recountNearer))
	}
	return models
}

// markLate marks a cell when it leaves the queue, so a neighbour can put it in again first.
func markLate(skipsRepeats bool) move {
	return func(p *play, player int, frontier []int) []int {
		castle := reference.Castle(player)
		for distance := 0; distance < p.speed(player) && len(frontier) > 0; distance++ {
			var next []int
			for i, cell := range frontier {
				if skipsRepeats && slices.Contains(frontier[:i], cell) || len(next) > maxRepeats {
					continue
				}
				p.Cells[cell] = castle
				for _, to := range p.around(cell) {
					if p.Cells[to] == empty {
						next = append(next, to)
					}
				}
			}
			p.counts[player-1] += len(next)
			frontier = next
		}
		for _, cell := range frontier {
			p.Cells[cell] = castle
		}
		return frontier
	}
}

// markAfterLayer collects a whole layer, with repeats, before it marks any of it.
func markAfterLayer(skipsRepeats bool) move {
	return func(p *play, player int, frontier []int) []int {
		for distance := 0; distance < p.speed(player) && len(frontier) > 0; distance++ {
			var next []int
			for _, cell := range frontier[:min(len(frontier), maxRepeats)] {
				next = append(next, slices.DeleteFunc(p.around(cell), func(to int) bool { return p.Cells[to] != empty })...)
			}
			distinct := p.takeEmpty(player, next)
			p.counts[player-1] += len(next) - len(distinct)
			if frontier = next; skipsRepeats {
				frontier = distinct
			}
		}
		return frontier
	}
}

// countPerCastle adds up what each castle reaches by itself.
func countPerCastle(p *play, player int, frontier []int) []int {
	var reached []int
	for _, cell := range frontier {
		reached = append(reached, slices.Concat(p.layers([]int{cell}, p.speed(player), isEmpty)...)...)
	}
	taken := p.takeEmpty(player, reached)
	p.counts[player-1] += len(reached) - len(taken)
	return taken
}

// recountNearer searches from each castle, and counts a cell again when a later castle is nearer to it.
func recountNearer(p *play, player int, frontier []int) []int {
	nearest := map[int]int{}
	var reached []int
	for _, from := range frontier {
		for distance, layer := range p.layers([]int{from}, p.speed(player), isEmpty) {
			for _, cell := range layer {
				if known, seen := nearest[cell]; !seen || distance < known {
					nearest[cell], reached = distance, append(reached, cell)
				}
			}
		}
	}
	taken := p.takeEmpty(player, reached)
	p.counts[player-1] += len(reached) - len(taken)
	return taken
}

package testcases

import (
	"slices"

	"judge/reference"
)

type direction struct{ rows, cols int }

var (
	up, down, left, right = direction{-1, 0}, direction{1, 0}, direction{0, -1}, direction{0, 1}

	upDownLeftRight = []direction{up, down, left, right}
	// A program's order of directions can change its wrong answers, so models come in the usual ones.
	usualOrders = [][]direction{upDownLeftRight, {right, left, down, up}, {up, right, down, left}, {down, right, up, left}}
)

func neighbour(b reference.Board, cell int, way direction, steps int) (int, bool) {
	row, col := cell/b.Cols+way.rows*steps, cell%b.Cols+way.cols*steps
	return row*b.Cols + col, row >= 0 && row < b.Rows && col >= 0 && col < b.Cols
}

// Ending is a game as a program believes that it ended.
type Ending struct {
	Board reference.Board
	// Counts is what the program prints, which need not be what stands on its board.
	Counts []int
}

// model plays a board the way that some wrong program does.
type model func(reference.Board) Ending

// play is a game in progress under a model's rules.
type play struct {
	reference.Board
	counts []int
	ways   []direction
	// seenBy holds, for each cell, the number of the last search that reached it.
	seenBy   []int
	searches int
}

// move takes a player's turn from a frontier of cells, and returns the next frontier.
type move func(p *play, player int, frontier []int) []int

func newPlay(b reference.Board, ways []direction) *play {
	return &play{Board: b.Clone(), counts: b.Castles(), ways: ways, seenBy: make([]int, len(b.Cells))}
}

func (p *play) ending() Ending { return Ending{Board: p.Board, Counts: p.counts} }

func (p *play) speed(player int) int { return p.Speeds[player-1] }

func (p *play) take(player, cell int) {
	p.Cells[cell] = reference.Castle(player)
	p.counts[player-1]++
}

func (p *play) castlesOf(player int) []int {
	var cells []int
	for i, cell := range p.Cells {
		if cell == reference.Castle(player) {
			cells = append(cells, i)
		}
	}
	return cells
}

func (p *play) around(cell int) []int {
	cells := make([]int, 0, len(p.ways))
	for _, way := range p.ways {
		if next, inside := neighbour(p.Board, cell, way, 1); inside {
			cells = append(cells, next)
		}
	}
	return cells
}

// layers searches breadth first through the cells that can be entered. Layer i is at distance i+1.
func (p *play) layers(from []int, depth int, canEnter func(cell byte) bool) [][]int {
	p.searches++
	for _, cell := range from {
		p.seenBy[cell] = p.searches
	}
	var layers [][]int
	for len(layers) < depth {
		var layer []int
		for _, cell := range from {
			for _, next := range p.around(cell) {
				if p.seenBy[next] != p.searches && canEnter(p.Cells[next]) {
					p.seenBy[next], layer = p.searches, append(layer, next)
				}
			}
		}
		if len(layer) == 0 {
			break
		}
		layers, from = append(layers, layer), layer
	}
	return layers
}

// takeEmpty takes those of the cells that are empty, and returns them.
func (p *play) takeEmpty(player int, cells []int) []int {
	var taken []int
	for _, cell := range cells {
		if p.Cells[cell] == empty {
			p.take(player, cell)
			taken = append(taken, cell)
		}
	}
	return taken
}

func isEmpty(cell byte) bool { return cell == empty }
func anyCell(byte) bool      { return true }

// rightMove is the rule as stated.
func rightMove(p *play, player int, frontier []int) []int {
	return p.takeEmpty(player, slices.Concat(p.layers(frontier, p.speed(player), isEmpty)...))
}

// inRounds lets players move in the right order until no frontier is left.
func inRounds(ways []direction, turn move) model {
	return func(b reference.Board) Ending {
		p := newPlay(b, ways)
		frontiers := make([][]int, len(b.Speeds))
		for i := range frontiers {
			frontiers[i] = p.castlesOf(i + 1)
		}
		for slices.ContainsFunc(frontiers, func(f []int) bool { return len(f) > 0 }) {
			for i, frontier := range frontiers {
				if len(frontier) > 0 {
					frontiers[i] = turn(p, i+1, frontier)
				}
			}
		}
		return p.ending()
	}
}

// fromEveryCastle makes a move start from all of the player's castles in the board's order.
func fromEveryCastle(turn move) move {
	return func(p *play, player int, _ []int) []int { return turn(p, player, p.castlesOf(player)) }
}

package testcases

import (
	"cmp"
	"slices"

	"judge/reference"
)

// Mistake is a misreading of the rules, with a model for each way in which programs commonly make it.
type Mistake struct {
	ID     string
	models []model
}

func mistakes() []Mistake {
	return []Mistake{
		{"straight-lines", straightLines()},
		{"jumps-walls", jumpsWalls()},
		{"exact-distance", exactDistance()},
		{"counts-twice", countsTwice()},
		{"turn-order", turnOrder()},
		{"castle-by-castle", castleByCastle()},
		{"capped-speed", cappedSpeed()},
		{"fixed-distances", []model{fixedDistances}},
	}
}

// slide takes cells along each line from each castle, until one that it can neither take nor pass.
func slide(passes func(cell byte, player int) bool) move {
	return func(p *play, player int, frontier []int) []int {
		var taken []int
		for _, from := range frontier {
			for _, way := range p.ways {
				for steps := 1; steps <= p.speed(player); steps++ {
					to, inside := neighbour(p.Board, from, way, steps)
					if !inside || p.Cells[to] != empty && !passes(p.Cells[to], player) {
						break
					}
					taken = append(taken, p.takeEmpty(player, []int{to})...)
				}
			}
		}
		return taken
	}
}

func straightLines() []model {
	stopped := slide(func(byte, int) bool { return false })
	models := []model{
		inRounds(upDownLeftRight, slide(func(cell byte, player int) bool { return cell == reference.Castle(player) })),
		inRounds(upDownLeftRight, fromEveryCastle(stopped)),
	}
	for _, ways := range usualOrders {
		models = append(models, inRounds(ways, stopped))
	}
	return models
}

func jumpsWalls() []model {
	emptyOrWall := func(cell byte) bool { return cell == empty || cell == wall }
	through := func(canEnter func(byte) bool) move {
		return func(p *play, player int, frontier []int) []int {
			return p.takeEmpty(player, slices.Concat(p.layers(frontier, p.speed(player), canEnter)...))
		}
	}
	// This one claims walls like any other cell, and only leaves them out of the count.
	ignoresWalls := func(b reference.Board) Ending {
		cleared := b.Clone()
		for i, cell := range b.Cells {
			if cell == wall {
				cleared.Cells[i] = empty
			}
		}
		end := inRounds(upDownLeftRight, rightMove)(cleared).Board
		for i, cell := range b.Cells {
			if cell == wall {
				end.Cells[i] = wall
			}
		}
		return Ending{Board: end, Counts: end.Castles()}
	}
	return []model{
		inRounds(upDownLeftRight, through(emptyOrWall)),
		inRounds(upDownLeftRight, through(anyCell)),
		ignoresWalls,
		inRounds(upDownLeftRight, slide(func(cell byte, _ int) bool { return cell == wall })),
		inRounds(upDownLeftRight, slide(func(byte, int) bool { return true })),
	}
}

func exactDistance() []model {
	leap := func(needsClearWay bool) move {
		return func(p *play, player int, frontier []int) []int {
			var taken []int
			for _, from := range frontier {
				for _, way := range p.ways {
					to, possible := neighbour(p.Board, from, way, p.speed(player))
					for steps := 1; possible && needsClearWay && steps < p.speed(player); steps++ {
						between, _ := neighbour(p.Board, from, way, steps)
						possible = p.Cells[between] == empty || p.Cells[between] == reference.Castle(player)
					}
					if possible {
						taken = append(taken, p.takeEmpty(player, []int{to})...)
					}
				}
			}
			return taken
		}
	}
	lastLayer := func(p *play, player int, frontier []int) []int {
		if layers := p.layers(frontier, p.speed(player), isEmpty); len(layers) == p.speed(player) {
			return p.takeEmpty(player, layers[len(layers)-1])
		}
		return nil
	}
	return []model{
		inRounds(upDownLeftRight, leap(false)), inRounds(upDownLeftRight, leap(true)),
		inRounds(upDownLeftRight, lastLayer), inRounds(upDownLeftRight, fromEveryCastle(lastLayer)),
		inRounds(upDownLeftRight, eachCastle(lastLayer)), inRounds(upDownLeftRight, passedButNotTaken),
	}
}

// passedButNotTaken searches rightly, but counts only the cells at the full distance.
func passedButNotTaken(p *play, player int, frontier []int) []int {
	layers := p.layers(frontier, p.speed(player), isEmpty)
	for _, cell := range slices.Concat(layers[:min(len(layers), p.speed(player)-1)]...) {
		p.Cells[cell] = 0
	}
	if len(layers) < p.speed(player) {
		return nil
	}
	return p.takeEmpty(player, layers[len(layers)-1])
}

// eachCastle makes a whole move from one castle before it starts on the next.
func eachCastle(turn move) move {
	return func(p *play, player int, frontier []int) []int {
		var next []int
		for _, cell := range frontier {
			next = append(next, turn(p, player, []int{cell})...)
		}
		return next
	}
}

// rimMove is rightMove for a program that goes on only from the cells at the full distance.
func rimMove(p *play, player int, frontier []int) []int {
	layers := p.layers(frontier, p.speed(player), isEmpty)
	p.takeEmpty(player, slices.Concat(layers...))
	if len(layers) < p.speed(player) {
		return nil
	}
	return layers[len(layers)-1]
}

func castleByCastle() []model {
	lastFirst := func(p *play, player int, frontier []int) []int {
		slices.Reverse(frontier)
		return eachCastle(rimMove)(p, player, frontier)
	}
	models := []model{inRounds(upDownLeftRight, fromEveryCastle(eachCastle(rightMove))), inRounds(upDownLeftRight, lastFirst)}
	for _, ways := range usualOrders {
		models = append(models, inRounds(ways, eachCastle(rimMove)))
	}
	return models
}

func turnOrder() []model {
	byFirstCastle := func(b reference.Board) Ending {
		var order []int
		for _, cell := range b.Cells {
			if player := reference.Owner(cell); player > 0 && !slices.Contains(order, player-1) {
				order = append(order, player-1)
			}
		}
		back := make([]int, len(order))
		for i, old := range order {
			back[old] = i
		}
		end := renumbered(inRounds(upDownLeftRight, rightMove)(renumbered(b, order)).Board, back)
		return Ending{Board: end, Counts: end.Castles()}
	}
	return []model{byFirstCastle, oneQueue(rightMove), oneQueue(eachCastle(rimMove))}
}

// oneQueue keeps every player's castles in one queue, in the order that they were read.
func oneQueue(turn move) model {
	return func(b reference.Board) Ending {
		p := newPlay(b, upDownLeftRight)
		var queue []int
		for i, cell := range b.Cells {
			if reference.Owner(cell) > 0 {
				queue = append(queue, i)
			}
		}
		for len(queue) > 0 {
			run := 1
			for run < len(queue) && p.Cells[queue[run]] == p.Cells[queue[0]] {
				run++
			}
			queue = append(queue[run:], turn(p, reference.Owner(p.Cells[queue[0]]), queue[:run])...)
		}
		return p.ending()
	}
}

func capping(limit func(n, m int) int) model {
	return func(b reference.Board) Ending {
		capped := b.Clone()
		for i, speed := range b.Speeds {
			capped.Speeds[i] = min(speed, limit(b.Rows, b.Cols))
		}
		return inRounds(upDownLeftRight, rightMove)(capped)
	}
}

func cappedSpeed() []model {
	return []model{
		capping(func(n, m int) int { return max(n, m) }),
		capping(func(n, m int) int { return n + m }),
		capping(func(n, m int) int { return max(1, n+m-2) }),
		capping(func(n, m int) int { return min(n, m) }),
		capping(func(n, _ int) int { return n }),
		capping(func(_, m int) int { return m }),
	}
}

// cappedAtConstant is capped-speed with the bounds of N and M in place of their values. No small board shows it.
func cappedAtConstant() Mistake {
	return Mistake{"capped-speed", []model{
		capping(func(int, int) int { return reference.MaxSide }),
		capping(func(int, int) int { return 2 * reference.MaxSide }),
	}}
}

// fixedDistances gives each cell to whoever would reach it first if nobody else ever moved.
func fixedDistances(b reference.Board) Ending {
	p := newPlay(b, upDownLeftRight)
	type arrival struct{ round, player, cell int }
	var arrivals []arrival
	for player := 1; player <= len(b.Speeds); player++ {
		for distance, layer := range p.layers(p.castlesOf(player), len(b.Cells), isEmpty) {
			for _, cell := range layer {
				arrivals = append(arrivals, arrival{distance / p.speed(player), player, cell})
			}
		}
	}
	slices.SortStableFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.round, b.round) })
	for _, a := range arrivals {
		p.takeEmpty(a.player, []int{a.cell})
	}
	return p.ending()
}

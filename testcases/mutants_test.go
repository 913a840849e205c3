package testcases

import (
	"fmt"
	"slices"

	"judge/reference"
)

type solver func(reference.Board) []int

func counting(m model) solver { return func(b reference.Board) []int { return m(b).Counts } }

// altered solves rightly, but a board that was misread.
func altered(misread func(b *reference.Board)) solver {
	return func(b reference.Board) []int {
		b = b.Clone()
		misread(&b)
		return reference.Solve(b)
	}
}

// misreported solves rightly, and then spoils each count.
func misreported(spoil func(count, initial int) int) solver {
	return func(b reference.Board) []int {
		counts := reference.Solve(b)
		for i, initial := range b.Castles() {
			counts[i] = spoil(counts[i], initial)
		}
		return counts
	}
}

func inOrder(order func(b reference.Board) []int) solver {
	return func(b reference.Board) []int {
		counts, players := make([]int, len(b.Speeds)), order(b)
		for i, count := range reference.Solve(renumbered(b, players)) {
			counts[players[i]] = count
		}
		return counts
	}
}

func sortedPlayers(compare func(b reference.Board, x, y int) int) solver {
	return inOrder(func(b reference.Board) []int {
		players := []int{0, 1, 2, 3, 4, 5, 6, 7, 8}[:len(b.Speeds)]
		slices.SortStableFunc(players, func(x, y int) int { return compare(b, x, y) })
		return players
	})
}

// endingEarly stops at the first round for which over holds, given who moved in it.
func endingEarly(over func(round int, moved []bool) bool) solver {
	return func(b reference.Board) []int {
		counts, moved, round := b.Castles(), make([]bool, len(b.Speeds)), 1
		for _, turn := range reference.Replay(b) {
			if turn.Round > round {
				if over(round, moved) {
					break
				}
				round, moved = turn.Round, make([]bool, len(b.Speeds))
			}
			moved[turn.Player-1] = true
			counts[turn.Player-1] += len(turn.Taken)
		}
		return counts
	}
}

func depthFirst(p *play, player int, frontier []int) []int {
	var taken []int
	var visit func(cell, steps int)
	visit = func(cell, steps int) {
		for _, next := range p.around(cell) {
			if steps > 0 && p.Cells[next] == empty {
				taken = append(taken, p.takeEmpty(player, []int{next})...)
				visit(next, steps-1)
			}
		}
	}
	for _, cell := range frontier {
		visit(cell, p.speed(player))
	}
	return taken
}

// mutants are wrong in ways that no Mistake describes.
func mutants() map[string]solver {
	all := map[string]solver{
		"diagonal steps": counting(inRounds(append([]direction{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}, upDownLeftRight...), rightMove)),
		"depth first":    counting(inRounds(upDownLeftRight, depthFirst)),
		"through rivals": counting(inRounds(upDownLeftRight, func(p *play, player int, frontier []int) []int {
			return p.takeEmpty(player, slices.Concat(p.layers(frontier, p.speed(player), func(c byte) bool { return c != wall })...))
		})),
		"rows wrap": counting(inRounds(upDownLeftRight, func(p *play, player int, frontier []int) []int {
			taken := rightMove(p, player, frontier)
			for _, cell := range frontier {
				taken = append(taken, p.takeEmpty(player, []int{(cell + 1) % len(p.Cells)})...)
			}
			return taken
		})),
		"first castle only": counting(inRounds(upDownLeftRight, func(p *play, player int, frontier []int) []int {
			return rightMove(p, player, frontier[:1])
		})),
		"walls are taken": altered(func(b *reference.Board) {
			for i, cell := range b.Cells {
				if cell == wall {
					b.Cells[i] = empty
				}
			}
		}),
		"speeds reversed":        altered(func(b *reference.Board) { slices.Reverse(b.Speeds) }),
		"sides swapped":          altered(func(b *reference.Board) { b.Rows, b.Cols = b.Cols, b.Rows }),
		"last to first":          sortedPlayers(func(_ reference.Board, x, y int) int { return y - x }),
		"fastest first":          sortedPlayers(func(b reference.Board, x, y int) int { return b.Speeds[y] - b.Speeds[x] }),
		"slowest first":          sortedPlayers(func(b reference.Board, x, y int) int { return b.Speeds[x] - b.Speeds[y] }),
		"first castles unseen":   misreported(func(count, initial int) int { return count - initial }),
		"first castles twice":    misreported(func(count, initial int) int { return count + initial }),
		"one first castle":       misreported(func(count, initial int) int { return count - initial + 1 }),
		"16-bit counts":          misreported(func(count, _ int) int { return int(uint16(count)) }),
		"counts below a million": misreported(func(count, _ int) int { return min(count, 999_999) }),
		"ends with player 1":     endingEarly(func(_ int, moved []bool) bool { return !moved[0] }),
		"ends with the last":     endingEarly(func(_ int, moved []bool) bool { return !moved[len(moved)-1] }),
		"ends with anyone":       endingEarly(func(_ int, moved []bool) bool { return slices.Contains(moved, false) }),
	}
	for _, rounds := range []int{1, 1000, 2000, 100_000, 400_000} {
		all[fmt.Sprint("ends after round ", rounds)] = endingEarly(func(round int, _ []bool) bool { return round == rounds })
	}
	for i, way := range upDownLeftRight {
		all[fmt.Sprint("never steps ", way)] = counting(inRounds(slices.Delete(slices.Clone(upDownLeftRight), i, i+1), rightMove))
	}
	for _, most := range []int{100, 20_000, 250_000} {
		all[fmt.Sprint("a frontier of at most ", most)] = counting(inRounds(upDownLeftRight, func(p *play, player int, frontier []int) []int {
			return rightMove(p, player, frontier[:min(len(frontier), most)])
		}))
	}
	addSpeedMutants(all)
	return all
}

func addSpeedMutants(all map[string]solver) {
	changes := map[string]func(int) int{
		"one more": func(s int) int { return s + 1 }, "one less": func(s int) int { return max(1, s-1) }, "always 1": func(int) int { return 1 },
	}
	for player := range reference.MaxPlayers {
		for name, change := range changes {
			all[fmt.Sprintf("S%d %s", player+1, name)] = altered(func(b *reference.Board) {
				if player < len(b.Speeds) {
					b.Speeds[player] = change(b.Speeds[player])
				}
			})
		}
		if player > 0 {
			all[fmt.Sprintf("player %d before the one ahead", player+1)] = sortedPlayers(func(_ reference.Board, x, y int) int {
				rank := func(i int) int { return 2*i - map[bool]int{true: 3}[i == player] }
				return rank(x) - rank(y)
			})
		}
	}
	changes["in 16 bits"] = func(s int) int { return max(1, int(uint16(s))) }
	changes["at most 500,000"] = func(s int) int { return min(s, 500_000) }
	for name, change := range changes {
		all["every S "+name] = altered(func(b *reference.Board) {
			for i, speed := range b.Speeds {
				b.Speeds[i] = change(speed)
			}
		})
	}
}

package testcases

import (
	"iter"
	"slices"

	"judge/reference"
)

// Complexity orders boards when compared element by element. Every reduction lowers it, so shrinking ends.
func Complexity(b reference.Board) []int {
	marks, speeds, positions := 0, 0, 0
	for i, cell := range b.Cells {
		if cell != empty {
			marks++
		}
		if reference.Owner(cell) > 0 {
			positions += i
		}
	}
	for _, speed := range b.Speeds {
		speeds += speed
	}
	return []int{len(b.Cells), len(b.Speeds), marks, speeds, positions}
}

// Reductions yields valid boards that are one step simpler, the boldest steps first.
func Reductions(b reference.Board) iter.Seq[reference.Board] {
	return func(yield func(reference.Board) bool) {
		offer := func(candidate reference.Board) bool {
			candidate = withoutAbsentPlayers(candidate)
			return len(candidate.Speeds) == 0 || yield(candidate)
		}
		for _, reduce := range []func(reference.Board, func(reference.Board) bool) bool{
			dropLines, dropPlayers, clearCells, lowerSpeeds, moveCastles,
		} {
			if !reduce(b, offer) {
				return
			}
		}
	}
}

func withoutAbsentPlayers(b reference.Board) reference.Board {
	var present []int
	for i, count := range b.Castles() {
		if count > 0 {
			present = append(present, i)
		}
	}
	if len(present) == len(b.Speeds) {
		return b
	}
	return renumbered(b, present)
}

// dropLines cuts out bands of rows or columns, from half the board down to one. Widths are powers of two,
// so that a board that winds with a short period still does.
func dropLines(b reference.Board, offer func(reference.Board) bool) bool {
	const mostBands = 8
	all := func(int) bool { return true }
	for width := 512; width >= 1; width /= 2 {
		for _, side := range []struct {
			length int
			isRows bool
		}{{b.Rows, true}, {b.Cols, false}} {
			stride := width
			if width > 1 {
				stride = max(width, side.length/mostBands)
			}
			for end := side.length; end > 0 && width < side.length; end -= stride {
				start := max(0, end-width)
				keepRow, keepCol := all, func(i int) bool { return i < start || i >= start+width }
				if side.isRows {
					keepRow, keepCol = keepCol, keepRow
				}
				if !offer(crop(b, keepRow, keepCol)) {
					return false
				}
			}
		}
	}
	return true
}

func dropPlayers(b reference.Board, offer func(reference.Board) bool) bool {
	for player := len(b.Speeds); player >= 1; player-- {
		for _, replacement := range []byte{empty, wall} {
			candidate := b.Clone()
			for i, cell := range candidate.Cells {
				if cell == reference.Castle(player) {
					candidate.Cells[i] = replacement
				}
			}
			if !offer(candidate) {
				return false
			}
		}
	}
	return true
}

// clearCells empties walls and spare castles, all of them first and at last one by one.
func clearCells(b reference.Board, offer func(reference.Board) bool) bool {
	var marked []int
	var seen [reference.MaxPlayers + 1]bool
	for i, cell := range b.Cells {
		if player := reference.Owner(cell); cell == wall || player > 0 && seen[player] {
			marked = append(marked, i)
		} else {
			seen[player] = true
		}
	}
	without := func(cells ...int) bool {
		candidate := b.Clone()
		for _, cell := range cells {
			candidate.Cells[cell] = empty
		}
		return offer(candidate)
	}
	for size := len(marked); size > 1; size /= 2 {
		for chunk := range slices.Chunk(marked, size) {
			if !without(chunk...) {
				return false
			}
		}
	}
	for i, cell := range b.Cells {
		if cell != empty && !without(i) {
			return false
		}
	}
	return true
}

func lowerSpeeds(b reference.Board, offer func(reference.Board) bool) bool {
	for i, speed := range b.Speeds {
		// The powers of two are where narrow integers overflow. Steps of one would take too long from a large speed.
		lower := []int{1, 2, len(b.Cells), 1 << 7, 1 << 8, 1 << 15, 1 << 16, speed / 2, speed - speed/8, speed - max(1, speed/64)}
		slices.Sort(lower)
		for _, value := range slices.Compact(lower) {
			if value < 1 || value >= speed {
				continue
			}
			candidate := b.Clone()
			candidate.Speeds[i] = value
			if !offer(candidate) {
				return false
			}
		}
	}
	return true
}

// moveCastles moves each one up or left, which can free a last row or column to be dropped.
func moveCastles(b reference.Board, offer func(reference.Board) bool) bool {
	for from, cell := range b.Cells {
		for _, way := range []direction{up, left} {
			to, inside := neighbour(b, from, way, 1)
			if !inside || reference.Owner(cell) == 0 || reference.Owner(b.Cells[to]) > 0 {
				continue
			}
			candidate := b.Clone()
			candidate.Cells[from], candidate.Cells[to] = b.Cells[to], cell
			if !offer(candidate) {
				return false
			}
		}
	}
	return true
}

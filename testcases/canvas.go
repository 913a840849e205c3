package testcases

import (
	"slices"
	"strings"

	"judge/reference"
)

const (
	empty = reference.Empty
	wall  = reference.Wall
)

func filled(rows, cols int, cell byte) reference.Board {
	return reference.Board{Rows: rows, Cols: cols, Cells: slices.Repeat([]byte{cell}, rows*cols)}
}

// drawn parses a board written in this package, with / between lines.
func drawn(text string) reference.Board {
	board, err := reference.Parse([]byte(strings.ReplaceAll(text, "/", "\n")))
	if err != nil {
		panic(err)
	}
	return board
}

func scatterWalls(d *dice, b reference.Board, percent int) {
	for i := range b.Cells {
		if d.percent(percent) {
			b.Cells[i] = wall
		}
	}
}

// addPlayer gives a new player a castle in the cell.
func addPlayer(b *reference.Board, cell, speed int) {
	b.Speeds = append(b.Speeds, speed)
	b.Cells[cell] = reference.Castle(len(b.Speeds))
}

// freeCell picks a cell with no castle, an empty one if it soon finds one. There must be such a cell.
func freeCell(d *dice, b reference.Board) int {
	for tries := 0; ; tries++ {
		if cell := d.below(len(b.Cells)); b.Cells[cell] == empty || tries > 20 && b.Cells[cell] == wall {
			return cell
		}
	}
}

// settle puts players on a board that has none, as many as fit, and then up to extra more castles.
func settle(d *dice, b reference.Board, players, extra int, speed func() int) reference.Board {
	for range min(players, len(b.Cells)) {
		addPlayer(&b, freeCell(d, b), speed())
	}
	for range extra {
		if cell := d.below(len(b.Cells)); b.Cells[cell] == empty {
			b.Cells[cell] = reference.Castle(d.between(1, len(b.Speeds)))
		}
	}
	return b
}

// crop keeps the rows and columns that pass the tests.
func crop(b reference.Board, keepRow, keepCol func(int) bool) reference.Board {
	cropped := reference.Board{Speeds: slices.Clone(b.Speeds)}
	for row := range b.Rows {
		if !keepRow(row) {
			continue
		}
		cropped.Rows++
		for col, cell := range b.Cells[row*b.Cols:][:b.Cols] {
			if keepCol(col) {
				cropped.Cells = append(cropped.Cells, cell)
			}
		}
	}
	cropped.Cols = len(cropped.Cells) / max(1, cropped.Rows)
	return cropped
}

func transposed(b reference.Board) reference.Board {
	turned := filled(b.Cols, b.Rows, empty)
	turned.Speeds = b.Speeds
	for i, cell := range b.Cells {
		turned.Cells[i%b.Cols*b.Rows+i/b.Cols] = cell
	}
	return turned
}

// reoriented is one of the board's eight rotations and reflections.
func reoriented(d *dice, b reference.Board) reference.Board {
	if d.percent(50) {
		slices.Reverse(b.Cells)
	}
	if d.percent(50) {
		for row := range slices.Chunk(b.Cells, b.Cols) {
			slices.Reverse(row)
		}
	}
	if d.percent(50) {
		return transposed(b)
	}
	return b
}

// renumbered makes player order[i]+1 into player i+1, and clears the castles of those left out.
func renumbered(b reference.Board, order []int) reference.Board {
	var becomes [reference.MaxPlayers + 1]byte
	for i := range becomes {
		becomes[i] = empty
	}
	result := reference.Board{Rows: b.Rows, Cols: b.Cols, Cells: slices.Clone(b.Cells)}
	for i, old := range order {
		result.Speeds = append(result.Speeds, b.Speeds[old])
		becomes[old+1] = reference.Castle(i + 1)
	}
	for i, cell := range result.Cells {
		if player := reference.Owner(cell); player > 0 {
			result.Cells[i] = becomes[player]
		}
	}
	return result
}

// carveCorridor clears a corridor that winds through the top rows of a board of walls, and returns its
// cells in order.
func carveCorridor(b reference.Board, rows int) []int {
	var path []int
	for row := range rows {
		for step := range b.Cols {
			col := step
			if row%4 == 1 || row%4 == 2 {
				col = b.Cols - 1 - step
			}
			if row%2 == 0 || step == 0 {
				path = append(path, row*b.Cols+col)
				b.Cells[row*b.Cols+col] = empty
			}
		}
	}
	return path
}

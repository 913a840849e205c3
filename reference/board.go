// Package reference is the Expansion Game (Baekjoon 16920, Codeforces 1105D): it parses boards, solves them
// and replays them turn by turn.
package reference

import (
	"bytes"
	"slices"
	"strconv"
)

// The bounds of the problem. Each of these quantities is also at least 1.
const (
	MaxSide    = 1000
	MaxPlayers = 9
	MaxSpeed   = 1_000_000_000
)

// A cell is Empty, a Wall, or the digit of the player whose castle stands there.
const (
	Empty byte = '.'
	Wall  byte = '#'
)

// Board is one input.
type Board struct {
	Rows, Cols int
	// Speeds holds S for each player, starting with player 1.
	Speeds []int
	// Cells holds the rows one after another.
	Cells []byte
}

// Castle is the cell of a player's castle. Players count from 1.
func Castle(player int) byte { return byte('0' + player) }

// Owner is the player whose castle is in the cell, or 0.
func Owner(cell byte) int {
	if cell < '1' || cell > '9' {
		return 0
	}
	return int(cell - '0')
}

// Clone shares no memory with b.
func (b Board) Clone() Board {
	b.Speeds, b.Cells = slices.Clone(b.Speeds), slices.Clone(b.Cells)
	return b
}

// Castles counts each player's castles as the board stands.
func (b Board) Castles() []int {
	counts := make([]int, len(b.Speeds))
	for _, cell := range b.Cells {
		if player := Owner(cell); player > 0 && player <= len(counts) {
			counts[player-1]++
		}
	}
	return counts
}

// Format gives the canonical text: single spaces, LF line ends and a final one.
func (b Board) Format() []byte {
	var text bytes.Buffer
	text.Grow(len(b.Cells) + b.Rows + 128)
	text.Write(FormatAnswer([]int{b.Rows, b.Cols, len(b.Speeds)}))
	text.Write(FormatAnswer(b.Speeds))
	for row := range slices.Chunk(b.Cells, max(1, b.Cols)) {
		text.Write(row)
		text.WriteByte('\n')
	}
	return text.Bytes()
}

// FormatAnswer gives numbers as the problem's output has them.
func FormatAnswer(numbers []int) []byte {
	var line []byte
	for i, number := range numbers {
		if i > 0 {
			line = append(line, ' ')
		}
		line = strconv.AppendInt(line, int64(number), 10)
	}
	return append(line, '\n')
}

package reference

// Solve gives each player's final number of castles, in O(N·M) whatever the speeds are. The board must be valid.
func Solve(board Board) []int {
	g := newGame(board)
	g.play(nil)
	return g.castles
}

// Turn is a turn in which a player took something. Rounds and players count from 1.
type Turn struct {
	Round, Player int
	Taken         []Capture
}

// Capture is a cell, counted from 0, and its distance from the player's nearest castle when the turn began.
type Capture struct {
	Row, Col, Distance int
}

// Replay gives the game turn by turn. The board must be valid.
func Replay(board Board) []Turn {
	var turns []Turn
	g := newGame(board)
	g.play(func(round, player, distance int, cells []int32) {
		if distance == 1 {
			turns = append(turns, Turn{Round: round, Player: player})
		}
		turn := &turns[len(turns)-1]
		for _, cell := range cells {
			turn.Taken = append(turn.Taken, Capture{Row: int(cell)/g.width - 1, Col: int(cell)%g.width - 1, Distance: distance})
		}
	})
	return turns
}

// game keeps, for each player, only the castles that may still border an empty cell: those taken last.
type game struct {
	// cells has a border that is not Empty, so that no step needs a bounds test.
	cells     []byte
	width     int
	speeds    []int
	frontiers [][]int32
	spare     []int32
	castles   []int
}

func newGame(board Board) *game {
	players := len(board.Speeds)
	g := &game{width: board.Cols + 2, speeds: board.Speeds, frontiers: make([][]int32, players), castles: make([]int, players)}
	g.cells = make([]byte, (board.Rows+2)*g.width)
	for row := range board.Rows {
		start, cells := (row+1)*g.width+1, board.Cells[row*board.Cols:][:board.Cols]
		copy(g.cells[start:], cells)
		for col, cell := range cells {
			if player := Owner(cell); player > 0 {
				g.frontiers[player-1] = append(g.frontiers[player-1], int32(start+col))
				g.castles[player-1]++
			}
		}
	}
	return g
}

// play tells watch, if there is one, of each layer of cells as it is taken.
func (g *game) play(watch func(round, player, distance int, cells []int32)) {
	for round, moving := 1, true; moving; round++ {
		moving = false
		for i, speed := range g.speeds {
			for distance := 1; distance <= speed && len(g.frontiers[i]) > 0; distance++ {
				g.advance(i)
				if watch != nil && len(g.frontiers[i]) > 0 {
					watch(round, i+1, distance, g.frontiers[i])
				}
			}
			moving = moving || len(g.frontiers[i]) > 0
		}
	}
}

func (g *game) advance(i int) {
	cells, width, next := g.cells, int32(g.width), g.spare[:0]
	for _, from := range g.frontiers[i] {
		for _, to := range [...]int32{from - width, from - 1, from + 1, from + width} {
			if cells[to] == Empty {
				cells[to] = Wall
				next = append(next, to)
			}
		}
	}
	g.castles[i] += len(next)
	g.frontiers[i], g.spare = next, g.frontiers[i]
}

package expansion

import (
	"slices"

	"judge/internal/base/message"
	"judge/internal/value/problem"
	"judge/reference"
	"judge/testcases"
)

const maxDrawnSide = 30

// Describe implements problem.Drawer.
func (*Game) Describe(input []byte) message.Message {
	board := parsed(input)
	return message.New("board.size", "Rows", board.Rows, "Cols", board.Cols, "Count", len(board.Speeds))
}

// Draw implements problem.Drawer, with a frame for each turn in which something is taken.
func (*Game) Draw(input []byte) *problem.Picture {
	board := parsed(input)
	picture := drawStart(board)
	if picture == nil {
		return nil
	}
	totals := board.Castles()
	for i, turn := range reference.Replay(board) {
		for _, c := range turn.Taken {
			picture.Tiles[c.Row*board.Cols+c.Col] = problem.Tile{Owner: turn.Player, Frame: i + 1, Mark: c.Distance}
		}
		totals[turn.Player-1] += len(turn.Taken)
		picture.Frames = append(picture.Frames, problem.Frame{
			Caption: message.New("board.turn", "Round", turn.Round, "Player", turn.Player, "Speed", board.Speeds[turn.Player-1], "Count", len(turn.Taken)),
			Totals:  slices.Clone(totals),
		})
	}
	return picture
}

func drawStart(board reference.Board) *problem.Picture {
	if len(board.Cells) == 0 || max(board.Rows, board.Cols) > maxDrawnSide {
		return nil
	}
	picture := &problem.Picture{Cols: board.Cols, Frames: []problem.Frame{{Caption: message.New("board.start"), Totals: board.Castles()}}}
	for _, cell := range board.Cells {
		picture.Tiles = append(picture.Tiles, problem.Tile{Solid: cell == reference.Wall, Owner: reference.Owner(cell)})
	}
	return picture
}

// drawEnding goes from the start to a model's ending in one frame.
func drawEnding(board reference.Board, ending testcases.Ending) *problem.Picture {
	picture := drawStart(board)
	if picture == nil {
		return nil
	}
	for i, cell := range ending.Board.Cells {
		if board.Cells[i] == reference.Empty && reference.Owner(cell) > 0 {
			picture.Tiles[i] = problem.Tile{Owner: reference.Owner(cell), Frame: 1}
		}
	}
	picture.Frames = append(picture.Frames, problem.Frame{Caption: message.New("board.end"), Totals: ending.Counts})
	return picture
}

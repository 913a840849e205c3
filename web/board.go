package web

import (
	"slices"

	"judge/internal/value/problem"
)

const (
	// A tile is tileUnits wide in the picture's own units, and within these many pixels on the page.
	tileUnits                    = 40
	minTilePixels, maxTilePixels = 18, 56
	wantedBoardPixels            = 400
)

// board is a Picture laid out for its template.
type board struct {
	Width, Height, Pixels int
	Tiles                 []placedTile
	Frames                []problem.Frame
	// Start is the frame at which the replay opens.
	Start int
}

type placedTile struct {
	problem.Tile
	X, Y int
	// Differs marks a tile whose owner is not the same in the picture beside it.
	Differs bool
}

// newBoard lays a picture out, against another if one is given.
func newBoard(picture *problem.Picture, others ...*problem.Picture) board {
	rows := len(picture.Tiles) / picture.Cols
	b := board{
		Width: picture.Cols * tileUnits, Height: rows * tileUnits, Frames: picture.Frames,
		Pixels: picture.Cols * min(maxTilePixels, max(minTilePixels, wantedBoardPixels/max(rows, picture.Cols))),
	}
	for i, tile := range picture.Tiles {
		differs := slices.ContainsFunc(others, func(other *problem.Picture) bool { return other.Tiles[i].Owner != tile.Owner })
		b.Tiles = append(b.Tiles, placedTile{Tile: tile, X: i % picture.Cols * tileUnits, Y: i / picture.Cols * tileUnits, Differs: differs})
	}
	return b
}

// Last is the number of the last frame.
func (b board) Last() int { return len(b.Frames) - 1 }

// Totals are those of the last frame.
func (b board) Totals() []int { return b.Frames[b.Last()].Totals }

// AtFirstTurn has the replay open one step in.
func (b board) AtFirstTurn() board {
	b.Start = min(1, b.Last())
	return b
}

// Unplayed is the board as it starts.
func (b board) Unplayed() board {
	b.Tiles, b.Frames = slices.Clone(b.Tiles), b.Frames[:1]
	for i := range b.Tiles {
		if b.Tiles[i].Frame > 0 {
			b.Tiles[i].Tile = problem.Tile{}
		}
	}
	return b
}

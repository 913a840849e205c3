package reference

import (
	"flag"
	"maps"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "16920"), flag.Set("rapid.checks", "1500")
	os.Exit(m.Run())
}

var anyBoard = rapid.Custom(func(t *rapid.T) Board {
	b := Board{Rows: rapid.IntRange(1, 7).Draw(t, "rows"), Cols: rapid.IntRange(1, 7).Draw(t, "cols")}
	size := b.Rows * b.Cols
	players := rapid.IntRange(1, min(MaxPlayers, size)).Draw(t, "players")
	b.Speeds = rapid.SliceOfN(rapid.SampledFrom([]int{1, 1, 2, 2, 3, 4, 7, 20, MaxSpeed}), players, players).Draw(t, "speeds")
	kinds := []byte("........###" + "123456789"[:min(players, 2)])
	b.Cells = rapid.SliceOfN(rapid.SampledFrom(kinds), size, size).Draw(t, "cells")
	for i, cell := range rapid.SliceOfNDistinct(rapid.IntRange(0, size-1), players, players, rapid.ID).Draw(t, "homes") {
		b.Cells[cell] = Castle(i + 1)
	}
	return b
})

type place struct{ row, col int }

// literalTurn follows the statement's words and shares nothing with the solver: it relaxes the distances
// from all of a player's castles until they settle, and keeps the empty cells within S.
func literalTurn(b Board, player int) map[place]int {
	distance := map[place]int{}
	at := func(p place) byte { return b.Cells[p.row*b.Cols+p.col] }
	for changed := true; changed; {
		changed = false
		for i := range b.Cells {
			p := place{i / b.Cols, i % b.Cols}
			offer := func(d int) {
				if known, ok := distance[p]; !ok || d < known {
					distance[p], changed = d, true
				}
			}
			if at(p) == Castle(player) {
				offer(0)
			}
			for _, from := range []place{{p.row - 1, p.col}, {p.row + 1, p.col}, {p.row, p.col - 1}, {p.row, p.col + 1}} {
				if d, ok := distance[from]; ok && at(p) == Empty {
					offer(d + 1)
				}
			}
		}
	}
	maps.DeleteFunc(distance, func(_ place, d int) bool { return d == 0 || d > b.Speeds[player-1] })
	return distance
}

func apply(turn Turn, b Board) map[place]int {
	taken := map[place]int{}
	for _, c := range turn.Taken {
		taken[place{c.Row, c.Col}] = c.Distance
		b.Cells[c.Row*b.Cols+c.Col] = Castle(turn.Player)
	}
	return taken
}

func TestSolveAndReplayFollowTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		board := anyBoard.Draw(t, "board")
		turns, played := Replay(board), board.Clone()
		for round, moving := 1, true; moving; round++ {
			moving = false
			for player := 1; player <= len(board.Speeds); player++ {
				want := literalTurn(played, player)
				if len(want) == 0 {
					continue
				}
				if len(turns) == 0 {
					t.Fatalf("the replay ends before round %d, player %d", round, player)
				} else if turns[0].Round != round || turns[0].Player != player {
					t.Fatalf("round %d, player %d: the replay goes on with %v", round, player, turns)
				}
				if got := apply(turns[0], played); !maps.Equal(got, want) {
					t.Fatalf("round %d, player %d: took %v, want %v", round, player, got, want)
				} else if len(got) != len(turns[0].Taken) {
					t.Fatalf("round %d, player %d: a cell is listed twice in %v", round, player, turns[0].Taken)
				}
				turns, moving = turns[1:], true
			}
		}
		if got := Solve(board); len(turns) > 0 {
			t.Fatalf("the replay has turns after the game's end: %v", turns)
		} else if !slices.Equal(got, played.Castles()) {
			t.Fatalf("got %v, want %v", got, played.Castles())
		}
	})
}

func BenchmarkParseAndSolve(b *testing.B) {
	board := Board{Rows: MaxSide, Cols: MaxSide, Speeds: []int{1, 2}, Cells: slices.Repeat([]byte{Empty}, MaxSide*MaxSide)}
	board.Cells[0], board.Cells[len(board.Cells)-1] = '1', '2'
	text := board.Format()
	for b.Loop() {
		parsed, _ := Parse(text)
		Solve(parsed)
	}
}

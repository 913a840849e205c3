package testcases

import (
	"fmt"
	"slices"

	"judge/reference"
)

// Test is one entry of the built-in suite. Its answer is whatever the reference says.
type Test struct {
	Name string
	// Family makes more boards of this kind; it is empty for a designed one.
	Family string
	Sample bool
	// Seeded means that the board depends on the suite's seed. The others alone reject every known mistake.
	Seeded bool
	// Board builds the board each time that it is called.
	Board func() reference.Board
}

// Suite lists the tests, cheapest first, so that a wrong program fails quickly.
func Suite(seed uint64) []Test {
	seeded := func(family string, size int) Test {
		name := fmt.Sprintf("%s-%d", family, size)
		return Test{Name: name, Family: family, Seeded: true, Board: func() reference.Board {
			return generated(family, newDice(name, seed).next(), size)
		}}
	}
	const most = reference.MaxSide
	return slices.Concat(samples(), designed(), []Test{
		seeded("tiny", 6), fixed("ties", 9), fixed("detour", 9), fixed("crowded", 12),
		fixed("pockets", 16), seeded("ties", 25), seeded("maze", 25), fixed("random", 30),
		fixed("open", 32), seeded("crowded", 40), fixed("row", most), seeded("column", most), fixed("blocked", 40),
		seeded("pockets", 60), fixed("maze", 70), fixed("detour", 80), seeded("random", 150),

		fixed("serpentine", most),
		built("detour-1000", "detour", longestDetour),
		built("castle-row-1000", "castle-line", func() reference.Board { return lineOfCastles(most, 400) }),
		built("castle-column-1000", "castle-line", func() reference.Board { return transposed(lineOfCastles(most, reference.MaxSpeed)) }),
		built("one-castle-1000", "open", oneCastle),
		fixed("chequered", most), built("all-but-one-1000", "chequered", allButOne),
		fixed("blocked", most), seeded("open", most), seeded("maze", most), seeded("random", most), seeded("crowded", most),
	})
}

func fixed(family string, size int) Test {
	return built(fmt.Sprintf("%s-%d", family, size), family, func() reference.Board { return generated(family, 0, size) })
}

func built(name, family string, board func() reference.Board) Test {
	return Test{Name: name, Family: family, Board: board}
}

func byHand(name, text string) Test {
	return built(name, "", func() reference.Board { return drawn(text) })
}

func samples() []Test {
	tests := []Test{
		byHand("sample-1", "3 4 2/1 1/1.../..../...2"),
		byHand("sample-2", "4 5 2/2 1/1..../..#../..#.2/....."),
		byHand("sample-3", "4 6 3/1 3 1000000000/1..#../...#../.2.###/1...#3"),
	}
	for i := range tests {
		tests[i].Sample = true
	}
	return tests
}

// designed holds one small board for each bound and each clause of the rules.
func designed() []Test {
	return []Test{
		byHand("one-cell", "1 1 1/1/1"),
		byHand("no-empty-cell", "3 3 9/9 8 7 6 5 4 3 2 1/951/762/834"),
		byHand("walled-in", "3 5 2/3 3/.#.#./#1#2#/.#.#."),
		byHand("tie-goes-to-the-earlier", "1 17 9/1 1 1 1 1 1 1 1 1/9.8.7.6.5.4.3.2.1"),
		byHand("later-but-faster", "1 9 2/1 3/2.......1"),
		byHand("exactly-in-reach", "3 7 2/4 1/1....2#/#######/1.....2"),
		byHand("around-the-corner", "3 4 2/5 1/1#../.#.2/...#"),
		byHand("rival-blocks-the-way", "3 7 2/9 1/1.2..../#######/.2...1."),
		byHand("cut-off-later", "4 4 2/1 3/1.../..2./.###/...."),
		byHand("castles-move-together", "3 5 2/3 1/1...2/1..../1...."),
		byHand("far-castle-first", "5 4 2/2 1/1.../.1../..../...2/...."),
		byHand("edges-do-not-wrap", "4 4 2/2 2/..#1/###./2#../.#.."),
		byHand("first-ends-early", "2 8 3/1 1 1/1#2...../##.....3"),
		byHand("last-ends-early", "2 8 3/1 1 1/3#2...../##.....1"),
		byHand("longer-than-both-sides", "5 5 2/16 1/1..../####./...../.####/....2"),
		byHand("top-speeds", "4 6 4/1000000000 1000000000 999999999 1000000000/4..#.3/...#../.2.#.4/...#1#"),
		built("races", "row", races),
		built("ninth-player-detour", "detour", ninthPlayerDetour),
	}
}

// races gives every pair of players a lane to themselves, so that each one's speed and place in the order counts.
func races() reference.Board {
	const players, length = reference.MaxPlayers, 30
	b := filled(players*(players-1)-1, length, wall)
	b.Speeds = []int{3, 1, 4, 2, 5, 3, 2, 6, 4}
	lanes := b.Cells
	for first := 1; first <= players; first++ {
		for second := first + 1; second <= players; second++ {
			lane := lanes[:length-(first+second)%5]
			copy(lane, slices.Repeat([]byte{empty}, len(lane)))
			lane[0], lane[len(lane)-1] = reference.Castle(second), reference.Castle(first)
			lanes = lanes[min(len(lanes), 2*length):]
		}
	}
	return b
}

// ninthPlayerDetour has the last player need its whole speed, while the others wait in a corner.
func ninthPlayerDetour() reference.Board {
	b := filled(13, 11, wall)
	path := carveCorridor(b, 11)
	addPlayer(&b, path[len(path)-1], 1)
	for i := range reference.MaxPlayers - 2 {
		addPlayer(&b, len(b.Cells)-1-i, 1)
	}
	addPlayer(&b, path[0], len(path)-4)
	return b
}

func longestDetour() reference.Board {
	b := filled(reference.MaxSide, reference.MaxSide, wall)
	path := carveCorridor(b, b.Rows)
	addPlayer(&b, path[0], reference.MaxSpeed)
	addPlayer(&b, path[len(path)-1], 1)
	return b
}

func oneCastle() reference.Board {
	b := filled(reference.MaxSide, reference.MaxSide, empty)
	addPlayer(&b, len(b.Cells)-1, reference.MaxSpeed)
	return b
}

// allButOne gives one player as many starting castles as leave anything to take.
func allButOne() reference.Board {
	b := filled(reference.MaxSide, reference.MaxSide, reference.Castle(1))
	b.Speeds, b.Cells[len(b.Cells)/2+reference.MaxSide/2] = []int{1}, empty
	return b
}

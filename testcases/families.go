// Package testcases makes boards for the Expansion Game: seeded families, the built-in suite, reductions
// for shrinking, and models of the mistakes that students make. The same seed gives the same bytes everywhere.
package testcases

import (
	"fmt"
	"slices"
	"strings"

	"judge/reference"
)

// Family is a kind of board. Its size is the length of the longer side.
type Family struct {
	Name                          string
	MinSize, DefaultSize, MaxSize int

	build func(d *dice, size int) reference.Board
}

// Families lists every family.
func Families() []Family {
	const most = reference.MaxSide
	return []Family{
		{"tiny", 1, 4, 6, tiny},
		{"random", 1, 20, most, random},
		{"open", 1, 20, most, open},
		{"maze", 3, 21, most, maze},
		{"pockets", 3, 20, most, pockets},
		{"ties", 3, 15, most, ties},
		{"row", 1, 40, most, row},
		{"column", 1, 40, most, func(d *dice, size int) reference.Board { return transposed(row(d, size)) }},
		{"crowded", 1, 20, most, crowded},
		{"chequered", 2, 10, most, chequered},
		{"detour", 3, 15, most, detour},
		{"serpentine", 3, 15, most, serpentine},
		{"blocked", 5, 20, most, blocked},
		{"castle-line", 3, 20, most, castleLine},
	}
}

// Generate makes a board of the named family. Size 0 means the family's default.
func Generate(family string, seed uint64, size int) (reference.Board, error) {
	families := Families()
	at := slices.IndexFunc(families, func(f Family) bool { return f.Name == family })
	if at < 0 {
		var names []string
		for _, f := range families {
			names = append(names, f.Name)
		}
		return reference.Board{}, fmt.Errorf("there is no family %q; choose one of %s", family, strings.Join(names, ", "))
	}
	f := families[at]
	if size == 0 {
		size = f.DefaultSize
	}
	if size < f.MinSize || size > f.MaxSize {
		return reference.Board{}, fmt.Errorf("the size of a %s board must be from %d to %d", f.Name, f.MinSize, f.MaxSize)
	}
	return f.build(newDice(family, seed), size), nil
}

// generated is Generate for arguments that this package chose.
func generated(family string, seed uint64, size int) reference.Board {
	board, err := Generate(family, seed, size)
	if err != nil {
		panic(err)
	}
	return board
}

// blank is square at the largest size, and otherwise may be up to half as narrow, either way.
func blank(d *dice, size int, cell byte) reference.Board {
	other := size
	if size < reference.MaxSide {
		other = d.between((size+1)/2, size)
	}
	if d.percent(50) {
		return filled(size, other, cell)
	}
	return filled(other, size, cell)
}

// playersFor leaves a small board room to play in, and fills a large one's roster.
func playersFor(d *dice, size int) int {
	if size >= 30 {
		return reference.MaxPlayers
	}
	return d.between(2, min(reference.MaxPlayers, size/2+1))
}

func tiny(d *dice, size int) reference.Board {
	b := blank(d, size, empty)
	scatterWalls(d, b, d.oneOf(0, 0, 15, 30))
	return settle(d, b, d.oneOf(1, 2, 2, 2, 2, 3), d.below(3), func() int { return d.oneOf(1, 1, 1, 2, 2, 2, 3, 3, 4, 2*size, size*size) })
}

func random(d *dice, size int) reference.Board {
	b := blank(d, size, empty)
	scatterWalls(d, b, d.between(10, 35))
	return settle(d, b, playersFor(d, size), d.below(size+1), func() int { return d.between(1, 3+size/40) })
}

func open(d *dice, size int) reference.Board {
	return settle(d, blank(d, size, empty), playersFor(d, size), 0, func() int { return d.between(1, 3) })
}

func crowded(d *dice, size int) reference.Board {
	b := blank(d, size, empty)
	scatterWalls(d, b, 10)
	return settle(d, b, playersFor(d, size), len(b.Cells)/d.oneOf(3, 6, 12), func() int { return d.between(1, 4) })
}

// chequered gives one player every second cell, which makes the first frontier as large as one can be.
func chequered(d *dice, size int) reference.Board {
	b := blank(d, size, empty)
	for i := range b.Cells {
		if (i/b.Cols+i%b.Cols)%2 == 0 {
			b.Cells[i] = reference.Castle(1)
		}
	}
	b.Speeds = []int{d.between(1, 3)}
	addPlayer(&b, 1, 1)
	return reoriented(d, renumbered(b, d.order(2)))
}

func row(d *dice, size int) reference.Board {
	b := filled(1, size, empty)
	scatterWalls(d, b, d.oneOf(0, 2))
	return settle(d, b, playersFor(d, size), size/20, func() int { return d.between(1, 5) })
}

// maze is a depth-first maze with a few walls knocked through, so that there are loops.
func maze(d *dice, size int) reference.Board {
	b := blank(d, size, wall)
	b.Cells[0] = empty
	for trail := []int{0}; len(trail) > 0; {
		from, moved := trail[len(trail)-1], false
		for _, way := range d.order(len(upDownLeftRight)) {
			to, inside := neighbour(b, from, upDownLeftRight[way], 2)
			if moved = inside && b.Cells[to] == wall; moved {
				b.Cells[to], b.Cells[(from+to)/2] = empty, empty
				trail = append(trail, to)
				break
			}
		}
		if !moved {
			trail = trail[:len(trail)-1]
		}
	}
	for range size {
		b.Cells[d.below(len(b.Cells))] = empty
	}
	return settle(d, b, playersFor(d, size), size/10, func() int { return d.between(1, 2*size) })
}

// pockets is rooms with few doors: some hold one player, some several, and some nobody.
func pockets(d *dice, size int) reference.Board {
	b, room := blank(d, size, empty), d.between(2, 3+size/10)
	for i := range b.Cells {
		if (i/b.Cols%room == room-1 || i%b.Cols%room == room-1) && d.below(4*room) > 0 {
			b.Cells[i] = wall
		}
	}
	return settle(d, b, playersFor(d, size), size/4, func() int { return d.oneOf(1, 2, 3, room, 4*room) })
}

// ties mirrors the board and gives everyone one speed, so that the order of play decides the middle.
func ties(d *dice, size int) reference.Board {
	b, speed := filled(size, size-1+size%2, empty), d.between(1, 3)
	mirror := func(cell int) int { return cell - cell%b.Cols + b.Cols - 1 - cell%b.Cols }
	leftCell := func() int { return d.below(b.Rows)*b.Cols + d.below(b.Cols/2) }
	for range len(b.Cells) / 20 {
		cell := leftCell()
		b.Cells[cell], b.Cells[mirror(cell)] = wall, wall
	}
	for range min(4, 1+size/6) {
		if cell := leftCell(); reference.Owner(b.Cells[cell]) == 0 {
			addPlayer(&b, cell, speed)
			addPlayer(&b, mirror(cell), speed)
		}
	}
	return reoriented(d, renumbered(b, d.order(len(b.Speeds))))
}

// detour has a player who can walk a whole winding corridor in one turn, before a rival at its far end moves.
func detour(d *dice, size int) reference.Board {
	cols := size
	if size < 8 {
		cols = d.between(3, size)
	}
	b := filled(size, cols, wall)
	path := carveCorridor(b, size)
	addPlayer(&b, path[0], d.oneOf(len(path)-2, len(b.Cells), reference.MaxSpeed))
	addPlayer(&b, path[len(path)-1], d.between(1, 2))
	return reoriented(d, b)
}

// serpentine takes as many rounds as a board can: one winding corridor, a step at a time.
func serpentine(d *dice, size int) reference.Board {
	b := filled(size, size, wall)
	path := carveCorridor(b, size)
	addPlayer(&b, path[0], 1)
	addPlayer(&b, path[d.between(1, size-1)], 1)
	return reoriented(d, renumbered(b, d.order(2)))
}

// blocked has eight players at the top speed with nowhere to go, while a slow one keeps the game going.
func blocked(d *dice, size int) reference.Board {
	b := filled(size, size, wall)
	addPlayer(&b, carveCorridor(b, size-3)[0], 1)
	for i := range reference.MaxPlayers - 1 {
		addPlayer(&b, len(b.Cells)-1-i, reference.MaxSpeed)
	}
	return reoriented(d, renumbered(b, d.order(reference.MaxPlayers)))
}

// castleLine has a whole side of castles, each of which reaches most of what the others do.
func castleLine(d *dice, size int) reference.Board {
	return reoriented(d, lineOfCastles(size, d.oneOf(max(1, size*2/5), reference.MaxSpeed)))
}

func lineOfCastles(size, speed int) reference.Board {
	b := filled(size, size, empty)
	for col := range size {
		b.Cells[col] = reference.Castle(1)
	}
	b.Speeds = []int{speed}
	addPlayer(&b, len(b.Cells)-1, 1)
	return b
}

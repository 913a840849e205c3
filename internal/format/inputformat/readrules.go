package inputformat

import (
	"math/big"
	"strings"
)

// blockRules checks what holds across the repetitions of one block. Its methods allow a nil receiver where they are
// called outside any block.
type blockRules struct {
	*block
	// row counts the repetitions that are done, and column the values of a matrix or of a list of parents in this one.
	row, column int64
	rows        int64
	seen        map[string]bool
	totals      []big.Int
	characters  characterCounts
	cells       [][]int64
	edges       *edgeRules
}

func newBlockRules(b *block, v values) *blockRules {
	rules := &blockRules{block: b, rows: b.count.low.whole(v), totals: make([]big.Int, len(b.sums))}
	if b.distinct {
		rules.seen = map[string]bool{}
	}
	if b.grid != nil {
		rules.characters = characterCounts{}
	}
	if b.graph != nil && !b.graph.asParents {
		rules.edges = newEdgeRules(b.graph)
	}
	return rules
}

// boundsOf gives the bounds of an integer, which on a diagonal and for a parent depend on where it stands.
func (b *blockRules) boundsOf(f *field, v values) (low, high int64) {
	switch {
	case b != nil && b.matrix != nil && b.matrix.diagonal != nil && b.row == b.column:
		return b.matrix.diagonal.whole(v), b.matrix.diagonal.whole(v)
	case b != nil && b.graph != nil && b.graph.asParents:
		return b.graph.first, b.graph.first + b.column
	default:
		return f.bounds.whole(v)
	}
}

func (b *blockRules) afterValue(r *reader, f *field, at extent) *fault {
	if b == nil {
		return nil
	}
	column := b.column
	b.column++
	switch {
	case b.grid != nil:
		b.characters.add(r.text(at))
		return b.checkBorder(string(r.text(at)), at)
	case b.matrix != nil && b.matrix.symmetric:
		if column == 0 {
			b.cells = append(b.cells, nil)
		}
		n := r.values[f.slot].whole
		if b.cells[b.row] = append(b.cells[b.row], n); column < b.row && b.cells[column][b.row] != n {
			return at.fault("input.not-symmetric", "Name", f.name, "Value", n, "Other", b.cells[column][b.row])
		}
	}
	return nil
}

func (b *blockRules) checkBorder(row string, at extent) *fault {
	border := string(b.grid.border)
	isOuter := b.row == 0 || b.row == b.rows-1
	if b.grid.border == 0 || row == "" || strings.HasPrefix(row, border) && strings.HasSuffix(row, border) && (!isOuter || strings.Trim(row, border) == "") {
		return nil
	}
	return at.fault("input.border", "Text", Quote(border))
}

func (b *blockRules) afterRepetition(r *reader, at extent) *fault {
	b.row, b.column = b.row+1, 0
	if b.distinct {
		text := squeeze(r.text(at))
		if b.seen[text] {
			return at.fault("input.repeated-line", "Text", excerpt(text))
		}
		b.seen[text] = true
	}
	for i, s := range b.sums {
		total, limit := &b.totals[i], s.limit.whole(r.values)
		if total.Add(total, big.NewInt(s.term.whole(r.values))).Cmp(big.NewInt(limit)) > 0 {
			return at.fault("input.sum", "Name", s.term, "Found", total, "Wanted", limit)
		}
	}
	if b.edges == nil {
		return nil
	}
	ends := b.steps[0].forms[0].fields
	return b.edges.add(r.values[ends[0].slot].whole, r.values[ends[1].slot].whole, at)
}

func (b *blockRules) atEnd(v values, start extent) *fault {
	switch {
	case b.grid != nil:
		return b.characters.check(b.grid.tallies, v, start)
	case b.edges != nil:
		return b.edges.check(b.graph.nodes.whole(v), start)
	default:
		return nil
	}
}

// edgeRules checks a graph's properties. Its memory grows with the edges alone, however many nodes there are.
type edgeRules struct {
	*graph
	seen  map[[2]int64]bool
	parts unionFind
	// joins counts the edges that joined two parts.
	joins    int64
	outgoing map[int64][]int64
}

func newEdgeRules(g *graph) *edgeRules {
	return &edgeRules{graph: g, seen: map[[2]int64]bool{}, parts: unionFind{}, outgoing: map[int64][]int64{}}
}

// key is equal for two edges that a simple graph may not both have.
func (g *graph) key(from, to int64) [2]int64 {
	if g.directed {
		return [2]int64{from, to}
	}
	return [2]int64{min(from, to), max(from, to)}
}

// isForest means that no edges may form a cycle, whatever their directions.
func (g *graph) isForest() bool { return g.tree || g.acyclic && !g.directed }

func (e *edgeRules) add(from, to int64, at extent) *fault {
	if e.simple {
		if from == to {
			return at.fault("input.loop", "Node", from)
		} else if e.seen[e.key(from, to)] {
			return at.fault("input.repeated-edge", "From", from, "To", to)
		}
		e.seen[e.key(from, to)] = true
	}
	if e.connected || e.isForest() {
		if e.parts.join(from, to) {
			e.joins++
		} else if e.isForest() {
			return at.fault("input.closes-cycle", "From", from, "To", to)
		}
	}
	if e.rooted || e.acyclic {
		e.outgoing[from] = append(e.outgoing[from], to)
	}
	return nil
}

func (e *edgeRules) check(nodes int64, at extent) *fault {
	switch {
	case e.connected && e.joins < nodes-1:
		return at.fault("input.not-connected", "Found", nodes-e.joins)
	case e.rooted && e.reached() < nodes:
		return at.fault("input.not-rooted", "Node", e.first)
	case e.acyclic && e.directed && e.hasCycle():
		return at.fault("input.cycle")
	default:
		return nil
	}
}

// reached counts the nodes that can be reached from the first.
func (e *edgeRules) reached() int64 {
	seen, queue := map[int64]bool{e.first: true}, []int64{e.first}
	for i := 0; i < len(queue); i++ {
		for _, next := range e.outgoing[queue[i]] {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return int64(len(queue))
}

// hasCycle removes nodes that no edge enters, for as long as there are any. What is left lies on or behind a cycle.
func (e *edgeRules) hasCycle() bool {
	entering := map[int64]int{}
	for _, targets := range e.outgoing {
		for _, to := range targets {
			entering[to]++
		}
	}
	var free []int64
	for from := range e.outgoing {
		if entering[from] == 0 {
			free = append(free, from)
		}
	}
	for i := 0; i < len(free); i++ {
		for _, to := range e.outgoing[free[i]] {
			if entering[to]--; entering[to] == 0 {
				delete(entering, to)
				free = append(free, to)
			}
		}
	}
	return len(entering) > 0
}

// unionFind maps a node to another of its part. A node that is not in it stands for its part, and is the lowest there.
type unionFind map[int64]int64

func (u unionFind) find(node int64) int64 {
	root := node
	for next, ok := u[root]; ok; next, ok = u[root] {
		root = next
	}
	for node != root {
		node, u[node] = u[node], root
	}
	return root
}

// join reports whether the two nodes were in different parts.
func (u unionFind) join(a, b int64) bool {
	if a, b = u.find(a), u.find(b); a != b {
		u[max(a, b)] = min(a, b)
	}
	return a != b
}

package inputformat

import (
	"maps"
	"slices"
	"strconv"

	"judge/internal/base/shrinking"
)

// cut removes some of the n things that a size counts, from everything that has one part for each of them: the items of
// lists, the rows or columns of a grid, the nodes of a graph.
type cut struct {
	// size is the token that holds n.
	size int
	// gone lists the things in ascending order, counted from 0.
	gone []int64
	// into says, for a node that is merged rather than dropped, which node takes over its edges.
	into map[int64]int64
	// keepsNumbers leaves alone the values that may refer to the things by number.
	keepsNumbers bool
}

func setTo(t token, n int64) edit { return edit{t.extent, strconv.FormatInt(n, 10)} }

func numbers(start, count int) []int64 {
	all := make([]int64, count)
	for i := range all {
		all[i] = int64(start + i)
	}
	return all
}

// cuts yields the ways to remove a span of the things that any size counts, and of a graph's edges by contracting them.
func (o *outline) cuts(yield func(cut) bool) {
	for i, t := range o.tokens {
		if !t.field.isSize || t.value.whole > maxSize {
			continue
		}
		for _, g := range o.groups {
			if g.nodeCounter == i && !g.block.graph.asParents && !o.contractions(g, yield) {
				return
			}
		}
		for start, size := range shrinking.Spans(int(t.value.whole)) {
			if gone := numbers(start, size); !yield(cut{size: i, gone: gone}) || !yield(cut{size: i, gone: gone, keepsNumbers: true}) {
				return
			}
		}
	}
}

func (o *outline) contractions(g *group, yield func(cut) bool) bool {
	edges, first := o.edges(g), g.block.graph.first
	for start, size := range shrinking.Spans(len(edges)) {
		parts := unionFind{}
		for _, at := range edges[start:][:size] {
			parts.join(o.tokens[at].value.whole-first, o.tokens[at+1].value.whole-first)
		}
		if len(parts) > 0 && !yield(mergeParts(g, parts)) {
			return false
		}
	}
	return true
}

// mergeParts makes each part one node. The first node stays the first and the last stays the last, since they are often
// the two ends of a route.
func mergeParts(g *group, parts unionFind) cut {
	c, last := cut{size: g.nodeCounter, into: map[int64]int64{}}, g.nodes-1
	for _, node := range slices.Collect(maps.Keys(parts)) {
		c.into[node] = parts.find(node)
	}
	if root, merged := c.into[last]; merged && root != 0 {
		for node, target := range c.into {
			if target == root {
				c.into[node] = last
			}
		}
		c.into[root] = last
		delete(c.into, last)
	}
	c.gone = slices.Sorted(maps.Keys(c.into))
	return c
}

func (o *outline) withSmallerSizes(yield func([]edit) bool) {
	for c := range o.cuts {
		if !yield(o.editsFor(c)) {
			return
		}
	}
}

// withSmallerSizesAndLargestValues makes up for fewer values with larger ones, which keeps an overflow alive.
func (o *outline) withSmallerSizesAndLargestValues(yield func([]edit) bool) {
	var largest []edit
	for _, t := range o.tokens {
		if t.field.kind == integerKind && !t.field.isSize && t.indexOf < 0 && t.value.whole != t.high && t.value.whole > maxCells/1000 {
			largest = append(largest, setTo(t, t.high))
		}
	}
	for c := range o.cuts {
		if len(largest) == 0 || !yield(append(o.editsFor(c), largest...)) {
			return
		}
	}
}

// withMergedNodes merges any two nodes of a small graph, whether or not an edge joins them.
func (o *outline) withMergedNodes(yield func([]edit) bool) {
	const mostNodes = 12
	for _, g := range o.groups {
		if g.nodeCounter < 0 || g.block.graph.tree || g.nodes > mostNodes {
			continue
		}
		for a := range g.nodes {
			for b := range a {
				if !yield(o.editsFor(mergeParts(g, unionFind{a: b}))) {
					return
				}
			}
		}
	}
}

// renumbered gives the number that a thing has after the cut. One that is gone gives way to the one before it.
func (c cut) renumbered(index int64) (number int64, stays bool) {
	if target, merged := c.into[index]; merged {
		index = target
	}
	before, gone := slices.BinarySearch(c.gone, index)
	if gone {
		return max(0, index-int64(before)-1), false
	}
	return index - int64(before), true
}

func (o *outline) editsFor(c cut) (edits []edit) {
	lowered := map[int]int64{c.size: o.tokens[c.size].value.whole - int64(len(c.gone))}
	done := map[*group]bool{}
	for _, g := range o.groups {
		if g.nodeCounter != c.size || g.block.graph.asParents {
			continue
		}
		dropped := o.dropEdges(g, c)
		if edits, done[g] = append(edits, dropped...), true; len(g.counters) == 1 && g.counters[0] != c.size {
			lowered[g.counters[0]] = o.tokens[g.counters[0]].value.whole - int64(len(dropped))
		}
	}
	for _, g := range o.groups {
		if !done[g] && slices.ContainsFunc(g.counters, func(counter int) bool { _, ok := lowered[counter]; return ok }) {
			edits = append(edits, o.dropElements(g, c, lowered)...)
		}
	}
	for i, t := range o.tokens {
		if n, ok := lowered[i]; ok {
			edits = append(edits, setTo(t, n))
		} else if t.indexOf == c.size && !c.keepsNumbers && t.value.whole >= t.first {
			number, _ := c.renumbered(t.value.whole - t.first)
			edits = append(edits, setTo(t, t.first+number))
		} else if t.field.alphabet.digits != nil {
			edits = append(edits, o.renumberDigits(t, c)...)
		}
	}
	return edits
}

// renumberDigits is for a word or a grid whose digits number the things of the cut. A digit that is gone becomes the
// alphabet's first character.
func (o *outline) renumberDigits(t token, c cut) (edits []edit) {
	if !slices.ContainsFunc(t.field.alphabet.digits, func(digits interval) bool { return digits.high.field == o.tokens[c.size].field }) {
		return nil
	}
	for i, digit := range o.text(t) {
		if digit < '1' || digit > '9' {
			continue
		}
		replacement := string(t.alphabet[0])
		if number, stays := c.renumbered(int64(digit - '1')); stays {
			replacement = strconv.FormatInt(number+1, 10)
		}
		edits = append(edits, edit{extent{t.start + i, t.start + i + 1}, replacement})
	}
	return edits
}

// dropEdges removes the edges that lose an end, that become loops, and that a simple graph would have twice.
func (o *outline) dropEdges(g *group, c cut) (edits []edit) {
	rule, seen := g.block.graph, map[[2]int64]bool{}
	for i, at := range o.edges(g) {
		oldFrom, oldTo := o.tokens[at].value.whole-rule.first, o.tokens[at+1].value.whole-rule.first
		from, fromStays := c.renumbered(oldFrom)
		to, toStays := c.renumbered(oldTo)
		if key := rule.key(from, to); !fromStays || !toStays || from == to && oldFrom != oldTo || seen[key] {
			edits = append(edits, edit{extent: g.elements[i]})
		} else {
			seen[key] = rule.simple
		}
	}
	return edits
}

// dropElements removes as many elements as the group's count falls by. They are those that stand for the things that are
// gone, where the count is like n, n-1 or 2*n, and otherwise the last.
func (o *outline) dropElements(g *group, c cut, lowered map[int]int64) (edits []edit) {
	after := make(values, len(o.format.fields))
	for _, counter := range g.counters {
		n, isLowered := lowered[counter]
		if !isLowered {
			n = o.tokens[counter].value.whole
		}
		after[o.tokens[counter].field.slot] = wholeValue(n)
	}
	length, cutCount := int64(len(g.elements)), int64(len(c.gone))
	surplus := length - min(max(g.count.whole(after), 0), length)
	each := surplus / cutCount
	offset := length - each*o.tokens[c.size].value.whole
	if !slices.Contains(g.counters, c.size) || each*cutCount != surplus || c.gone[0]*each+offset < 0 || offset > each {
		for _, element := range g.elements[length-surplus:] {
			edits = append(edits, edit{extent: element})
		}
		return edits
	}
	for _, index := range c.gone {
		for _, element := range g.elements[index*each+offset:][:each] {
			edits = append(edits, edit{extent: element})
		}
	}
	return edits
}

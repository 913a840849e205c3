package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"judge/internal/format/inputformat"
)

func (w *writer) block(b *block, indent string) {
	count := w.count(b.count, w.scope)
	if b.toEnd {
		low, high := outerBounds(w.runs[b].repetitions)
		count = writeInteger(low) + ".." + writeInteger(high)
	}
	until := ""
	if b.sentinel != "" {
		until = " until " + inputformat.Quote(b.sentinel)
	} else if b.toEnd {
		until = " until the end"
	}
	outer := w.scope
	defer func() { w.scope = outer }()
	switch only := b.steps[0].shapes; {
	case len(b.steps) > 1:
		w.cases(b, indent, count+" cases"+until)
	case len(only) > 1:
		fmt.Fprintf(&w.text, "%s%s lines%s:\n", indent, count, until)
		w.steps(b.steps, indent+"  ", nil)
	default:
		fmt.Fprintf(&w.text, "%s%s\n", indent, w.repeatedLine(b, count, until))
	}
}

// cases writes a block of several steps, with a bound on the sum of each size that the tests keep well below the most
// that it could be.
func (w *writer) cases(b *block, indent, head string) {
	before, outer := w.text.String(), len(w.scope)
	w.text.Reset()
	w.steps(b.steps, indent+"  ", b)
	body, found := w.text.String(), w.runs[b]
	for i, total := range found.sums {
		if k := w.scope[outer+i]; w.sizes[k] > 0 && total.high > plainlySmall && total.high < found.repetitions.high*k.integers.high/2 {
			_, limit := outerBounds(total)
			head += fmt.Sprintf(", sum of %s at most %s", w.names[k], writeInteger(limit))
		}
	}
	w.text.Reset()
	fmt.Fprintf(&w.text, "%s%s%s:\n%s", before, indent, head, body)
}

func (w *writer) repeatedLine(b *block, count, until string) string {
	of := b.steps[0].shapes[0]
	columns := w.columns[of]
	if !b.toEnd && columns != nil {
		for _, special := range []func(*block, *shape, string) string{w.grid, w.matrix, w.graph} {
			if text := special(b, of, count); text != "" {
				return text
			}
		}
	}
	line, distinct := w.line(of, b), ""
	if of.fixed > 1 && w.runs[b].repetitions.high > 1 && !strings.Contains(line, "distinct") && !strings.Contains(line, "creasing") && w.holds(columns[0], "distinct lines") {
		distinct = ", distinct"
	}
	return fmt.Sprintf("%s lines%s%s: %s", count, until, distinct, line)
}

// grid gives nothing unless the lines are equally long words of a few characters, or of a stated length.
func (w *writer) grid(b *block, of *shape, count string) string {
	k := w.columns[of][0]
	constant := k.lengths.low == k.lengths.high && k.lengths.low > 2 && b.count.times == 0
	if of.fixed != 1 || of.tail != nothing || k.isNumber() || k.lengthColumn() == nil && !constant {
		return ""
	}
	text := fmt.Sprintf("grid of %s by %s from %s", count, w.length(k), k.alphabet(true))
	characters := slices.Sorted(maps.Keys(k.characters))
	if len(characters) > maxVocabulary+len("123456789") {
		return text
	}
	var borders []string
	for _, c := range characters {
		quoted := inputformat.Quote(string(c))
		borders = append(borders, "bordered by "+quoted)
		// That the commonest characters are always there is chance.
		if isRare := k.characters[c]*10 < k.count*int(k.lengths.high+k.lengths.low)/2 || k.characters[c] <= k.count; isRare && len(characters) > 2 {
			text += w.firstOf(k, "exactly one "+quoted, "exactly 2 "+quoted, "at least one "+quoted)
		}
	}
	if k.lengths.high > 2 {
		text += w.firstOf(k, borders...)
	}
	return text
}

// matrix gives nothing unless the lines are lists of numbers with one length.
func (w *writer) matrix(b *block, of *shape, count string) string {
	k := w.columns[of][0]
	if of.fixed > 0 || of.tail != countedList || !k.isNumber() || k.listLengths.high > 1 && w.holds(k, "rows in order") {
		return w.orderedRows(k, of, count)
	}
	columns, value := w.count(of.count, k.scope), w.value(k, true)
	properties := ""
	if of.count == b.count && k.isInteger() && k.listLengths.high > 1 {
		properties = w.firstOf(k, "symmetric") + w.firstOf(k, "diagonal 0")
		// The zeros on the diagonal may be the only ones.
		if rest, fromZero := strings.CutPrefix(value, "0.."); fromZero && strings.HasSuffix(properties, "0") && w.holds(k, "positive elsewhere") {
			value = "1.." + rest
		}
	}
	if k.listLengths.high > 1 && properties == "" && len(k.vocabulary) > 1 {
		if properties = w.firstOf(k, "distinct"); properties == "" && w.holds(k, "distinct rows") {
			return fmt.Sprintf("%s lines: %s[%s]: %s, distinct", count, w.name(k, valueNames), columns, value)
		}
	}
	return fmt.Sprintf("%s[%s][%s]: %s%s", w.name(k, valueNames), count, columns, value, properties)
}

// orderedRows is a matrix whose rows are each sorted, which the language writes as repeated lists.
func (w *writer) orderedRows(k *column, of *shape, count string) string {
	if of.fixed > 0 || of.tail != countedList || !k.isNumber() {
		return ""
	}
	return fmt.Sprintf("%s lines: %s[%s]: %s, sorted%s", count, w.name(k, valueNames), w.count(of.count, k.scope), w.value(k, true), w.firstOf(k, "distinct"))
}

// nodeCount finds the earlier value that the columns number things by, and the first of those numbers. It gives nil if
// they do not reach up to any.
func (w *writer) nodeCount(ends ...*column) (nodes *column, first int64) {
	first = 1
	for _, k := range ends {
		if first = min(first, k.integers.low); !k.isInteger() || first < 0 {
			return nil, 0
		}
	}
	for slot, other := range w.scope {
		slack := slices.MinFunc(ends, func(a, b *column) int { return cmp.Compare(a.slack[slot], b.slack[slot]) }).slack[slot]
		reaches := slices.ContainsFunc(ends, func(k *column) bool { return k.integers.high >= other.integers.high/2 })
		// A parent is never the last node, so its numbers fall one short.
		if short := slack - (1 - first); w.names[other] != "" && other.integers.high > 2 && reaches && short >= 0 && short < int64(3-len(ends)) && nodes == nil {
			nodes = other
		}
	}
	return nodes, first
}

// graph gives nothing unless the lines start with two numbers of nodes, and are not more like ranges of a list or places
// on a grid.
func (w *writer) graph(b *block, of *shape, count string) string {
	if of.fixed < 2 || of.tail != nothing || b.count.times != 1 {
		return ""
	}
	from, to := w.columns[of][0], w.columns[of][1]
	nodes, first := w.nodeCount(from, to)
	if nodes == nil {
		return ""
	}
	const less, equal, greater = 0, 1, 2
	signs, ownCount := to.signs[0], w.scope[b.count.slot] == nodes
	isTree := ownCount && b.count.plus == -1 && w.holds(from, "tree")
	countsOthers := w.sizes[nodes] > map[bool]int{false: 1, true: 2}[ownCount]
	if !isTree && w.decided != nil && countsOthers && (!signs[less] || !signs[greater]) && signs[equal] {
		return ""
	}
	w.countsSomething(nodes)
	head := fmt.Sprintf("tree of %s nodes%s", w.names[nodes], map[int64]string{0: ", from 0"}[first])
	if isTree {
		head += w.firstOf(from, "rooted")
	} else {
		head = "graph" + strings.TrimPrefix(head, "tree") + w.graphProperties(from, signs[less] && signs[greater]) + ", in " + count + " lines"
	}
	ends := []string{w.name(from, "u"), w.name(to, "v")}
	if of.fixed > 2 && w.columns[of][2].isNumber() {
		w.name(w.columns[of][2], "w")
	}
	conditions := w.conditions([]*column{from, to})
	if isTree || strings.Contains(head, "simple") {
		conditions = slices.DeleteFunc(conditions, func(c string) bool { return strings.Contains(c, "!=") })
	}
	return head + ": " + strings.Join(slices.Concat(ends, w.fixedFields(of, 2, nil), conditions), ", ")
}

// graphProperties says "directed" only where the tests show it: by opposite edges, or by having no directed cycle
// although edges go both up and down in number.
func (w *writer) graphProperties(k *column, goBothWays bool) string {
	properties := w.firstOf(k, "simple", "directed, simple") + w.firstOf(k, "rooted", "connected")
	switch {
	case strings.Contains(properties, "directed"):
		return properties + w.firstOf(k, "acyclic")
	case goBothWays:
		return properties + w.firstOf(k, "acyclic", "directed, acyclic")
	default:
		return properties + w.firstOf(k, "acyclic")
	}
}

// parents gives nothing unless the line lists a parent for each node but the first.
func (w *writer) parents(of *shape) string {
	k := w.columns[of][0]
	if of.fixed > 0 || of.tail != countedList || of.count.times != 1 || of.count.plus != -1 {
		return ""
	}
	if nodes, first := w.nodeCount(k); nodes == k.scope[of.count.slot] && w.holds(k, "parents") {
		return fmt.Sprintf("tree of %s nodes%s, as parents", w.names[nodes], map[int64]string{0: ", from 0"}[first])
	}
	return ""
}

package inputformat

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"judge/internal/value/problem"
)

// outline says where each value and each repeated thing of a valid input stands, so that the input can be edited as text.
type outline struct {
	format *Format
	input  []byte
	tokens []token
	groups []*group
	// latest is, by slot, the index of the token that last gave the field a value.
	latest []int
}

// token is one value of the input.
type token struct {
	extent
	field *field
	value value
	// high is the upper bound of an integer.
	high int64
	// alphabet is that of a word or a text.
	alphabet []rune
	// indexOf, unless it is -1, is the token of a size n, and this value numbers one of those n things from first.
	indexOf int
	first   int64
}

// group is the values of a list, the characters of a word, or the repetitions of a block.
type group struct {
	elements []extent
	// count is nil if the input does not say how many elements there are. Otherwise it reads the tokens in counters.
	count    *expr
	counters []int
	// block is nil for a list or a word. firstToken is the index of the group's first token.
	block      *block
	firstToken int
	// nodes is how many a graph has, and nodeCounter the token that says so, or -1.
	nodes       int64
	nodeCounter int
}

// outlineOf gives nil for an invalid input.
func (f *Format) outlineOf(input []byte) *outline {
	r := f.newReader(input)
	r.outline = &outline{format: f, input: input, latest: make([]int, len(f.fields))}
	if r.read(f) != nil {
		return nil
	}
	return r.outline
}

// record starts a group, or gives nil if the reader keeps no outline.
func (r *reader) record(count interval, b *block) *group {
	o := r.outline
	if o == nil || r.trying {
		return nil
	}
	g := &group{block: b, firstToken: len(o.tokens), nodeCounter: -1}
	if count.exact() {
		g.count = count.low
		for _, f := range count.low.fields() {
			g.counters = append(g.counters, o.latest[f.slot])
		}
	}
	if b != nil && b.graph != nil {
		if g.nodes = b.graph.nodes.whole(r.values); b.graph.nodes.field != nil {
			g.nodeCounter = o.latest[b.graph.nodes.field.slot]
		}
	}
	o.groups = append(o.groups, g)
	return g
}

func (g *group) add(element extent) {
	if g != nil {
		g.elements = append(g.elements, element)
	}
}

func (r *reader) recordToken(f *field, at extent) {
	o := r.outline
	if o == nil {
		return
	}
	t := token{extent: at, field: f, value: r.values[f.slot], indexOf: -1}
	switch f.kind {
	case integerKind:
		t.high = f.bounds.high.whole(r.values)
		if size, first := f.indexes(); size != nil {
			t.indexOf, t.first = o.latest[size.slot], first
		}
	case wordKind, textKind:
		t.alphabet = f.alphabet.characters(r.values)
		characters := r.record(f.bounds, nil)
		for i, c := range string(r.text(at)) {
			characters.add(extent{at.start + i, at.start + i + len(string(c))})
		}
	}
	o.latest[f.slot], o.tokens = len(o.tokens), append(o.tokens, t)
}

// indexes gives the size n of a field whose values go up to n or to n-1, and so probably number one of n things, from 1
// or from 0.
func (f *field) indexes() (size *field, first int64) {
	high, first := f.bounds.high, int64(1)
	if high.operator == "-" && high.right.isConstant() && high.right.value.whole == 1 {
		high, first = high.left, 0
	}
	if f.isSize || high.field == nil || !high.field.isSize {
		return nil, 0
	}
	return high.field, first
}

// edges gives the token at which each line of a graph starts. Its ends are that token and the next.
func (o *outline) edges(g *group) (starts []int) {
	next := g.firstToken
	for _, line := range g.elements {
		for o.tokens[next].start < line.start {
			next++
		}
		starts = append(starts, next)
	}
	return starts
}

// edit replaces a stretch of the input.
type edit struct {
	extent
	text string
}

// applyEdits leaves out an edit that lies within another.
func applyEdits(input []byte, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	edited, done := make([]byte, 0, len(input)), 0
	for _, e := range edits {
		if e.start >= done {
			edited, done = append(append(edited, input[done:e.start]...), e.text...), e.end
		}
	}
	return append(edited, input[done:]...)
}

// tidy removes the spaces that deleted values leave behind, unless the format's texts may hold such spaces.
func (f *Format) tidy(input []byte) []byte {
	if slices.ContainsFunc(f.fields, func(f *field) bool { return f.anySpacing }) {
		return input
	}
	tidied := make([]byte, 0, len(input)+1)
	for line := range bytes.Lines(input) {
		tidied = append(append(tidied, squeeze(line)...), '\n')
	}
	return tidied
}

// Figures implements problem.Illustrator.
func (f *Format) Figures(input []byte) (figures []problem.Figure) {
	const mostBytes = 64 << 10
	if !f.HasFigures() || len(input) > mostBytes {
		return nil
	}
	o := f.outlineOf(input)
	if o == nil {
		return nil
	}
	for _, g := range o.groups {
		if figure, ok := o.figure(g); ok && len(figures) < problem.MaxFigures {
			figures = append(figures, figure)
		}
	}
	return figures
}

func (o *outline) figure(g *group) (figure problem.Figure, ok bool) {
	switch {
	case g.block == nil:
		return figure, false
	case g.block.grid != nil:
		if len(g.elements) == 0 || len(g.elements) > problem.MaxFigureSide {
			return figure, false
		}
		for _, row := range o.tokens[g.firstToken:][:len(g.elements)] {
			figure.Rows = append(figure.Rows, o.text(row))
		}
		width := o.tokens[g.firstToken].value.whole
		return figure, width > 0 && width <= problem.MaxFigureSide
	case g.block.graph == nil || g.nodes < 1 || g.nodes > problem.MaxFigureNodes || len(g.elements) > problem.MaxFigureEdges:
		return figure, false
	default:
		return problem.Figure{Graph: o.graphFigure(g)}, true
	}
}

func (o *outline) graphFigure(g *group) *problem.Graph {
	rule := g.block.graph
	drawn := &problem.Graph{Nodes: int(g.nodes), First: int(rule.first), Directed: rule.directed, Tree: rule.tree}
	if rule.asParents {
		for i, parent := range o.tokens[g.firstToken:][:g.nodes-1] {
			drawn.Edges = append(drawn.Edges, problem.Edge{From: int(parent.value.whole), To: drawn.First + 1 + i})
		}
		return drawn
	}
	for i, start := range o.edges(g) {
		from, to := o.tokens[start], o.tokens[start+1]
		label := excerpt(strings.TrimSpace(string(o.input[to.end:g.elements[i].end])))
		drawn.Edges = append(drawn.Edges, problem.Edge{From: int(from.value.whole), To: int(to.value.whole), Label: label})
	}
	return drawn
}

func (o *outline) text(t token) string { return string(o.input[t.start:t.end]) }

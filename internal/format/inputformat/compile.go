package inputformat

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"judge/internal/base/message"
)

// sourceLine is a line of the format that holds more than a comment.
type sourceLine struct {
	number, indent int
	statement      *statementSyntax
}

// compiler turns parsed lines into a Format. After the first fault it goes on with harmless stand-ins, so that its
// methods need not pass errors back.
type compiler struct {
	format *Format
	lines  []sourceLine
	// line is the number of the line being compiled.
	line int
	// scope holds the fields that can be named here, and open the blocks that enclose this point, the innermost last.
	scope map[string]*field
	open  []*block
	err   error
}

// Parse compiles a format. It refuses a faulty one with a message.Message that has the arguments Line and Column.
func Parse(text string) (*Format, error) {
	lines, err := parseLines(text)
	if err != nil {
		return nil, err
	}
	c := &compiler{format: &Format{}, lines: lines, scope: map[string]*field{}}
	c.format.steps = c.steps()
	if len(c.lines) > 0 {
		c.fail(place{c.lines[0].number, 1}.fault("format.indented"))
	}
	if c.err != nil {
		return nil, c.err
	}
	c.format.estimateBounds()
	return c.format, nil
}

func parseLines(text string) (lines []sourceLine, err error) {
	const tabWidth = 4
	all := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	if len(text) > MaxBytes || len(all) > MaxLines {
		return nil, place{1, 1}.fault("format.too-long", "Lines", MaxLines, "LimitKiB", MaxBytes>>10)
	}
	for i, line := range all {
		content := strings.TrimLeftFunc(line, unicode.IsSpace)
		if content == "" || content[0] == '#' {
			continue
		}
		if utf8.RuneCountInString(line) > MaxLineLength {
			return nil, place{i + 1, MaxLineLength + 1}.fault("format.line-too-long", "Limit", MaxLineLength)
		}
		statement, err := parseLine(i+1, line)
		if err != nil {
			return nil, err
		}
		margin := line[:len(line)-len(content)]
		lines = append(lines, sourceLine{i + 1, utf8.RuneCountInString(margin) + (tabWidth-1)*strings.Count(margin, "\t"), statement})
	}
	if len(lines) == 0 {
		return nil, place{1, 1}.fault("format.empty")
	}
	return lines, nil
}

func (c *compiler) at(pos lexer.Position) place { return place{c.line, pos.Column} }

func (c *compiler) fail(fault message.Message) {
	if c.err == nil {
		c.err = fault
	}
}

// steps compiles the lines that are indented as the next one is.
func (c *compiler) steps() (steps []step) {
	// A line's forms each start from the names that were known before it.
	var before map[string]*field
	for indent := c.lines[0].indent; len(c.lines) > 0 && c.lines[0].indent == indent && c.err == nil; {
		s := c.lines[0].statement
		c.line, c.lines = c.lines[0].number, c.lines[1:]
		if n := len(steps); n > 0 && steps[n-1].block != nil && steps[n-1].block.runsToEnd() {
			c.fail(c.at(s.Pos).fault("format.after-end"))
		}
		switch last := len(steps) - 1; {
		case s.Blank:
			before = maps.Clone(c.scope)
			steps = append(steps, step{forms: []*form{{}}})
		case s.Grid != nil:
			steps = append(steps, step{block: c.grid(s.Grid)})
		case s.Graph != nil:
			steps = append(steps, step{block: c.graph(s.Graph)})
		case s.Repeat != nil:
			steps = append(steps, step{block: c.repeat(s.Repeat, indent)})
		case s.Or && (last < 0 || steps[last].block != nil || before == nil):
			c.fail(c.at(s.Pos).fault("format.lone-or"))
		case s.Or:
			c.scope = before
			steps[last].forms = append(steps[last].forms, c.alternatives(s.Forms)...)
		default:
			before = maps.Clone(c.scope)
			steps = append(steps, c.lineStep(s.Forms))
		}
	}
	return steps
}

func (b *block) runsToEnd() bool { return b.sentinel == "" && !b.count.exact() }

func (c *compiler) lineStep(forms []*formSyntax) step {
	switch {
	case len(forms) > 1:
		return step{forms: c.alternatives(forms)}
	case len(forms[0].Clauses[0].Counts) > 1:
		return step{block: c.matrix(forms[0])}
	default:
		return step{forms: []*form{c.form(&form{}, forms[0].Clauses)}}
	}
}

// alternatives compiles forms of which a line takes one. Their names are unknown after it.
func (c *compiler) alternatives(written []*formSyntax) (forms []*form) {
	before := c.scope
	for _, w := range written {
		c.scope = maps.Clone(before)
		forms = append(forms, c.form(&form{}, w.Clauses))
	}
	c.scope = before
	return forms
}

// within runs compile for the inside of a block. Names given there are unknown after the block.
func (c *compiler) within(b *block, compile func()) *block {
	outer := c.scope
	c.scope, c.open, c.format.blocks = maps.Clone(outer), append(c.open, b), append(c.format.blocks, b)
	if len(c.open) > MaxNesting {
		c.fail(place{c.line, 1}.fault("format.too-deep", "Limit", MaxNesting))
	}
	compile()
	c.scope, c.open = outer, c.open[:len(c.open)-1]
	return b
}

func (c *compiler) repeat(r *repeatSyntax, indent int) *block {
	b, at := &block{count: c.count(r.Count), ofCases: strings.HasPrefix(r.Unit, "case")}, c.at(r.Count.Pos)
	if r.Sentinel != nil {
		if b.sentinel = strings.Join(strings.Fields(unquote(*r.Sentinel)), " "); b.sentinel == "" {
			c.fail(at.fault("format.empty-string"))
		}
	}
	if b.runsToEnd() && len(c.open) > 0 {
		c.fail(at.fault("format.nested-end"))
	}
	if counter := b.count.high.field; counter != nil {
		counter.countsCases = b.ofCases
	}
	return c.within(b, func() {
		switch hasBody := len(c.lines) > 0 && c.lines[0].indent > indent; {
		case len(r.Forms) > 0:
			b.steps = []step{c.lineStep(r.Forms)}
		case hasBody:
			b.steps = c.steps()
		default:
			c.fail(at.fault("format.no-body"))
		}
		c.line = at.line
		for _, option := range r.Options {
			if b.distinct = b.distinct || option.Distinct; option.Term != nil {
				b.sums = append(b.sums, sum{c.integer(option.Term), c.integer(option.Limit)})
			}
		}
	})
}

func (c *compiler) grid(g *gridSyntax) *block {
	b := &block{count: c.count(&rangeSyntax{Low: g.Rows})}
	row := c.newField("grid")
	row.kind, row.bounds = wordKind, c.count(&rangeSyntax{Low: g.Columns})
	if row.alphabet = c.alphabet(g.Alphabet); slices.Contains(row.alphabet.fixed, ' ') {
		row.kind, row.anySpacing = textKind, true
	}
	b.grid, b.steps = &grid{row: row}, []step{{forms: []*form{{fields: []*field{row}}}}}
	for _, option := range g.Options {
		if option.Tally != nil {
			b.grid.tallies = append(b.grid.tallies, c.tally(option.Tally, row))
		} else if border := []rune(unquote(*option.Border)); len(border) == 1 && slices.Contains(row.alphabet.fixed, border[0]) {
			b.grid.border = border[0]
		} else {
			c.fail(c.at(option.Pos).fault("format.not-in-alphabet", "Text", *option.Border))
		}
	}
	return c.within(b, func() {})
}

// matrix compiles a[n][m] as n lines, each with a list of m.
func (c *compiler) matrix(written *formSyntax) *block {
	first := *written.Clauses[0]
	b := &block{count: c.count(first.Counts[0]), matrix: &matrix{}}
	if len(first.Counts) > 2 || first.Counts[0].High != nil || first.Counts[1].High != nil {
		c.fail(c.at(first.Pos).fault("format.matrix"))
	}
	first.Counts = first.Counts[1:2]
	return c.within(b, func() {
		row := c.form(&form{}, append([]*clauseSyntax{&first}, written.Clauses[1:]...))
		b.steps, b.matrix.row = []step{{forms: []*form{row}}}, row.fields[0]
		if b.matrix.row.across = b; len(row.fields) > 1 {
			c.fail(c.at(first.Pos).fault("format.matrix"))
		}
		if (b.matrix.symmetric || b.matrix.diagonal != nil) && b.count.low.String() != b.matrix.row.list.low.String() {
			c.fail(c.at(first.Pos).fault("format.not-square"))
		}
	})
}

func (c *compiler) graph(written *graphSyntax) *block {
	g := &graph{nodes: c.count(&rangeSyntax{Low: written.Nodes}).low, first: 1, tree: written.Kind == "tree"}
	b, at := &block{graph: g}, c.at(written.Pos)
	flags := map[string]*bool{
		"directed": &g.directed, "simple": &g.simple, "connected": &g.connected, "acyclic": &g.acyclic, "rooted": &g.rooted, "asparents": &g.asParents,
	}
	for _, option := range written.Options {
		switch {
		case option.Word != "":
			*flags[option.Word] = true
		case option.Edges != nil:
			b.count = c.count(&rangeSyntax{Low: option.Edges})
		case option.First == "0":
			g.first = 0
		}
	}
	g.connected = g.connected || g.tree || g.rooted
	fewer := operation("-", g.nodes, constant(1))
	if counter := b.count.low; g.tree {
		b.count = interval{fewer, fewer}
	} else if counter == nil {
		c.fail(at.fault("format.no-edges"))
		return b
	} else if counter.field != nil && counter.field != g.nodes.field {
		counter.field.edgesOf = g
	}
	node := interval{constant(g.first), map[int64]*expr{0: fewer, 1: g.nodes}[g.first]}
	if !g.asParents {
		return c.within(b, func() { b.steps = []step{{forms: []*form{c.edge(written, node)}}} })
	}
	if !g.tree || written.Edge != nil {
		c.fail(at.fault("format.parents"))
	}
	parents, once := c.newField("parent"), constant(1)
	parents.bounds, parents.list = node, &interval{fewer, fewer}
	b.count, b.steps = interval{once, once}, []step{{forms: []*form{{fields: []*field{parents}}}}}
	return c.within(b, func() {})
}

// edge compiles the line of an edge, whose first two names are its ends.
func (c *compiler) edge(written *graphSyntax, node interval) *form {
	clauses := []*clauseSyntax{{Name: "u"}, {Name: "v"}}
	if written.Edge != nil {
		clauses = written.Edge.Clauses
	}
	isBareName := func(clause *clauseSyntax) bool {
		return clause.Name != "" && clause.Value == nil && clause.Counts == nil
	}
	if len(clauses) < 2 || !isBareName(clauses[0]) || !isBareName(clauses[1]) {
		c.fail(c.at(clauses[0].Pos).fault("format.edge-ends"))
		return &form{}
	}
	edge := &form{}
	for _, clause := range clauses[:2] {
		end := c.newField(clause.Name)
		end.bounds, edge.fields = node, append(edge.fields, end)
		if written.Edge != nil {
			c.declare(end, clause)
		}
	}
	return c.form(edge, clauses[2:])
}

// estimateBounds fills in each field's most.
func (f *Format) estimateBounds() {
	highest := make(values, len(f.fields))
	for _, field := range f.fields {
		if field.kind != choiceKind {
			highest[field.slot] = value{field.bounds.high.whole(highest), field.bounds.high.real(highest)}
			field.most = highest[field.slot].whole
		}
	}
}

func (f *Format) hasBlock(wanted func(*block) bool) bool {
	return slices.ContainsFunc(f.blocks, wanted)
}

package inputformat

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
)

//go:embed validator.py
var pythonRuntime string

// PythonValidator writes an input validator for other judges, which accepts the inputs that Check does. It needs only
// Python 3, and exits with 42 or 43 as the ICPC package format asks.
func (f *Format) PythonValidator() string {
	w := &pythonWriter{depth: 1}
	w.steps(f.steps)
	return pythonRuntime + "\n\ndef whole_input():\n" + w.String() + "\n\nvalidate(whole_input)\n"
}

// pythonWriter writes calls of the functions in validator.py. The value of each field is kept in v, under its slot.
type pythonWriter struct {
	strings.Builder
	depth, names int
	// block is the innermost one, and rules the name of its Block in Python.
	block *block
	rules string
}

func (w *pythonWriter) line(format string, args ...any) {
	fmt.Fprintf(w, "%s%s\n", strings.Repeat("    ", w.depth), fmt.Sprintf(format, args...))
}

func (w *pythonWriter) indented(write func()) {
	w.depth++
	write()
	w.depth--
}

func (w *pythonWriter) newName(prefix string) string {
	w.names++
	return prefix + strconv.Itoa(w.names)
}

func (w *pythonWriter) steps(steps []step) {
	for _, s := range steps {
		if s.block != nil {
			w.repeat(s.block)
			continue
		}
		var names []string
		for _, line := range s.forms {
			names = append(names, w.newName("form"))
			w.line("def %s():", names[len(names)-1])
			w.indented(func() { w.form(line) })
		}
		w.line("read_line(%s)", strings.Join(names, ", "))
	}
}

func (w *pythonWriter) form(line *form) {
	for _, f := range line.fields {
		if f.list == nil {
			w.value(f)
			continue
		}
		if f.across == nil {
			w.line("series.pop(%d, None)", f.slot)
		}
		w.line("for column in items(%s, %s):", python(f.list.low, false), python(f.list.high, false))
		w.indented(func() { w.value(f) })
	}
	w.line("end_of_line()")
	for _, c := range line.conditions {
		w.line("require(%s %s %s, %s)", python(c.left, c.isReal()), c.relation, python(c.right, c.isReal()), quotePython("a condition fails: "+c.String()))
	}
}

func (w *pythonWriter) value(f *field) {
	name, isReal := quotePython(f.name), f.kind == realKind
	bounds := python(f.bounds.low, isReal) + ", " + python(f.bounds.high, isReal)
	switch b := w.block; {
	case f.kind == integerKind && b != nil && b.matrix != nil:
		diagonal := "None"
		if b.matrix.diagonal != nil {
			diagonal = python(b.matrix.diagonal, false)
		}
		w.line("x = %s.cell(%s, %s, column, %s, %s)", w.rules, name, bounds, diagonal, pythonBool(b.matrix.symmetric))
	case b != nil && b.graph != nil && b.graph.asParents:
		w.line("x = integer(%s, %d, %[2]d + column)", name, b.graph.first)
	case f.kind == integerKind:
		w.line("x = v[%d] = integer(%s, %s)", f.slot, name, bounds)
	case isReal:
		w.line("x = v[%d] = real(%s, %s, %d, %s)", f.slot, name, bounds, f.decimals, pythonBool(f.exactDecimals))
	case f.kind == choiceKind:
		w.line("x = choice(%s.split(' '))", quotePython(strings.Join(f.choices, " ")))
	default:
		token := map[bool]string{false: "word()", true: "rest_of_line(" + pythonBool(f.anySpacing) + ")"}[f.kind == textKind]
		w.line("x = writing(%s, %s, %s, %s)", name, token, bounds, pythonAlphabet(f.alphabet))
		w.line("v[%d] = len(x)", f.slot)
		w.tallies(f.tallies, "x")
	}
	if f.noLeadingZero {
		w.line(`require(len(x) < 2 or x[0] != "0", %s + " has a leading zero")`, name)
	}
	if f.order != 0 || f.distinct {
		w.line("follow(%d, %s, x, %d, %s)", f.slot, name, f.order, pythonBool(f.distinct))
	}
	if w.block != nil && w.block.grid != nil {
		w.line("%s.rows.append(x)", w.rules)
	}
}

func (w *pythonWriter) tallies(tallies []tally, text string) {
	for _, t := range tallies {
		w.line("tally(%s, %s, %d, %s, %s)", text, pythonAlphabet(t.of), t.sign, python(t.count, false), pythonBool(t.each))
	}
}

func (w *pythonWriter) repeat(b *block) {
	outer, outerRules := w.block, w.rules
	w.block, w.rules = b, w.newName("block")
	defer func() { w.block, w.rules = outer, outerRules }()
	w.line("%s = Block(%s)", w.rules, pythonBool(b.distinct))
	for _, s := range b.steps {
		for _, line := range s.forms {
			for _, f := range line.fields {
				if f.across == b {
					w.line("series.pop(%d, None)", f.slot)
				}
			}
		}
	}
	w.line("for _ in %s.repeat(%s, %s, %s, %s):", w.rules, python(b.count.low, false), python(b.count.high, false), pythonBool(b.count.exact()), quotePython(b.sentinel))
	w.indented(func() {
		w.steps(b.steps)
		for i, s := range b.sums {
			w.line("%s.add(%d, %s, %s)", w.rules, i, python(s.term, false), python(s.limit, false))
		}
		if b.graph != nil && !b.graph.asParents {
			ends := b.steps[0].forms[0].fields
			w.line("%s.rows.append((v[%d], v[%d]))", w.rules, ends[0].slot, ends[1].slot)
		}
	})
	if g := b.graph; g != nil && !g.asParents {
		w.line("graph(%s.rows, %s, %d, directed=%s, simple=%s, connected=%s, forest=%s, acyclic=%s, rooted=%s)", w.rules, python(g.nodes, false), g.first,
			pythonBool(g.directed), pythonBool(g.simple), pythonBool(g.connected), pythonBool(g.isForest()), pythonBool(g.acyclic), pythonBool(g.rooted))
	}
	if b.grid != nil {
		w.tallies(b.grid.tallies, "''.join("+w.rules+".rows)")
	}
	if b.grid != nil && b.grid.border != 0 {
		w.line("border(%s.rows, %s)", w.rules, quotePython(string(b.grid.border)))
	}
}

func python(e *expr, isReal bool) string {
	switch {
	case e.field != nil:
		return fmt.Sprintf("v[%d]", e.field.slot)
	case e.operator == "" && isReal:
		return strconv.FormatFloat(e.value.real, 'e', -1, 64)
	case e.operator == "":
		return strconv.FormatInt(e.value.whole, 10)
	}
	left, right := python(e.left, isReal), python(e.right, isReal)
	function := map[string]string{"min": "min", "max": "max", "/": "divide", "%": "remainder", "^": "power"}[e.operator]
	switch {
	case function == "":
		return "(" + left + " " + e.operator + " " + right + ")"
	case len(e.operator) == 1 && isReal:
		function = "real_" + function
	}
	return function + "(" + left + ", " + right + ")"
}

func pythonAlphabet(a alphabet) string {
	parts := []string{quotePython(string(a.fixed))}
	for _, digits := range a.digits {
		parts = append(parts, "digits("+python(digits.low, false)+", "+python(digits.high, false)+")")
	}
	return strings.Join(parts, " + ")
}

// quotePython can use Go's quoting, because Python reads every escape that it writes for valid text.
func quotePython(text string) string { return strconv.QuoteToASCII(text) }

func pythonBool(b bool) string {
	if b {
		return "True"
	}
	return "False"
}

// Package inputformat implements the language in which an instructor describes a problem's input:
//
//	n: 2..10^5, m: 1..2*10^5
//	graph of n nodes, connected, in m lines: u, v, w: 1..10^9
//
// Parse reads each line by the grammar (grammar.go) and compiles the lines into the small model below, in which a
// matrix, a grid and a graph are all blocks of repeated lines with some further rule. Everything else walks that model:
// Check reads an input (read.go), Generate writes one (generate.go), Reductions edits one (shrink.go), Figures finds
// what can be drawn, and PythonValidator writes the same checks as a program. Generate and Reductions pass what they
// make through the reader, so they give only valid inputs. docs/input-format.md is the manual.
//
// The work on any format and input is bounded by their sizes, so this package runs outside the sandbox.
package inputformat

import "judge/internal/base/message"

// The limits of a format's text.
const (
	MaxBytes      = 16 << 10
	MaxLines      = 200
	MaxLineLength = 600
	MaxNesting    = 6
)

// MaxGeneratedBytes is the size of the largest input that is generated.
const MaxGeneratedBytes = 16 << 20

// Format is a compiled input format. It never changes, so it is safe for concurrent use.
type Format struct {
	steps []step
	// fields are in the order of the text, and a field's slot is its index here.
	fields []*field
	blocks []*block
}

// step is one line of the input, which may take any of several forms, or else a block of lines.
type step struct {
	forms []*form
	block *block
}

// form is what one line holds.
type form struct {
	fields     []*field
	conditions []condition
}

type kind int

const (
	integerKind kind = iota
	realKind
	wordKind
	// A text is the rest of its line, spaces included.
	textKind
	// A choice is one of a few fixed words.
	choiceKind
)

// field is one value of a line, or a list of like values.
type field struct {
	name string
	slot int
	kind kind
	// bounds are those of a number, or of the length of a word or text.
	bounds interval
	// decimals is the most digits after a real's point, or with exactDecimals their number.
	decimals      int
	exactDecimals bool
	alphabet      alphabet
	tallies       []tally
	// anySpacing lets a generated text start or end with a space, or have two in a row.
	anySpacing bool
	// noLeadingZero is for a word that is a long number. It may be 0 alone.
	noLeadingZero bool
	choices       []string
	// list, unless nil, is how many values the field has.
	list *interval

	// order is 1 for ascending values, -1 for descending ones, and 0 for any. Like distinct, it holds across the block
	// named by across, or within the field's own list if that is nil.
	order    int
	distinct bool
	across   *block

	// isSize means that the value says how many there are of something. countsCases and edgesOf say of what, where that
	// changes how large it is made.
	isSize, countsCases bool
	edgesOf             *graph
	// most estimates the upper bound when every earlier value is at its own.
	most int64
}

// interval is a range that includes both ends. The ends are the same expression if a single value was written.
type interval struct{ low, high *expr }

func (i interval) exact() bool { return i.low == i.high }

// block is some steps that are repeated.
type block struct {
	// The lines go on until the sentinel, if there is one, or else to the end of the input unless count is exact.
	count    interval
	sentinel string
	steps    []step
	// ofCases means that the repetitions are test cases, of which a large input has few.
	ofCases bool
	// distinct means that no two repetitions are the same.
	distinct bool
	sums     []sum

	// At most one of these is set, and then steps is a single line.
	grid   *grid
	matrix *matrix
	graph  *graph
}

// sum bounds the total of a term over a block's repetitions.
type sum struct{ term, limit *expr }

type grid struct {
	row     *field
	tallies []tally
	// border, unless it is 0, is the character of every outer cell.
	border rune
}

type matrix struct {
	row       *field
	symmetric bool
	// diagonal, unless nil, is the value of each cell on the diagonal, and need not be within the bounds.
	diagonal *expr
}

// graph has an edge for each line of its block, whose first two fields are the edge's ends. With asParents the block
// has one line instead, which lists the parent of each node but the first.
type graph struct {
	nodes *expr
	// first is the number of the first node.
	first                                        int64
	directed, simple, connected, acyclic, rooted bool
	tree, asParents                              bool
}

// tally bounds how many characters of a word or grid are among some characters.
type tally struct {
	// sign is 0 for exactly count, 1 for at least, and -1 for at most.
	sign  int
	count *expr
	of    alphabet
	// each applies the bound to every character separately.
	each bool
}

// place is a position in a format or an input, counted from 1.
type place struct{ line, column int }

func (p place) fault(id string, namesAndValues ...any) message.Message {
	return message.New(id, append(namesAndValues, "Line", p.line, "Column", p.column)...)
}

// HasFigures reports whether an input can hold a grid, a tree or a graph.
func (f *Format) HasFigures() bool {
	return f.hasBlock(func(b *block) bool { return b.grid != nil || b.graph != nil })
}

package statement

import (
	"cmp"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const maxFormulaBytes = 4 << 10

var kindFormula = ast.NewNodeKind("Formula")

// formula is TeX between single or double dollar signs, which source includes.
type formula struct {
	ast.BaseInline
	source string
}

func (*formula) Kind() ast.NodeKind              { return kindFormula }
func (f *formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

// A single sign opens only before, and closes only after, something other than a space, and never closes
// before a digit. So prices stay text.
var formulaStart = regexp.MustCompile(`(?s)\A(?:(\$\$(?:\\.|[^$\\])+\$\$)|(\$(?:\\.|[^\s$\\])(?:(?:\\.|[^$\\])*(?:\\.|[^\s$\\]))?\$)(?:\D|\z))`)

type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte{'$'} }

func (formulaParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	// Most formulas end on their own line. Only for the others are the next lines gathered.
	ahead, _ := block.PeekLine()
	length := formulaLength(ahead)
	if length == 0 {
		line, position := block.Position()
		ahead = nil
		for next, _ := block.PeekLine(); next != nil && len(ahead) < maxFormulaBytes; next, _ = block.PeekLine() {
			ahead = append(ahead, next[:min(len(next), maxFormulaBytes)]...)
			block.AdvanceLine()
		}
		block.SetPosition(line, position)
		if length = formulaLength(ahead); length == 0 {
			return nil
		}
	}
	block.Advance(length)
	return &formula{source: strings.Join(strings.Fields(string(ahead[:length])), " ")}
}

// formulaLength measures the formula that a text starts with, and is 0 if it starts with none.
func formulaLength(ahead []byte) int {
	match := formulaStart.FindSubmatch(ahead[:min(len(ahead), 2*maxFormulaBytes)])
	if match == nil {
		return 0
	}
	return len(match[1]) + len(match[2])
}

// formulaRenderer writes each formula as its MathML if it was typeset, and otherwise plainly.
type formulaRenderer struct {
	mathML map[string]string
	// written has the HTML of every formula met so far, by its source.
	written map[string]string
}

func (r formulaRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(kindFormula, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		source := node.(*formula).source
		if r.written[source] = cmp.Or(r.written[source], r.mathML[source]); r.written[source] == "" {
			r.written[source] = plainFormula(source)
		}
		_, err := w.WriteString(r.written[source])
		return ast.WalkContinue, err
	})
}

var (
	texCommand = regexp.MustCompile(`\\(?:[a-zA-Z]+|[ ,;!{}%|])`)
	texWords   = regexp.MustCompile(`\\(?:text|math|operator)[a-z]*\{([^{}]*)\}`)
	texScript  = regexp.MustCompile(`([_^])(?:\{([^{}]*)\}|([\pL\pN]))`)
	texSymbols = map[string]string{
		"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "lt": "&lt;", "gt": "&gt;", "approx": "≈", "equiv": "≡",
		"cdot": "·", "times": "×", "pm": "±", "oplus": "⊕", "dots": "…", "ldots": "…", "cdots": "⋯", "in": "∈", "to": "→", "infty": "∞",
		"sum": "∑", "prod": "∏", "sqrt": "√", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "pi": "π", "alpha": "α", "beta": "β",
		"max": "max", "min": "min", "log": "log", "gcd": "gcd", "bmod": " mod ", "left": "", "right": "",
		"|": "‖", "Vert": "‖", "lVert": "‖", "rVert": "‖", "vert": "|", "lvert": "|", "rvert": "|", "mid": "|",
		",": "\u202F", " ": " ", ";": " ", "!": "", "{": "&#123;", "}": "&#125;", "%": "%",
	}
)

// plainFormula makes the usual bounds and indices readable where nothing typeset them, and leaves the rest as TeX.
func plainFormula(source string) string {
	plain := texWords.ReplaceAllString(html.EscapeString(strings.Trim(source, "$")), "$1")
	plain = texCommand.ReplaceAllStringFunc(plain, func(command string) string {
		if symbol, ok := texSymbols[command[1:]]; ok {
			return symbol
		}
		return command
	})
	plain = texScript.ReplaceAllStringFunc(plain, func(script string) string {
		match := texScript.FindStringSubmatch(script)
		tag := map[string]string{"^": "sup", "_": "sub"}[match[1]]
		return "<" + tag + ">" + match[2] + match[3] + "</" + tag + ">"
	})
	if strings.HasPrefix(source, "$$") {
		return `<span class="formula display">` + plain + "</span>"
	}
	return `<span class="formula">` + plain + "</span>"
}

package statement

import (
	"bytes"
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
	line, position := block.Position()
	var ahead []byte
	for next, _ := block.PeekLine(); next != nil && len(ahead) < maxFormulaBytes; next, _ = block.PeekLine() {
		ahead = append(ahead, next[:min(len(next), maxFormulaBytes)]...)
		block.AdvanceLine()
	}
	block.SetPosition(line, position)
	match := formulaStart.FindSubmatch(ahead)
	if match == nil {
		return nil
	}
	source := append(bytes.Clone(match[1]), match[2]...)
	block.Advance(len(source))
	return &formula{source: strings.Join(strings.Fields(string(source)), " ")}
}

// formulaRenderer has the MathML of the formulas that were typeset.
type formulaRenderer map[string]string

func (r formulaRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(kindFormula, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if source := node.(*formula).source; entering && r[source] != "" {
			_, _ = w.WriteString(r[source])
		} else if entering {
			_, _ = w.WriteString(plainFormula(source))
		}
		return ast.WalkContinue, nil
	})
}

var (
	texCommand = regexp.MustCompile(`\\(?:[a-zA-Z]+|[ ,;!{}%])`)
	texWords   = regexp.MustCompile(`\\(?:text|math|operator)[a-z]*\{([^{}]*)\}`)
	texScript  = regexp.MustCompile(`([_^])(?:\{([^{}]*)\}|([\pL\pN]))`)
	texSymbols = map[string]string{
		"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "lt": "&lt;", "gt": "&gt;", "approx": "≈", "equiv": "≡",
		"cdot": "·", "times": "×", "pm": "±", "oplus": "⊕", "dots": "…", "ldots": "…", "cdots": "⋯", "in": "∈", "to": "→", "infty": "∞",
		"sum": "∑", "prod": "∏", "sqrt": "√", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "pi": "π", "alpha": "α", "beta": "β",
		"max": "max", "min": "min", "log": "log", "gcd": "gcd", "bmod": " mod ", "left": "", "right": "",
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

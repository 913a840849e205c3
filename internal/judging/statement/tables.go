package statement

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// delimiterRow is the row of dashes under a table's header.
var delimiterRow = regexp.MustCompile(`\A\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*\z`)

// formulaTableParser keeps the bars of a formula such as $|x|$, or of code, from ending its cell. It has goldmark
// find the cells in a copy of the source in which those bars are hidden. The cells' contents still come from the source.
type formulaTableParser struct{ hidden []byte }

func (p *formulaTableParser) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	source, lines := reader.Source(), paragraph.Lines()
	for i := 1; i < lines.Len(); i++ {
		delimiter := source[lines.At(i).Start:lines.At(i).Stop]
		if !delimiterRow.Match(delimiter) {
			continue
		}
		if p.hidden == nil {
			p.hidden = bytes.Clone(source)
		}
		columns := countCells(delimiter)
		for _, row := range lines.Sliced(i-1, lines.Len()) {
			hideCodeBars(p.hidden[row.Start:row.Stop], columns)
			hideFormulaBars(p.hidden[row.Start:row.Stop], columns)
		}
		extension.NewTableParagraphTransformer().Transform(paragraph, text.NewReader(p.hidden), pc)
		return
	}
}

// countBars leaves out a bar after a backslash, which ends no cell.
func countBars(part []byte) int {
	return bytes.Count(part, []byte("|")) - bytes.Count(part, []byte(`\|`))
}

func countCells(row []byte) int {
	return 1 + countBars(bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimSpace(row), []byte("|")), []byte("|")))
}

var backticks = regexp.MustCompile("`+")

// hideCodeBars changes a row only while it has too many cells, because two cells may each hold one backtick. It hides
// the code's dollar signs too, which start no formula.
func hideCodeBars(row []byte, columns int) {
	extra, runs := countCells(row)-columns, backticks.FindAllIndex(row, -1)
	for i := 0; i < len(runs) && extra > 0; i++ {
		start, width := runs[i][1], runs[i][1]-runs[i][0]
		between := slices.IndexFunc(runs[i+1:], func(run []int) bool { return run[1]-run[0] == width })
		if between < 0 {
			continue
		}
		i += between + 1
		if bars := countBars(row[start:runs[i][0]]); bars <= extra {
			extra -= bars
			for at := start; at < runs[i][0]; at++ {
				if row[at] == '$' || row[at] == '|' && row[at-1] != '\\' {
					row[at] = 'x'
				}
			}
		}
	}
}

// hideFormulaBars changes a row only while it has too many cells, because in "cost ($) | tax ($)" what looks like a
// formula is two cells. Bars that come in pairs are the likeliest to be a formula's, so those go first.
func hideFormulaBars(row []byte, columns int) {
	extra := countCells(row) - columns
	for _, pairsOnly := range []bool{true, false} {
		for at := 0; at < len(row) && extra > 0; at++ {
			if row[at] != '$' || at > 0 && row[at-1] == '\\' {
				continue
			}
			formula := row[at : at+formulaLength(row[at:])]
			if bars := countBars(formula); bars <= extra && (bars%2 == 0 || !pairsOnly) {
				copy(formula, bytes.ReplaceAll(formula, []byte("|"), []byte("x")))
				extra -= bars
			}
			at += max(0, len(formula)-1)
		}
	}
}

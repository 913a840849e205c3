package statement

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// delimiterRow is the row of dashes under a table's header.
var delimiterRow = regexp.MustCompile(`\A\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*\z`)

// formulaTableParser keeps the bars of a formula such as $|x|$ from ending its cell. It has goldmark find the
// cells in a copy of the source in which those bars are hidden. The cells' contents still come from the source.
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

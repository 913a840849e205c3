package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Cell is text, unless IsNumber.
type Cell struct {
	Text     string
	Number   float64
	IsNumber bool

	// exact means that the text is harmless, and must not get an apostrophe.
	exact bool
}

// StartsLikeFormula reports whether a spreadsheet would take a text in a CSV file for one.
func StartsLikeFormula(text string) bool { return strings.IndexAny(text, "=+-@\t\r") == 0 }

// inert is a text that can neither call a function nor reach outside its sheet, such as the user name "-bob".
var inert = regexp.MustCompile(`^[\pL\pN._@+-]*$`)

// Identifier makes a cell for a text that another program must get exactly. It is empty if that would not be safe.
func Identifier(text string) Cell {
	if StartsLikeFormula(text) && !inert.MatchString(text) {
		return Cell{}
	}
	return Cell{Text: text, exact: true}
}

// Texts makes a cell of each text.
func Texts(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// WriteCSV starts with the mark by which Excel knows UTF-8, and quotes any text that it would run as a formula.
func WriteCSV(to io.Writer, rows [][]Cell) error {
	if _, err := io.WriteString(to, "\uFEFF"); err != nil {
		return err
	}
	writer := csv.NewWriter(to)
	writer.UseCRLF = true
	var record []string
	for _, row := range rows {
		record = record[:0]
		for _, cell := range row {
			if cell.IsNumber {
				cell.Text = strconv.FormatFloat(cell.Number, 'f', -1, 64)
			} else if StartsLikeFormula(cell.Text) && !cell.exact {
				cell.Text = "'" + cell.Text
			}
			record = append(record, cell.Text)
		}
		if err := writer.Write(record); err != nil {
			return err
		}
	}
	writer.Flush()
	return writer.Error()
}

// WriteXLSX stores text as text, so leading zeros stay and nothing is a formula. The first row stays in view.
func WriteXLSX(to io.Writer, rows [][]Cell) error {
	const columnWidth, wideColumns = 22, 52
	book := excelize.NewFile()
	defer book.Close()
	stream, err := book.NewStreamWriter("Sheet1")
	if err != nil {
		return err
	}
	if err := errors.Join(stream.SetColWidth(1, wideColumns, columnWidth),
		stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})); err != nil {
		return err
	}
	for r, row := range rows {
		values := make([]any, len(row))
		for c, cell := range row {
			if cell.IsNumber {
				values[c] = cell.Number
			} else if cell.Text != "" {
				values[c] = cell.Text
			}
		}
		if err := stream.SetRow("A"+strconv.Itoa(r+1), values); err != nil {
			return err
		}
	}
	if err := stream.Flush(); err != nil {
		return err
	}
	return book.Write(to)
}

package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Cell is text, unless IsNumber.
type Cell struct {
	Text     string
	Number   float64
	IsNumber bool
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
			} else if strings.IndexAny(cell.Text, "=+-@\t\r") == 0 {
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

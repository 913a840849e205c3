// Package sheet reads and writes tables as CSV and xlsx.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"judge/internal/message"
	"judge/internal/textfile"
)

// The limits on a table that is read.
const (
	MaxBytes         = 2 << 20
	MaxRows          = 10_000
	maxColumns       = 200
	maxUnpackedBytes = 64 << 20
)

// Read gives the rows of a text file, or of each visible sheet of a workbook. It refuses with a message.Message.
func Read(raw []byte) (tables [][][]string, err error) {
	switch {
	case len(raw) > MaxBytes:
		return nil, message.New("roster.too-large", "LimitMiB", MaxBytes>>20, "Rows", MaxRows)
	case bytes.HasPrefix(raw, []byte("PK")):
		tables, err = readWorkbook(raw)
	default:
		tables, err = readText(raw)
	}
	if err != nil && !errors.As(err, new(message.Message)) {
		return nil, message.New("roster.unreadable")
	}
	return tables, err
}

// appendRow drops columns far to the right, where a course's marks are, and does not count blank rows at the end.
func appendRow(rows [][]string, row []string) ([][]string, error) {
	if len(rows) < MaxRows {
		return append(rows, row[:min(len(row), maxColumns)]), nil
	}
	if strings.TrimSpace(strings.Join(row, "")) != "" {
		return nil, message.New("roster.too-large", "LimitMiB", MaxBytes>>20, "Rows", MaxRows)
	}
	return rows, nil
}

func readWorkbook(raw []byte) (tables [][][]string, err error) {
	book, err := excelize.OpenReader(bytes.NewReader(raw), excelize.Options{UnzipSizeLimit: maxUnpackedBytes})
	if err != nil {
		return nil, err
	}
	defer book.Close()
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		// Cells come as they are shown, which keeps leading zeros that only a number format gives.
		all, err := book.GetRows(name)
		var rows [][]string
		for i := 0; i < len(all) && err == nil; i++ {
			rows, err = appendRow(rows, all[i])
		}
		if err != nil {
			return nil, err
		}
		tables = append(tables, rows)
	}
	return tables, nil
}

// readText takes the separator that splits the most rows into equally many cells.
func readText(raw []byte) ([][][]string, error) {
	text, err := textfile.Decode(raw)
	if err != nil {
		return nil, err
	}
	var best [][]string
	bestScore := -1
	for _, separator := range ",\t;|" {
		rows, err := split(text.Content, separator)
		if err != nil {
			return nil, err
		}
		widths, score := map[int]int{}, 0
		for _, row := range rows {
			if len(row) > 1 {
				widths[len(row)]++
				score = max(score, widths[len(row)]*maxColumns+len(row))
			}
		}
		if score > bestScore {
			best, bestScore = rows, score
		}
	}
	return [][][]string{best}, nil
}

// split keeps blank lines as empty rows, so that rows have the numbers that the user sees.
func split(content []byte, separator rune) (rows [][]string, err error) {
	reader := csv.NewReader(bytes.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		for line, _ := reader.FieldPos(0); len(rows) < min(line-1, MaxRows); {
			rows = append(rows, nil)
		}
		if rows, err = appendRow(rows, row); err != nil {
			return nil, err
		}
	}
}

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
	records := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			if cell.IsNumber {
				cell.Text = strconv.FormatFloat(cell.Number, 'f', -1, 64)
			} else if strings.IndexAny(cell.Text, "=+-@\t\r") == 0 {
				cell.Text = "'" + cell.Text
			}
			records[i] = append(records[i], cell.Text)
		}
	}
	writer := csv.NewWriter(to)
	writer.UseCRLF = true
	return writer.WriteAll(records)
}

// WriteXLSX stores text as text, so leading zeros stay and nothing is a formula. The first row stays in view.
func WriteXLSX(to io.Writer, rows [][]Cell) error {
	const name, columnWidth = "Sheet1", 22
	book := excelize.NewFile()
	defer book.Close()
	err := errors.Join(book.SetColWidth(name, "A", "AZ", columnWidth),
		book.SetPanes(name, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	for r, row := range rows {
		for c, cell := range row {
			column, _ := excelize.ColumnNumberToName(c + 1)
			if place := fmt.Sprint(column, r+1); cell.IsNumber {
				err = errors.Join(err, book.SetCellFloat(name, place, cell.Number, -1, 64))
			} else if cell.Text != "" {
				err = errors.Join(err, book.SetCellStr(name, place, cell.Text))
			}
		}
	}
	if err != nil {
		return err
	}
	return book.Write(to)
}

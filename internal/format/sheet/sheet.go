// Package sheet reads and writes tables as CSV and xlsx.
//
// A small file can describe a huge table, so both formats are read as a stream into a collector, which refuses
// the file as soon as it passes a limit.
package sheet

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
)

// The limits on a file that is read.
const (
	MaxBytes = 2 << 20
	// MaxRows is the most rows of data. The caller enforces it, since only it can tell them from titles and headers.
	MaxRows = 10_000
	// lastRow leaves room for titles, and for a blank row after each row of data.
	lastRow = 25_000
	// maxColumns is how many columns are kept. Those further right hold a course's marks.
	maxColumns = 200
	// maxCells and maxTextBytes bound all sheets together. Blank cells and rows before a filled one count too.
	maxCells     = (MaxRows + 500) * maxColumns
	maxTextBytes = 6 << 20
	// maxItemBytes bounds one row of a text file, and one tag or text of a workbook.
	maxItemBytes = 256 << 10
)

var (
	errTooMuch     = message.New("roster.too-much")
	errItemTooLong = errors.New("a row or a tag is too long")
)

// TooLarge is the refusal of a file with more than MaxBytes or MaxRows.
func TooLarge() message.Message {
	return message.New("roster.too-large", "LimitMiB", MaxBytes>>20, "Rows", MaxRows)
}

// Read gives the rows of a text file, or of each visible sheet of a workbook. Rows keep the numbers that the user
// sees, and end with their last filled cell. The encoding is for a text file that is not Unicode. It refuses with a
// message.Message.
func Read(raw []byte, encoding textfile.Encoding) ([][][]string, error) {
	var into collector
	var err error
	switch {
	case len(raw) > MaxBytes:
		err = TooLarge()
	case isWorkbook(raw):
		err = readWorkbook(raw, &into)
	case bytes.HasPrefix(raw, []byte("\xD0\xCF\x11\xE0")):
		err = message.New("roster.old-workbook")
	default:
		err = readText(raw, encoding, &into)
	}
	switch {
	case err == nil:
		return into.tables, nil
	case errors.As(err, new(message.Message)):
		return nil, err
	default:
		return nil, message.New("roster.unreadable")
	}
}

func isWorkbook(raw []byte) bool { return bytes.HasPrefix(raw, []byte("PK\x03\x04")) }

// AssumedEncoding is the one that Read reads a file in. It is empty for a workbook, and for text in Unicode.
func AssumedEncoding(raw []byte, encoding textfile.Encoding) textfile.Encoding {
	if isWorkbook(raw) {
		return ""
	}
	return encoding.For(raw)
}

// collector keeps the tables of one file within the limits.
type collector struct {
	tables           [][][]string
	cells, textBytes int
}

func (c *collector) startTable() { c.tables = append(c.tables, nil) }

// addRow copies a row into the newest table. number counts from 1.
func (c *collector) addRow(number int, row []string) error {
	row = row[:min(len(row), maxColumns)]
	for len(row) > 0 && strings.TrimSpace(row[len(row)-1]) == "" {
		c.textBytes += len(row[len(row)-1])
		row = row[:len(row)-1]
	}
	for _, cell := range row {
		c.textBytes += len(cell)
	}
	rows := &c.tables[len(c.tables)-1]
	switch {
	case c.textBytes > maxTextBytes:
		return errTooMuch
	case len(row) == 0:
		return nil
	case number > lastRow:
		return message.New("roster.far-row", "Row", number, "Rows", MaxRows)
	}
	// A blank row takes about as much memory as two cells.
	skipped := max(0, number-1-len(*rows))
	if c.cells += 2*skipped + len(row); c.cells > maxCells {
		return errTooMuch
	}
	*rows = append(append(*rows, make([][]string, skipped)...), slices.Clone(row))
	return nil
}

// itemReader stops a parser that holds a whole item in memory from reading a huge one. Its user sets left to
// maxItemBytes before each item.
type itemReader struct {
	io.Reader
	left int
}

func (r *itemReader) Read(into []byte) (int, error) {
	if r.left <= 0 {
		return 0, errItemTooLong
	}
	n, err := r.Reader.Read(into)
	r.left -= n
	return n, err
}

package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
)

// sampleBytes is how much of a file decides its separator.
const sampleBytes = 64 << 10

// markup starts the web pages and XML that many systems send under the name of a spreadsheet.
var markup = regexp.MustCompile(`^\s*(?i:<[!?]|<(html|head|meta|body|table|style|div|link|script|title|workbook)\b|MIME-Version:)`)

func readText(raw []byte, encoding textfile.Encoding, into *collector) error {
	text, err := encoding.Decode(raw)
	if err != nil {
		return err
	}
	sample := text.Content[:min(len(text.Content), sampleBytes)]
	switch {
	case markup.Match(sample):
		return message.New("roster.web-page")
	case bytes.HasPrefix(sample, []byte("%PDF-")):
		return message.New("roster.unreadable")
	}
	into.startTable()
	source := &itemReader{Reader: bytes.NewReader(text.Content)}
	reader := newCSVReader(source, separatorOf(sample))
	for line := 0; ; {
		source.left = maxItemBytes
		row, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errItemTooLong):
			return message.New("roster.long-row", "Row", line+1, "LimitKiB", maxItemBytes>>10)
		case err != nil:
			return err
		}
		line, _ = reader.FieldPos(0)
		if err := into.addRow(line, row); err != nil {
			return err
		}
	}
}

func newCSVReader(source io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(source)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.LazyQuotes, reader.TrimLeadingSpace = true, separator != '\t'
	return reader
}

// separatorOf takes the separator that splits the most rows into equally many cells.
func separatorOf(sample []byte) rune {
	best, bestScore := ',', 0
	for _, separator := range ",\t;|" {
		reader, widths := newCSVReader(bytes.NewReader(sample), separator), map[int]int{}
		for row, err := reader.Read(); err == nil; row, err = reader.Read() {
			widths[len(row)]++
			if score := widths[len(row)]*maxColumns + min(len(row), maxColumns); len(row) > 1 && score > bestScore {
				best, bestScore = separator, score
			}
		}
	}
	return best
}

package web

import (
	"bytes"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"judge/internal/base/textfile"
	"judge/internal/value/program"
)

// maxListedLines is how long a source can be and still be numbered and compared. Each line adds markup to the page,
// and the largest source has room for a quarter of a million lines.
const maxListedLines = 10_000

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readable is a source's text in UTF-8. It is empty for a file that is not text.
func readable(source program.Source) string {
	text, _ := source.Text()
	return string(text.Content)
}

// shownText is a source as a page shows it: printable, and with every line ended by \n.
func shownText(source program.Source) string {
	return strings.TrimSuffix(lineEnds.Replace(textfile.Printable([]byte(readable(source)))), "\n") + "\n"
}

// diffLine's Kind is added, removed, same or place.
type diffLine struct{ Kind, Text string }

// comparison is the difference between two sources. It has no Lines if they are the same.
type comparison struct {
	Lines []diffLine
	// ExceededLines, unless zero, is the limit on lines that kept the sources from being compared.
	ExceededLines int
}

func compareSources(before, after program.Source) (c comparison) {
	ended := func(s program.Source) []byte {
		return []byte(strings.TrimRight(lineEnds.Replace(readable(s)), "\n") + "\n")
	}
	older, newer := ended(before), ended(after)
	if max(bytes.Count(older, []byte("\n")), bytes.Count(newer, []byte("\n"))) > maxListedLines && !bytes.Equal(older, newer) {
		return comparison{ExceededLines: maxListedLines}
	}
	kinds := map[byte]string{'+': "added", '-': "removed", ' ': "same", '@': "place"}
	for line := range bytes.Lines(diff.Diff("", older, "", newer)) {
		// The header, which ends at the first place, only names files.
		if len(c.Lines) > 0 || line[0] == '@' {
			c.Lines = append(c.Lines, diffLine{kinds[line[0]], textfile.Printable(bytes.TrimSuffix(line, []byte("\n")))})
		}
	}
	return c
}

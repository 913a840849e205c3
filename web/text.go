package web

import (
	"strings"

	"judge/internal/base/textfile"
	"judge/internal/value/program"
)

// maxListedLines is how long a source can be and still be numbered and compared. Each line adds markup to the page,
// and the largest source has room for a quarter of a million lines.
const maxListedLines = 10_000

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readable is the text of a source's first file, in UTF-8. It is empty for a file that is not text.
func readable(source program.Source) string {
	text, _ := source.Text()
	return string(text.Content)
}

// shownText is a source as a page shows it: printable, and with every line ended by \n.
func shownText(source program.Source) string {
	return strings.TrimSuffix(lineEnds.Replace(textfile.Printable([]byte(readable(source)))), "\n") + "\n"
}

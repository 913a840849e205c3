package main

import (
	"fmt"
	"os"

	"github.com/mattn/go-isatty"
)

// The styles, as parameters of the terminal's graphic rendition.
const (
	bold  = "1"
	faint = "2"
	red   = "1;31"
	green = "1;32"
)

var ownerStyles = []string{"34", "33", "32", "35", "36", "31", "94", "93", "95"}

// painter adds styles only on a terminal.
type painter bool

func painterFor(file *os.File) painter {
	return painter(isatty.IsTerminal(file.Fd()) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

func (p painter) paint(style, text string) string {
	if !p {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// statusLine is one line of progress on standard error, rewritten in place. It is silent off a terminal.
type statusLine bool

func newStatusLine() statusLine { return statusLine(painterFor(os.Stderr)) }

func (s statusLine) show(text string) {
	if s {
		fmt.Fprint(os.Stderr, "\r\x1b[K", text)
	}
}

func (s statusLine) clear() { s.show("") }

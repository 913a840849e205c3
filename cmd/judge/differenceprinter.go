package main

import (
	"fmt"
	"strings"

	"golang.org/x/text/width"

	"judge/internal/base/textfile"
	"judge/internal/value/report"
)

// A marked line is shortened to these many characters before and after its mark, so that it fits a terminal with the
// pointer beneath it.
const charactersBeforeMark, charactersAfterMark = 40, 20

// difference prints matching lines once, and the others in pairs, with a pointer under the first difference.
func (s reportPrinter) difference(d report.Difference) {
	s.line("Output (· is a space, ⇥ a tab, \\r a carriage return, ↵ a line end):")
	digits := 1
	for _, row := range d.Rows {
		for _, line := range []*report.Line{row.Expected, row.Got} {
			if line != nil {
				digits = max(digits, len(fmt.Sprint(line.Number)))
			}
		}
	}
	if !d.StartsAtTop() {
		s.line("    …")
	}
	for _, row := range d.Rows {
		if row.Differs {
			s.outputLine("expected", green, digits, row.Expected)
			s.outputLine("got", red, digits, row.Got)
		} else if row.Got != nil {
			s.outputLine("", faint, digits, row.Got)
		}
	}
	if d.More {
		s.line("    …")
	}
}

func (s reportPrinter) outputLine(label, style string, digits int, line *report.Line) {
	if line == nil {
		s.line(fmt.Sprintf("    %-8s %*s  %s", label, digits, "", s.paint(faint, "(no such line)")))
		return
	}
	before, mark, after := []rune(textfile.WithSigns(line.Text)), textfile.WithSigns(line.Mark), []rune(textfile.WithSigns(line.Rest))
	start, end := fmt.Sprintf("    %-8s %*d  ", label, digits, line.Number), ""
	if line.LacksLineEnd() {
		end = s.paint(faint, " (no line end)")
	}
	if line.CutStart || line.Marked && len(before) > charactersBeforeMark {
		start, before = start+"…", before[max(0, len(before)-charactersBeforeMark):]
	}
	if line.CutEnd || len(after) > charactersAfterMark || len(before) > maxShownWidth {
		before, after, end = before[:min(len(before), maxShownWidth)], after[:min(len(after), charactersAfterMark)], "…"
	}
	if !line.Marked {
		s.line(start + string(before) + end)
		return
	}
	s.line(start + string(before) + s.paint(style, mark) + string(after) + end)
	s.line(strings.Repeat(" ", terminalColumns(start+string(before))) + s.paint(style, strings.Repeat("^", max(1, terminalColumns(mark)))))
}

func terminalColumns(text string) (columns int) {
	for _, r := range text {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}

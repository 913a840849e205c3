package web

import (
	"context"
	"html/template"
	"strings"

	"judge/internal/service/submission"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const (
	// linesAround is how many lines the card shows on each side of the marked one.
	linesAround  = 2
	markedLineID = "marked-line"
)

// lineView is the card that says what happened at a line.
type lineView struct {
	report.Location
	// OnSample is false if the run was on the counterexample.
	OnSample bool
	// Around is the line among its neighbours. It is empty for a file other than the one that the page shows.
	Around template.HTML
	// Listed means that the whole source has numbered lines, and this one is among them.
	Listed bool
}

func locationOf(v submission.View) *report.Location {
	if v.Explanation == nil {
		return nil
	}
	return v.Explanation.Location
}

// newLineView is nil for a submission that has no line.
func newLineView(ctx context.Context, v submission.View, source program.Source) (*lineView, error) {
	location := locationOf(v)
	if location == nil {
		return nil, nil
	}
	view := &lineView{Location: *location, OnSample: v.Explanation.Counterexample == nil}
	if len(source.Files) > 1 && location.File != source.Main().Path {
		return view, nil
	}
	first := max(1, location.Line-linesAround)
	around, err := highlightLines(ctx, source, first, location.Line+linesAround)
	view.Around = markLine(around, location.Line-first+1, "")
	view.Listed = strings.Count(shownText(source), "\n") <= maxListedLines
	return view, err
}

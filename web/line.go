package web

import (
	"context"
	"html/template"
	"slices"

	"judge/internal/base/blob"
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
	// Around is the line among its neighbours. It is empty for a file that is not the student's.
	Around template.HTML
	// NamesFile means that the line's number alone would not tell where it is.
	NamesFile bool
	// Listed is the line's place among the numbered lines of all of the source's files, from 1, or 0 if it is not among them.
	Listed int
	// file is the index of its file in the source.
	file int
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
	view := &lineView{Location: *location, OnSample: v.Explanation.Counterexample == nil, NamesFile: len(source.Files) > 1}
	view.file = slices.IndexFunc(source.Files, func(f program.File) bool { return f.Path == location.File })
	if view.file < 0 {
		// A lone file may have been compiled under another name.
		included := v.Problem.Manifest.Lab.Included.For(source.Language)
		if len(source.Files) > 1 || slices.ContainsFunc(included, func(f blob.File) bool { return f.Path == location.File }) {
			view.NamesFile = true
			return view, nil
		}
		view.file = 0
	}
	first := max(1, location.Line-linesAround)
	around, err := highlightLines(ctx, fileAt(source, view.file), first, location.Line+linesAround)
	view.Around = markLine(around, location.Line-first+1, "")
	if counts := numberedLines(source); location.Line <= counts[view.file] {
		view.Listed = location.Line
		for _, count := range counts[:view.file] {
			view.Listed += count
		}
	}
	return view, err
}

package report

import "judge/internal/base/message"

// Location is the line of a program at which it went wrong, on the counterexample or else on the failed sample.
type Location struct {
	// File is the path under which the student sent the file, or for pasted text the name that the judge gave it. Line
	// counts from 1.
	File string `json:"file"`
	Line int    `json:"line"`
	// What says in plain words what happened there.
	What message.Message `json:"what"`
	// Fatal means that the run crashed there. Otherwise the program got past the line, which need not be why it failed.
	Fatal bool `json:"fatal,omitempty"`
}

// PublicLocation is a Location in a Public report.
type PublicLocation struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Text  string `json:"text"`
	Fatal bool   `json:"fatal"`
}

func (l *Location) public(locale message.Locale) *PublicLocation {
	if l == nil {
		return nil
	}
	return &PublicLocation{File: l.File, Line: l.Line, Text: locale.Text(l.What), Fatal: l.Fatal}
}

package main

import (
	"fmt"

	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// maxShownCases is how many failed cases are printed with their messages.
const maxShownCases = 10

// unitTests prints the report of a program that failed some cases of unit tests, all of which were run.
func (s reportPrinter) unitTests(r report.Report) {
	var failed []report.TestResult
	for _, test := range r.Tests {
		if test.Verdict != problem.Accepted {
			failed = append(failed, test)
		}
	}
	s.line(fmt.Sprintf("%s: %d of %d cases passed", s.paint(red, r.Verdict.Title().Error()), len(r.Tests)-len(failed), r.TestCount))
	s.line(fmt.Sprintf("Score: %g of 100", r.Score))
	s.notices(r.Notices)
	for i, test := range failed {
		if !test.Sample {
			s.line(fmt.Sprintf("Case %d, which is hidden: %s", test.Number, test.Verdict.Title().Error()))
			continue
		}
		if s.heading(fmt.Sprintf("Case %d, %s: %s", test.Number, test.Name, test.Verdict.Title().Error())); i < maxShownCases {
			s.unitFailure(*test.Failure)
		}
	}
}

func (s reportPrinter) unitFailure(f report.Failure) {
	s.line(f.Cause.Error())
	for _, part := range []struct {
		title string
		text  report.Excerpt
	}{{"Message", f.Unit.Message}, {"Printed", f.Unit.Printed}, {"Standard error", f.Stderr}} {
		if part.text.Text != "" {
			s.block(part.title, part.text)
		}
	}
}

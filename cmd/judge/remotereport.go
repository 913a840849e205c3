package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// serverText wraps text from the server, which is already translated, as a message.
func serverText(text string) message.Message {
	return message.New("text", "Text", textfile.Printable([]byte(text)))
}

func excerptOf(text string) report.Excerpt { return report.NewExcerpt([]byte(text)) }

// failureOf rebuilds the evidence of a failed run.
func failureOf(t report.PublicTest) report.Failure {
	failure := report.Failure{
		Cause: serverText(t.Cause), Input: excerptOf(t.Input), Expected: excerptOf(t.Expected), Got: excerptOf(t.Got),
		Stderr: excerptOf(t.Stderr), Dialogue: excerptOf(t.Dialogue), Difference: t.Difference,
	}
	if t.Call != "" {
		failure.Call = &report.Call{Text: excerptOf(t.Call), Expected: excerptOf(lastResult(t.Call, t.Expected)), Got: excerptOf(lastResult(t.Call, t.Got))}
	}
	return failure
}

// lastResult picks the result of the last of some calls, one on each line, from the JSON of a run's results. It is empty
// if there is none.
func lastResult(calls, results string) string {
	last := strings.Count(calls, "\n")
	if last == 0 {
		return results
	}
	var each []json.RawMessage
	if json.Unmarshal([]byte(results), &each) != nil || last >= len(each) {
		return ""
	}
	return string(each[last])
}

// reportOf rebuilds as much of a report as a reportPrinter needs.
func reportOf(public report.Public, unitTested bool) report.Report {
	graded := report.Report{Verdict: public.Verdict, CompileOutput: textfile.Printable([]byte(public.CompileOutput)), TestCount: public.TestCount, Peak: public.Peak}
	if graded.Groups = public.Groups; public.Score != nil {
		graded.Score = *public.Score
	}
	for _, t := range public.Tests {
		test := report.TestResult{Number: t.Number, Name: textfile.Printable([]byte(t.Name)), Sample: t.Sample, Verdict: t.Verdict}
		if t.Verdict != problem.Accepted {
			if test.Failure = new(failureOf(t)); t.Cause == "" {
				test.Name, test.Failure.Cause = "hidden", message.New("meaning."+string(t.Verdict))
			}
			if unitTested {
				test.Failure.Unit = &report.UnitFailure{Message: excerptOf(t.Message), Printed: excerptOf(t.Got)}
			}
		}
		graded.Tests = append(graded.Tests, test)
	}
	return graded
}

func (s reportPrinter) remoteExplanation(r report.Public) {
	for _, notice := range r.Notices {
		s.notices([]message.Message{serverText(notice)})
	}
	if d := r.Diagnosis; d != nil {
		title := d.ID
		// An older server sends no name.
		if d.Name != "" {
			title = fmt.Sprintf("%s (%s)", d.Name, d.ID)
		}
		s.heading("Likely mistake: " + serverText(title).Error())
		s.line(serverText(d.Text).Error())
	}
	if c := r.Counterexample; r.Growth != nil {
		s.line(serverText(r.Growth.Kind).Error() + ": the submission's page has the plot and the input.")
	} else if c != nil {
		evidence := failureOf(report.PublicTest{
			Cause: c.Cause, Input: c.Input, Expected: c.Expected, Got: c.Got, Stderr: c.Stderr, Dialogue: c.Dialogue, Call: c.Call, Difference: c.Difference,
		})
		s.counterexample(report.Counterexample{Verdict: c.Verdict, Input: c.Input, Evidence: evidence}, nil)
	}
	if at := r.Location; at != nil {
		s.location(report.Location{File: at.File, Line: at.Line, What: serverText(at.Text), Fatal: at.Fatal})
	}
}

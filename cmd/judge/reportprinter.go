package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	maxShownLines = 34
	maxShownWidth = 120
	barWidth      = 40
)

// reportPrinter prints a report and its explanation in the terminal.
type reportPrinter struct {
	painter
	out io.Writer
	// drawer is nil for a problem with no pictures.
	drawer problem.Drawer
}

func newReportPrinter(file *os.File, task problem.Problem) reportPrinter {
	drawer, _ := task.(problem.Drawer)
	return reportPrinter{painter: painterFor(file), out: file, drawer: drawer}
}

func (s reportPrinter) line(text string)    { fmt.Fprintln(s.out, text) }
func (s reportPrinter) heading(text string) { s.line("\n" + s.paint(bold, text)) }

func (s reportPrinter) notices(notices []message.Message) {
	for _, notice := range notices {
		s.line("Note: " + notice.Error())
	}
}

func (s reportPrinter) block(title string, excerpt report.Excerpt) {
	s.line(title + ":")
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(excerpt.Text, "\r", ""), "\n"), "\n")
	cut := excerpt.Cut || len(lines) > maxShownLines
	for _, line := range lines[:min(len(lines), maxShownLines)] {
		if runes := []rune(line); len(runes) > maxShownWidth {
			line = string(runes[:maxShownWidth]) + "…"
		}
		if excerpt.Text == "" {
			line = s.paint(faint, "(nothing)")
		}
		s.line("    " + line)
	}
	if cut {
		s.line("    …")
	}
}

func (s reportPrinter) evidence(f report.Failure) {
	if f.Call != nil {
		s.calls(*f.Call, f.Stderr)
		return
	}
	if f.Dialogue.Text != "" {
		s.block("The conversation (< to the program, > from it)", f.Dialogue)
	} else if f.Input.Text+f.Expected.Text+f.Got.Text != "" {
		s.block("Input", f.Input)
		s.outputs(f)
	}
	if f.Stderr.Text != "" {
		s.block("Standard error", f.Stderr)
	}
}

func (s reportPrinter) calls(call report.Call, printed report.Excerpt) {
	for _, part := range []struct {
		title string
		text  report.Excerpt
	}{{"Call", call.Text}, {"Expected", call.Expected}, {"Got", call.Got}, {"Printed", printed}} {
		if part.text.Text != "" {
			s.block(part.title, part.text)
		}
	}
}

func (s reportPrinter) outputs(f report.Failure) {
	switch {
	case f.Difference != nil:
		s.difference(*f.Difference)
		return
	case f.JudgedByChecker():
		s.block("One right output (others may be right too)", f.Expected)
	default:
		s.block("Expected", f.Expected)
	}
	s.block("Got", f.Got)
}

func (s reportPrinter) report(r report.Report) {
	title := r.Verdict.Title().Error()
	failed, ok := r.FirstFailure()
	switch {
	case ok && failed.Failure.Unit != nil:
		s.unitTests(r)
		return
	case ok:
		s.line(fmt.Sprintf("%s on test %d of %d (%s)", s.paint(red, title), failed.Number, r.TestCount, failed.Name))
		s.line(failed.Failure.Cause.Error())
		if note := failed.Failure.StaffNote; note.Text != "" {
			s.block("The checker's message for staff", note)
		}
	case r.Peak != nil:
		s.line(fmt.Sprintf("%s: %d tests, at most %d ms and %d MiB", s.paint(green, title), r.TestCount, r.Peak.CPUMillis, (r.Peak.MemoryKiB+1023)>>10))
	default:
		s.line(s.paint(red, title))
		fmt.Fprint(s.out, r.CompileOutput)
	}
	if len(r.Groups) > 0 && r.Score < 100 {
		s.line(fmt.Sprintf("Score: %g of 100", r.Score))
		for _, group := range r.Groups {
			s.line(fmt.Sprintf("    %s: %.4g of %.4g", textfile.Printable([]byte(group.Name)), group.Earned, group.Possible))
		}
	}
	s.notices(r.Notices)
	if ok && failed.Sample {
		s.evidence(*failed.Failure)
	}
}

func (s reportPrinter) explanation(e *report.Explanation) {
	if e == nil {
		return
	}
	if d := e.Diagnosis; d != nil {
		s.heading(fmt.Sprintf("Likely mistake: %s (%s)", d.Title(), d.ID))
		s.line(d.Text().Error())
	}
	if c := cmp.Or(e.Counterexample, e.FromHidden); e.Growth != nil {
		s.growth(*e.Growth)
	} else if c != nil {
		s.counterexample(*c, e.Diagnosis)
	}
	if e.Location != nil {
		s.location(*e.Location)
	}
	s.notices(e.Notices)
	if d := e.Discarded; d != nil {
		s.heading(message.New("discarded.title").Error())
		s.line(d.Cause.Error())
		s.block("Input", d.Input)
	}
	s.line(s.paint(faint, fmt.Sprintf("\nExplained in %.1f s and %d runs.", float64(e.Effort.WallMillis)/1000, e.Effort.Runs)))
}

func (s reportPrinter) location(at report.Location) {
	s.heading(fmt.Sprintf("Line %d of %s", at.Line, textfile.Printable([]byte(at.File))))
	if s.line(at.What.Error()); !at.Fatal {
		s.line(message.New("line.maybe-cause").Error())
	}
}

func (s reportPrinter) counterexample(c report.Counterexample, diagnosis *report.Diagnosis) {
	title := "The smallest failing input found"
	var picture *problem.Picture
	if s.drawer != nil {
		title += ": " + s.drawer.Describe([]byte(c.Input)).Error()
		picture = s.drawer.Draw([]byte(c.Input))
	}
	s.heading(title)
	if c.Verdict != problem.WrongAnswer || c.Evidence.Call != nil {
		s.line(c.Evidence.Cause.Error())
	}
	if c.ForInteractor {
		s.block("The interactor's input", report.NewExcerpt([]byte(c.Input)))
	}
	s.evidence(c.Evidence)
	if s.drawer == nil {
		return
	}
	if picture == nil {
		s.line("It is too large to draw. `grade --save FILE`, or the submission's page, gives the whole input.")
		return
	}
	s.replay(*picture)
	if diagnosis != nil && diagnosis.Picture != nil {
		s.heading("The final board")
		s.sideBySide([]string{"By the rules", "With this mistake"}, *picture, *diagnosis.Picture)
	}
}

func (s reportPrinter) growth(g report.Growth) {
	s.heading(g.Title.Error())
	if s.drawer != nil {
		if picture := s.drawer.Draw([]byte(g.Sketch)); picture != nil {
			s.frame(*picture, 0)
		}
	}
	axis := g.Axis.Error()
	width := max(len(axis), 10)
	s.line(fmt.Sprintf("\n%*s  %12s  %10s", width, axis, "Reference", "Program"))
	for _, point := range g.Points {
		cost, limit, figure := point.Usage.CPUMillis, g.LimitMillis, fmt.Sprintf("%d ms", point.Usage.CPUMillis)
		if g.Verdict == problem.MemoryLimit {
			cost, limit, figure = point.Usage.MemoryKiB, g.LimitKiB, fmt.Sprintf("%d MiB", point.Usage.MemoryKiB>>10)
		}
		bar := strings.Repeat("█", int(min(cost, limit)*barWidth/limit))
		if point.Verdict == g.Verdict {
			figure, bar = "stopped", strings.Repeat("█", barWidth)+" over the limit"
		}
		s.line(strings.TrimRight(fmt.Sprintf("%*d  %9.1f ms  %10s  %s", width, point.Value, point.ReferenceMillis(), figure, bar), " "))
	}
	s.line("Use --save FILE to get the last of these inputs.")
}

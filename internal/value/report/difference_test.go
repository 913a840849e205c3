package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/value/problem"
)

const exactly = "case_sensitive space_change_sensitive"

// differenceOf is nil for an output that is accepted.
func differenceOf(flags, answer, output string) (*Difference, message.Message) {
	c, file := testenv.Must(problem.ParseComparison(strings.Fields(flags))), problem.File{Content: []byte(answer)}
	mismatch := testenv.Must(c.FirstMismatch(file, []byte(output)))
	if mismatch == nil {
		return nil, message.Message{}
	}
	return testenv.Must(NewDifference(c, *mismatch, file, []byte(output))), mismatch.Reason
}

// differingRows writes each as "expected / got", a line as "number:text[mark]rest", and no line as "-".
func differingRows(d *Difference) string {
	written := func(l *Line) string {
		switch {
		case l == nil:
			return "-"
		case l.Marked:
			return fmt.Sprintf("%d:%s[%s]%s", l.Number, l.Text, l.Mark, l.Rest)
		default:
			return fmt.Sprintf("%d:%s", l.Number, l.Text)
		}
	}
	var rows []string
	for _, row := range d.Rows {
		if row.Differs {
			rows = append(rows, written(row.Expected)+" / "+written(row.Got))
		}
	}
	return strings.ReplaceAll(strings.Join(rows, "; "), "\n", "$")
}

func counting(from, to int) string {
	var lines strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintln(&lines, n)
	}
	return lines.String()
}

func TestTheMarkIsAtTheFirstDifferenceThatCounts(t *testing.T) {
	row := strings.Repeat(".", 30)
	for name, c := range map[string]struct{ flags, answer, output, want string }{
		"case and spaces are free": {"", "Yes 1 2\n", "YES  1 3\n", "1:Yes 1 [2]$ / 1:YES  1 [3]$"},
		"case counts":              {"case_sensitive", "Yes 2\n", "YES 3\n", "1:[Yes] 2$ / 1:[YES] 3$"},
		"a tolerance":              {"float_tolerance 0.01", "1.0\n2.0\n3.0\n", "1.001\n2.5\n3.001\n", "2:[2.0]$ / 2:[2.5]$"},
		"a space at the end":       {exactly, "2\n", "2 \n", "1:2[$] / 1:2[ ]$"},
		"a space before a word":    {exactly, "a b\n", "a  c\n", "1:a []b$ / 1:a [ ]c$"},
		"no line end":              {exactly, "2\n", "2", "1:2[$] / 1:2[]"},
		"a carriage return":        {exactly, "2\n", "2\r\n", "1:2[$] / 1:2[\r]$"},
		"a blank line":             {exactly, "1\n2\n", "1\n\n2\n", "- / 2:[$]"},
		"free blank lines":         {"", "1\n2\n3\n", "\n1\n\n5\n\n3\n", "2:[2]$ / 4:[5]$"},
		"nothing":                  {"", "1\n", "", "1:[1]$ / -"},
		"a short line":             {"", "1 2 3\n", "1 2\n", "1:1 2 [3]$ / 1:1 2[]$"},
		"a missing last line":      {"", "1\n2\n", "1", "2:[2]$ / -"},
		"an extra last line":       {"", "1\n", "1\n2\n", "- / 2:[2]$"},
		"a missing line":           {"", counting(1, 500), counting(1, 4) + counting(6, 500), "5:[5]$ / -"},
		"extra lines":              {"", counting(1, 500), "a\nb\n" + counting(1, 500), "- / 1:[a]$; - / 2:b$"},
		"two wrong lines":          {"", "1\n1\n0\n1\n", "1\n0\n1\n1\n", "2:[1]$ / 2:[0]$; 3:0$ / 3:1$"},
		"past the excerpt":         {"", counting(1, 5000), counting(1, 4999) + "x\n", "5000:[5000]$ / 5000:[x]$"},
		"in a long word":           {"", row + "가.\n", row + "각.\n", "1:" + row + "[가].$ / 1:" + row + "[각].$"},
		"far along a line": {
			"", strings.Repeat("1 ", 9000) + "2\n", strings.Repeat("1 ", 9000) + "3\n",
			"1:" + strings.Repeat("1 ", 30) + "[2]$ / 1:" + strings.Repeat("1 ", 30) + "[3]$",
		},
	} {
		if d, _ := differenceOf(c.flags, c.answer, c.output); differingRows(d) != c.want {
			t.Errorf("%s: got %q, want %q", name, differingRows(d), c.want)
		}
	}
}

func TestOutputsWithNothingInCommonStayLevel(t *testing.T) {
	d, _ := differenceOf("", counting(1, 500), counting(1001, 1500))
	for _, row := range d.Rows {
		if row.Expected == nil || row.Got == nil {
			t.Fatalf("a line has no partner: %s", differingRows(d))
		}
	}
	if len(d.Rows) != MaxDifferenceRows || !d.More {
		t.Errorf("there are %d rows, and More is %t", len(d.Rows), d.More)
	}
}

func TestTheReasonNamesTheLineAndShowsWhatDiffers(t *testing.T) {
	long := strings.Repeat("a", 100)
	for _, c := range []struct{ answer, output, want string }{
		{"1\n2\n", "1\n\n3\n", "Line 3 of the output has “3” where “2” was expected."},
		{"ab", "ab\x1b", "“ab<U+001B>” where “ab”"},
		{long + "b", long + "c", "aaac” where “…aaa"},
	} {
		if _, reason := differenceOf("", c.answer, c.output); !strings.Contains(reason.Error(), c.want) {
			t.Errorf("the reason %q lacks %q", reason.Error(), c.want)
		}
	}
}

func TestEveryDifferenceHasAMarkAndKeepsItsTexts(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(1, 2)), []string{"1", "2", "a", "A", " ", "\n", "\n", "\r\n", "\t", "가", "\x00", strings.Repeat("é", 70)}
	text := func() (text string) {
		for range random.IntN(8) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	for range 3000 {
		start := text()
		flags, answer, output := []string{"", exactly}[random.IntN(2)], start+text(), start+text()
		d, _ := differenceOf(flags, answer, output)
		if d == nil {
			continue
		}
		var joined [2]string
		marked := false
		for _, row := range d.Rows {
			for side, line := range []*Line{row.Expected, row.Got} {
				if line != nil {
					joined[side], marked = joined[side]+line.Text+line.Mark+line.Rest, marked || line.Marked
				}
			}
		}
		if !marked || d.IsWhole() && joined != [2]string{answer, output} {
			t.Fatalf("%q for %q under %q gives %s", output, answer, flags, asJSON(d))
		}
	}
}

func TestOutputsAreSideBySideOnlyForAWrongAnswer(t *testing.T) {
	for cause, want := range map[string]bool{"compare.different": true, "checker.rejected": true, "crash.signal": false, "": false} {
		d := Failure{Cause: message.New(cause), Expected: Excerpt{Text: "1\n2\n"}, Got: Excerpt{Text: "3\n"}}.SideBySide()
		if (d != nil) != want || want && (len(d.Rows) != 2 || differingRows(d) != "") {
			t.Errorf("the cause %q gives %s", cause, asJSON(d))
		}
	}
}

func TestACustomRunWithoutItsAnswerHasNoDifference(t *testing.T) {
	d, reason := differenceOf("", "SECRET\n", "guess\n")
	run := CustomRun{Verdict: wa, Evidence: Failure{Cause: reason, Expected: Excerpt{Text: "SECRET\n"}, Got: Excerpt{Text: "guess\n"}, Difference: d}}.WithoutAnswer()
	if strings.Contains(asJSON(run), "SECRET") || run.Evidence.SideBySide() != nil {
		t.Errorf("the run is %s", asJSON(run))
	}
}

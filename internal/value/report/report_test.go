package report

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/value/problem"
)

const ac, wa, tle, mle, ole, re = problem.Accepted, problem.WrongAnswer, problem.TimeLimit, problem.MemoryLimit, problem.OutputLimit, problem.RuntimeError

func asJSON(value any) string { return string(testenv.Must(json.Marshal(value))) }

func evidence() Failure {
	return Failure{
		Cause: message.New("text", "Text", "why"), Input: Excerpt{Text: "in"}, Expected: Excerpt{Text: "want"}, Got: Excerpt{Text: "got"},
		Stderr: Excerpt{Text: "err"}, StaffNote: Excerpt{Text: "note"},
	}
}

func failedTest(sample bool) TestResult {
	return TestResult{
		Number: 2, Name: "big", Sample: sample, Group: "g", Verdict: wa, Usage: &Usage{CPUMillis: 7}, Credit: problem.Credit{Share: new(0.5)}, Failure: new(evidence()),
	}
}

func TestWhatAStudentSeesOfATest(t *testing.T) {
	sample := failedTest(true)
	sample.Failure.StaffNote = Excerpt{}
	for isSample, want := range map[bool]TestResult{true: sample, false: {Number: 2, Group: "g", Verdict: wa}} {
		whole := Report{Tests: []TestResult{failedTest(isSample)}}
		if got := whole.ForStudent().Tests[0]; !reflect.DeepEqual(got, want) {
			t.Errorf("a student sees %s, want %s", asJSON(got), asJSON(want))
		}
		if !reflect.DeepEqual(whole.Tests[0], failedTest(isSample)) {
			t.Errorf("the staff's report was changed to %s", asJSON(whole.Tests[0]))
		}
	}
}

func TestAStudentsPeakIsRoundedUp(t *testing.T) {
	for exact, want := range map[Peak]Peak{{0, 0}: {100, 16384}, {100, 16384}: {100, 16384}, {101, 16385}: {200, 32768}} {
		if got := *(Report{Peak: &exact}).ForStudent().Peak; got != want {
			t.Errorf("%+v is shown as %+v, want %+v", exact, got, want)
		}
	}
}

func TestWhatAStudentSeesOfAnExplanation(t *testing.T) {
	whole := &Explanation{
		Counterexample: &Counterexample{Input: "fresh", Evidence: evidence()}, FromHidden: &Counterexample{Input: "hidden"},
		Diagnosis: &Diagnosis{ID: "d"}, Growth: &Growth{Sketch: "s"}, Notices: []message.Message{{ID: "n"}}, Effort: &Effort{Runs: 1}, Coverage: &Coverage{Tried: 1},
	}
	shown := &Counterexample{Input: "fresh", Evidence: evidence()}
	shown.Evidence.StaffNote = Excerpt{}
	for level, want := range map[problem.Feedback]*Explanation{
		problem.VerdictOnly:        nil,
		problem.WithCounterexample: {Counterexample: shown, Growth: whole.Growth, Notices: whole.Notices},
		problem.WithDiagnosis:      {Counterexample: shown, Growth: whole.Growth, Notices: whole.Notices, Diagnosis: whole.Diagnosis},
	} {
		if got := whole.ForStudent(level); !reflect.DeepEqual(got, want) {
			t.Errorf("at the level %s a student sees %s, want %s", level, asJSON(got), asJSON(want))
		}
	}
	if whole.Counterexample.Evidence.StaffNote.Text == "" {
		t.Error("the staff's explanation has lost its note")
	}
}

func TestACustomRunWithoutItsAnswerDoesNotTellRightFromWrong(t *testing.T) {
	for verdict, want := range map[problem.Verdict]problem.Verdict{ac: "", wa: "", re: re, tle: tle} {
		expected := CustomRun{Verdict: want, Evidence: evidence()}
		if expected.Evidence.Expected = (Excerpt{}); want == "" {
			expected.Evidence.Cause = message.Message{}
		}
		if got := (CustomRun{Verdict: verdict, Evidence: evidence()}).WithoutAnswer(); !reflect.DeepEqual(got, expected) {
			t.Errorf("%s is shown as %s, want %s", verdict, asJSON(got), asJSON(expected))
		}
	}
}

func TestAnExcerptIsShortAndValidText(t *testing.T) {
	full := strings.Repeat("x", MaxExcerptBytes)
	for content, want := range map[string]Excerpt{
		"a\n": {Text: "a\n"}, "a\xFF": {Text: "a\uFFFD"}, full: {Text: full}, full + "y": {Text: full, Cut: true},
	} {
		if got := NewExcerpt([]byte(content)); got != want {
			t.Errorf("%d bytes give %d, starting %.9q, cut: %v; want %d, cut: %v", len(content), len(got.Text), got.Text, got.Cut, len(want.Text), want.Cut)
		}
	}
}

// graded is a report whose tests got the given verdicts.
func graded(verdict problem.Verdict, tests ...problem.Verdict) Report {
	r := Report{Verdict: verdict}
	for i, test := range tests {
		r.Tests = append(r.Tests, TestResult{Number: i + 1, Verdict: test})
	}
	return r
}

func TestFirstFailure(t *testing.T) {
	for name, c := range map[string]struct {
		report Report
		want   int
	}{
		"two failures":                     {graded(wa, ac, wa, tle), 2},
		"no failure":                       {graded(ac, ac), 0},
		"a failure that the rules forgive": {graded(ac, wa, ac), 0},
	} {
		if got, _ := c.report.FirstFailure(); got.Number != c.want {
			t.Errorf("%s: got test %d, want %d", name, got.Number, c.want)
		}
	}
}

func TestWhichReportsMeetAnExpectation(t *testing.T) {
	folder := func(name string) problem.Expectation {
		e, _ := problem.FolderExpectation(name)
		return e
	}
	right, wrong, slow, crashing := folder(problem.AcceptedFolder), folder(problem.WrongFolder), folder(problem.SlowFolder), folder(problem.CrashFolder)
	partial, scoring := folder(problem.PartialFolder), problem.Expectation{Points: []float64{20, 40}}
	for name, c := range map[string]struct {
		report   Report
		expected problem.Expectation
		want     bool
	}{
		"right":                            {graded(ac, ac), right, true},
		"right, but fails":                 {graded(wa, wa), right, false},
		"right by the package's rules":     {Report{Verdict: wa, Ruling: ac}, right, true},
		"wrong":                            {graded(wa, ac, wa), wrong, true},
		"wrong, but passes":                {graded(ac, ac), wrong, false},
		"wrong, but first too slow":        {graded(tle, tle, wa), wrong, false},
		"wrong by printing too much":       {graded(ole, ole), wrong, true},
		"slow after a wrong answer":        {graded(wa, wa, tle), slow, true},
		"slow by the package's rules":      {Report{Verdict: re, Ruling: tle}, slow, true},
		"crashing for want of memory":      {graded(mle, mle), crashing, true},
		"anything, but does not compile":   {graded(problem.CompileError), problem.Expectation{}, false},
		"anything, but the judge fails":    {graded(problem.JudgeError), problem.Expectation{}, false},
		"partial":                          {Report{Verdict: wa, Score: 30}, partial, true},
		"partial, but scores nothing":      {Report{Verdict: wa}, partial, false},
		"partial, but scores everything":   {Report{Verdict: ac, Score: 100}, partial, false},
		"points at the bound, but rounded": {Report{Verdict: wa, Points: 40.0000001}, scoring, true},
		"too few points":                   {Report{Verdict: wa, Points: 19}, scoring, false},
		"too many points":                  {Report{Verdict: wa, Points: 41}, scoring, false},
	} {
		if got := c.report.Meets(c.expected); got != c.want {
			t.Errorf("%s: the expectation is met: %v, want %v", name, got, c.want)
		}
	}
}

// Scripts read this JSON, so its names are fixed.
func TestThePublicFormOfAReport(t *testing.T) {
	failure := `"cause":"why","input":"in","expected":"want","got":"got","stderr":"err","staff_note":"note"`
	for name, c := range map[string]struct {
		report      Report
		explanation *Explanation
		want        string
	}{
		"unfinished":          {Report{Language: "c", TestCount: 3}, nil, `{"language":"c","test_count":3}`},
		"the judge's failure": {graded(problem.JudgeError), nil, `{"verdict":"JE"}`},
		"a nameless test":     {graded(wa, wa), nil, `{"verdict":"WA","score":0,"tests":[{"number":1,"name":"test-1","verdict":"WA"}]}`},
		"a failed sample": {Report{Tests: []TestResult{failedTest(true)}}, nil,
			`{"tests":[{"number":2,"name":"big","sample":true,"group":"g","verdict":"WA","cpu_ms":7,"wall_ms":0,"memory_kib":0,` + failure + `}]}`},
		"a cut output": {Report{Tests: []TestResult{{Name: "a", Failure: &Failure{Got: Excerpt{Cut: true}}}}}, nil,
			`{"tests":[{"number":0,"name":"a","verdict":"","cut":true}]}`},
		"explained": {Report{}, &Explanation{Counterexample: &Counterexample{Verdict: wa, Input: "whole", Evidence: evidence(), Minimal: true}, Effort: &Effort{Runs: 4}},
			`{"counterexample":{"input":"whole","expected":"want","got":"got","verdict":"WA","cause":"why","stderr":"err","minimal":true},` +
				`"explanation_effort":{"runs":4,"wall_ms":0}}`},
	} {
		if got := asJSON(c.report.Public(message.English, c.explanation)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

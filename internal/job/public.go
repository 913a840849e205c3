package job

import (
	"strconv"

	"judge/internal/message"
	"judge/internal/problem"
)

// PublicReport is a report as `judge grade --json` and the API give it. Scripts depend on its fields.
type PublicReport struct {
	Verdict       problem.Verdict `json:"verdict,omitempty"`
	Score         *float64        `json:"score,omitempty"`
	Language      string          `json:"language,omitempty"`
	CompileOutput string          `json:"compile_output,omitempty"`
	Notices       []string        `json:"notices,omitempty"`
	TestCount     int             `json:"test_count,omitempty"`
	Tests         []PublicTest    `json:"tests,omitempty"`
	Peak          *Peak           `json:"peak,omitempty"`
}

// PublicTest is one test of a PublicReport.
type PublicTest struct {
	Number  int             `json:"number"`
	Name    string          `json:"name"`
	Sample  bool            `json:"sample,omitempty"`
	Group   string          `json:"group,omitempty"`
	Verdict problem.Verdict `json:"verdict"`
	*Usage
	Cause    string `json:"cause,omitempty"`
	Input    string `json:"input,omitempty"`
	Expected string `json:"expected,omitempty"`
	Got      string `json:"got,omitempty"`
	Stderr   string `json:"stderr,omitempty"`
	// Cut means that at least one of the four texts above is only the start.
	Cut bool `json:"cut,omitempty"`
}

// Public words the report in a locale. It hides nothing: call ForStudent first where that applies.
func (r Report) Public(locale message.Locale) PublicReport {
	public := PublicReport{
		Verdict:       r.Verdict,
		Language:      r.Language,
		CompileOutput: r.CompileOutput,
		Notices:       locale.Texts(r.Notices),
		TestCount:     r.TestCount,
		Peak:          r.Peak,
	}
	if r.Verdict != "" && r.Verdict != problem.JudgeError {
		public.Score = &r.Score
	}
	for _, test := range r.Tests {
		public.Tests = append(public.Tests, test.public(locale))
	}
	return public
}

func (t TestResult) public(locale message.Locale) PublicTest {
	public := PublicTest{Number: t.Number, Name: t.Name, Sample: t.Sample, Group: t.Group, Verdict: t.Verdict, Usage: t.Usage}
	if public.Name == "" {
		public.Name = "test-" + strconv.Itoa(t.Number)
	}
	if f := t.Failure; f != nil {
		public.Cause = locale.Text(f.Cause)
		public.Input, public.Expected, public.Got, public.Stderr = f.Input.Text, f.Expected.Text, f.Got.Text, f.Stderr.Text
		public.Cut = f.Input.Cut || f.Expected.Cut || f.Got.Cut || f.Stderr.Cut
	}
	return public
}

package report

import (
	"strconv"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// Public is a report as `judge grade --json` and the API give it. Scripts depend on its fields.
type Public struct {
	Verdict       problem.Verdict `json:"verdict,omitempty"`
	Score         *float64        `json:"score,omitempty"`
	Language      string          `json:"language,omitempty"`
	CompileOutput string          `json:"compile_output,omitempty"`
	Notices       []string        `json:"notices,omitempty"`
	TestCount     int             `json:"test_count,omitempty"`
	Tests         []PublicTest    `json:"tests,omitempty"`
	Peak          *Peak           `json:"peak,omitempty"`
	Groups        []GroupScore    `json:"groups,omitempty"`

	Counterexample *PublicCounterexample `json:"counterexample,omitempty"`
	// HiddenCounterexample was shrunk from a hidden test.
	HiddenCounterexample *PublicCounterexample `json:"hidden_counterexample,omitempty"`
	Diagnosis            *PublicDiagnosis      `json:"diagnosis,omitempty"`
	Location             *PublicLocation       `json:"location,omitempty"`
	Growth               *PublicGrowth         `json:"growth,omitempty"`
	Effort               *Effort               `json:"explanation_effort,omitempty"`
	Discarded            *PublicDiscarded      `json:"discarded,omitempty"`
}

// PublicDiscarded is a Discarded in a Public report.
type PublicDiscarded struct {
	Input string `json:"input"`
	Cause string `json:"cause"`
	// Cut means that Input is only the start.
	Cut bool `json:"cut,omitempty"`
}

// PublicCounterexample is a Counterexample in a Public report.
type PublicCounterexample struct {
	Input    string          `json:"input"`
	Expected string          `json:"expected"`
	Got      string          `json:"got"`
	Verdict  problem.Verdict `json:"verdict"`
	Cause    string          `json:"cause,omitempty"`
	Stderr   string          `json:"stderr,omitempty"`
	Minimal  bool            `json:"minimal"`
	// Call is for a function problem: the failing call or calls, as the student's language writes them.
	Call string `json:"call,omitempty"`
	// Dialogue is for an interactive problem, whose Input is the interactor's and is empty for students.
	Dialogue string `json:"dialogue,omitempty"`
	// Difference is absent unless the problem's own comparison rejected the output.
	Difference *Difference `json:"difference,omitempty"`
}

// PublicDiagnosis is a Diagnosis in a Public report.
type PublicDiagnosis struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Text string `json:"text"`
}

// PublicGrowth is a Growth in a Public report.
type PublicGrowth struct {
	Kind   string        `json:"kind"`
	Axis   string        `json:"axis"`
	Points []GrowthPoint `json:"points"`
}

// PublicTest is one test of a Public report.
type PublicTest struct {
	Number  int             `json:"number"`
	Name    string          `json:"name"`
	Sample  bool            `json:"sample,omitempty"`
	Group   string          `json:"group,omitempty"`
	Verdict problem.Verdict `json:"verdict"`
	*Usage
	Cause     string `json:"cause,omitempty"`
	Input     string `json:"input,omitempty"`
	Expected  string `json:"expected,omitempty"`
	Got       string `json:"got,omitempty"`
	Stderr    string `json:"stderr,omitempty"`
	Dialogue  string `json:"dialogue,omitempty"`
	Call      string `json:"call,omitempty"`
	StaffNote string `json:"staff_note,omitempty"`
	// Message is the framework's, for a case of unit tests.
	Message string `json:"message,omitempty"`
	// Cut means that at least one of the texts above is only the start.
	Cut bool `json:"cut,omitempty"`
	// Difference is absent unless the problem's own comparison rejected the output.
	Difference *Difference `json:"difference,omitempty"`
}

// Public words the report and its explanation, if any, in a locale. It hides nothing: call ForStudent on
// both first where that applies.
func (r Report) Public(locale message.Locale, explanation *Explanation) Public {
	public := Public{
		Verdict:       r.Verdict,
		Language:      r.Language,
		CompileOutput: r.CompileOutput,
		Notices:       locale.Texts(r.Notices),
		TestCount:     r.TestCount,
		Peak:          r.Peak,
		Groups:        r.Groups,
	}
	if r.Verdict != "" && r.Verdict != problem.JudgeError {
		public.Score = &r.Score
	}
	for _, test := range r.Tests {
		public.Tests = append(public.Tests, test.public(locale))
	}
	if explanation != nil {
		public.explain(locale, *explanation)
	}
	return public
}

func (p *Public) explain(locale message.Locale, e Explanation) {
	p.Notices = append(p.Notices, locale.Texts(e.Notices)...)
	p.Counterexample, p.HiddenCounterexample, p.Effort = e.Counterexample.public(locale), e.FromHidden.public(locale), e.Effort
	p.Location = e.Location.public(locale)
	if d := e.Diagnosis; d != nil {
		p.Diagnosis = &PublicDiagnosis{ID: d.ID, Name: locale.Text(d.Title()), Text: locale.Text(d.Text())}
	}
	if d := e.Discarded; d != nil {
		p.Discarded = &PublicDiscarded{Input: d.Input.Text, Cause: locale.Text(d.Cause), Cut: d.Input.Cut}
	}
	if g := e.Growth; g != nil {
		p.Growth = &PublicGrowth{Kind: locale.Text(g.Title), Axis: locale.Text(g.Axis), Points: g.Points}
	}
}

func (c *Counterexample) public(locale message.Locale) *PublicCounterexample {
	if c == nil {
		return nil
	}
	return &PublicCounterexample{
		Input: c.Input, Expected: c.Evidence.Expected.Text, Got: c.Evidence.Got.Text, Verdict: c.Verdict,
		Cause: locale.Text(c.Evidence.Cause), Stderr: c.Evidence.Stderr.Text, Minimal: c.Minimal, Difference: c.Evidence.Difference,
		Dialogue: c.Evidence.Dialogue.Text, Call: c.Evidence.Call.text(),
	}
}

func (t TestResult) public(locale message.Locale) PublicTest {
	public := PublicTest{Number: t.Number, Name: t.Name, Sample: t.Sample, Group: t.Group, Verdict: t.Verdict, Usage: t.Usage}
	if public.Name == "" {
		public.Name = "test-" + strconv.Itoa(t.Number)
	}
	if f := t.Failure; f != nil {
		public.Cause = locale.Text(f.Cause)
		public.Input, public.Expected, public.Got, public.Stderr = f.Input.Text, f.Expected.Text, f.Got.Text, f.Stderr.Text
		public.Cut = f.Input.Cut || f.Expected.Cut || f.Got.Cut || f.Stderr.Cut || f.Dialogue.Cut
		public.Call = f.Call.text()
		public.Dialogue, public.StaffNote, public.Difference = f.Dialogue.Text, f.StaffNote.Text, f.Difference
		if unit := f.Unit; unit != nil {
			public.Message, public.Got, public.Cut = unit.Message.Text, unit.Printed.Text, public.Cut || unit.Message.Cut || unit.Printed.Cut
		}
	}
	return public
}

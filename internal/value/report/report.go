// Package report holds results: the report of a grading, its explanation, and the outcome of a custom run. They are
// stored as JSON, so a field's name and meaning are part of the data format.
package report

import (
	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
)

// Report is the outcome of grading one source, with nothing held back; ForStudent makes it safe to show.
// While grading goes on, Verdict is empty and Tests holds those that have finished.
type Report struct {
	Verdict  problem.Verdict `json:"verdict,omitempty"`
	Score    float64         `json:"score"`
	Language string          `json:"language"`
	// Toolchain identifies the compiler and flags; results are comparable only when it matches.
	Toolchain     string            `json:"toolchain,omitempty"`
	CompileOutput string            `json:"compile_output,omitempty"`
	Notices       []message.Message `json:"notices,omitempty"`
	// TimeLimitMillis is the limit for this language.
	TimeLimitMillis int64 `json:"time_limit_ms,omitempty"`
	// TestCount is the size of the suite. Tests that were not reached are missing from Tests.
	TestCount int          `json:"test_count,omitempty"`
	Tests     []TestResult `json:"tests,omitempty"`
	// Peak is absent when no test ran.
	Peak *Peak `json:"peak,omitempty"`
	// Groups has what each group earned, if the problem has groups.
	Groups []GroupScore `json:"groups,omitempty"`
	// Ruling and Points are the verdict and score as a package's own rules give them. Those rules call a
	// program with part of the score accepted.
	Ruling problem.Verdict `json:"ruling,omitempty"`
	Points float64         `json:"points,omitempty"`
}

// GroupScore is one group's part of a score.
type GroupScore struct {
	Name     string  `json:"name"`
	Earned   float64 `json:"earned"`
	Possible float64 `json:"possible"`
}

// TestResult is the outcome of one test.
type TestResult struct {
	// Number is the test's place in the suite, from 1.
	Number  int             `json:"number"`
	Name    string          `json:"name,omitempty"`
	Sample  bool            `json:"sample,omitempty"`
	Group   string          `json:"group,omitempty"`
	Verdict problem.Verdict `json:"verdict"`
	Usage   *Usage          `json:"usage,omitempty"`
	Credit  problem.Credit  `json:"credit,omitzero"`
	// Failure is absent for a test that passed.
	Failure *Failure `json:"failure,omitempty"`
}

// Usage is what one run took.
type Usage struct {
	CPUMillis  int64 `json:"cpu_ms"`
	WallMillis int64 `json:"wall_ms"`
	MemoryKiB  int64 `json:"memory_kib"`
	// Stopped means that a limit ended the run, so the times are not finishing times.
	Stopped bool `json:"stopped,omitempty"`
}

// Peak is the most that any test took.
type Peak struct {
	CPUMillis int64 `json:"cpu_ms"`
	MemoryKiB int64 `json:"memory_kib"`
}

// Failure is the evidence for a failed run.
type Failure struct {
	// Cause says in plain words what went wrong.
	Cause    message.Message `json:"cause,omitzero"`
	Input    Excerpt         `json:"input,omitzero"`
	Expected Excerpt         `json:"expected,omitzero"`
	Got      Excerpt         `json:"got,omitzero"`
	Stderr   Excerpt         `json:"stderr,omitzero"`
	// Difference is absent unless the problem's own comparison rejected the output. It quotes the answer.
	Difference *Difference `json:"difference,omitempty"`
	// Dialogue stands for Input, Expected and Got in an interactive problem. A line starts with < if the
	// program was told it, and with > if the program said it.
	Dialogue Excerpt `json:"dialogue,omitzero"`
	// Unit is only for a case of unit tests. Pages show it in place of Input, Expected and Got, which are empty.
	Unit *UnitFailure `json:"unit,omitempty"`
	// StaffNote is the checker's message for staff.
	StaffNote Excerpt `json:"staff_note,omitzero"`
	// Call is only for a function problem. Pages show it in place of Input, Expected and Got, which are JSON.
	Call *Call `json:"call,omitempty"`
}

// MaxExcerptBytes is how much of an input or output a report keeps.
const MaxExcerptBytes = 4 << 10

// Excerpt is the start of some bytes, as valid UTF-8.
type Excerpt struct {
	Text string `json:"text"`
	Cut  bool   `json:"cut,omitempty"`
}

// NewExcerpt keeps at most MaxExcerptBytes of content.
func NewExcerpt(content []byte) Excerpt {
	kept := content[:min(len(content), MaxExcerptBytes)]
	return Excerpt{Text: textfile.Printable(kept), Cut: len(kept) < len(content)}
}

// FirstFailure is the test that gave the report its verdict.
func (r Report) FirstFailure() (TestResult, bool) {
	for _, test := range r.Tests {
		if test.Verdict != problem.Accepted && r.Verdict != problem.Accepted {
			return test, true
		}
	}
	return TestResult{}, false
}

// KnownResults are results of a source that still hold for a new version of the problem, by their test
// numbers in that version.
type KnownResults struct {
	Toolchain string             `json:"toolchain,omitempty"`
	Tests     map[int]TestResult `json:"tests,omitempty"`
}

package problem

import (
	"path"
	"slices"

	"judge/internal/value/program"
)

// Example is a solution whose result is known.
type Example struct {
	program.Program
	// Folder is named for that result, such as accepted.
	Folder   string      `json:"folder"`
	Expected Expectation `json:"expected"`
	// Mistake is zero unless an instructor has named what is wrong with it.
	Mistake NamedMistake `json:"mistake,omitzero"`
}

// Path is the example's folder and name, such as accepted/bfs.cpp.
func (e Example) Path() string { return path.Join(e.Folder, e.Name) }

// Expectation is the result that an example must get. Passing the limit on memory or output counts as a run-time error.
type Expectation struct {
	// Some test must get one of the Required verdicts, and no test may get one outside Permitted. An empty list sets no
	// condition.
	Required  []Verdict `json:"required,omitempty"`
	Permitted []Verdict `json:"permitted,omitempty"`
	// Partial asks for some of the score and not all of it.
	Partial bool `json:"partial,omitempty"`
	// Points are the least and the most that it may score, by the package's rules.
	Points []float64 `json:"points,omitempty"`
	// Untimed means that the example's time is not used to derive the time limit.
	Untimed bool `json:"untimed,omitempty"`
}

// These folders have a meaning of their own, which a package need not define.
const (
	AcceptedFolder = "accepted"
	WrongFolder    = "wrong_answer"
	SlowFolder     = "time_limit_exceeded"
	CrashFolder    = "run_time_error"
	PartialFolder  = "partially_accepted"
)

// FolderExpectation is what a folder under submissions stands for, or false if its name means nothing.
func FolderExpectation(folder string) (Expectation, bool) {
	const ac, wa, tle, re = Accepted, WrongAnswer, TimeLimit, RuntimeError
	type verdicts = []Verdict
	expected, known := map[string]Expectation{
		AcceptedFolder: {Permitted: verdicts{ac}},
		PartialFolder:  {Partial: true},
		WrongFolder:    {Required: verdicts{wa}, Permitted: verdicts{ac, wa}},
		SlowFolder:     {Required: verdicts{tle}, Permitted: verdicts{ac, wa, tle}},
		CrashFolder:    {Required: verdicts{re}},
		"rejected":     {Required: verdicts{wa, tle, re}},
		"brute_force":  {Required: verdicts{tle, re}, Permitted: verdicts{ac, tle, re}},
	}[folder]
	return expected, known
}

// Right reports whether the example must pass every test.
func (e Expectation) Right() bool {
	return slices.Equal(e.Permitted, []Verdict{Accepted})
}

// Wrong reports whether the example must not get the whole score.
func (e Expectation) Wrong() bool {
	return e.Partial || len(e.Required) > 0 && !slices.Contains(e.Required, Accepted)
}

// String gives the expected verdict's code, several codes with | between them, or "any". A partial solution gives AC,
// as it does in the package format.
func (e Expectation) String() (text string) {
	if e.Partial {
		return string(Accepted)
	}
	listed := e.Required
	if len(listed) == 0 {
		listed = e.Permitted
	}
	for _, verdict := range listed {
		text += "|" + string(verdict)
	}
	if text == "" {
		return "any"
	}
	return text[1:]
}

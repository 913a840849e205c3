package job

import (
	"path"
	"slices"

	"judge/internal/problem"
)

// The languages of a Program that are in no table by default.
const (
	// ScriptLanguage is a folder with its own build and run scripts.
	ScriptLanguage = "build-and-run"
	Python2        = "python2"
)

// The ids of Python, and of PyPy, which runs the solutions that are too slow without it.
const (
	Python = "python"
	PyPy   = "pypy"
)

// Program is one of a problem's own programs.
type Program struct {
	// Name is that of its file or folder.
	Name string `json:"name"`
	// Language is empty where the first file's extension tells it.
	Language string `json:"language,omitempty"`
	// Files start with the one to run.
	Files []File `json:"files"`
}

// LanguageIn refuses, with a message.Message, a program whose language is not offered.
func (p Program) LanguageIn(languages Languages) (Language, error) {
	if p.Language == ScriptLanguage {
		return Language{ID: ScriptLanguage, Name: "build, run"}, nil
	}
	return languages.Choose(p.Language, p.Files[0].Path)
}

// Example is a solution whose result is known.
type Example struct {
	Program
	// Folder is named for that result, such as accepted.
	Folder   string      `json:"folder"`
	Expected Expectation `json:"expected"`
}

// Path is the example's folder and name, such as accepted/bfs.cpp.
func (e Example) Path() string { return path.Join(e.Folder, e.Name) }

// Expectation is the result that an example must get. Memory and output limits count as run-time errors.
type Expectation struct {
	// Required, unless empty, holds a verdict that some test must get, and Permitted all that any may.
	Required  []problem.Verdict `json:"required,omitempty"`
	Permitted []problem.Verdict `json:"permitted,omitempty"`
	// Partial asks for some of the score and not all of it.
	Partial bool `json:"partial,omitempty"`
	// Points are the least and the most that it may score, by the package's rules.
	Points []float64 `json:"points,omitempty"`
	// Untimed keeps it out of the derivation of the time limit.
	Untimed bool `json:"untimed,omitempty"`
}

// The folders that need no package to define them.
const (
	AcceptedFolder = "accepted"
	WrongFolder    = "wrong_answer"
	SlowFolder     = "time_limit_exceeded"
	CrashFolder    = "run_time_error"
	PartialFolder  = "partially_accepted"
)

// FolderExpectation is what a folder under submissions stands for, or false if its name means nothing.
func FolderExpectation(folder string) (Expectation, bool) {
	const ac, wa, tle, re = problem.Accepted, problem.WrongAnswer, problem.TimeLimit, problem.RuntimeError
	type verdicts = []problem.Verdict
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
	return slices.Equal(e.Permitted, []problem.Verdict{problem.Accepted})
}

// Wrong reports whether the example must not get the whole score.
func (e Expectation) Wrong() bool {
	return e.Partial || len(e.Required) > 0 && !slices.Contains(e.Required, problem.Accepted)
}

// String is a verdict's code, several with | between, or "any". A partial solution is accepted, in the format's terms.
func (e Expectation) String() (text string) {
	if e.Partial {
		return string(problem.Accepted)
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

func among(verdicts []problem.Verdict, v problem.Verdict) bool {
	return slices.Contains(verdicts, v) ||
		(v == problem.MemoryLimit || v == problem.OutputLimit) && slices.Contains(verdicts, problem.RuntimeError) ||
		v == problem.OutputLimit && slices.Contains(verdicts, problem.WrongAnswer)
}

// VerdictOf is the one to set beside the expectation. A package means its own rules, by which a program with
// part of the score can be accepted.
func (e Expectation) VerdictOf(r Report) problem.Verdict {
	if r.Ruling == "" || among(e.Required, r.Verdict) {
		return r.Verdict
	}
	return r.Ruling
}

// MetBy judges by the report's verdict, or by the package's own where that differs.
func (e Expectation) MetBy(r Report) bool {
	const slack = 1e-6
	switch {
	case r.Verdict == problem.CompileError || r.Verdict == problem.JudgeError:
		return false
	case len(e.Points) > 0 && (r.Points < slices.Min(e.Points)-slack || r.Points > slices.Max(e.Points)+slack):
		return false
	case e.Partial:
		return r.Score < 100 && (r.Score > 0 || r.Ruling == problem.Accepted)
	case e.Right() && r.Ruling == problem.Accepted:
		return true
	case len(e.Required) > 0 && r.Ruling != problem.Accepted && among(e.Required, r.Ruling):
		return true
	case len(e.Permitted) > 0 && !among(e.Permitted, r.Verdict):
		return false
	}
	return len(e.Required) == 0 || slices.ContainsFunc(r.Tests, func(t TestResult) bool { return among(e.Required, t.Verdict) })
}

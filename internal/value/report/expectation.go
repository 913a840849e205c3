package report

import (
	"slices"

	"judge/internal/value/problem"
)

func among(verdicts []problem.Verdict, v problem.Verdict) bool {
	return slices.Contains(verdicts, v) ||
		(v == problem.MemoryLimit || v == problem.OutputLimit) && slices.Contains(verdicts, problem.RuntimeError) ||
		v == problem.OutputLimit && slices.Contains(verdicts, problem.WrongAnswer)
}

// VerdictAgainst gives the verdict to show beside an expectation. A package's expectations follow the package's own
// rules, by which a program with part of the score can be accepted.
func (r Report) VerdictAgainst(e problem.Expectation) problem.Verdict {
	if r.Ruling == "" || among(e.Required, r.Verdict) {
		return r.Verdict
	}
	return r.Ruling
}

// Meets reports whether the result is the expected one, by our verdict or by the package's own where that differs.
func (r Report) Meets(e problem.Expectation) bool {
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

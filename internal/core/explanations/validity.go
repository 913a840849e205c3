// Package explanations decides for how long a stored explanation stays true, and queues a new search when it does not.
//
// A verdict rests only on the tests, the limits and the way of checking. An explanation also rests on the programs
// that make, validate and answer fresh inputs, so it can become false while its verdict stands.
package explanations

import (
	"reflect"
	"slices"

	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// SameInputPrograms reports whether two versions make, validate, answer and cross-check fresh inputs with the same
// programs and input format. A proposed format does not count, since it is the validators that vouch for its inputs.
func SameInputPrograms(a, b problem.Manifest) bool {
	return a.Format.Accepted() == b.Format.Accepted() && reflect.DeepEqual(a.Reference, b.Reference) && reflect.DeepEqual(a.Generator, b.Generator) &&
		slices.EqualFunc(a.Validators, b.Validators, func(a, b problem.ValidatorProgram) bool { return reflect.DeepEqual(a, b) }) &&
		slices.Equal(rightSolutions(a), rightSolutions(b)) && signatureOf(a) == signatureOf(b)
}

func signatureOf(m problem.Manifest) string {
	if m.Lab.Function == nil {
		return ""
	}
	return m.Lab.Function.Signature
}

// rightSolutions is empty for a problem with no reference, where there is nothing for them to cross-check.
func rightSolutions(m problem.Manifest) (keys []string) {
	for _, example := range m.Examples {
		if m.Reference != nil && example.Expected.Right() {
			keys = append(keys, example.ProgramKey())
		}
	}
	return keys
}

// JudgeFreshInputsAlike reports whether a program gets the same result on a fresh input under both versions.
func JudgeFreshInputsAlike(a, b problem.Manifest) bool {
	return a.JudgesLike(b) && SameInputPrograms(a, b)
}

// Failure is a grading with all that an explanation of it starts from.
type Failure struct {
	store.Findings
	Manifest problem.Manifest
	// result has no verdict, and test is zero, if no test failed.
	result report.TestResult
	test   problem.ManifestTest
}

// FailureOf reads a grading with the test that it failed.
func (h History) FailureOf(g store.Grading) (f Failure, err error) {
	if f.Findings, err = h.Queries.Findings(g.ID); err != nil {
		return f, err
	}
	if f.Manifest, err = h.Manifest(g.Version); err != nil {
		return f, err
	}
	if result, failed := f.Report.FirstFailure(); failed {
		f.result, f.test = result, f.Manifest.Tests[result.Number-1]
	}
	return f, nil
}

// StandsIn reports whether a version still has the failed test, and would judge the program on it in the same way.
func (f Failure) StandsIn(m problem.Manifest) bool {
	// A wrong answer is wrong under any limits.
	if f.result.Verdict == problem.WrongAnswer {
		f.Manifest.Limits = m.Limits
	}
	return f.Manifest.JudgesLike(m) && f.numberIn(m) > 0
}

// numberIn is 0 if the version lacks the failed test.
func (f Failure) numberIn(m problem.Manifest) int {
	return 1 + slices.IndexFunc(m.Tests, func(t problem.ManifestTest) bool { return t.Key() == f.test.Key() })
}

// ExplainedFailure gives the failure for which a grading's explanation was first searched. It is store.ErrNotFound if the
// grading has no explanation.
func (h History) ExplainedFailure(gradingID int64) (Failure, error) {
	origin, err := h.Queries.ExplanationOrigin(gradingID)
	if err != nil {
		return Failure{}, err
	}
	return h.FailureOf(origin)
}

// Explains reports whether f's counterexample is as true of another failure of the same program.
// Time and memory are always measured again.
func (f Failure) Explains(other Failure) bool {
	return Comparable(f.result.Verdict) && f.Explanation != nil && f.Explanation.Counterexample != nil &&
		f.result.Verdict == other.result.Verdict && f.result.Sample == other.result.Sample &&
		f.test.Key() == other.test.Key() && f.test.Family == other.test.Family &&
		f.Report.Toolchain == other.Report.Toolchain && f.Report.TimeLimitMillis == other.Report.TimeLimitMillis &&
		JudgeFreshInputsAlike(f.Manifest, other.Manifest)
}

package app

import (
	"reflect"
	"slices"

	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// This file decides for how long an explanation stays true. A verdict rests only on the tests, the limits and the
// way of checking. An explanation also rests on the programs that make, validate and answer fresh inputs, so it can
// become false while its verdict stands.

// sameInputPrograms reports whether two versions make, validate and answer fresh inputs with the same programs.
func sameInputPrograms(a, b problem.Manifest) bool {
	return reflect.DeepEqual(a.Reference, b.Reference) && reflect.DeepEqual(a.Generator, b.Generator) &&
		slices.EqualFunc(a.Validators, b.Validators, func(a, b problem.ValidatorProgram) bool { return reflect.DeepEqual(a, b) })
}

// judgesFreshInputsLike reports whether a program gets the same result on a fresh input under both versions.
func judgesFreshInputsLike(a, b problem.Manifest) bool {
	return a.JudgesLike(b) && sameInputPrograms(a, b)
}

// history reads the versions of one problem, and decodes each only once.
type history struct {
	q         store.Queries
	problem   store.ProblemRow
	current   problem.Manifest
	manifests map[int]problem.Manifest
}

func newHistory(q store.Queries, p store.ProblemRow, current problem.Manifest) history {
	return history{q: q, problem: p, current: current, manifests: map[int]problem.Manifest{p.Version: current}}
}

// historyOf reads the current version too, as a transaction must.
func historyOf(q store.Queries, problemID string) (history, error) {
	p, err := q.Problem(problemID)
	if err != nil {
		return history{}, err
	}
	current, err := q.Manifest(p.ID, p.Version)
	return newHistory(q, p, current), err
}

func (h history) manifest(version int) (problem.Manifest, error) {
	if manifest, read := h.manifests[version]; read {
		return manifest, nil
	}
	manifest, err := h.q.Manifest(h.problem.ID, version)
	if err == nil {
		h.manifests[version] = manifest
	}
	return manifest, err
}

// gradedFailure is a grading with all that an explanation of it starts from.
type gradedFailure struct {
	store.Findings
	manifest problem.Manifest
	// result has no verdict, and test is zero, if no test failed.
	result report.TestResult
	test   problem.ManifestTest
}

func (h history) failureOf(g store.Grading) (f gradedFailure, err error) {
	if f.Findings, err = h.q.Findings(g.ID); err != nil {
		return f, err
	}
	if f.manifest, err = h.manifest(g.Version); err != nil {
		return f, err
	}
	if result, failed := f.Report.FirstFailure(); failed {
		f.result, f.test = result, f.manifest.Tests[result.Number-1]
	}
	return f, nil
}

// explainedFailure is the one for which a grading's explanation was first searched. It is ErrNotFound if the
// grading has no explanation.
func (h history) explainedFailure(gradingID int64) (gradedFailure, error) {
	origin, err := h.q.ExplanationOrigin(gradingID)
	if err != nil {
		return gradedFailure{}, err
	}
	return h.failureOf(origin)
}

// explains reports whether f's counterexample is as true of another failure of the same program.
// Time and memory are always measured again.
func (f gradedFailure) explains(other gradedFailure) bool {
	wrong := f.result.Verdict == problem.WrongAnswer || f.result.Verdict == problem.RuntimeError
	return wrong && f.Explanation != nil && f.Explanation.Counterexample != nil &&
		f.result.Verdict == other.result.Verdict && f.result.Sample == other.result.Sample &&
		f.test.Key() == other.test.Key() && f.test.Family == other.test.Family &&
		f.Report.Toolchain == other.Report.Toolchain && f.Report.TimeLimitMillis == other.Report.TimeLimitMillis &&
		judgesFreshInputsLike(f.manifest, other.manifest)
}

// explainAgain queues a search for the failure of a submission's Grading, and never with programs that the
// problem has replaced since. The search then moves to the current version. If that version would not judge the
// failed test in the same way, nothing is queued: the verdict is out of date itself, and a rejudge will explain it.
func (a *App) explainAgain(h history, s Submission, priority store.Priority) error {
	f, err := h.failureOf(s.Grading)
	if err != nil || f.result.Verdict == "" {
		return err
	}
	version, number := s.Grading.Version, f.result.Number
	if !sameInputPrograms(f.manifest, h.current) {
		version, number = h.problem.Version, 1+slices.IndexFunc(h.current.Tests, func(t problem.ManifestTest) bool { return t.Key() == f.test.Key() })
		if number == 0 || !f.manifest.JudgesLike(h.current) {
			return nil
		}
	}
	j := a.jobFor(s, job.Explain, priority, version, s.Grading.ID)
	j.Details = job.Details{FailedTest: number, Verdict: f.result.Verdict}
	return h.q.Enqueue(j)
}

// renewExplanations withdraws a problem's explanations, finished or not, and queues new searches.
func (a *App) renewExplanations(q store.Queries, problemID string) error {
	h, err := historyOf(q, problemID)
	if err != nil {
		return err
	}
	submissions, err := q.Submissions(SubmissionFilter{ProblemID: problemID})
	if err != nil {
		return err
	}
	for _, s := range submissions {
		withdrawn, err := q.WithdrawExplanation(s.Grading.ID)
		if err == nil && withdrawn {
			// There may be thousands, so they wait behind new submissions' explanations and behind rejudges.
			err = a.explainAgain(h, s, store.Auditing)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

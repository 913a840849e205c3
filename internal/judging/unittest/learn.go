package unittest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/judging/grade"
	"judge/internal/judging/language"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const maxQuotedLength = 600

// Case is one that can be run by itself.
type Case = language.UnitCase

// Learned is what the tests hold.
type Learned struct {
	Cases []Case
	// Skipped are the cases that do not run, and Failed those that the reference does not pass.
	Skipped []Case
	Failed  []FailedCase

	// toolchain built the reference, and usage has what it took on each case that it passed, by the hash of the case's id.
	toolchain string
	usage     map[blob.Hash]report.Usage
}

// Results gives the reference's results on a manifest's tests, so that they need not be run again.
func (l Learned) Results(m problem.Manifest) report.KnownResults {
	known := report.KnownResults{Toolchain: l.toolchain, Tests: map[int]report.TestResult{}}
	for i, test := range m.Tests {
		if usage, ran := l.usage[test.Input]; ran {
			known.Tests[i+1] = report.TestResult{Verdict: problem.Accepted, Usage: &usage}
		}
	}
	return known
}

// FailedCase has the reason why the reference does not pass it.
type FailedCase struct {
	Case
	Cause string
}

// List gives the cases of the tests that a solution was compiled with. It refuses, with a message.Message, if the
// solution does not let the tests be loaded.
func List(ctx context.Context, solution *grade.Program, limits problem.Limits) ([]Case, error) {
	limits.CPUMillis, limits.OutputMiB = problem.MaxCPUMillis, problem.MaxOutputMiB
	outcome, err := solution.RunCase(ctx, "", limits)
	switch {
	case err != nil:
		return nil, err
	case outcome.Verdict != problem.Accepted:
		return nil, message.New("unit.cannot-list", "Cause", causeOf(outcome))
	case len(outcome.Unit.Cases) > problem.MaxTests:
		return nil, message.New("tests.too-many", "Limit", problem.MaxTests)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(outcome.Unit.Cases, func(c Case) bool {
		repeated := seen[c.ID]
		seen[c.ID] = true
		return repeated
	}), nil
}

// Learn runs the listed cases with the reference. One with several parts, such as subtests, gives a case for each.
// progress is told of each case that is started.
func Learn(ctx context.Context, reference *grade.Program, listed []Case, limits problem.Limits, progress func(done, total int)) (learned Learned, err error) {
	outcomes, err := runAll(ctx, reference, listed, limits, progress)
	if err != nil {
		return learned, err
	}
	learned.toolchain, learned.usage = reference.Toolchain(), map[blob.Hash]report.Usage{}
	for i, whole := range listed {
		if len(learned.Cases) > problem.MaxTests {
			return learned, message.New("tests.too-many", "Limit", problem.MaxTests)
		}
		parts := outcomes[i].Unit.Cases
		if len(parts) < 2 || len(parts) > language.MaxParts {
			learned.add(whole, outcomes[i])
			continue
		}
		ofParts, err := runAll(ctx, reference, parts, limits, func(int, int) { progress(i, len(listed)) })
		if err != nil {
			return learned, err
		}
		// Parts that only pass together are one case.
		if outcomes[i].Verdict == problem.Accepted && slices.ContainsFunc(ofParts, func(o grade.Outcome) bool { return o.Verdict != problem.Accepted }) {
			learned.add(whole, outcomes[i])
			continue
		}
		for j, part := range parts {
			learned.add(Case{ID: part.ID, Name: whole.Name + " " + bracketed(part.Name), File: whole.File}, ofParts[j])
		}
	}
	return learned, nil
}

// WithoutSkipped is Learn for a problem with no reference. It runs a solution that may be wrong, and so learns only
// which cases the tests skip.
func WithoutSkipped(ctx context.Context, solution *grade.Program, listed []Case, limits problem.Limits, progress func(done, total int)) (learned Learned, err error) {
	outcomes, err := runAll(ctx, solution, listed, limits, progress)
	for i, outcome := range outcomes {
		if outcome.Unit != nil && isSkipped(outcome) {
			learned.Skipped = append(learned.Skipped, listed[i])
		} else {
			learned.Cases = append(learned.Cases, listed[i])
		}
	}
	return learned, err
}

func bracketed(name string) string {
	if strings.HasPrefix(name, "[") {
		return name
	}
	return "(" + name + ")"
}

// isSkipped is also true of a listed case that the framework does not run, as GoogleTest does not a disabled one.
func isSkipped(o grade.Outcome) bool {
	return o.Unit.Ending == language.CaseSkipped || o.Unit.Ending == language.CaseMissing
}

func (l *Learned) add(c Case, outcome grade.Outcome) {
	switch {
	case outcome.Verdict == problem.Accepted:
		l.Cases, l.usage[blob.Sum([]byte(c.ID))] = append(l.Cases, c), outcome.Usage
	case isSkipped(outcome):
		l.Skipped = append(l.Skipped, c)
	default:
		l.Failed = append(l.Failed, FailedCase{c, causeOf(outcome)})
	}
}

func causeOf(o grade.Outcome) string {
	return shortened(cmp.Or(o.Unit.Message, o.Cause.Error()+" "+string(o.Stderr)), maxQuotedLength)
}

func runAll(ctx context.Context, solution *grade.Program, cases []Case, limits problem.Limits, progress func(done, total int)) ([]grade.Outcome, error) {
	outcomes := make([]grade.Outcome, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(solution.Parallelism())
	for i, c := range cases {
		progress(i, len(cases))
		group.Go(func() (err error) {
			if outcomes[i], err = solution.RunCase(ctx, c.ID, limits); err == nil {
				outcomes[i].Unit.Printed = nil
			}
			return err
		})
	}
	return outcomes, group.Wait()
}

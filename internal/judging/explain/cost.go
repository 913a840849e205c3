package explain

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"judge/internal/base/message"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// The ids of findings about time and memory that any problem can have.
const (
	neverEnds     = "never-ends"
	endlessMemory = "endless-memory"
	memoryGrows   = "memory-grows"
	timeGrows     = "time-grows"
)

func isCostly(t runResult) bool {
	return t.Verdict == problem.TimeLimit || t.Verdict == problem.MemoryLimit
}

// explainCost tells a program that never ends from one whose cost grows, and finds what it grows with.
func (e *explainer) explainCost(ctx context.Context) error {
	var failure error
	scales := e.scales(ctx, &failure)
	// The reference is run once beforehand, so that the time to compile it is not measured.
	if input := scales[0].Steps[0].Input(); input != nil {
		_, _ = problem.Answer(ctx, e.solver, input) // Any failure comes again when the scale is measured.
	}
	// The first scale goes before the tiny inputs: one of those may be slow only by the quantity that it raises.
	for i, scale := range scales {
		promising, err := i == 0, error(nil)
		if !promising {
			promising, err = e.passesLimitAtLargest(ctx, scale)
		}
		if promising {
			err = e.measureScale(ctx, scale)
		}
		if i == 0 && err == nil && e.found.Growth == nil {
			err = e.findEndless(ctx)
		}
		if err = cmp.Or(err, failure); err != nil || e.found.Counterexample != nil {
			return err
		}
	}
	e.notice("explain.nothing-slow")
	return nil
}

// scales gives at least one, with at least one step. An instructor's generator goes first, since it may make the worst
// case. A failure of the judge to make an input with it is put into failure.
func (e *explainer) scales(ctx context.Context, failure *error) (scales []problem.Scale) {
	if scaler, ok := e.task.(problem.Scaler); ok {
		scales = scaler.Scales(e.test.Family)
	}
	generator := e.task.(problem.Generator)
	family := generator.Families()[0]
	if len(scales) > 0 && family.Name != problem.GeneratorFamily {
		return scales
	}
	const factor = 4
	scale := problem.Scale{ID: timeGrows, Title: message.New("scale.generated"), Axis: message.New("scale.generated-size")}
	for size := family.MinSize; size < factor*family.MaxSize; size *= factor {
		size := min(size, family.MaxSize)
		scale.Steps = append(scale.Steps, problem.Step{Value: int64(size), Input: func() []byte {
			input, err := generator.Generate(ctx, family.Name, freshSeeds, size)
			*failure = cmp.Or(*failure, unlessRefused(err))
			return input
		}})
	}
	return slices.Insert(scales, 0, scale)
}

// passesLimitAtLargest tries a scale's largest valid input, so that the budget is not spent on climbing a scale that
// shows nothing.
func (e *explainer) passesLimitAtLargest(ctx context.Context, scale problem.Scale) (bool, error) {
	for _, step := range slices.Backward(scale.Steps[max(0, len(scale.Steps)-2):]) {
		if e.budgetSpent() {
			break
		}
		if input := step.Input(); input != nil {
			if t, err := e.measure(ctx, input); err != nil || t.Verdict != "" {
				return err == nil && isCostly(t), err
			}
		}
	}
	return false, nil
}

// measureScale runs a scale's steps until one passes a limit, and records the growth. If the very first step passes the
// limit, there is no growth to show, and the run is only added to the history.
func (e *explainer) measureScale(ctx context.Context, scale problem.Scale) error {
	growth := report.Growth{
		Title: scale.Title, Axis: scale.Axis, Sketch: string(scale.Sketch),
		LimitMillis: e.limits.CPU(e.program.TimeFactor()).Milliseconds(), LimitKiB: int64(e.limits.MemoryMiB) << 10,
	}
	for _, step := range scale.Steps {
		if e.budgetSpent() {
			return nil
		}
		input := step.Input()
		if input == nil {
			continue
		}
		t, err := e.measure(ctx, input)
		if err != nil {
			return err
		} else if t.Verdict == "" {
			continue
		}
		growth.Points = append(growth.Points, report.GrowthPoint{
			Value: step.Value, Verdict: t.Verdict, Usage: t.Usage, ReferenceMicros: t.solveTime.Microseconds(),
		})
		if !isCostly(t) {
			continue
		}
		if len(growth.Points) == 1 {
			e.history = append(e.history, t)
			return nil
		}
		growth.Verdict, e.found.Growth, e.found.Diagnosis = t.Verdict, &growth, &report.Diagnosis{ID: scale.ID}
		if t.Verdict == problem.MemoryLimit {
			e.found.Diagnosis.ID = memoryGrows
		}
		e.found.Counterexample, err = e.counterexample(shrunk{runResult: t})
		return err
	}
	return nil
}

// findEndless looks for a tiny input that passes a limit. Each such run is slow, so it shrinks only one.
func (e *explainer) findEndless(ctx context.Context) error {
	if prober, ok := e.task.(problem.Prober); ok {
		if _, _, err := e.first(ctx, slices.Values(prober.Probes()), isCostly); unlessSpent(err) != nil {
			return err
		}
	}
	if len(e.failures(isCostly)) == 0 {
		if err := unlessSpent(e.trySample(ctx)); err != nil {
			return err
		}
	}
	best, found, err := e.smallest(ctx, isCostly, 1)
	if !found {
		return err
	}
	// A short input with a large number may well end, only too late.
	if err := e.adoptIfCostly(ctx, best); err != nil || e.found.Counterexample == nil || !isTiny(best.input) {
		return err
	}
	e.found.Diagnosis = &report.Diagnosis{ID: neverEnds}
	if e.found.Counterexample.Verdict == problem.MemoryLimit {
		e.found.Diagnosis.ID = endlessMemory
	}
	return nil
}

var largeNumber = regexp.MustCompile(`[1-9]\d{3}`)

// isTiny reports whether no reasonable program can have much to do on an input.
func isTiny(input []byte) bool {
	const mostBytes = 60
	return len(input) <= mostBytes && !largeNumber.Match(input)
}

// adoptIfCostly makes the input the counterexample if the program exceeds the problem's full limits on it. The search
// used lower ones.
func (e *explainer) adoptIfCostly(ctx context.Context, s shrunk) (err error) {
	if s.runResult, err = e.measure(ctx, s.input); err == nil && isCostly(s.runResult) {
		e.found.Counterexample, err = e.counterexample(s)
	}
	return err
}

package explain

import (
	"cmp"
	"context"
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
	scaler, ok := e.task.(problem.Scaler)
	if !ok {
		return e.measureGeneratedScale(ctx)
	}
	scales := scaler.Scales(e.test.Family)
	// The first scale goes before the tiny inputs: one of those may be slow only by the quantity that it raises.
	for i, scale := range scales {
		if err := e.measureScale(ctx, scale); err != nil || e.found.Growth != nil {
			return err
		}
		if i == 0 {
			if err := e.findEndless(ctx); err != nil || e.found.Counterexample != nil {
				return err
			}
		}
	}
	e.notice("explain.nothing-slow")
	return nil
}

// measureGeneratedScale measures the cost on generated inputs of growing size. It is for a problem that is not a
// problem.Scaler.
func (e *explainer) measureGeneratedScale(ctx context.Context) (err error) {
	generator, ok := e.task.(problem.Generator)
	if !ok {
		return nil
	}
	const factor = 4
	family := generator.Families()[0]
	scale := problem.Scale{ID: timeGrows, Title: message.New("scale.generated"), Axis: message.New("scale.generated-size")}
	for size := family.MinSize; size < factor*family.MaxSize; size *= factor {
		size := min(size, family.MaxSize)
		scale.Steps = append(scale.Steps, problem.Step{Value: int64(size), Input: func() []byte {
			input, failure := generator.Generate(ctx, family.Name, freshSeeds, size)
			if failure != nil {
				err, input = unlessRefused(failure), nil
			}
			return input
		}})
	}
	// The reference is run once beforehand, so that the time to compile it is not measured.
	if input := scale.Steps[0].Input(); input != nil {
		_, _ = problem.Answer(ctx, e.solver, input) // Any failure comes again when the scale is measured.
	}
	if scaleErr := e.measureScale(ctx, scale); scaleErr != nil || err != nil || e.found.Growth != nil {
		return cmp.Or(scaleErr, err)
	}
	if least := e.failures(isCostly); len(least) > 0 {
		e.found.Counterexample, err = shrunk{runResult: least[0]}.counterexample()
		return err
	}
	e.notice("explain.nothing-slow")
	return nil
}

// measureScale runs a scale's steps until one passes a limit, and records the growth. If the very first step passes the
// limit, there is no growth to show, and the run is only added to the history.
func (e *explainer) measureScale(ctx context.Context, scale problem.Scale) error {
	growth := report.Growth{
		Title: scale.Title, Axis: scale.Axis, Sketch: string(scale.Sketch),
		LimitMillis: e.limits.CPU(e.program.TimeFactor()).Milliseconds(), LimitKiB: int64(e.limits.MemoryMiB) << 10,
	}
	for i, step := range scale.Steps {
		if e.budgetSpent() {
			return nil
		}
		input := step.Input()
		if input == nil {
			return nil
		}
		t, err := e.measure(ctx, input)
		if err != nil || t.Verdict == "" {
			return err
		}
		growth.Points = append(growth.Points, report.GrowthPoint{
			Value: step.Value, Verdict: t.Verdict, Usage: t.Usage, ReferenceMicros: t.solveTime.Microseconds(),
		})
		if !isCostly(t) {
			continue
		}
		if i == 0 {
			e.history = append(e.history, t)
			return nil
		}
		growth.Verdict, e.found.Growth, e.found.Diagnosis = t.Verdict, &growth, &report.Diagnosis{ID: scale.ID}
		if t.Verdict == problem.MemoryLimit {
			e.found.Diagnosis.ID = memoryGrows
		}
		e.found.Counterexample, err = shrunk{runResult: t}.counterexample()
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
	if err := e.adoptIfCostly(ctx, best); err != nil || e.found.Counterexample == nil {
		return err
	}
	e.found.Diagnosis = &report.Diagnosis{ID: neverEnds}
	if e.found.Counterexample.Verdict == problem.MemoryLimit {
		e.found.Diagnosis.ID = endlessMemory
	}
	return nil
}

// adoptIfCostly makes the input the counterexample if the program exceeds the problem's full limits on it. The search
// used lower ones.
func (e *explainer) adoptIfCostly(ctx context.Context, s shrunk) (err error) {
	if s.runResult, err = e.measure(ctx, s.input); err == nil && isCostly(s.runResult) {
		e.found.Counterexample, err = s.counterexample()
	}
	return err
}

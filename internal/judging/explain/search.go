package explain

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"judge/internal/base/message"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
)

const (
	// enoughStarts is how many failures the search looks for, since shrinking any one of them may stop at a large
	// input.
	enoughStarts = 3
	// smallInputCount is how many small inputs are generated before larger ones, for a problem that is a problem.Prober.
	smallInputCount = 160
	// unprobedInputCount is that number for any other problem. It is lower, since each input then takes several sandboxed
	// programs to make and answer.
	unprobedInputCount = 60
	// freshSeeds is the first seed for generated inputs. It is far from any that a suite would use, so that no hidden
	// test is generated again.
	freshSeeds = 4 << 32
)

// inputSpec describes one input to generate.
type inputSpec struct {
	family string
	size   int
}

// smallInputs takes the families in turn, with sizes that rise from their least to their default. If the problem has
// probes, those have covered the smallest sizes.
func smallInputs(families []problem.Family, probed bool) []inputSpec {
	var specs []inputSpec
	count, skipped := unprobedInputCount, 0
	if probed {
		count, skipped = smallInputCount, 2
	}
	for i := range count {
		f := families[i%len(families)]
		specs = append(specs, inputSpec{f.Name, min(f.DefaultSize, f.MinSize+skipped+(f.DefaultSize-f.MinSize)*i*i/(count*count))})
	}
	return specs
}

// growingInputs doubles the size of each family up to its largest, which it tries several times.
func growingInputs(families []problem.Family, triesAtLargest int) []inputSpec {
	var specs []inputSpec
	for _, f := range families {
		for size := max(1, f.DefaultSize); size < f.MaxSize; size *= 2 {
			specs = append(specs, inputSpec{f.Name, size}, inputSpec{f.Name, size})
		}
		specs = append(specs, slices.Repeat([]inputSpec{{f.Name, f.MaxSize}}, triesAtLargest)...)
	}
	slices.SortStableFunc(specs, func(a, b inputSpec) int { return a.size - b.size })
	return specs
}

// search tries fresh inputs, from small to large, until some fail in the wanted way. None of them is derived from a
// hidden test. The failures are left in the history. family is that of the failed test, or empty.
func (r *budgetedRunner) search(ctx context.Context, wanted func(runResult) bool, family string, seed uint64) error {
	prober, probed := r.task.(problem.Prober)
	if probed {
		if _, err := r.tryAll(ctx, prober.Probes()); err != nil {
			return err
		}
	}
	generator, ok := r.task.(problem.Generator)
	if !ok {
		return nil
	}
	families := generator.Families()
	own := slices.DeleteFunc(slices.Clone(families), func(f problem.Family) bool { return f.Name != family })
	for i, stage := range []struct {
		specs  []inputSpec
		enough int
	}{{smallInputs(families, probed), enoughStarts}, {growingInputs(own, 4), 1}, {growingInputs(families, 1), 1}} {
		satisfied := func(runResult) bool { return len(r.failures(wanted)) >= stage.enough }
		if satisfied(runResult{}) {
			continue
		}
		var failure error
		_, _, err := r.first(ctx, r.generated(ctx, generator, stage.specs, freshSeeds+seed+uint64(i)<<16, &failure), satisfied)
		if err != nil || failure != nil {
			return cmp.Or(err, failure)
		}
	}
	return nil
}

func (r *budgetedRunner) generated(ctx context.Context, generator problem.Generator, specs []inputSpec, seed uint64, failure *error) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, d := range specs {
			var input []byte
			var err error
			r.spent += grade.WorkingTime(ctx, func(ctx context.Context) { input, err = generator.Generate(ctx, d.family, seed+uint64(i), d.size) })
			if refusal, refused := errors.AsType[message.Message](err); refused {
				r.countRefusal(refusal)
			}
			if *failure = unlessRefused(err); *failure != nil || r.budgetSpent() || err == nil && !yield(input) {
				return
			}
		}
	}
}

// failures lists the results in the history that are wanted.
func (r *budgetedRunner) failures(wanted func(runResult) bool) []runResult {
	var found []runResult
	for _, t := range r.history {
		if wanted(t) {
			found = append(found, t)
		}
	}
	return found
}

package explain

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"judge/internal/value/problem"
)

const (
	// enoughStarts is how many failures the search looks for, since shrinking any one of them may stop at a large
	// input.
	enoughStarts = 3
	// smallInputCount is how many small inputs are generated before larger ones.
	smallInputCount = 160
	// vettedInputCount is that number for a problem.Vetter. It is lower, since each input then takes several sandboxed
	// programs to make and answer.
	vettedInputCount = 60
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
func smallInputs(families []problem.Family, probed, vetted bool) []inputSpec {
	var specs []inputSpec
	count, skipped := smallInputCount, 0
	if probed {
		skipped = 2
	}
	if vetted {
		count = vettedInputCount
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

// lead is what a search knows of the test that the program failed. It is zero if the program has failed none.
type lead struct {
	known  bool
	family string
	// isLarge suggests a mistake that only a large input shows.
	isLarge bool
}

// search tries fresh inputs, from small to large, until some fail in the wanted way. None of them is derived from a
// hidden test. The failures are left in the history. A program that is known to fail is worth the whole budget, if the
// problem's inputs are not made by hand for its mistakes.
func (r *budgetedRunner) search(ctx context.Context, wanted func(runResult) bool, failed lead, seed uint64) error {
	s := &searcher{budgetedRunner: r, wanted: wanted, seed: freshSeeds + seed, favoursLarge: failed.isLarge}
	_, vetted := r.task.(problem.Vetter)
	prober, probed := r.task.(problem.Prober)
	if probed && vetted {
		// Each input is costly, and there is no Diagnoser that needs them all.
		if _, _, err := r.first(ctx, slices.Values(prober.Probes()), s.has(enoughStarts)); err != nil {
			return err
		}
	} else if probed {
		if _, err := r.tryAll(ctx, prober.Probes()); err != nil {
			return err
		}
	}
	if _, validates := r.task.(problem.Reducer); failed.known && vetted && validates {
		if err := s.tryConstants(ctx); err != nil {
			return err
		}
	}
	var generates bool
	if s.generator, generates = r.task.(problem.Generator); !generates {
		return nil
	}
	families := s.generator.Families()
	own := slices.DeleteFunc(slices.Clone(families), func(f problem.Family) bool { return f.Name != failed.family })
	if failed.known && r.coverage.Refused > r.coverage.Tried {
		// The validator asks for more than the format says, so it matters which families can satisfy it.
		return s.persist(ctx, families)
	}
	small := smallInputs(families, probed, vetted)
	if failed.isLarge && probed && vetted && !s.has(1)(runResult{}) {
		// The probes have passed, and persist tries further small inputs between the large ones.
		small = nil
	}
	if err := s.try(ctx, small, enoughStarts); err != nil {
		return err
	}
	if err := s.nextStage().try(ctx, growingInputs(own, 4), 1); err != nil {
		return err
	}
	if failed.known && vetted {
		return s.nextStage().persist(ctx, families)
	}
	return s.nextStage().try(ctx, growingInputs(families, 1), 1)
}

// searcher is one stage of a search.
type searcher struct {
	*budgetedRunner
	generator problem.Generator
	wanted    func(runResult) bool
	// seed is that of the next input.
	seed         uint64
	favoursLarge bool
}

func (s *searcher) nextStage() *searcher {
	const seedsOfStage = 1 << 16
	s.seed += seedsOfStage
	return s
}

func (s *searcher) has(enough int) func(runResult) bool {
	return func(runResult) bool { return len(s.failures(s.wanted)) >= enough }
}

// try runs the inputs in order, until there are enough failures.
func (s *searcher) try(ctx context.Context, specs []inputSpec, enough int) error {
	if s.has(enough)(runResult{}) {
		return nil
	}
	var failure error
	_, _, err := s.first(ctx, s.generated(ctx, s.generator, specs, s.seed, &failure), s.has(enough))
	return cmp.Or(err, failure)
}

func (r *budgetedRunner) generated(ctx context.Context, generator problem.Generator, specs []inputSpec, seed uint64, failure *error) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, d := range specs {
			var input made
			input, *failure = r.shortcuts.generate(ctx, generator, d, seed+uint64(i))
			if r.spent += input.waited; !input.refusal.IsZero() {
				r.countRefusal(input.refusal)
			}
			if *failure != nil || r.budgetSpent() || input.refusal.IsZero() && !yield(input.content) {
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

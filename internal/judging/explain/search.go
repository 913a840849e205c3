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
	// enoughStarts is how many failures the search looks for, since shrinking any one of them can stick.
	enoughStarts = 3
	// smallDraws is how many small inputs are generated before larger ones.
	smallDraws = 160
	// unprobedDraws is fewer, since each input then takes several programs to make and answer.
	unprobedDraws = 60
	// freshSeeds is far from any seed that a suite would use.
	freshSeeds = 4 << 32
)

// draw is one input to generate.
type draw struct {
	family string
	size   int
}

// smallInputs goes round the families, from their least sizes up to their usual ones. Probes, where there
// are any, have covered the very least.
func smallInputs(families []problem.Family, probed bool) []draw {
	var draws []draw
	count, skipped := unprobedDraws, 0
	if probed {
		count, skipped = smallDraws, 2
	}
	for i := range count {
		f := families[i%len(families)]
		draws = append(draws, draw{f.Name, min(f.DefaultSize, f.MinSize+skipped+(f.DefaultSize-f.MinSize)*i*i/(count*count))})
	}
	return draws
}

// growingInputs doubles the size of each family up to its largest, which it tries several times.
func growingInputs(families []problem.Family, triesAtLargest int) []draw {
	var draws []draw
	for _, f := range families {
		for size := max(1, f.DefaultSize); size < f.MaxSize; size *= 2 {
			draws = append(draws, draw{f.Name, size}, draw{f.Name, size})
		}
		draws = append(draws, slices.Repeat([]draw{{f.Name, f.MaxSize}}, triesAtLargest)...)
	}
	slices.SortStableFunc(draws, func(a, b draw) int { return a.size - b.size })
	return draws
}

// search tries inputs that owe nothing to a hidden test, from small to large, until some fail in the wanted
// way. The failures are left in the notebook. family is that of the failed test, or empty.
func (l *lab) search(ctx context.Context, wanted func(trial) bool, family string, seed uint64) error {
	prober, probed := l.task.(problem.Prober)
	if probed {
		if _, err := l.tryAll(ctx, prober.Probes()); err != nil {
			return err
		}
	}
	generator, ok := l.task.(problem.Generator)
	if !ok {
		return nil
	}
	families := generator.Families()
	own := slices.DeleteFunc(slices.Clone(families), func(f problem.Family) bool { return f.Name != family })
	for i, stage := range []struct {
		draws  []draw
		enough int
	}{{smallInputs(families, probed), enoughStarts}, {growingInputs(own, 4), 1}, {growingInputs(families, 1), 1}} {
		satisfied := func(trial) bool { return len(l.failures(wanted)) >= stage.enough }
		if satisfied(trial{}) {
			continue
		}
		var failure error
		_, _, err := l.first(ctx, l.generated(ctx, generator, stage.draws, freshSeeds+seed+uint64(i)<<16, &failure), satisfied)
		if err != nil || failure != nil {
			return cmp.Or(err, failure)
		}
	}
	return nil
}

func (l *lab) generated(ctx context.Context, generator problem.Generator, draws []draw, seed uint64, failure *error) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, d := range draws {
			var input []byte
			var err error
			l.spent += grade.WorkingTime(ctx, func(ctx context.Context) { input, err = generator.Generate(ctx, d.family, seed+uint64(i), d.size) })
			if refusal, refused := errors.AsType[message.Message](err); refused {
				l.countRefusal(refusal)
			}
			if *failure = unlessRefused(err); *failure != nil || l.budgetSpent() || err == nil && !yield(input) {
				return
			}
		}
	}
}

// failures lists the wanted trials so far.
func (l *lab) failures(wanted func(trial) bool) []trial {
	var found []trial
	for _, t := range l.notebook {
		if wanted(t) {
			found = append(found, t)
		}
	}
	return found
}

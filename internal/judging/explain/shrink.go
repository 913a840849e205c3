package explain

import (
	"context"
	"errors"
	"slices"
	"time"

	"judge/internal/value/problem"
)

const (
	mostStarts = 8
	// tinyInputBytes is the size of a counterexample that is small enough to stop at, once enoughStarts failures have
	// been shrunk, or the runs have taken longer than patience.
	tinyInputBytes = 28
	patience       = 8 * time.Second
)

// shrunk is a failure after shrinking.
type shrunk struct {
	runResult
	// minimal means that every reduction of it was tried. A problem need not list them all for a large input.
	minimal bool
}

func (r *budgetedRunner) compare(a, b runResult) int {
	if reducer, ok := r.task.(problem.Reducer); ok {
		return slices.Compare(reducer.Complexity(a.input), reducer.Complexity(b.input))
	}
	return len(a.input) - len(b.input)
}

// shrink takes the first reduction that still fails, again and again, until none does.
func (r *budgetedRunner) shrink(ctx context.Context, start runResult, wanted func(runResult) bool) (shrunk, error) {
	reducer, ok := r.task.(problem.Reducer)
	if !ok {
		return shrunk{runResult: start}, nil
	}
	for current := start; ; {
		next, found, err := r.first(ctx, reducer.Reductions(current.input), wanted)
		if !found {
			return shrunk{runResult: current, minimal: !errors.Is(err, errBudgetSpent) && len(current.input) <= smallInputBytes}, unlessSpent(err)
		}
		current = next
	}
}

// smallest shrinks several of the wanted failures in the history, and returns the smallest result.
func (r *budgetedRunner) smallest(ctx context.Context, wanted func(runResult) bool, starts int) (best shrunk, found bool, err error) {
	failures := r.failures(wanted)
	slices.SortStableFunc(failures, r.compare)
	for i, start := range failures[:min(len(failures), starts)] {
		enough := i >= enoughStarts || i > 0 && r.spent > patience
		if enough && len(best.input) <= tinyInputBytes || i > 0 && len(start.input) > smallInputBytes {
			break
		}
		result, err := r.shrink(ctx, start, wanted)
		if err != nil {
			return shrunk{}, false, err
		}
		if !found || r.compare(result.runResult, best.runResult) < 0 {
			best, found = result, true
		}
	}
	return best, found, nil
}

package explain

import (
	"context"
	"errors"
	"slices"

	"judge/internal/value/problem"
)

const (
	mostStarts = 8
	// tinyInputBytes is small enough that more than enoughStarts starts are not worth their runs.
	tinyInputBytes = 28
)

// shrunk is a failure after shrinking.
type shrunk struct {
	trial
	// minimal means that every reduction of it was tried.
	minimal bool
}

func (l *lab) compare(a, b trial) int {
	if reducer, ok := l.task.(problem.Reducer); ok {
		return slices.Compare(reducer.Complexity(a.input), reducer.Complexity(b.input))
	}
	return len(a.input) - len(b.input)
}

// shrink takes the first reduction that still fails, again and again, until none does.
func (l *lab) shrink(ctx context.Context, start trial, wanted func(trial) bool) (shrunk, error) {
	reducer, ok := l.task.(problem.Reducer)
	if !ok {
		return shrunk{trial: start}, nil
	}
	for current := start; ; {
		next, found, err := l.first(ctx, reducer.Reductions(current.input), wanted)
		if !found {
			return shrunk{trial: current, minimal: !errors.Is(err, errBudgetSpent)}, unlessSpent(err)
		}
		current = next
	}
}

// smallest shrinks several of the wanted failures in the notebook and keeps the best result.
func (l *lab) smallest(ctx context.Context, wanted func(trial) bool, starts int) (best shrunk, found bool, err error) {
	failures := l.failures(wanted)
	slices.SortStableFunc(failures, l.compare)
	for i, start := range failures[:min(len(failures), starts)] {
		if i >= enoughStarts && len(best.input) <= tinyInputBytes || i > 0 && len(start.input) > smallInputBytes {
			break
		}
		result, err := l.shrink(ctx, start, wanted)
		if err != nil {
			return shrunk{}, false, err
		}
		if !found || l.compare(result.trial, best.trial) < 0 {
			best, found = result, true
		}
	}
	return best, found, nil
}

package explain

import (
	"context"

	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func (e *explainer) diagnose(ctx context.Context) (problem.Mistake, error) {
	diagnoser, ok := e.task.(problem.Diagnoser)
	if !ok {
		return nil, nil
	}
	mistake, err := diagnoser.Diagnose(func(inputs [][]byte) ([][]byte, error) { return e.observe(ctx, inputs) })
	return mistake, unlessSpent(err)
}

// attribute records the diagnosis, but only together with a counterexample whose output the mistake explains. It looks
// for another counterexample if the best one is not explained.
func (e *explainer) attribute(ctx context.Context, mistake problem.Mistake, best shrunk) (shrunk, error) {
	accountedFor := func(t runResult) bool {
		if t.Verdict != problem.WrongAnswer {
			return false
		}
		_, explains := mistake.Explains(t.input, t.Stdout)
		return explains
	}
	if !accountedFor(best.runResult) {
		other, found, err := e.smallest(ctx, accountedFor, enoughStarts)
		if !found {
			return best, err
		}
		best = shrunk{runResult: other.runResult}
	}
	picture, _ := mistake.Explains(best.input, best.Stdout)
	e.found.Diagnosis = &report.Diagnosis{ID: mistake.ID(), Picture: picture}
	return best, nil
}

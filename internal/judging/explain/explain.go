// Package explain finds out why a program failed: it searches for a small failing input, shrinks it, and asks
// the problem to name the mistake. It knows nothing of what any problem's inputs mean.
package explain

import (
	"bytes"
	"context"
	"fmt"

	"judge/internal/base/message"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	// confirmations is how many more times a counterexample is run before it is shown.
	confirmations = 2
	// maxShrunkBytes is the largest test that shrinking starts from.
	maxShrunkBytes = 2 << 20
)

// Explain looks into a program's failure on the test with the given number. It returns nil for a problem
// that cannot make and answer fresh inputs.
func Explain(ctx context.Context, program *grade.Program, task problem.Problem, number int, verdict problem.Verdict) (*report.Explanation, error) {
	solver, ok := task.(problem.Solver)
	tests := task.Suite().Tests
	if !ok || !program.Compiled() {
		return nil, nil
	}
	if number < 1 || number > len(tests) {
		return nil, fmt.Errorf("there is no test %d to explain", number)
	}
	_, generates := task.(problem.Generator)
	if _, reduces := task.(problem.Reducer); !generates && !reduces {
		return nil, nil
	}
	e := &explainer{lab: newLab(program, task, solver), test: tests[number-1], verdict: verdict}
	var err error
	if verdict == problem.TimeLimit || verdict == problem.MemoryLimit {
		err = e.explainCost(ctx)
	} else {
		err = e.explainWrong(ctx)
	}
	e.found.Effort = e.effort()
	return &e.found, err
}

// Challenge looks for a fresh input on which a program fails. Each seed tries other inputs. The
// explanation is never nil, and its Coverage says how much was checked.
func Challenge(ctx context.Context, program *grade.Program, task problem.Problem, seed uint64) (*report.Explanation, error) {
	solver, ok := task.(problem.Solver)
	_, generates := task.(problem.Generator)
	_, probes := task.(problem.Prober)
	switch {
	case !program.Compiled():
		return nothingChecked(message.New("coverage.not-compiled")), nil
	case !ok || !generates && !probes:
		return nothingChecked(message.New("coverage.no-inputs")), nil
	}
	e := &explainer{lab: newLab(program, task, solver), verdict: problem.WrongAnswer, seed: seed}
	err := e.searchForWrong(ctx)
	// The count is taken before shrinking, which makes invalid inputs as a matter of course.
	e.found.Coverage = new(e.coverage)
	if e.coverage.Tried+e.coverage.Refused == 0 {
		e.found.Coverage.Cause = message.New("coverage.out-of-time")
	}
	if err == nil {
		err = e.chooseCounterexample(ctx)
	}
	if costly := e.failures(isCostly); err == nil && e.found.Counterexample == nil && len(costly) > 0 {
		err = e.adoptIfCostly(ctx, shrunk{trial: costly[0]})
	}
	e.found.Effort = e.effort()
	return &e.found, err
}

func nothingChecked(cause message.Message) *report.Explanation {
	return &report.Explanation{Coverage: &report.Coverage{Cause: cause}}
}

type explainer struct {
	*lab
	// test and verdict are the failure to explain.
	test    problem.Test
	verdict problem.Verdict
	seed    uint64
	found   report.Explanation
	varies  bool
}

func isWrong(t trial) bool {
	return t.Verdict == problem.WrongAnswer || t.Verdict == problem.RuntimeError || t.Verdict == problem.OutputLimit
}

func hasVerdict(verdict problem.Verdict) func(trial) bool {
	return func(t trial) bool { return t.Verdict == verdict }
}

func (e *explainer) notice(id string) { e.found.Notices = append(e.found.Notices, message.New(id)) }

func (e *explainer) testInput(ctx context.Context) ([]byte, error) {
	c, err := e.test.Load(ctx)
	if err != nil {
		return nil, err
	}
	return c.Input.Head(maxShrunkBytes + 1)
}

func (e *explainer) trySample(ctx context.Context) error {
	if !e.test.Sample {
		return nil
	}
	input, err := e.testInput(ctx)
	if err == nil && len(input) <= maxShrunkBytes {
		_, err = e.tryAll(ctx, [][]byte{input})
	}
	return err
}

func (e *explainer) explainWrong(ctx context.Context) error {
	if err := e.trySample(ctx); err != nil {
		return err
	}
	if err := e.searchForWrong(ctx); err != nil {
		return err
	}
	if err := e.chooseCounterexample(ctx); err != nil {
		return err
	}
	if e.found.Counterexample == nil {
		if err := e.shrinkFailedTest(ctx); err != nil {
			return err
		}
	}
	if e.varies {
		e.found.Diagnosis = nil
		e.notice("explain.varies")
	}
	return nil
}

func (e *explainer) searchForWrong(ctx context.Context) error {
	return e.withHalfBudget(func() error { return e.search(ctx, isWrong, e.test.Family, e.seed) })
}

// chooseCounterexample shrinks, diagnoses and confirms the failures that the search found, if there are any.
func (e *explainer) chooseCounterexample(ctx context.Context) error {
	if len(e.failures(isWrong)) == 0 {
		return nil
	}
	// The story is clearest when the counterexample fails in the way that the test did.
	wanted := hasVerdict(e.verdict)
	if len(e.failures(wanted)) == 0 || e.verdict == problem.OutputLimit {
		wanted = isWrong
	}
	mistake, err := e.diagnose(ctx)
	if err != nil {
		return err
	}
	best, _, err := e.smallest(ctx, wanted, mostStarts)
	if err != nil {
		return err
	}
	if mistake != nil && e.verdict != problem.RuntimeError {
		if best, err = e.attribute(ctx, mistake, best); err != nil {
			return err
		}
	} else if id := formMistake(best.trial, e.notebook); id != "" && best.Verdict == problem.WrongAnswer {
		e.found.Diagnosis = &report.Diagnosis{ID: id}
	}
	e.found.Counterexample, err = e.confirm(ctx, best)
	return err
}

func (e *explainer) diagnose(ctx context.Context) (problem.Mistake, error) {
	diagnoser, ok := e.task.(problem.Diagnoser)
	if !ok {
		return nil, nil
	}
	mistake, err := diagnoser.Diagnose(func(inputs [][]byte) ([][]byte, error) { return e.observe(ctx, inputs) })
	return mistake, unlessSpent(err)
}

// attribute names the mistake only beside a counterexample that it accounts for.
func (e *explainer) attribute(ctx context.Context, mistake problem.Mistake, best shrunk) (shrunk, error) {
	accountedFor := func(t trial) bool {
		if t.Verdict != problem.WrongAnswer {
			return false
		}
		_, explains := mistake.Explains(t.input, t.Stdout)
		return explains
	}
	if !accountedFor(best.trial) {
		other, found, err := e.smallest(ctx, accountedFor, enoughStarts)
		if !found {
			return best, err
		}
		best = shrunk{trial: other.trial}
	}
	picture, _ := mistake.Explains(best.input, best.Stdout)
	e.found.Diagnosis = &report.Diagnosis{ID: mistake.ID(), Picture: picture}
	return best, nil
}

// confirm runs the input again. A program that then behaves differently is told so, and its failing run stands.
func (e *explainer) confirm(ctx context.Context, s shrunk) (*report.Counterexample, error) {
	for range confirmations {
		again, err := e.measure(ctx, s.input)
		if err != nil {
			return nil, err
		}
		e.varies = e.varies || again.Verdict != s.Verdict || s.Verdict == problem.WrongAnswer && !bytes.Equal(again.Stdout, s.Stdout)
	}
	return s.counterexample()
}

func (s shrunk) counterexample() (*report.Counterexample, error) {
	evidence, err := s.Evidence(s.asCase())
	return &report.Counterexample{Verdict: s.Verdict, Input: string(s.input), Evidence: *evidence, Minimal: s.minimal}, err
}

// shrinkFailedTest is the last resort, and its result is for instructors.
func (e *explainer) shrinkFailedTest(ctx context.Context) error {
	input, err := e.testInput(ctx)
	if err != nil {
		return err
	}
	if _, generates := e.task.(problem.Generator); generates {
		e.notice("explain.only-hidden")
	}
	if _, reduces := e.task.(problem.Reducer); !reduces || len(input) > maxShrunkBytes {
		return nil
	}
	start, err := e.measure(ctx, input)
	if err != nil || !isWrong(start) {
		// A package's own answer or checker arguments can be stricter than those for a fresh input.
		if _, vetted := e.task.(problem.Vetter); !vetted {
			e.varies, e.found.Notices = true, nil
		}
		return err
	}
	best, err := e.shrink(ctx, start, isWrong)
	if err != nil {
		return err
	}
	e.found.FromHidden, err = best.counterexample()
	return err
}

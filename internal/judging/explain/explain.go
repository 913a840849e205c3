// Package explain finds out why a program failed. It knows nothing of what any problem's inputs mean, and uses
// whichever optional interfaces of package problem the problem has.
//
// For a wrong answer or a crash, it searches fresh inputs from small to large until some fail (search.go), shrinks
// those (shrink.go), asks the problem to name the mistake, and runs the best counterexample again to confirm it. For a
// program that passed the limit on time or memory, it measures the cost on growing inputs (cost.go). All runs share one
// budget (runner.go), and an input on which the problem's own solutions disagree is discarded (fairness.go). A hidden test
// is shrunk only if nothing else fails, and that result is shown to staff alone. To be quick, the search runs
// many inputs in one process and reuses what other students' searches have worked out (shortcuts.go).
//
// A wrong program is then compared with the solutions of the mistakes that an instructor has named (match.go), on
// inputs that are chosen once for each version of the problem (panel.go), and within a budget of its own (subject.go).
package explain

import (
	"bytes"
	"cmp"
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

// Explain looks into a program's failure on the test with the given number. It returns nil if the problem cannot make
// and answer fresh inputs, the test is a hidden one, and no named mistake fits.
func Explain(ctx context.Context, program *grade.Program, task problem.Problem, number int, verdict problem.Verdict) (*report.Explanation, error) {
	return explain(ctx, program, task, number, verdict, false)
}

// ForClass is Explain for one program among many. It also records the program's Behaviour, which takes more runs.
func ForClass(ctx context.Context, program *grade.Program, task problem.Problem, number int, verdict problem.Verdict) (*report.Explanation, error) {
	return explain(ctx, program, task, number, verdict, true)
}

func explain(ctx context.Context, program *grade.Program, task problem.Problem, number int, verdict problem.Verdict, forClass bool) (*report.Explanation, error) {
	tests := task.Suite().Tests
	if !program.Compiled() {
		return nil, nil
	}
	if number < 1 || number > len(tests) {
		return nil, fmt.Errorf("there is no test %d to explain", number)
	}
	solver, _ := task.(problem.Solver)
	return withShortcuts(ctx, newBudgetedRunner(program, task, solver), func(r *budgetedRunner) (*report.Explanation, error) {
		e := &explainer{budgetedRunner: r, test: tests[number-1], verdict: verdict, testNumber: number, forClass: forClass}
		return e.explain(ctx)
	})
}

func (e *explainer) explain(ctx context.Context) (*report.Explanation, error) {
	_, generates := e.task.(problem.Generator)
	_, reduces := e.task.(problem.Reducer)
	var err error
	searches, passedLimit := e.solver != nil && (generates || reduces), e.verdict == problem.TimeLimit || e.verdict == problem.MemoryLimit
	switch {
	case searches && generates && passedLimit && !e.interactive():
		// Time and memory can be measured only in a run of its own.
		e.shortcuts.stopSharing()
		err = e.explainCost(ctx)
	case searches && !passedLimit:
		err = e.explainWrong(ctx)
	}
	if err == nil {
		err = e.examineShownRun(ctx)
	}
	if !searches && !e.test.Sample && e.found.Diagnosis == nil && e.found.Behaviour == nil {
		return nil, err
	}
	e.found.Effort, e.found.Discarded = e.effort(), e.discarded
	return &e.found, err
}

// examineShownRun names the mistake or a slip in the output, and finds the line, for the run that the student sees: the one on the
// counterexample, or else the one on the failed sample.
func (e *explainer) examineShownRun(ctx context.Context) (err error) {
	if e.shown.Verdict == "" && e.test.Sample {
		if e.shown, err = e.runSample(ctx); err != nil {
			return err
		}
	}
	// Finding the line is mostly one compile, which leaves a slot free.
	err = e.inParallel(ctx, 2, func(ctx context.Context, i int) (err error) {
		if i == 0 {
			return e.matchMistakes(ctx)
		}
		if e.shown.Verdict != "" && e.shown.Verdict != problem.Accepted {
			e.found.Location, err = e.locate(ctx, e.shown)
		}
		return err
	})
	if err != nil {
		return err
	}
	// A function prints no output, so it makes no slip in one.
	if _, calls := e.task.(problem.Caller); e.shown.Verdict == problem.WrongAnswer && e.found.Diagnosis == nil && !e.varies && !calls {
		if id := presentationMistake(e.shown, e.history); id != "" {
			e.found.Diagnosis = &report.Diagnosis{ID: id}
		}
	}
	return nil
}

// runSample runs the failed sample against its stored answer. The result has no verdict if the sample is too large.
func (e *explainer) runSample(ctx context.Context) (t runResult, err error) {
	c, err := e.test.Load(ctx)
	if err != nil {
		return t, err
	}
	if t.input, err = c.Input.Head(maxShrunkBytes + 1); err != nil || len(t.input) > maxShrunkBytes {
		return t, err
	}
	if t.answer, err = c.Answer.Head(keptOutputBytes); err != nil {
		return t, err
	}
	t.waited = grade.WorkingTime(ctx, func(ctx context.Context) { t.Outcome, err = e.program.Try(ctx, e.task, c, e.limits) })
	e.charge(t)
	return t, err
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
	return withShortcuts(ctx, newBudgetedRunner(program, task, solver), func(r *budgetedRunner) (*report.Explanation, error) {
		e := &explainer{budgetedRunner: r, verdict: problem.WrongAnswer, seed: seed}
		return e.challenge(ctx)
	})
}

func (e *explainer) challenge(ctx context.Context) (*report.Explanation, error) {
	err := e.searchForWrong(ctx)
	// The count is taken before shrinking, because shrinking makes many invalid inputs that say nothing about the
	// generator.
	e.found.Coverage = new(e.coverage)
	if e.coverage.Tried+e.coverage.Refused == 0 {
		e.found.Coverage.Cause = message.New("coverage.out-of-time")
	}
	if err == nil {
		err = e.chooseCounterexample(ctx)
	}
	if costly := e.failures(isCostly); err == nil && e.found.Counterexample == nil && len(costly) > 0 {
		err = e.adoptIfCostly(ctx, shrunk{runResult: costly[0]})
	}
	e.found.Effort, e.found.Discarded = e.effort(), e.discarded
	return &e.found, err
}

func nothingChecked(cause message.Message) *report.Explanation {
	return &report.Explanation{Coverage: &report.Coverage{Cause: cause}}
}

type explainer struct {
	*budgetedRunner
	// test and verdict are the failure to explain.
	test    problem.Test
	verdict problem.Verdict
	seed    uint64
	found   report.Explanation
	// shown is the run whose evidence the student sees. It has no verdict until one is chosen.
	shown  runResult
	varies bool
	// testNumber is the test's place in the suite.
	testNumber int
	// forClass asks for the program's behaviour, even if there is no mistake to compare it with.
	forClass bool
}

func (r *budgetedRunner) interactive() bool {
	_, interacts := r.task.(problem.Interactor)
	return interacts
}

func isWrong(t runResult) bool {
	return t.Verdict == problem.WrongAnswer || t.Verdict == problem.RuntimeError || t.Verdict == problem.OutputLimit
}

func hasVerdict(verdict problem.Verdict) func(runResult) bool {
	return func(t runResult) bool { return t.Verdict == verdict }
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
	var failed lead
	if e.test.Load != nil {
		input, err := e.testInput(ctx)
		if err != nil {
			return err
		}
		failed = lead{known: true, family: e.test.Family, isLarge: len(input) > smallInputBytes}
	}
	return e.withHalfBudget(func() error {
		if err := e.trySample(ctx); err != nil {
			return err
		}
		return e.search(ctx, isWrong, failed, e.seed)
	})
}

// chooseCounterexample shrinks, diagnoses and confirms the failures that the search found, if there are any.
func (e *explainer) chooseCounterexample(ctx context.Context) error {
	if len(e.failures(isWrong)) == 0 {
		return nil
	}
	// Prefer a counterexample that fails in the same way as the test did, since that is the easiest to understand.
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
	if again, err := e.startsAgainIfDisputed(ctx, best.runResult); err != nil || again {
		if err = cmp.Or(err, e.searchForWrong(ctx)); err != nil {
			return err
		}
		return e.chooseCounterexample(ctx)
	}
	if mistake != nil && e.verdict != problem.RuntimeError {
		if best, err = e.attribute(ctx, mistake, best); err != nil {
			return err
		}
	}
	if best.runResult, err = e.confirm(ctx, best.runResult); err != nil {
		return err
	}
	e.shown = best.runResult
	e.found.Counterexample, err = e.counterexample(best)
	return err
}

// confirm runs a counterexample again in the ordinary way, and gives the run to show. If the program now behaves
// differently, that is noted for the student, and the run that failed is still the one shown. If a shortcut may be the
// cause, it fails, and the search starts again.
func (e *explainer) confirm(ctx context.Context, failed runResult) (runResult, error) {
	again := make([]runResult, confirmations)
	err := e.inParallel(ctx, len(again), func(ctx context.Context, i int) (err error) {
		again[i], err = e.run(grade.Afresh(ctx), failed.input, e.limits, nil)
		return err
	})
	if err != nil {
		return failed, err
	}
	for _, t := range again {
		e.charge(t)
		if t.Verdict == failed.Verdict && (t.Verdict != problem.WrongAnswer || bytes.Equal(t.Stdout, failed.Stdout)) {
			continue
		}
		if e.shortcuts != nil && !bytes.Equal(t.answer, failed.answer) {
			return failed, errMisledByProblem
		}
		if failed.Shared {
			return failed, errMisledByProgram
		}
		e.varies = true
	}
	if e.varies {
		return failed, nil
	}
	return again[0], nil
}

func (r *budgetedRunner) counterexample(s shrunk) (*report.Counterexample, error) {
	evidence, err := s.Evidence(r.caseOf(s.runResult))
	return &report.Counterexample{Verdict: s.Verdict, Input: string(s.input), Evidence: *evidence, Minimal: s.minimal, ForInteractor: r.interactive()}, err
}

// shrinkFailedTest shrinks the failed test itself, when no fresh input fails. That test may be hidden, so the result is
// for staff only.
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
	// What is left of a hidden test is still a secret.
	e.shortcuts.stop()
	start, err := e.measure(ctx, input)
	if err != nil || !isWrong(start) {
		// The test no longer fails. That shows a program that varies only if the problem is not an imported one, whose
		// stored answer or checker arguments can be stricter than those for a fresh input.
		if _, vetted := e.task.(problem.Vetter); !vetted {
			e.varies, e.found.Notices = true, nil
		}
		return err
	}
	best, err := e.shrink(ctx, start, isWrong)
	if err != nil {
		return err
	}
	e.found.FromHidden, err = e.counterexample(best)
	return err
}

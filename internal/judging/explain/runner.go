package explain

import (
	"context"
	"crypto/sha256"
	"errors"
	"iter"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"judge/internal/base/message"
	"judge/internal/base/panics"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// The budget of one explanation. Time spent waiting for a slot does not count.
const (
	maxRuns = 2000
	// maxTimeLimits is the running time allowed, in multiples of the language's time limit. It is at least leastTime,
	// since a problem's own programs take no less for a short limit.
	maxTimeLimits = 15
	leastTime     = 30 * time.Second
)

const (
	// smallInputBytes is the size up to which an input gets a quarter of the time limit while searching.
	smallInputBytes = 4 << 10
	// On such an input, the reference gets hurryFactor times as long as its quickest answer to one so far, and at least
	// leastHurry. It may never end on an input that breaks a rule which the validator does not check.
	hurryFactor, leastHurry = 8, 500 * time.Millisecond
	// keptOutputBytes is how much of a run's output stays in memory.
	keptOutputBytes = 256 << 10
)

var errBudgetSpent = errors.New("the explanation's budget is spent")

// runResult is one run of the program on one input. It has no verdict if the problem refused the input.
type runResult struct {
	grade.Outcome
	input, answer []byte
	// solveTime is how long the answer took, perhaps in an earlier search. waited is all the working time that this one spent.
	solveTime, waited time.Duration
	// refusal says why the problem refused the input, if it did.
	refusal message.Message
}

// budgetedRunner runs one program on many inputs, within the budget of one explanation. It remembers the results, so
// that no input is run twice by a search.
type budgetedRunner struct {
	program *grade.Program
	task    problem.Problem
	solver  problem.Solver
	limits  problem.Limits
	// shortcuts is nil where every input has to be made, answered and run in the ordinary way.
	shortcuts *shortcuts

	verdicts map[[sha256.Size]byte]problem.Verdict
	// history holds, in order, the runs that had a small input or that failed.
	history []runResult
	runs    int
	spent   time.Duration
	began   time.Time
	// quickestAnswer is the least that the problem has taken to answer an input in a search, or 0 before the first.
	quickestAnswer time.Duration
	// budgetDivisor is 2 while only half of the budget may be used, and otherwise 1.
	budgetDivisor int
	// forgivenRuns and forgivenTime were used before the budget was renewed.
	forgivenRuns int
	forgivenTime time.Duration
	// coverage counts the different inputs that were run or refused so far.
	coverage report.Coverage
	// crossChecks means that every failure is put to the problem's other right solutions. discarded is the smallest valid
	// input on which they and the reference did not all agree.
	crossChecks bool
	discarded   *report.Discarded
	// discardedRun has all of that input, and its answer if it got one.
	discardedRun runResult
}

func newBudgetedRunner(program *grade.Program, task problem.Problem, solver problem.Solver) *budgetedRunner {
	return &budgetedRunner{
		program: program, task: task, solver: solver, limits: task.Suite().Limits,
		verdicts: map[[sha256.Size]byte]problem.Verdict{}, began: time.Now(), budgetDivisor: 1,
	}
}

func (r *budgetedRunner) effort() *report.Effort {
	return &report.Effort{Runs: r.runs, WallMillis: time.Since(r.began).Milliseconds()}
}

// run tries one input under the given limits, whatever is left of the budget. It takes the shortcuts, unless they are nil.
func (r *budgetedRunner) run(ctx context.Context, input []byte, limits problem.Limits, shortcuts *shortcuts) (runResult, error) {
	var hurry time.Duration
	if limits != r.limits && r.quickestAnswer > 0 {
		hurry = max(leastHurry, hurryFactor*r.quickestAnswer)
	}
	answer, err := shortcuts.answer(ctx, r.solver, input, hurry)
	t := runResult{input: input, answer: answer.content, solveTime: answer.took, waited: answer.waited, refusal: answer.refusal}
	if err != nil || !t.refusal.IsZero() {
		return t.unlessCheckerFailed(err)
	}
	t.waited += grade.WorkingTime(shortcuts.sharing(ctx), func(ctx context.Context) { t.Outcome, err = r.program.Try(ctx, r.task, r.caseOf(t), limits) })
	// A function's result cannot be read from its start alone.
	if _, calls := r.task.(problem.Caller); len(t.Stdout) > keptOutputBytes && (!calls || t.Verdict == problem.Accepted) {
		t.Stdout = slices.Clone(t.Stdout[:keptOutputBytes])
	}
	if err == nil && r.crossChecks && isWrong(t) {
		return r.crossCheck(ctx, t)
	}
	return t.unlessCheckerFailed(err)
}

// unlessCheckerFailed turns the run into a refusal if the checker could not judge it. Checkers often stop when the answer
// that they are given is impossible.
func (t runResult) unlessCheckerFailed(err error) (runResult, error) {
	if !errors.Is(err, problem.ErrCheckerFailed) {
		return t, err
	}
	return t.refusedWith(message.New("input.checker-failed", "Cause", err)), nil
}

// refusedWith drops what the program did, since that says nothing on an input that the problem refuses.
func (t runResult) refusedWith(refusal message.Message) runResult {
	return runResult{input: t.input, answer: t.answer, waited: t.waited, refusal: refusal}
}

func (r *budgetedRunner) caseOf(t runResult) problem.Case {
	return r.task.Suite().FreshCase(t.input, t.answer)
}

func (r *budgetedRunner) charge(t runResult) {
	r.runs++
	r.spent += t.waited
	r.noteIfDiscarded(t)
}

func (r *budgetedRunner) allowedTime() time.Duration {
	return max(leastTime, maxTimeLimits*r.limits.CPU(r.program.TimeFactor()))
}

// used is the time that has been spent, and for each run the time that is the same share of the budget. So many quick runs
// count like a few slow ones.
func (r *budgetedRunner) used() time.Duration {
	return r.spent + time.Duration(r.runs)*r.allowedTime()/maxRuns
}

func (r *budgetedRunner) budgetSpent() bool {
	return (r.runs-r.forgivenRuns)*r.budgetDivisor >= maxRuns || (r.spent-r.forgivenTime)*time.Duration(r.budgetDivisor) >= r.allowedTime()
}

// withHalfBudget runs a search with half of the budget, so that the rest is left for shrinking.
func (r *budgetedRunner) withHalfBudget(search func() error) error {
	r.budgetDivisor = 2
	defer func() { r.budgetDivisor = 1 }()
	return unlessSpent(search())
}

// measure runs an input in the ordinary way and under the problem's full limits, even if it has been run before.
func (r *budgetedRunner) measure(ctx context.Context, input []byte) (runResult, error) {
	t, err := r.run(grade.Afresh(ctx), input, r.limits, nil)
	r.charge(t)
	return t, err
}

func (r *budgetedRunner) cachedResult(input []byte) (runResult, bool) {
	verdict, known := r.verdicts[sha256.Sum256(input)]
	if !known {
		return runResult{}, false
	}
	if at := slices.IndexFunc(r.history, func(t runResult) bool { return string(t.input) == string(input) }); at >= 0 {
		return r.history[at], true
	}
	return runResult{input: input, Outcome: grade.Outcome{Verdict: verdict}}, true
}

// tryAll gives a result for each input. Inputs that have not been run before are run in parallel.
func (r *budgetedRunner) tryAll(ctx context.Context, inputs [][]byte) ([]runResult, error) {
	var results []runResult
	// The budget is checked between rounds. A round has a few runs for each slot, which keeps the slots busy.
	for round := range slices.Chunk(inputs, 4*r.program.Parallelism()) {
		if r.budgetSpent() {
			return nil, errBudgetSpent
		}
		roundResults, known := make([]runResult, len(round)), make([]bool, len(round))
		err := r.inParallel(ctx, len(round), func(ctx context.Context, i int) (err error) {
			if roundResults[i], known[i] = r.cachedResult(round[i]); !known[i] {
				roundResults[i], err = r.run(ctx, round[i], r.searchLimits(round[i]), r.shortcuts)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		for i, t := range roundResults {
			if !known[i] {
				r.record(t)
			}
		}
		results = append(results, roundResults...)
	}
	return results, nil
}

// inParallel calls work for each index below count, as many at once as can run. The first error or panic cancels the rest.
func (r *budgetedRunner) inParallel(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.program.Parallelism())
	for i := range count {
		group.Go(func() error { return panics.Catch(func() error { return work(ctx, i) }) })
	}
	return group.Wait()
}

func (r *budgetedRunner) searchLimits(input []byte) problem.Limits {
	limits := r.limits
	if len(input) <= smallInputBytes {
		limits.CPUMillis = max(limits.CPUMillis/4, min(limits.CPUMillis, 250))
	}
	return limits
}

func (r *budgetedRunner) record(t runResult) {
	r.charge(t)
	key := sha256.Sum256(t.input)
	switch _, repeated := r.verdicts[key]; {
	case repeated:
	case t.refusal.IsZero():
		r.coverage.Tried++
	default:
		r.countRefusal(t.refusal)
	}
	r.verdicts[key] = t.Verdict
	if t.refusal.IsZero() && (r.quickestAnswer == 0 || t.solveTime < r.quickestAnswer) {
		r.quickestAnswer = t.solveTime
	}
	if len(t.input) <= smallInputBytes || t.Verdict != problem.Accepted && t.Verdict != "" {
		r.history = append(r.history, t)
	}
}

func (r *budgetedRunner) countRefusal(cause message.Message) {
	if r.coverage.Refused++; r.coverage.Refused == 1 {
		r.coverage.Cause = cause
	}
}

// first finds the earliest input whose result is wanted. It reads only as many inputs ahead as can run at once.
func (r *budgetedRunner) first(ctx context.Context, inputs iter.Seq[[]byte], wanted func(runResult) bool) (runResult, bool, error) {
	next, stop := iter.Pull(inputs)
	defer stop()
	for {
		var batch [][]byte
		for len(batch) < r.program.Parallelism() {
			input, more := next()
			if !more {
				break
			}
			if t, known := r.cachedResult(input); !known || wanted(t) {
				batch = append(batch, input)
			}
		}
		results, err := r.tryAll(ctx, batch)
		if at := slices.IndexFunc(results, wanted); at >= 0 {
			return results[at], true, nil
		}
		if err != nil || len(batch) == 0 {
			return runResult{}, false, err
		}
	}
}

// observe runs inputs for a problem.Diagnoser, as a problem.Observer does.
func (r *budgetedRunner) observe(ctx context.Context, inputs [][]byte) ([][]byte, error) {
	results, err := r.tryAll(ctx, inputs)
	outputs := make([][]byte, len(results))
	for i, t := range results {
		switch {
		case t.Verdict == problem.WrongAnswer, t.Verdict == problem.Accepted && t.answer != nil:
			outputs[i] = t.Stdout
		case t.Verdict == problem.Accepted:
			// The history does not keep a large input that passed, so the right answer is given in place of its output.
			outputs[i], _ = r.solver.Solve(ctx, t.input)
		}
	}
	return outputs, err
}

// unlessRefused gives nil for an error that only says that the validator, generator or reference refused an input.
func unlessRefused(err error) error {
	if errors.As(err, new(message.Message)) {
		return nil
	}
	return err
}

// unlessSpent gives nil for errBudgetSpent, so that a search that runs out of budget ends with what it has found.
func unlessSpent(err error) error {
	if errors.Is(err, errBudgetSpent) {
		return nil
	}
	return err
}

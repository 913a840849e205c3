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
	// maxTimeLimits is the running time allowed, in multiples of the language's time limit.
	maxTimeLimits = 15
)

const (
	// smallInputBytes is the size up to which an input gets a quarter of the time limit while searching.
	smallInputBytes = 4 << 10
	// keptOutputBytes is how much of a run's output stays in memory.
	keptOutputBytes = 256 << 10
)

var errBudgetSpent = errors.New("the explanation's budget is spent")

// trial is one run of the program on one input. It has no verdict if the problem refused the input.
type trial struct {
	grade.Outcome
	input, answer []byte
	solveTime     time.Duration
	// refusal says why the problem refused the input, if it did.
	refusal message.Message
}

// lab runs one program on inputs, within the budget, and remembers what happened.
type lab struct {
	program *grade.Program
	task    problem.Problem
	solver  problem.Solver
	limits  problem.Limits

	verdicts map[[sha256.Size]byte]problem.Verdict
	// notebook holds, in order, the trials that were small or that failed.
	notebook []trial
	runs     int
	spent    time.Duration
	began    time.Time
	// thrift divides the budget.
	thrift int
	// coverage counts the different inputs that were run or refused so far.
	coverage report.Coverage
}

func newLab(program *grade.Program, task problem.Problem, solver problem.Solver) *lab {
	return &lab{
		program: program, task: task, solver: solver, limits: task.Suite().Limits,
		verdicts: map[[sha256.Size]byte]problem.Verdict{}, began: time.Now(), thrift: 1,
	}
}

func (l *lab) effort() *report.Effort {
	return &report.Effort{Runs: l.runs, WallMillis: time.Since(l.began).Milliseconds()}
}

// run tries one input under the given limits, whatever is left of the budget.
func (l *lab) run(ctx context.Context, input []byte, limits problem.Limits) (trial, error) {
	t := trial{input: input}
	var err error
	t.solveTime = grade.WorkingTime(ctx, func(ctx context.Context) { t.answer, err = problem.Answer(ctx, l.solver, input) })
	if err != nil {
		t.refusal, _ = errors.AsType[message.Message](err)
		return t, unlessRefused(err)
	}
	t.Outcome, err = l.program.Try(ctx, l.task, t.asCase(), limits)
	if len(t.Stdout) > keptOutputBytes {
		t.Stdout = slices.Clone(t.Stdout[:keptOutputBytes])
	}
	return t, err
}

func (t trial) asCase() problem.Case {
	return problem.Case{Input: problem.File{Content: t.input}, Answer: problem.File{Content: t.answer}}
}

func (l *lab) charge(t trial) {
	l.runs++
	l.spent += time.Duration(t.Usage.WallMillis)*time.Millisecond + t.solveTime
}

func (l *lab) budgetSpent() bool {
	return l.runs*l.thrift >= maxRuns || l.spent*time.Duration(l.thrift) >= maxTimeLimits*l.limits.CPU(l.program.TimeFactor())
}

// withHalfBudget runs a search that must leave something for shrinking.
func (l *lab) withHalfBudget(search func() error) error {
	l.thrift = 2
	defer func() { l.thrift = 1 }()
	return unlessSpent(search())
}

// measure is a fresh run under the problem's full limits.
func (l *lab) measure(ctx context.Context, input []byte) (trial, error) {
	t, err := l.run(ctx, input, l.limits)
	l.charge(t)
	return t, err
}

func (l *lab) recall(input []byte) (trial, bool) {
	verdict, known := l.verdicts[sha256.Sum256(input)]
	if !known {
		return trial{}, false
	}
	if at := slices.IndexFunc(l.notebook, func(t trial) bool { return string(t.input) == string(input) }); at >= 0 {
		return l.notebook[at], true
	}
	return trial{input: input, Outcome: grade.Outcome{Verdict: verdict}}, true
}

// tryAll gives a trial for each input, running at once those that are new.
func (l *lab) tryAll(ctx context.Context, inputs [][]byte) ([]trial, error) {
	var trials []trial
	// Rounds of a few runs for each slot keep the slots busy and the budget honoured.
	for round := range slices.Chunk(inputs, 4*l.program.Parallelism()) {
		if l.budgetSpent() {
			return nil, errBudgetSpent
		}
		results, known := make([]trial, len(round)), make([]bool, len(round))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(l.program.Parallelism())
		for i, input := range round {
			if results[i], known[i] = l.recall(input); !known[i] {
				group.Go(func() error {
					return panics.Catch(func() (err error) {
						results[i], err = l.run(ctx, input, l.searchLimits(input))
						return err
					})
				})
			}
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		for i, t := range results {
			if !known[i] {
				l.note(t)
			}
		}
		trials = append(trials, results...)
	}
	return trials, nil
}

func (l *lab) searchLimits(input []byte) problem.Limits {
	limits := l.limits
	if len(input) <= smallInputBytes {
		limits.CPUMillis = max(limits.CPUMillis/4, min(limits.CPUMillis, 250))
	}
	return limits
}

func (l *lab) note(t trial) {
	l.charge(t)
	key := sha256.Sum256(t.input)
	switch _, repeated := l.verdicts[key]; {
	case repeated:
	case t.refusal.IsZero():
		l.coverage.Tried++
	default:
		l.countRefusal(t.refusal)
	}
	l.verdicts[key] = t.Verdict
	if len(t.input) <= smallInputBytes || t.Verdict != problem.Accepted && t.Verdict != "" {
		l.notebook = append(l.notebook, t)
	}
}

func (l *lab) countRefusal(cause message.Message) {
	if l.coverage.Refused++; l.coverage.Refused == 1 {
		l.coverage.Cause = cause
	}
}

// first finds the earliest input whose trial is wanted. It takes only as many as can run at once.
func (l *lab) first(ctx context.Context, inputs iter.Seq[[]byte], wanted func(trial) bool) (trial, bool, error) {
	next, stop := iter.Pull(inputs)
	defer stop()
	for {
		var batch [][]byte
		for len(batch) < l.program.Parallelism() {
			input, more := next()
			if !more {
				break
			}
			if t, known := l.recall(input); !known || wanted(t) {
				batch = append(batch, input)
			}
		}
		trials, err := l.tryAll(ctx, batch)
		if at := slices.IndexFunc(trials, wanted); at >= 0 {
			return trials[at], true, nil
		}
		if err != nil || len(batch) == 0 {
			return trial{}, false, err
		}
	}
}

// observe is a problem.Observer.
func (l *lab) observe(ctx context.Context, inputs [][]byte) ([][]byte, error) {
	trials, err := l.tryAll(ctx, inputs)
	outputs := make([][]byte, len(trials))
	for i, t := range trials {
		switch {
		case t.Verdict == problem.WrongAnswer, t.Verdict == problem.Accepted && t.answer != nil:
			outputs[i] = t.Stdout
		case t.Verdict == problem.Accepted:
			// The notebook does not keep a large input that passed; the answer stands in for its output.
			outputs[i], _ = l.solver.Solve(ctx, t.input)
		}
	}
	return outputs, err
}

// unlessRefused passes over an input that the problem's own programs will not take.
func unlessRefused(err error) error {
	if errors.As(err, new(message.Message)) {
		return nil
	}
	return err
}

// unlessSpent lets a search end with what it has when the budget does.
func unlessSpent(err error) error {
	if errors.Is(err, errBudgetSpent) {
		return nil
	}
	return err
}

package explain

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"judge/internal/base/bounded"
	"judge/internal/base/resemblance"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
)

// The budget for comparing one program with others, which is apart from that of the search.
const (
	matchingRuns = 1000
	// The running time is matchingTime and matchingTimeLimits times the language's time limit.
	matchingTime       = 20 * time.Second
	matchingTimeLimits = 10
	// maxStoppedRuns is how often one program may pass a limit before it is given up.
	maxStoppedRuns = 6
)

const (
	// rememberedOutcomes is for each program. It has room for a panel, the scanned tests, and many students' own inputs.
	rememberedOutcomes = 1024
	outcomeBytes       = 300
)

var errUnusable = errors.New("the program cannot be compared with others")

// outcomes are one program's, by the trials' keys.
type outcomes = *lru.Cache[string, resemblance.Outcome]

func newOutcomes() (outcomes, error) { return lru.New[string, resemblance.Outcome](rememberedOutcomes) }

// knownOutcomes keeps what the solution of each named mistake did, so that it is not run again for each student.
var knownOutcomes = bounded.NewCache(64<<20, func(outcomes) int { return rememberedOutcomes * outcomeBytes })

// subject is a program that is being compared: the student's, or the solution of a named mistake.
type subject struct {
	// mistake is zero for the student's program.
	mistake problem.KnownMistake
	// program is nil until a solution has to be run.
	program *grade.Program
	seen    outcomes
	stopped atomic.Int32
}

// observer runs subjects on trials, within the budget for matching.
type observer struct {
	// explained has the student's program, the problem, and the runs of the search.
	explained *budgetedRunner
	runs      atomic.Int64
	spent     atomic.Int64
	compiled  []*grade.Program
}

func (o *observer) close() {
	for _, program := range o.compiled {
		program.Close()
	}
	o.explained.runs += int(o.runs.Load())
}

func (o *observer) allowedTime() time.Duration {
	return matchingTime + matchingTimeLimits*o.explained.limits.CPU(o.explained.program.TimeFactor())
}

// hasSpent reports whether the given share of the budget is used.
func (o *observer) hasSpent(share float64) bool {
	return float64(o.runs.Load()) >= share*matchingRuns || float64(o.spent.Load()) >= share*float64(o.allowedTime())
}

// studentSubject starts with what the search has already seen of the program.
func (o *observer) studentSubject() (*subject, error) {
	seen, err := newOutcomes()
	if err != nil {
		return nil, err
	}
	for _, t := range o.explained.history {
		if t.Verdict != "" && len(t.input) <= panelInputBytes && len(t.Stdout) < keptOutputBytes {
			seen.Add(digest(t.input), o.outcomeOf(t.Outcome))
		}
	}
	return &subject{program: o.explained.program, seen: seen}, nil
}

func (o *observer) solution(ctx context.Context, mistake problem.KnownMistake) (*subject, error) {
	seen, err := knownOutcomes.Get(ctx, append(versionOf(o.explained.task), mistake.ProgramKey()...), newOutcomes)
	return &subject{mistake: mistake, seen: seen}, err
}

func (o *observer) outcomeOf(run grade.Outcome) resemblance.Outcome {
	return outcomeOf(run, o.explained.task.Suite().Matching.Comparison)
}

// round is how many trials are worth asking for at once.
func (o *observer) round() int { return 4 * o.explained.program.Parallelism() }

// observe runs the subject on those of the trials that it has not been seen on. It fails with errBudgetSpent, or with
// errUnusable if the subject cannot be compiled here or keeps passing a limit.
func (o *observer) observe(ctx context.Context, s *subject, trials []trial) (resemblance.Behaviour, error) {
	var behaviour resemblance.Behaviour
	for round := range slices.Chunk(trials, o.round()) {
		results := make(resemblance.Behaviour, len(round))
		var unseen []int
		for i, t := range round {
			var known bool
			if results[i], known = s.seen.Get(t.outcomeKey()); !known {
				unseen = append(unseen, i)
			}
		}
		if len(unseen) > 0 {
			if err := o.prepare(ctx, s); err != nil {
				return nil, err
			}
		}
		err := o.explained.inParallel(ctx, len(unseen), func(ctx context.Context, i int) (err error) {
			results[unseen[i]], err = o.run(ctx, s, round[unseen[i]])
			return err
		})
		if err != nil {
			return nil, err
		}
		behaviour = append(behaviour, results...)
	}
	return behaviour, nil
}

// prepare compiles a solution. One that is refused must not cost the student their explanation.
func (o *observer) prepare(ctx context.Context, s *subject) error {
	if s.program == nil {
		program, err := o.explained.program.CompileCompanion(ctx, s.mistake.Code)
		if unlessRefused(err) != nil {
			return err
		}
		if err == nil {
			s.program, o.compiled = program, append(o.compiled, program)
		}
	}
	if s.program == nil || !s.program.Compiled() {
		slog.Warn("the solution of a named mistake cannot be compiled here", "mistake", s.mistake.Mistake.ID, "solution", s.mistake.Path())
		return errUnusable
	}
	return nil
}

// run does one trial, whether or not the subject has been seen on it.
func (o *observer) run(ctx context.Context, s *subject, t trial) (resemblance.Outcome, error) {
	switch {
	case o.hasSpent(1):
		return "", errBudgetSpent
	case s.stopped.Load() >= maxStoppedRuns:
		return "", errUnusable
	}
	c, err := t.load(ctx, o.explained.task)
	if err != nil {
		return "", err
	}
	limits := o.explained.limits
	if t.test == 0 {
		limits = o.explained.searchLimits(t.input)
	}
	if t.test == 0 && !t.shown {
		ctx = o.explained.shortcuts.sharing(ctx)
	}
	var result grade.Outcome
	o.runs.Add(1)
	o.spent.Add(int64(grade.WorkingTime(ctx, func(ctx context.Context) { result, err = s.program.Try(ctx, o.explained.task, c, limits) })))
	switch {
	case errors.Is(err, grade.ErrDiffersWhenShared):
		return "", err
	case err != nil && ctx.Err() == nil && s.mistake.Named():
		// A checker may break on a wrong solution's output, which is no reason to fail a student's explanation.
		slog.Warn("the solution of a named mistake cannot be judged", "mistake", s.mistake.Mistake.ID, "cause", err)
		return "", errUnusable
	case errors.Is(err, problem.ErrCheckerFailed) && t.test == 0:
		return resemblance.Unknown, nil
	case err != nil:
		return "", err
	}
	outcome := o.outcomeOf(result)
	if s.seen.Add(t.outcomeKey(), outcome); outcome == resemblance.Unknown {
		s.stopped.Add(1)
	}
	return outcome, nil
}

package explain

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"judge/internal/base/bounded"
	"judge/internal/base/message"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/report"
	"judge/sandbox"
)

const (
	// keptBytes is the room for inputs and answers, of all problems together, and maxKeptBytes the size of the largest.
	keptBytes, maxKeptBytes = 32 << 20, 2 << 20
)

// These say that an ordinary run contradicts what a shortcut gave, for the student's program or for the problem's own.
var (
	errMisledByProgram = errors.New("the program's shared run was not true")
	errMisledByProblem = errors.New("a shared or kept answer was not true")
)

// renamed has a new name for each version of a problem whose kept results have turned out to be untrue.
var renamed = bounded.NewCache(1<<20, func(string) int { return bounded.EntryBytes })

// versionOf names all that a problem's inputs, answers and solutions' outcomes depend on, for the caches that keep them.
func versionOf(task problem.Problem) []byte {
	key := []byte(task.Suite().Matching.Key)
	suffix, _ := renamed.Find(key)
	return append(key, suffix...)
}

// shortcuts are the two ways in which a search avoids starting programs. Its runs share processes, and it reuses the
// inputs and answers that searches for other students have made: the same problem gets the same first inputs every time.
// Every input and output that is shown is confirmed by ordinary runs. That the program passes other inputs, and so that a
// counterexample is the smallest, rests on shared runs, of which package grade checks a few. A nil *shortcuts takes none.
type shortcuts struct {
	// shared is nil once sharing has stopped.
	shared *grade.Sharing
	// version is empty if inputs and answers are not kept.
	version []byte
}

// withShortcuts lets an explanation take shortcuts. If they mislead it, it starts again without them.
func withShortcuts(ctx context.Context, r *budgetedRunner, explain func(*budgetedRunner) (*report.Explanation, error)) (*report.Explanation, error) {
	r.shortcuts = &shortcuts{shared: &grade.Sharing{}}
	// Other problems make and answer inputs without running a program.
	if _, runsPrograms := r.task.(problem.Vetter); runsPrograms {
		r.shortcuts.version = versionOf(r.task)
	}
	defer r.shortcuts.stop()
	found, err := explain(r)
	if err == nil {
		err = r.confirmDiscarded(ctx)
	}
	differs := errors.Is(err, grade.ErrDiffersWhenShared)
	switch {
	case errors.Is(err, errMisledByProblem), differs && !r.program.DiffersWhenShared():
		renamed.Put([]byte(r.task.Suite().Matching.Key), rand.Text())
	case !differs && !errors.Is(err, errMisledByProgram):
		return found, err
	}
	r.shortcuts.stop()
	again := newBudgetedRunner(r.program, r.task, r.solver)
	again.began, again.runs, again.forgivenRuns = r.began, r.runs, r.runs
	return explain(again)
}

// sharing gives a context under which runs may share a process.
func (s *shortcuts) sharing(ctx context.Context) context.Context {
	if s == nil || s.shared == nil {
		return ctx
	}
	return s.shared.Allow(ctx)
}

// stop ends both shortcuts.
func (s *shortcuts) stop() {
	if s.stopSharing(); s != nil {
		s.version = nil
	}
}

func (s *shortcuts) stopSharing() {
	if s != nil && s.shared != nil {
		s.shared.Close()
		s.shared = nil
	}
}

// made is an input or an answer that a problem made, or else its refusal to.
type made struct {
	content []byte
	refusal message.Message
	// took is the working time that making it took, and waited is the same, or 0 if it was found ready.
	took, waited time.Duration
}

var madeBefore = bounded.NewCache(keptBytes, func(m made) int { return len(m.content) + bounded.EntryBytes })

// recall gives what was made under a name before, or else makes it now. Two searches may both make it, since waiting for
// another student's would mean waiting for their turn.
func (s *shortcuts) recall(ctx context.Context, name []byte, work func(context.Context) ([]byte, error)) (m made, err error) {
	var key []byte
	if s != nil && len(s.version) > 0 {
		key = slices.Concat(s.version, name)
		if found, ok := madeBefore.Find(key); ok {
			found.waited = 0
			return found, nil
		}
	}
	m.took = grade.WorkingTime(ctx, func(ctx context.Context) { m.content, err = work(ctx) })
	m.waited = m.took
	m.refusal, _ = errors.AsType[message.Message](err)
	if err = unlessRefused(err); err == nil && key != nil && len(m.content) <= maxKeptBytes && !isForWantOfTime(m.refusal) {
		madeBefore.Put(key, m)
	}
	return m, err
}

// isForWantOfTime reports whether a refusal might not come again with more time, or on a less busy machine.
func isForWantOfTime(refusal message.Message) bool {
	end := sandbox.End(refusal.Args["End"])
	return refusal.ID == "input.reference-slow" || refusal.Args["Verdict"] == string(problem.TimeLimit) || end == sandbox.CPULimit || end == sandbox.WallLimit
}

func (s *shortcuts) generate(ctx context.Context, generator problem.Generator, spec inputSpec, seed uint64) (made, error) {
	return s.recall(ctx, fmt.Appendf(nil, "input %q %d %d", spec.family, spec.size, seed), func(ctx context.Context) ([]byte, error) {
		return generator.Generate(ctx, spec.family, seed, spec.size)
	})
}

// answer is problem.Answer, within the time hurry unless that is 0.
func (s *shortcuts) answer(ctx context.Context, solver problem.Solver, input []byte, hurry time.Duration) (made, error) {
	if hurrier, ok := solver.(problem.Hurrier); ok && hurry > 0 {
		solver = hurrier.Hurried(hurry)
	}
	return s.recall(ctx, []byte("answer "+digest(input)), func(ctx context.Context) ([]byte, error) {
		return problem.Answer(s.sharing(ctx), solver, input)
	})
}

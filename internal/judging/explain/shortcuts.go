package explain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"judge/internal/base/bounded"
	"judge/internal/base/message"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	// keptBytes is the room for inputs and answers, of all problems together, and maxKeptBytes the size of the largest.
	keptBytes, maxKeptBytes = 32 << 20, 2 << 20
	// entryBytes is about what keeping one takes beside its content.
	entryBytes = 400
)

var errMisled = errors.New("an ordinary run contradicts what a shortcut gave")

// shortcuts are the two ways in which a search avoids starting programs. Its runs share processes, and it reuses the
// inputs and answers that searches for other students have made: the same problem gets the same first inputs every time.
// Nothing that comes of them is shown unless ordinary runs confirm it. A nil *shortcuts takes none.
type shortcuts struct {
	// shared is nil once sharing has stopped.
	shared *grade.Sharing
	// version names all that inputs and answers depend on. It is "" if they are not worth keeping.
	version string
}

// withShortcuts lets an explanation take shortcuts. If they mislead it, it starts again without them.
func withShortcuts(r *budgetedRunner, explain func(*budgetedRunner) (*report.Explanation, error)) (*report.Explanation, error) {
	r.shortcuts = &shortcuts{shared: &grade.Sharing{}}
	// Other problems make and answer inputs without running a program.
	if _, runsPrograms := r.task.(problem.Vetter); runsPrograms {
		r.shortcuts.version = r.task.Suite().Matching.Key
	}
	defer r.shortcuts.stopSharing()
	found, err := explain(r)
	if !errors.Is(err, errMisled) && !errors.Is(err, grade.ErrDiffersWhenShared) {
		return found, err
	}
	r.shortcuts.stopSharing()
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

var madeBefore = bounded.NewCache(keptBytes, func(m made) int { return len(m.content) + entryBytes })

// recall gives what was made under a name before, or else makes it now. Two searches may both make it, since waiting for
// another student's would mean waiting for their turn.
func (s *shortcuts) recall(ctx context.Context, name []byte, work func(context.Context) ([]byte, error)) (m made, err error) {
	var key []byte
	if s != nil && s.version != "" {
		key = append([]byte(s.version), name...)
		if found, ok := madeBefore.Find(key); ok {
			found.waited = 0
			return found, nil
		}
	}
	m.took = grade.WorkingTime(ctx, func(ctx context.Context) { m.content, err = work(ctx) })
	m.waited = m.took
	m.refusal, _ = errors.AsType[message.Message](err)
	if err = unlessRefused(err); err == nil && key != nil && len(m.content) <= maxKeptBytes {
		madeBefore.Put(key, m)
	}
	return m, err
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
	// A refusal may only be for want of time.
	return s.recall(ctx, fmt.Appendf(nil, "answer %t %s", hurry > 0, digest(input)), func(ctx context.Context) ([]byte, error) {
		sharing := s.sharing(ctx)
		answer, err := problem.Answer(sharing, solver, input)
		// Staff are shown an input on which their reference fails.
		if refusal, _ := errors.AsType[message.Message](err); refusal.ID == "input.reference-failed" && sharing != ctx {
			return problem.Answer(ctx, solver, input)
		}
		return answer, err
	})
}

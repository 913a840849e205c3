package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"judge/internal/base/bounded"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
)

// What a panel holds at most. Every wrong program is run on all of it, so its inputs are small.
const (
	panelProbes = 60
	// panelFresh counts the probes too.
	panelFresh = 64
	// panelTests is lower than onlyTests, which is for a problem with no fresh inputs.
	panelTests      = 16
	onlyTests       = 40
	panelInputBytes = 16 << 10
	// scannedTests is how far into the suite tests are looked for.
	scannedTests = 200
	// panelTime bounds the making and answering of the fresh inputs, and panelHurry each program's run on one.
	panelTime, panelHurry = 30 * time.Second, 2 * time.Second
	// panelSeeds is far from the seeds of a suite and of a search.
	panelSeeds = 6 << 32
)

// trial is an input, with its answer, on which programs are compared.
type trial struct {
	// key is equal for equal trials.
	key string
	// test is a number in the suite, or 0 for a fresh input. A test is loaded for each run, so input and answer hold at
	// most its start.
	test          int
	input, answer []byte
	// shown means that the student sees this input, so that only an ordinary run will do.
	shown bool
}

// outcomeKey keeps the outcome of an ordinary run apart from that of a shared one.
func (t trial) outcomeKey() string {
	if t.shown {
		return "ordinary " + t.key
	}
	return t.key
}

func (t trial) small() bool { return len(t.input) <= smallInputBytes }

func freshTrial(input, answer []byte) trial {
	return trial{key: digest(input), input: input, answer: answer}
}

// testTrial reads all of the test's input, unless that is too large for a panel.
func testTrial(ctx context.Context, task problem.Problem, number int) (t trial, err error) {
	t = trial{key: task.Suite().Tests[number-1].Key, test: number}
	c, err := t.load(ctx, task)
	if err != nil {
		return t, err
	}
	if t.input, err = c.Input.Head(panelInputBytes + 1); err != nil {
		return t, err
	}
	t.answer, err = c.Answer.Head(panelInputBytes)
	return t, err
}

func (t trial) load(ctx context.Context, task problem.Problem) (problem.Case, error) {
	if t.test != 0 {
		return task.Suite().Tests[t.test-1].Load(ctx)
	}
	return task.Suite().FreshCase(t.input, t.answer), nil
}

// panel is the trials on which every wrong program of one version of a problem is run.
type panel []trial

// panels keeps each version's panel, since every fresh input costs runs of the generator, the validator and the
// reference.
var panels = bounded.NewCache(64<<20, func(p panel) (size int) {
	for _, t := range p {
		size += len(t.input) + len(t.answer)
	}
	return size
})

func (r *budgetedRunner) panel(ctx context.Context) (panel, error) {
	task := r.task
	return panels.Get(ctx, versionOf(task), func() (p panel, err error) {
		if r.solver != nil {
			if p, err = r.freshPanel(ctx); err != nil {
				return nil, err
			}
		}
		wanted, tests := len(p)+panelTests, task.Suite().Tests
		if len(p) == 0 {
			wanted = onlyTests
		}
		for i := 0; i < min(len(tests), scannedTests) && len(p) < wanted; i++ {
			t, err := testTrial(ctx, task, i+1)
			if err != nil {
				return nil, err
			}
			if len(t.input) <= panelInputBytes && !p.hasInput(t.input) {
				p = append(p, t)
			}
		}
		return p, nil
	})
}

func (p panel) hasInput(input []byte) bool {
	return slices.ContainsFunc(p, func(t trial) bool { return string(t.input) == string(input) })
}

// freshPanel answers the problem's probes, and then generated inputs. It leaves out those that the problem refuses.
func (r *budgetedRunner) freshPanel(ctx context.Context) (p panel, err error) {
	var spent atomic.Int64
	makers := panelInputs(r.task)
	trials := make([]*trial, len(makers))
	err = r.inParallel(ctx, len(makers), func(ctx context.Context, i int) error {
		if time.Duration(spent.Load()) > panelTime {
			return nil
		}
		t, took, err := r.panelTrial(ctx, makers[i])
		spent.Add(int64(took))
		if trials[i] = t; errors.Is(err, problem.ErrCheckerFailed) {
			return nil
		}
		return unlessRefused(err)
	})
	if err != nil {
		return nil, fmt.Errorf("choose the inputs that programs are compared on: %w", err)
	}
	for _, t := range trials {
		if t != nil && !p.hasInput(t.input) {
			p = append(p, *t)
		}
	}
	return p, nil
}

// panelTrial gives nil for an input that is refused, or that is too large for a panel with its answer.
func (r *budgetedRunner) panelTrial(ctx context.Context, makeInput func(context.Context) ([]byte, error)) (t *trial, took time.Duration, err error) {
	var input []byte
	took = grade.WorkingTime(ctx, func(ctx context.Context) { input, err = makeInput(ctx) })
	if err != nil || len(input) > panelInputBytes {
		return nil, took, err
	}
	answer, err := r.shortcuts.answer(ctx, r.solver, input, panelHurry)
	if err == nil && answer.refusal.IsZero() && len(answer.content) <= keptOutputBytes {
		t = new(freshTrial(input, answer.content))
	}
	return t, took + answer.waited, err
}

// panelInputs are the same each time. The families take turns, with sizes that rise to twice their default.
func panelInputs(task problem.Problem) (makers []func(context.Context) ([]byte, error)) {
	if prober, ok := task.(problem.Prober); ok {
		probes := prober.Probes()
		for _, probe := range probes[:min(len(probes), panelProbes)] {
			makers = append(makers, func(context.Context) ([]byte, error) { return probe, nil })
		}
	}
	generator, ok := task.(problem.Generator)
	if !ok {
		return makers
	}
	families, count := generator.Families(), panelFresh-len(makers)
	for i := 0; i < count && len(families) > 0; i++ {
		f := families[i%len(families)]
		size := min(f.MaxSize, f.MinSize+(2*f.DefaultSize-f.MinSize)*i*i/(count*count))
		makers = append(makers, func(ctx context.Context) ([]byte, error) {
			return generator.Generate(ctx, f.Name, panelSeeds+uint64(i), size)
		})
	}
	return makers
}

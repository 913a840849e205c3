package grade

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"judge/internal/judging/language"
	"judge/sandbox"
)

const (
	// An input or an output that is larger than this takes long enough to be worth a run of its own.
	maxSharedBytes = 64 << 10
	// sharedPatience is how long one input may take in a series. After that it gets an ordinary run, whose limits decide.
	sharedPatience = 500 * time.Millisecond
	// seriesLifetime is how long a series is used. It is short because one that waits holds memory and no slot.
	seriesLifetime = 10 * time.Second
	// A program may make a series fail toleratedFailures times, and once more for every resultsPerFailure results.
	toleratedFailures, resultsPerFailure = 2, 16
)

// checkedResults are those of a program's results in series that are compared with an ordinary run. The first is late
// enough to follow another input in its process.
var checkedResults = []int{3, 48, 384}

// ErrDiffersWhenShared means that a program's earlier shared runs cannot be trusted. It will get no more of them.
var ErrDiffersWhenShared = errors.New("the program behaves differently when its runs share a process")

// Sharing lets the runs of each program share a process, a sandbox.Series, where that saves starting an interpreter or a
// virtual machine. It is for one search, on inputs that are no secret. A run that a series cannot do, because the program
// exits, leaves a thread or a file, or is slow, is made in the ordinary way. Its zero value is ready to use. Close it.
type Sharing struct {
	mutex    sync.Mutex
	programs map[*build]*sharedProgram
}

// sharedProgram is one build's part of a Sharing, whose mutex guards it.
type sharedProgram struct {
	// release lets go of the build, whose files a series needs for longer than the Program that started it is open.
	release           func()
	idle              []runningSeries
	results, failures int
}

type runningSeries struct {
	*sandbox.Series
	began time.Time
}

type (
	sharingKey struct{}
	afreshKey  struct{}
)

// Allow lets every run under the returned context be shared, including those of the problem's own solutions.
func (s *Sharing) Allow(ctx context.Context) context.Context {
	return context.WithValue(ctx, sharingKey{}, s)
}

// Afresh makes every run under the returned context start its own interpreter, and not a template's fork. That shows a
// program whose result depends on what an interpreter draws at random.
func Afresh(ctx context.Context) context.Context { return context.WithValue(ctx, afreshKey{}, true) }

func startsAfresh(ctx context.Context) bool { return ctx.Value(afreshKey{}) != nil }

// Close ends the processes. No run may be in progress.
func (s *Sharing) Close() {
	var closing sync.WaitGroup
	for _, program := range s.programs {
		for _, series := range program.idle {
			closing.Go(series.Close)
		}
		defer program.release()
	}
	closing.Wait()
	s.programs = nil
}

// runOrShare runs a command in a slot that is already held, in a series if ctx allows that and it works.
func (p *Program) runOrShare(ctx context.Context, command sandbox.Command) (result sandbox.Result, shared bool, err error) {
	var number int
	if s, allowed := ctx.Value(sharingKey{}).(*Sharing); allowed && p.canShare(command.Stdin) {
		result, number = s.run(ctx, p, command)
	}
	if number > 0 && !slices.Contains(checkedResults, number) {
		return result, true, nil
	}
	ordinary, err := p.grader.box.Run(ctx, command)
	if err == nil && number > 0 && (ordinary.End != result.End || ordinary.ExitCode != result.ExitCode || !bytes.Equal(ordinary.Stdout, result.Stdout)) {
		p.build.differsInSeries.Store(true)
		err = ErrDiffersWhenShared
	}
	return ordinary, false, err
}

func (p *Program) canShare(input sandbox.Input) bool {
	return p.build.toolchain.RunsInSeries() && !p.build.differsInSeries.Load() && input.Path == "" && len(input.Content) <= maxSharedBytes
}

// run gives a series' result, and its number among the program's. The number is 0 if there is no result.
func (s *Sharing) run(ctx context.Context, p *Program, command sandbox.Command) (result sandbox.Result, number int) {
	series, worthTrying := s.take(p)
	if !worthTrying {
		return result, 0
	}
	var err error
	if series.Series != nil && time.Since(series.began) > seriesLifetime {
		series.Close()
		series.Series = nil
	}
	if series.Series == nil {
		if series, err = p.startSeries(ctx, command.Limits); err != nil {
			return result, s.noteFailure(ctx, p, err)
		}
	}
	result, err = series.Next(ctx, command.Stdin.Content, min(sharedPatience, command.Limits.CPU))
	if err == nil && p.build.Program.RanOutOfMemory(result, command.Limits.MemoryBytes) {
		err = errors.New("the program ran out of memory")
	}
	if err != nil {
		series.Close()
		return result, s.noteFailure(ctx, p, err)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	program := s.programs[p.build]
	program.idle, program.results = append(program.idle, series), program.results+1
	return result, program.results
}

// take gives an idle series if there is one. It is false for a program that has made too many fail.
func (s *Sharing) take(p *Program) (series runningSeries, worthTrying bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	program := s.programs[p.build]
	if program == nil {
		held := p.grader.builds.claim(p.build.toolchain, p.build.key, false)
		program = &sharedProgram{release: func() { p.grader.builds.release(held) }}
		if s.programs == nil {
			s.programs = map[*build]*sharedProgram{}
		}
		s.programs[p.build] = program
	}
	if program.failures > toleratedFailures+program.results/resultsPerFailure {
		return series, false
	}
	if last := len(program.idle) - 1; last >= 0 {
		series, program.idle = program.idle[last], program.idle[:last]
	}
	return series, true
}

// noteFailure does not count a run that was cancelled or preempted. It returns the number of no result.
func (s *Sharing) noteFailure(ctx context.Context, p *Program, cause error) int {
	if ctx.Err() == nil {
		slog.Debug("a run cannot be shared", "language", p.build.toolchain.ID(), "cause", cause)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.programs[p.build].failures++
	}
	return 0
}

func (p *Program) startSeries(ctx context.Context, ofOneRun sandbox.Limits) (runningSeries, error) {
	// These end a series that nobody comes back to, a little after it has stopped being used.
	const allowed = seriesLifetime + 2*sharedPatience
	command, err := p.grader.languages.SeriesCommand(ctx, p.build.Program, language.Limits{
		CPU: 2 * allowed, Wall: allowed, MemoryBytes: ofOneRun.MemoryBytes, OutputBytes: min(maxSharedBytes, ofOneRun.OutputBytes),
	})
	if err != nil {
		return runningSeries{}, err
	}
	series := runningSeries{began: time.Now()}
	series.Series, err = p.grader.box.StartSeries(ctx, command)
	return series, err
}

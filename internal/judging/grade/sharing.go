package grade

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"judge/sandbox"
)

const (
	// An input or an output that is larger than this takes long enough to be worth a run of its own.
	maxSharedBytes = 64 << 10
	// idleSeriesPerSlot has room for a student's program, the reference and one more.
	idleSeriesPerSlot = 3
	// A program's first result in a used series is compared with an ordinary run, and then another whenever the number of
	// its results has grown by checkFactor.
	checkFactor = 12
	// A program may make a series fail toleratedFailures times, and once more for every resultsPerFailure results.
	toleratedFailures, resultsPerFailure = 2, 16
)

// ErrDiffersWhenShared means that a program's earlier shared runs cannot be trusted. It will get no more of them.
var ErrDiffersWhenShared = errors.New("the program behaves differently when its runs share a process")

// Sharing lets the runs of each program share a process, a sandbox.Series, where that saves starting an interpreter or a
// virtual machine. It is for one search, on inputs that are no secret. A run that a series cannot do, because the program
// halts, leaves a thread or a file, or is slow, is made in the ordinary way. Its zero value is ready to use. Close it.
type Sharing struct {
	mutex    sync.Mutex
	programs map[*build]*sharedProgram
}

// sharedProgram is one build's record in a Sharing.
type sharedProgram struct {
	grader *Grader
	// nextCheck is the number of results at which one is next compared with an ordinary run.
	results, failures, nextCheck atomic.Int64
}

func (s *sharedProgram) failsTooOften() bool {
	return s.failures.Load() > toleratedFailures+s.results.Load()/resultsPerFailure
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

// DiffersWhenShared reports whether ErrDiffersWhenShared has ever been about this program.
func (p *Program) DiffersWhenShared() bool { return p.build.differsInSeries.Load() }

// Close ends the processes. No run may be in progress.
func (s *Sharing) Close() {
	var closing sync.WaitGroup
	for built, program := range s.programs {
		for idle := program.grader.idle.take(program); idle != nil; idle = program.grader.idle.take(program) {
			closing.Go(idle.Close)
		}
		defer program.grader.builds.release(built)
	}
	closing.Wait()
	s.programs = nil
}

// of keeps the program's build until Close, since a series needs its files after the Program that started it is closed.
func (s *Sharing) of(p *Program) *sharedProgram {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.programs == nil {
		s.programs = map[*build]*sharedProgram{}
	}
	if s.programs[p.build] == nil {
		s.programs[p.grader.builds.claim(p.build.toolchain, p.build.key, false)] = &sharedProgram{grader: p.grader}
	}
	return s.programs[p.build]
}

// runOrShare runs a command in a slot that is already held, in a series if ctx allows that and it works.
func (p *Program) runOrShare(ctx context.Context, command sandbox.Command) (result sandbox.Result, shared bool, err error) {
	var record *sharedProgram
	if s, allowed := ctx.Value(sharingKey{}).(*Sharing); allowed && p.canShare(command.Stdin) {
		record = s.of(p)
	}
	if record == nil || record.failsTooOften() {
		result, err = p.grader.box.Run(ctx, command)
		return result, false, err
	}
	result, followedAnother, failure := p.runInSeries(ctx, record, command)
	if failure != nil && ctx.Err() == nil {
		slog.Debug("a run cannot be shared", "language", p.build.toolchain.ID(), "cause", failure)
		record.failures.Add(1)
	}
	// What one input leaves behind can show only in a later one.
	if failure == nil && (record.results.Add(1) < record.nextCheck.Load() || !followedAnother) {
		return result, true, nil
	}
	ordinary, err := p.grader.box.Run(ctx, command)
	switch {
	case err != nil || failure != nil:
	case ordinary.End != result.End || ordinary.ExitCode != result.ExitCode || !bytes.Equal(ordinary.Stdout, result.Stdout):
		p.build.differsInSeries.Store(true)
		err = ErrDiffersWhenShared
	default:
		record.nextCheck.Store(checkFactor * record.results.Load())
	}
	return ordinary, false, err
}

func (p *Program) canShare(input sandbox.Input) bool {
	return p.build.toolchain.RunsInSeries() && !p.DiffersWhenShared() && input.Path == "" && len(input.Content) <= maxSharedBytes
}

// runInSeries fails if no series can stand in for an ordinary run of the command.
func (p *Program) runInSeries(ctx context.Context, of *sharedProgram, command sandbox.Command) (result sandbox.Result, followedAnother bool, err error) {
	s, err := p.seriesFor(ctx, of, command.Limits)
	if err != nil {
		return result, false, err
	}
	result, err = s.Next(ctx, command.Stdin.Content, min(sharedPatience, command.Limits.CPU))
	if err == nil && p.build.Program.RanOutOfMemory(result, command.Limits.MemoryBytes) {
		err = errors.New("the program ran out of memory")
	}
	if err != nil {
		s.Close()
		return result, false, err
	}
	followedAnother, s.used = s.used, true
	p.grader.idle.put(s, idleSeriesPerSlot*p.Parallelism())
	return result, followedAnother, nil
}

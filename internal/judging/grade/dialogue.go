package grade

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"judge/internal/base/panics"
	"judge/internal/value/problem"
	"judge/internal/value/report"
	"judge/sandbox"
)

const (
	// endGrace is how long one side is kept from seeing that the other has closed its output, unless the other has
	// exited. Without it, a program could crash on the end of its input before the judge knew that the interactor had
	// ended first.
	endGrace = time.Second
	// dialogueWallFactor allows for the time that the judge takes to pass each line on.
	dialogueWallFactor = 2
)

// ErrInteractorIdle marks the failure of an interactor that reached its wall limit although it had the CPU that it
// wanted. If the program was still there, each was waiting for the other.
var ErrInteractorIdle = errors.New("the interactor was idle")

// TimedInteraction is a problem.Interaction that tells how long it keeps the program waiting.
type TimedInteraction interface {
	// Busy gains the time that the interactor spends on its own work, which is not charged to the program.
	Busy() *sandbox.Stopwatch
}

// dialogue is one run of a program against an interactor. All that they say passes through it.
type dialogue struct {
	mutex      sync.Mutex
	transcript []byte
	// speaker marks the side whose line the transcript ends in.
	speaker byte
	// panicked is the first panic in any of the dialogue's goroutines.
	panicked error

	overflowed atomic.Bool
	stopped    chan struct{}
	stop       func()

	// The interactor's result, and whether it ended before the program did.
	judgement problem.Judgement
	first     bool
}

// side holds the pipes of the program or of the interactor. That process gets theirs, and the dialogue keeps the other
// ends.
type side struct {
	theirs   sandbox.Pipes
	to, from *os.File
	ended    chan struct{}
}

func newSide() (s side, err error) {
	s.ended = make(chan struct{})
	var inputErr, outputErr error
	s.theirs.Stdin, s.to, inputErr = os.Pipe()
	s.from, s.theirs.Stdout, outputErr = os.Pipe()
	return s, errors.Join(inputErr, outputErr)
}

func (s side) close() {
	for _, file := range []*os.File{s.theirs.Stdin, s.theirs.Stdout, s.to, s.from} {
		file.Close()
	}
}

func runDialogue(ctx context.Context, box *sandbox.Sandbox, command sandbox.Command, interaction problem.Interaction, c problem.Case) (sandbox.Result, *dialogue, error) {
	program, programErr := newSide()
	defer program.close()
	interactor, interactorErr := newSide()
	defer interactor.close()
	if err := errors.Join(programErr, interactorErr); err != nil {
		return sandbox.Result{}, nil, err
	}
	d := &dialogue{stopped: make(chan struct{})}
	d.stop = sync.OnceFunc(func() { close(d.stopped) })
	command.Pipes, command.Stop = &program.theirs, d.stopped

	if timed, ok := interaction.(TimedInteraction); ok {
		command.Excused = timed.Busy()
	}

	var helpers sync.WaitGroup
	help := func(work func()) {
		helpers.Go(func() {
			if err := panics.Catch(func() error { work(); return nil }); err != nil {
				d.abandon(err, program, interactor)
			}
		})
	}
	help(func() { d.relay('>', program, interactor, command.Limits.OutputBytes) })
	help(func() { d.relay('<', interactor, program, -1) })
	help(func() {
		defer close(interactor.ended)
		d.judgement, interactorErr = interaction.Judge(ctx, c, interactor.theirs.Stdin, interactor.theirs.Stdout, command.Limits.Wall)
		select {
		case <-program.ended:
		default:
			if d.first = true; interactorErr != nil || d.judgement.Verdict != problem.Accepted {
				d.stop()
			}
		}
	})
	result, err := box.Run(ctx, command)
	close(program.ended)
	helpers.Wait()
	// A program that outlasts the interactor's wall limit was idle too, or its own CPU limit would have ended it.
	if d.first && errors.Is(interactorErr, ErrInteractorIdle) {
		result.End, d.first, interactorErr = sandbox.WallLimit, false, nil
	}
	if d.overflowed.Load() {
		result.End, d.first = sandbox.OutputLimit, false
	}
	return result, d, cmp.Or(d.panicked, err, interactorErr)
}

// abandon fails this run after a panic. It stops the program and hangs up on both sides, so that nothing waits for
// the goroutine that is gone.
func (d *dialogue) abandon(panicked error, sides ...side) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.panicked = cmp.Or(d.panicked, panicked)
	d.stop()
	for _, s := range sides {
		s.to.Close()
		s.from.Close()
	}
}

// relay copies one side's output to the other side's input. It goes on reading when the listener has gone, so that the
// speaker is never killed by a broken pipe. A negative limit means no limit.
func (d *dialogue) relay(mark byte, speaker, listener side, limit int64) {
	defer listener.to.Close()
	var to io.Writer = listener.to
	chunk := make([]byte, 32<<10)
	for total := int64(0); ; {
		n, err := speaker.from.Read(chunk)
		if err != nil {
			break
		}
		d.record(mark, chunk[:n])
		if total += int64(n); limit >= 0 && total > limit {
			d.overflowed.Store(true)
			d.stop()
			to = io.Discard
		}
		if _, err := to.Write(chunk[:n]); err != nil {
			to = io.Discard
		}
	}
	select {
	case <-speaker.ended:
	case <-time.After(endGrace):
	}
}

func (d *dialogue) record(mark byte, said []byte) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for line := range bytes.Lines(said) {
		if len(d.transcript) > report.MaxExcerptBytes {
			return
		}
		if d.speaker != mark {
			if d.speaker != 0 {
				d.transcript = append(d.transcript, '\n')
			}
			d.transcript = append(d.transcript, mark, ' ')
		}
		if d.transcript, d.speaker = append(d.transcript, line...), mark; bytes.HasSuffix(line, []byte("\n")) {
			d.speaker = 0
		}
	}
}

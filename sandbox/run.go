//go:build linux && cgo

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// run is one command from its plan to its result.
type run struct {
	command Command
	plan    *plan
	control *net.UnixConn
	streams streams
	meter   meter
	inside  inside
	// passed is the limit for which the watcher stopped the run, if any.
	passed  End
	cpuWait time.Duration
}

// inside is the judge's view into a run, from init's descriptors.
type inside struct {
	scratch, proc *os.File
}

// Run runs the command to its end. An error is the sandbox's failure or ctx's; it is never the program's.
// No process of the run is left when Run returns. Run is safe for concurrent use.
func (s *Sandbox) Run(ctx context.Context, command Command) (Result, error) {
	defer command.Pipes.close()
	if err := errors.Join(command.check(), ctx.Err()); err != nil {
		return Result{}, err
	}
	s.open.RLock()
	defer s.open.RUnlock()
	if s.closed {
		return Result{}, errors.New("the sandbox is closed")
	}
	if z := s.templateFor(ctx, command); z != nil {
		result, err := s.runIn(ctx, z, command)
		if s.putTemplate(z, err == nil); err == nil || ctx.Err() != nil || errors.Is(err, errHostOutOfMemory) {
			return result, err
		}
		command.Template.fail(err)
	}
	z, done, err := s.zygoteFor(command)
	if err != nil {
		return Result{}, fmt.Errorf("sandbox: %w", err)
	}
	defer done()
	return s.runIn(ctx, z, command)
}

func (s *Sandbox) runIn(ctx context.Context, z *zygote, command Command) (Result, error) {
	r := &run{command: command}
	defer s.cleanups.Go(func() { r.release(&s.stock) })
	if err := s.start(r, z); err != nil {
		return Result{}, fmt.Errorf("sandbox: %w", err)
	}
	if command.series != nil {
		command.series.begin(r.inside.scratch)
	}
	if _, inCgroup := r.meter.(*cgroupMeter); inCgroup {
		s.cleanups.Go(func() { s.stock.replace(command.Limits.MemoryBytes) })
	}
	result, err := r.finish(ctx)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("sandbox: %w", err)
	}
	return result, err
}

func (s *Sandbox) zygoteFor(command Command) (z *zygote, done func(), err error) {
	if command.without&preludeGuards != 0 {
		z, err = s.zygotes.start(command.without, nil)
		return z, func() { z.stop() }, err
	}
	z, err = s.zygotes.take()
	return z, func() { s.zygotes.put(z) }, err
}

// start returns once the program's file system is ready, and the program is on its way.
func (s *Sandbox) start(r *run, z *zygote) error {
	control, theirs, err := socketPair()
	if err != nil {
		return err
	}
	defer r.streams.closeTheirs()
	r.control, r.plan, r.streams.theirs = control, newPlan(z.prelude, theirs), []*os.File{theirs}
	if err := r.plan.buildRoot(r.command, s); err != nil {
		return err
	}
	r.plan.programStep = len(r.plan.steps)
	if z.template != nil {
		return s.startFromTemplate(r, z)
	}
	if err := s.planProgram(r, z); err != nil {
		return err
	}
	r.plan.execute(r.command)
	_, err = r.startInit(z, 0)
	return err
}

// planProgram adds the steps by which a new process comes under the meter, gets its streams and is confined.
func (s *Sandbox) planProgram(r *run, z *zygote) (err error) {
	if r.meter, err = s.newMeter(r.command); err != nil {
		return err
	}
	r.meter.attach(r.plan)
	if err := r.streams.connect(r.plan, r.command); err != nil {
		return err
	}
	r.plan.confine(r.command, identity{uid: z.uid, userNamespace: s.isolation.UserNamespace}, s.filter)
	return nil
}

// startInit sends the plan, and waits for init's folders and for a number of descriptors more.
func (r *run) startInit(z *zygote, more int) ([]*os.File, error) {
	if err := r.plan.sendTo(z.requests); err != nil {
		return nil, err
	}
	r.streams.closeTheirs()
	started, err := r.nextEvent()
	if err != nil {
		return nil, err
	}
	if started.kind != eventStarted || len(started.files) != 2+more {
		return nil, errors.New("init's folders did not arrive: the judge may have too many open files")
	}
	r.inside = inside{scratch: started.files[0], proc: started.files[1]}
	return started.files[2:], nil
}

func (r *run) finish(ctx context.Context) (Result, error) {
	last, err := r.watch(ctx)
	if err != nil {
		return Result{}, err
	}
	r.streams.readers.Wait()
	used, err := r.meter.total(last)
	if err != nil {
		return Result{}, err
	}
	result := Result{
		CPU: used.cpu, Wall: last.wall, CPUWait: r.cpuWait, MemoryBytes: used.memoryBytes,
		Stdout: r.streams.stdout.Bytes(), Stderr: r.streams.stderr, StderrEnd: r.streams.stderrEnd,
	}
	r.classify(&result, last, used)
	result.Collected = collect(r.inside.scratch, r.command.Collect)
	if r.command.ListFiles {
		result.Files = listFiles(r.inside.scratch)
	}
	if result.Succeeded() && r.command.Keep != nil {
		if err := r.command.Keep.copyFrom(r.inside.scratch); errors.Is(err, errTooMuchToKeep) {
			result.End = FileLimit
		} else if err != nil {
			return Result{}, fmt.Errorf("keep the run's files: %w", err)
		}
	}
	return result, nil
}

func (r *run) nextEvent() (event, error) {
	e, err := readEvent(r.control)
	if err == nil && e.kind == eventFailed {
		err = r.plan.failure(e)
	}
	return e, err
}

// classify puts limits before the way the process died, since passing a limit is often what killed it.
func (r *run) classify(result *Result, last event, used usage) {
	status := unix.WaitStatus(last.code)
	switch {
	case used.outOfMemory:
		result.End = MemoryLimit
	case r.streams.overflowed():
		result.End = OutputLimit
	case last.kind == eventStopped:
		result.End = r.passed
	case used.cpu >= r.command.Limits.CPU:
		result.End = CPULimit
	case status.Signaled() && status.Signal() == unix.SIGXFSZ:
		result.End = FileLimit
	case status.Signaled():
		result.End, result.Signal = Signaled, unix.SignalName(status.Signal())
		if result.Signal == "" {
			result.Signal = status.Signal().String()
		}
	default:
		result.End, result.ExitCode = Exited, status.ExitStatus()
	}
}

// release frees what the run held. It is slow, so nobody waits for it but Close.
func (r *run) release(stock *cgroupStock) {
	if r.control != nil {
		r.control.Close()
	}
	if r.inside.scratch != nil {
		r.inside.scratch.Close()
		r.inside.proc.Close()
	}
	if used, inCgroup := r.meter.(*cgroupMeter); inCgroup {
		stock.discard(used)
	}
}

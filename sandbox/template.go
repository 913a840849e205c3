//go:build linux && cgo

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// ordinaryStarts is how often a command is run before it gets a template, which costs more than one start.
	ordinaryStarts = 2
	// forksPerTemplate is low because forks share what an interpreter draws at random when it starts, such as Python's
	// seed for hashing strings. A program whose result depends on that should still meet several in one grading.
	forksPerTemplate = 16
	// templatePatience bounds an interpreter's start-up, and templateIdleTime its wait for another run.
	templatePatience = 10 * time.Second
	templateIdleTime = 2 * time.Second
)

// templateProcess is one started interpreter of a Template.
type templateProcess struct {
	of       *Template
	startUp  startUp
	requests *net.UnixConn
	// output is held open and never read, so that a warning at start-up does no harm.
	output *os.File
	forks  int
	expiry *time.Timer
}

func (t *templateProcess) close() {
	t.requests.Close()
	t.output.Close()
}

func startUpOf(command Command) startUp {
	return startUp{strings.Join(command.Args, "\x00"), strings.Join(command.Env, "\x00"), command.Limits.MemoryBytes, command.without}
}

// isDue counts a run, and reports whether it should be forked.
func (t *Template) isDue(next startUp) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.repeats++; t.latest != next {
		t.latest, t.repeats = next, 0
	}
	return t.failure == nil && t.repeats >= ordinaryStarts
}

func (t *Template) fail(cause error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.failure = cause
}

// templateFor gives a zygote with a template for the command, or nil if the command is to start in the ordinary way.
func (s *Sandbox) templateFor(ctx context.Context, command Command) *zygote {
	// An interpreter notes at start-up that its input is a file.
	if command.Template == nil || command.Pipes != nil || command.series != nil {
		return nil
	}
	wanted := startUpOf(command)
	if !command.Template.isDue(wanted) {
		return nil
	}
	if z := s.templates.take(func(z *zygote) bool { return z.template.of == command.Template && z.template.startUp == wanted }); z != nil {
		return z
	}
	z, err := s.startTemplate(ctx, command, wanted)
	if err != nil && ctx.Err() == nil {
		command.Template.fail(fmt.Errorf("start a template: %w", err))
	}
	return z
}

func (s *Sandbox) startTemplate(ctx context.Context, command Command, wanted startUp) (*zygote, error) {
	requests, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	t, ends := &templateProcess{of: command.Template, startUp: wanted, requests: requests}, streams{theirs: []*os.File{theirs}}
	p := newPlan(nil, theirs)
	var z *zygote
	if err = s.planTemplate(p, t, &ends, command); err == nil {
		z, err = s.zygotes.start(command.without, p)
	}
	if ends.closeTheirs(); err != nil {
		t.close()
		return nil, err
	}
	z.template = t
	if err := t.awaitReady(ctx); err != nil {
		s.cleanups.Go(z.stop)
		return nil, err
	}
	return z, nil
}

// planTemplate leaves the interpreter in the zygote's pid namespace, since only from there can it fork into a run's.
func (s *Sandbox) planTemplate(p *plan, t *templateProcess, ends *streams, command Command) error {
	p.beginRoot(guardPIDs | command.without&guardIPC)
	if err := p.buildRoot(Command{Mounts: t.of.Mounts, Limits: command.Limits, without: guardPIDs}, s); err != nil {
		return err
	}
	p.programStep = len(p.steps)
	input, err := memoryFile(nil, true)
	if err != nil {
		return err
	}
	ends.attach(p, input, 0)
	var output *os.File
	if t.output, output, err = os.Pipe(); err != nil {
		return err
	}
	ends.attach(p, output, 1)
	p.connectStream(output, 2)
	p.call("listen for plans", unix.SYS_DUP3, number(controlFD), number(requestFD), zero)
	p.closeOnExec(controlFD)
	// The room for the stack is set aside at exec.
	p.limitStack(command.Limits)
	p.call("set an alarm", unix.SYS_SETITIMER, number(unix.ITIMER_REAL), p.words(zero, zero, number(int64(templatePatience.Seconds())), zero), zero)
	p.execute(command)
	return nil
}

func (t *templateProcess) awaitReady(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { t.requests.Close() })()
	// Anything longer is the report of a step that failed.
	if size, _ := t.requests.Read(make([]byte, 2)); size != 1 {
		return errors.New("the interpreter did not become ready")
	}
	return nil
}

// startFromTemplate has init build the root as usual, and then the template fork the program into it.
func (s *Sandbox) startFromTemplate(r *run, z *zygote) error {
	fromTemplate, toInit, err := os.Pipe()
	if err != nil {
		return err
	}
	defer toInit.Close()
	r.plan.endingFD, r.streams.theirs = r.plan.pass(fromTemplate), append(r.streams.theirs, fromTemplate)
	more, err := r.startInit(z, 2)
	if err != nil {
		return err
	}
	pidfd, control := more[0], more[1]
	p := newPlan(z.prelude, control)
	r.plan, r.streams.theirs, p.forked = p, more, true
	p.endingFD = p.pass(toInit)
	ofInit := number(p.pass(pidfd))
	if r.command.has(guardPIDs) {
		p.call("choose the run's pid namespace", unix.SYS_SETNS, ofInit, number(unix.CLONE_NEWPID))
	}
	p.programStep = len(p.steps)
	p.call("enter the run's other namespaces", unix.SYS_SETNS, ofInit, number(z.prelude.namespaces&^unix.CLONE_NEWPID))
	// In the template's process group, the program could signal it.
	p.call("start a session", unix.SYS_SETSID)
	p.call("enter "+Scratch, unix.SYS_CHDIR, p.text(Scratch))
	if err := s.planProgram(r, z); err != nil {
		return err
	}
	// These two stand in for exec. After a change of user, the first lets the program open its own /dev/stdin.
	p.call("own /proc/self", unix.SYS_PRCTL, number(unix.PR_SET_DUMPABLE), number(1))
	if r.command.has(guardDescriptors) {
		p.call("close other descriptors", unix.SYS_CLOSE_RANGE, number(requestFD), number(math.MaxInt32), zero)
	}
	z.template.forks++
	return p.sendTo(z.template.requests)
}

// putTemplate keeps a zygote for its template's next run, unless that is used up or may be out of step.
func (s *Sandbox) putTemplate(z *zygote, ranWell bool) {
	if ranWell && z.template.forks < forksPerTemplate {
		s.templates.put(z)
	} else {
		s.cleanups.Go(z.stop)
	}
}

// templatePool keeps idle zygotes with their templates, each for templateIdleTime.
type templatePool struct {
	mutex sync.Mutex
	idle  []*zygote
	// kept counts the idle zygotes, and those that have expired and are being stopped.
	kept sync.WaitGroup
}

func (p *templatePool) put(z *zygote) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.kept.Add(1)
	p.idle = append(p.idle, z)
	z.template.expiry = time.AfterFunc(templateIdleTime, func() {
		defer p.kept.Done()
		p.mutex.Lock()
		p.idle = slices.DeleteFunc(p.idle, func(other *zygote) bool { return other == z })
		p.mutex.Unlock()
		z.stop()
	})
}

// take gives nil if no idle zygote fits.
func (p *templatePool) take(fits func(*zygote) bool) *zygote {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for i, z := range p.idle {
		if fits(z) && z.template.expiry.Stop() {
			p.idle = slices.Delete(p.idle, i, i+1)
			p.kept.Done()
			return z
		}
	}
	return nil
}

func (p *templatePool) close() {
	for {
		z := p.take(func(*zygote) bool { return true })
		if z == nil {
			break
		}
		z.stop()
	}
	p.kept.Wait()
}

package grade

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/judging/language"
	"judge/internal/value/problem"
	"judge/internal/value/report"
	"judge/sandbox"
)

const (
	// graceFactor lets a program run a little past its limit, to tell a narrow miss from a plain one.
	graceFactor = 1.2
	// starvedWallFactor lengthens the wall time of a run that is repeated because it got no CPU.
	starvedWallFactor = 5
)

var errHostOverloaded = errors.New("the host is too busy to run the program in time")

// Outcome is one run, judged.
type Outcome struct {
	Verdict problem.Verdict
	Usage   report.Usage
	// Cause is zero for Accepted.
	Cause          message.Message
	Stdout, Stderr []byte
	// StaffNote and Credit are the checker's.
	StaffNote string
	Credit    problem.Credit
	// Shared means that the run shared its process with others. It then has no figures but the wall time, and must be
	// confirmed by an ordinary run before anyone is shown it.
	Shared bool
	// Unit is nil unless the run was a case of unit tests.
	Unit *UnitRun
	// Dialogue is the start of what both sides said, if the run was interactive.
	Dialogue    []byte
	interactive bool
	// caller is nil unless it was a run of a function problem, in the language.
	caller   problem.Caller
	language string
	// threadCrash is the failure of a thread in a run that ended normally. It becomes the verdict unless the output is
	// right.
	threadCrash crash
	// files are those that the run left in its working folder.
	files []string
	// ending is the signal that ended the run, and all that was kept of its standard error.
	ending sandbox.Result
}

// crash is RuntimeError or MemoryLimit, with its cause. Its zero value is no crash.
type crash struct {
	verdict problem.Verdict
	cause   message.Message
}

// Try runs the program on one case and checks its output.
func (p *Program) Try(ctx context.Context, task problem.Problem, c problem.Case, limits problem.Limits) (Outcome, error) {
	if p.build.toolchain.RunsUnitTests() {
		return p.tryCase(ctx, c, limits)
	}
	if interactor, ok := task.(problem.Interactor); ok {
		return p.interact(ctx, interactor, c, limits)
	}
	outcome, err := p.runOn(ctx, c.Input, limits)
	outcome.caller, _ = task.(problem.Caller)
	outcome.language = p.build.toolchain.ID()
	if err != nil || outcome.Verdict != problem.Accepted {
		return outcome, err
	}
	judgement, err := task.Check(ctx, c, outcome.Stdout)
	outcome.adopt(judgement)
	if outcome.Verdict == problem.WrongAnswer && outcome.caller == nil && len(outcome.files) > 0 && len(bytes.TrimSpace(outcome.Stdout)) == 0 {
		outcome.Cause = message.New("compare.wrote-file", "Name", textfile.Printable([]byte(outcome.files[0])))
	}
	if outcome.Verdict == problem.WrongAnswer {
		outcome.blameThread()
	}
	return outcome, err
}

// blameThread makes the crash of a thread, if there was one, the verdict.
func (o *Outcome) blameThread() {
	if o.threadCrash.verdict != "" {
		o.Verdict, o.Cause = o.threadCrash.verdict, o.threadCrash.cause
	}
}

func (o *Outcome) adopt(j problem.Judgement) {
	o.Verdict, o.Cause, o.StaffNote, o.Credit = j.Verdict, j.Reason, j.StaffNote, j.Credit
}

// interact runs the program against the problem's interactor. The interactor gives the verdict if the program ended
// normally, or if it rejected the program before the program crashed or passed a limit.
func (p *Program) interact(ctx context.Context, interactor problem.Interactor, c problem.Case, limits problem.Limits) (Outcome, error) {
	interaction, err := interactor.Interaction(ctx)
	if err != nil {
		return Outcome{}, err
	}
	defer interaction.Close()
	var d *dialogue
	wall := dialogueWallFactor * limits.Wall(p.TimeFactor())
	outcome, err := p.run(ctx, limits, wall, func(ctx context.Context, command sandbox.Command) (result sandbox.Result, err error) {
		result, d, err = runDialogue(ctx, p.grader.box, command, interaction, c)
		return result, err
	})
	if err != nil {
		return outcome, err
	}
	switch {
	case d.first && d.judgement.Verdict != problem.Accepted:
		outcome.adopt(d.judgement)
	case outcome.Verdict == problem.Accepted:
		if outcome.adopt(d.judgement); outcome.Verdict != problem.Accepted {
			outcome.blameThread()
		}
	case outcome.Cause.ID == "limit.wall":
		outcome.Cause = message.New("limit.wall-dialogue", "Seconds", seconds(wall))
		if flush := p.build.toolchain.FlushIdiom(); flush != "" {
			outcome.Cause = message.New("limit.wall-dialogue-flush", "Seconds", seconds(wall), "Idiom", flush)
		}
	}
	outcome.Dialogue, outcome.interactive = d.transcript, true
	return outcome, nil
}

// Run runs the program on an input. Its verdict is Accepted if it and all its threads ended normally, whatever it printed.
func (p *Program) Run(ctx context.Context, input problem.File, limits problem.Limits) (Outcome, error) {
	outcome, err := p.runOn(ctx, input, limits)
	outcome.blameThread()
	return outcome, err
}

func (p *Program) runOn(ctx context.Context, input problem.File, limits problem.Limits) (Outcome, error) {
	var shared bool
	outcome, err := p.run(ctx, limits, limits.Wall(p.TimeFactor()), func(ctx context.Context, command sandbox.Command) (result sandbox.Result, err error) {
		command.Stdin, command.ListFiles = sandbox.Input{Path: input.Path, Content: input.Content}, true
		result, shared, err = p.runOrShare(ctx, command)
		return result, err
	})
	outcome.Shared = shared
	return outcome, err
}

// starter runs a command in a slot that is already held.
type starter func(context.Context, sandbox.Command) (sandbox.Result, error)

func (p *Program) run(ctx context.Context, limits problem.Limits, wall time.Duration, start starter) (Outcome, error) {
	cpu := limits.CPU(p.TimeFactor())
	allowed := language.Limits{
		CPU: time.Duration(float64(cpu) * graceFactor), Wall: wall,
		MemoryBytes: int64(limits.MemoryMiB) << 20, OutputBytes: int64(limits.OutputMiB) << 20,
	}
	result, err := p.execute(ctx, allowed, 0, start)
	if err == nil && deservesRerun(result, cpu, wall) {
		allowed.Wall *= starvedWallFactor
		// The repeat has the machine to itself, but only for a while: a program that takes longer than this is mostly
		// asleep.
		result, err = p.execute(ctx, allowed, 2*allowed.CPU, start)
		if err == nil && result.End == sandbox.WallLimit && result.Wall-result.CPUWait < wall {
			err = errHostOverloaded
		}
	}
	if err != nil {
		return Outcome{}, err
	}
	return p.judge(result, limits, wall), nil
}

// deservesRerun reports whether other runs on the same machine may have caused a time-out: the program passed the CPU
// limit only narrowly, or spent much of its wall time waiting for a core.
func deservesRerun(result sandbox.Result, cpu, wall time.Duration) bool {
	return result.Succeeded() && result.CPU > cpu || result.End == sandbox.WallLimit && result.CPUWait > wall/4
}

func (p *Program) judge(result sandbox.Result, limits problem.Limits, wall time.Duration) Outcome {
	cpu := limits.CPU(p.TimeFactor())
	o := Outcome{
		Usage:  report.Usage{CPUMillis: result.CPU.Milliseconds(), WallMillis: result.Wall.Milliseconds(), MemoryKiB: result.MemoryBytes >> 10},
		Stdout: result.Stdout, Stderr: result.Stderr, files: result.Files,
		ending: sandbox.Result{Signal: result.Signal, Stderr: result.Stderr, StderrEnd: result.StderrEnd},
	}
	if len(result.StderrEnd) > 0 {
		o.Stderr = result.StderrEnd
	}
	var crashed crash
	threadCrashed := p.build.Program.ThreadCrashed(result)
	if threadCrashed || !result.Succeeded() {
		crashed = p.crashOf(result, limits)
	}
	switch {
	case !result.Succeeded() && crashed.verdict == problem.MemoryLimit:
		o.Verdict, o.Cause, o.Usage.Stopped = crashed.verdict, crashed.cause, true
	case result.End == sandbox.OutputLimit:
		o.Verdict, o.Cause, o.Usage.Stopped = problem.OutputLimit, message.New("limit.output", "LimitMiB", limits.OutputMiB), true
	case result.End == sandbox.CPULimit:
		o.Verdict, o.Cause, o.Usage.Stopped = problem.TimeLimit, message.New("limit.cpu-stopped", "Seconds", seconds(cpu)), true
		o.Usage.CPUMillis = cpu.Milliseconds()
	case result.CPU > cpu:
		o.Verdict, o.Cause = problem.TimeLimit, message.New("limit.cpu-passed", "Seconds", seconds(cpu))
	case result.End == sandbox.WallLimit && !threadCrashed: // Otherwise the program was waiting for the dead thread.
		o.Verdict, o.Cause, o.Usage.Stopped = problem.TimeLimit, message.New("limit.wall", "Seconds", seconds(wall)), true
	case !result.Succeeded():
		o.Verdict, o.Cause = crashed.verdict, crashed.cause
	default:
		o.Verdict, o.threadCrash = problem.Accepted, crashed
	}
	return o
}

func (p *Program) crashOf(result sandbox.Result, limits problem.Limits) crash {
	if result.End == sandbox.MemoryLimit || p.build.Program.RanOutOfMemory(result, int64(limits.MemoryMiB)<<20) {
		return crash{problem.MemoryLimit, message.New("limit.memory", "LimitMiB", limits.MemoryMiB)}
	}
	return crash{problem.RuntimeError, p.build.Program.CrashCause(result)}
}

func seconds(d time.Duration) string {
	return strconv.FormatFloat(d.Round(time.Millisecond).Seconds(), 'f', -1, 64)
}

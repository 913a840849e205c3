package grade

import (
	"context"
	"errors"
	"strconv"
	"time"

	"judge/internal/job"
	"judge/internal/language"
	"judge/internal/message"
	"judge/internal/problem"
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
	Usage   job.Usage
	// Cause is zero for Accepted.
	Cause          message.Message
	Stdout, Stderr []byte
}

// Try runs the program on one case and checks its output.
func (p *Program) Try(ctx context.Context, task problem.Problem, c problem.Case, limits problem.Limits) (Outcome, error) {
	outcome, err := p.Run(ctx, c.Input, limits)
	if err != nil || outcome.Verdict != problem.Accepted {
		return outcome, err
	}
	judgement, err := task.Check(ctx, c, outcome.Stdout)
	outcome.Verdict, outcome.Cause = judgement.Verdict, judgement.Reason
	return outcome, err
}

// Run runs the program on an input. Its verdict is Accepted if it ended normally, whatever it printed.
func (p *Program) Run(ctx context.Context, input problem.File, limits problem.Limits) (Outcome, error) {
	cpu, wall := limits.CPU(p.TimeFactor()), limits.Wall(p.TimeFactor())
	allowed := language.Limits{
		CPU: time.Duration(float64(cpu) * graceFactor), Wall: wall,
		MemoryBytes: int64(limits.MemoryMiB) << 20, OutputBytes: int64(limits.OutputMiB) << 20,
	}
	result, err := p.execute(ctx, input, allowed, false)
	if err == nil && deservesRerun(result, cpu, wall) {
		allowed.Wall *= starvedWallFactor
		result, err = p.execute(ctx, input, allowed, true)
		if err == nil && result.End == sandbox.WallLimit && result.Wall-result.CPUWait < wall {
			err = errHostOverloaded
		}
	}
	if err != nil {
		return Outcome{}, err
	}
	return p.judge(result, limits), nil
}

// deservesRerun is true where neighbours on the same caches and cores may have cost the program a narrow
// margin, or much of its wall time.
func deservesRerun(result sandbox.Result, cpu, wall time.Duration) bool {
	return result.Succeeded() && result.CPU > cpu || result.End == sandbox.WallLimit && result.CPUWait > wall/4
}

func (p *Program) execute(ctx context.Context, input problem.File, limits language.Limits, alone bool) (result sandbox.Result, err error) {
	command := p.build.Program.Command(limits)
	command.Stdin = sandbox.Input{Path: input.Path, Content: input.Content}
	err = p.grader.slots.do(ctx, need{priority: p.priority, owner: &p.account, memoryBytes: limits.MemoryBytes, alone: alone}, func(ctx context.Context) (err error) {
		result, err = p.grader.box.Run(ctx, command)
		return err
	})
	return result, err
}

func (p *Program) judge(result sandbox.Result, limits problem.Limits) Outcome {
	cpu := limits.CPU(p.TimeFactor())
	o := Outcome{
		Usage:  job.Usage{CPUMillis: result.CPU.Milliseconds(), WallMillis: result.Wall.Milliseconds(), MemoryKiB: result.MemoryBytes >> 10},
		Stdout: result.Stdout, Stderr: result.Stderr,
	}
	if len(result.StderrEnd) > 0 {
		o.Stderr = result.StderrEnd
	}
	crashed := !result.Succeeded()
	switch {
	case result.End == sandbox.MemoryLimit, crashed && p.build.Program.RanOutOfMemory(result, int64(limits.MemoryMiB)<<20):
		o.Verdict, o.Cause, o.Usage.Stopped = problem.MemoryLimit, message.New("limit.memory", "LimitMiB", limits.MemoryMiB), true
	case result.End == sandbox.OutputLimit:
		o.Verdict, o.Cause, o.Usage.Stopped = problem.OutputLimit, message.New("limit.output", "LimitMiB", limits.OutputMiB), true
	case result.End == sandbox.CPULimit:
		o.Verdict, o.Cause, o.Usage.Stopped = problem.TimeLimit, message.New("limit.cpu-stopped", "Seconds", seconds(cpu)), true
		o.Usage.CPUMillis = cpu.Milliseconds()
	case result.CPU > cpu:
		o.Verdict, o.Cause = problem.TimeLimit, message.New("limit.cpu-passed", "Seconds", seconds(cpu))
	case result.End == sandbox.WallLimit:
		o.Verdict, o.Cause, o.Usage.Stopped = problem.TimeLimit, message.New("limit.wall", "Seconds", seconds(limits.Wall(p.TimeFactor()))), true
	case crashed:
		o.Verdict, o.Cause = problem.RuntimeError, p.build.Program.CrashCause(result)
	default:
		o.Verdict = problem.Accepted
	}
	return o
}

func seconds(d time.Duration) string {
	return strconv.FormatFloat(d.Round(time.Millisecond).Seconds(), 'f', -1, 64)
}

// Evidence is what a report keeps of a run on a case.
func (o Outcome) Evidence(c problem.Case) (*job.Failure, error) {
	input, inputErr := c.Input.Head(job.MaxExcerptBytes + 1)
	answer, answerErr := c.Answer.Head(job.MaxExcerptBytes + 1)
	return &job.Failure{
		Cause: o.Cause, Input: job.NewExcerpt(input), Expected: job.NewExcerpt(answer),
		Got: job.NewExcerpt(o.Stdout), Stderr: job.NewExcerpt(o.Stderr),
	}, errors.Join(inputErr, answerErr)
}

package grade

import (
	"context"
	"log/slog"
	"time"

	"judge/internal/judging/language"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
	"judge/sandbox"
)

// The checks of a second build make a program slower and larger, so its run gets more than the problem allows.
const (
	secondRunCPUFactor    = 2
	minSecondRunCPU       = 2 * time.Second
	maxSecondRunCPU       = 10 * time.Second
	secondRunWallFactor   = 3
	secondRunMemoryFactor = 2
	secondRunExtraMiB     = 256
)

// Locate finds the line at which a failed run on the input went wrong, or nil. It reads the run's trace, and where that
// is not enough it runs the language's second build. What it says is as secret as the input.
func (p *Program) Locate(ctx context.Context, input problem.File, failed Outcome, limits problem.Limits) (*report.Location, error) {
	source, err := p.load(ctx)
	if err != nil {
		return nil, err
	}
	var found language.Finding
	// In a run with any other verdict, a trace is one that the program printed and survived.
	if failed.Verdict == problem.RuntimeError || failed.Verdict == problem.MemoryLimit {
		found = p.build.toolchain.ReadTrace(source, failed.ending)
	}
	if (!found.Found() || found.Vague) && !failed.interactive && p.build.toolchain.SecondBuildHelps(failed.Verdict) {
		second, err := p.examineSecondBuild(ctx, source, input, limits)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			slog.Warn("the second build gave no line", "language", p.build.toolchain.ID(), "cause", err)
		case second.OverflowsStack() && !failed.mayHaveOverflowedStack():
		case !found.Found() || second.SameLine(found):
			found = second
		}
	}
	if !found.Found() {
		return nil, nil
	}
	// The second build stops at a bad index that the real one survives.
	found.Fatal = found.Fatal && failed.Verdict == problem.RuntimeError
	return &found.Location, nil
}

// mayHaveOverflowedStack is false for a run that plainly had enough stack, although the larger frames of a second build
// may not fit. It is true for one that was too slow, since the optimiser can turn endless recursion into an endless loop.
func (o Outcome) mayHaveOverflowedStack() bool {
	return o.Verdict == problem.MemoryLimit || o.Verdict == problem.TimeLimit || o.ending.Signal == "SIGSEGV" || language.RecursedTooDeep(o.ending)
}

// examineSecondBuild makes a build that is used once, and so stays out of the cache of builds.
func (p *Program) examineSecondBuild(ctx context.Context, source program.Source, input problem.File, limits problem.Limits) (language.Finding, error) {
	var build *language.SecondBuild
	toolchain := p.build.toolchain
	err := p.grader.slots.do(ctx, need{priority: p.priority, owner: &p.account, memoryBytes: toolchain.CompileMemoryBytes()}, func(ctx context.Context) (err error) {
		build, err = toolchain.BuildAgain(ctx, source)
		return err
	})
	if err != nil {
		return language.Finding{}, err
	}
	defer build.Remove()
	cpu := min(max(secondRunCPUFactor*limits.CPU(p.TimeFactor()), minSecondRunCPU), maxSecondRunCPU)
	allowed := language.Limits{
		CPU: cpu, Wall: secondRunWallFactor * cpu,
		MemoryBytes: int64(secondRunMemoryFactor*limits.MemoryMiB+secondRunExtraMiB) << 20, OutputBytes: int64(limits.OutputMiB) << 20,
	}
	return build.Examine(allowed, func(command sandbox.Command) (sandbox.Result, error) {
		command.Stdin = sandbox.Input{Path: input.Path, Content: input.Content}
		return p.Execute(ctx, command)
	})
}

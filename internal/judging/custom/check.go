package custom

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"judge/internal/base/message"
	"judge/internal/judging/grade"
	"judge/internal/judging/language"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
	"judge/sandbox"
)

// The package format's exit codes, default limits, and files of feedback.
const (
	exitAccepted = 42
	exitRejected = 43

	defaultSeconds   = 60
	defaultMemoryMiB = 2048
	maxOutputBytes   = 8 << 20

	forStaff, forStudent  = "judgemessage.txt", "teammessage.txt"
	errorFile             = "judgeerror.txt"
	pointsFile, shareFile = "score.txt", "score_multiplier.txt"
)

func (p *basic) toolLimits() language.Limits {
	cpu := time.Duration(cmp.Or(p.manifest.Checking.Seconds, defaultSeconds)) * time.Second
	memory := int64(cmp.Or(p.manifest.Checking.MemoryMiB, defaultMemoryMiB)) << 20
	return language.Limits{CPU: cpu, Wall: 2*cpu + time.Second, MemoryBytes: memory, OutputBytes: maxOutputBytes}
}

func (p *basic) args(c problem.Case) []string {
	if c.CheckerArgs != nil {
		return c.CheckerArgs
	}
	return p.manifest.Checking.Args
}

// Check implements problem.Problem.
func (p *basic) Check(ctx context.Context, c problem.Case, output []byte) (judgement problem.Judgement, err error) {
	if len(p.manifest.Checking.Checkers) == 0 {
		comparison, err := problem.ParseComparison(p.args(c))
		if err != nil {
			return judgement, err
		}
		return comparison.Compare(c.Answer, output)
	}
	for _, program := range p.manifest.Checking.Checkers {
		checker, err := p.checker(ctx, program)
		if err != nil {
			return judgement, err
		}
		judgement, err = checker.judge(c, func(command sandbox.Command) (sandbox.Result, error) {
			command.Stdin.Content = output
			return checker.program.Execute(ctx, command)
		})
		if checker.Close(); err != nil || judgement.Verdict != problem.Accepted {
			return judgement, err
		}
	}
	return judgement, nil
}

// checker is a compiled output validator.
type checker struct {
	*basic
	name    string
	program *grade.Program
	box     *sandbox.Sandbox
}

func (p *basic) checker(ctx context.Context, program program.Program) (checker, error) {
	grader, err := p.tools.Grader()
	if err != nil {
		return checker{}, err
	}
	compiled, err := p.tools.compileAccepted(ctx, program)
	return checker{basic: p, name: program.Name, program: compiled, box: grader.Sandbox()}, err
}

// Close implements problem.Interaction.
func (k checker) Close() { k.program.Close() }

func (k checker) judge(c problem.Case, run func(sandbox.Command) (sandbox.Result, error)) (problem.Judgement, error) {
	const input, answer = "/test/input", "/test/answer"
	if c.Input.Path == "" || c.Answer.Path == "" {
		dir, err := language.WriteReadable(k.box, []program.File{{Path: "input", Content: c.Input.Content}, {Path: "answer", Content: c.Answer.Content}})
		if err != nil {
			return problem.Judgement{}, err
		}
		defer os.RemoveAll(dir)
		c.Input.Path, c.Answer.Path = cmp.Or(c.Input.Path, filepath.Join(dir, "input")), cmp.Or(c.Answer.Path, filepath.Join(dir, "answer"))
	}
	command := k.program.Command(k.toolLimits())
	command.Args = append(append(command.Args, input, answer, sandbox.Scratch+"/"), k.args(c)...)
	command.Mounts = append(command.Mounts, sandbox.Mount{Path: c.Input.Path, At: input}, sandbox.Mount{Path: c.Answer.Path, At: answer})
	command.Collect = []string{forStaff, forStudent, errorFile, pointsFile, shareFile}
	result, err := run(command)
	if err != nil {
		return problem.Judgement{}, err
	}
	return k.interpret(result)
}

func (k checker) interpret(result sandbox.Result) (j problem.Judgement, err error) {
	j.StaffNote = truncated(result.Collected[forStaff], report.MaxExcerptBytes)
	switch {
	case result.End == sandbox.Exited && result.ExitCode == exitAccepted:
		j.Verdict = problem.Accepted
		if j.Credit.Points, err = k.number(result, pointsFile); err == nil {
			j.Credit.Share, err = k.number(result, shareFile)
		}
	case result.End == sandbox.Exited && result.ExitCode == exitRejected:
		j.Verdict, j.Reason = problem.WrongAnswer, message.New("checker.rejected")
		if said := truncated(result.Collected[forStudent], maxQuotedOutput); said != "" {
			j.Reason = message.New("checker.said", "Text", said)
		}
	default:
		err = fmt.Errorf("%w: %s ended with %s, and must exit with 42 or 43: %s %s", problem.ErrCheckerFailed, k.name, describeEnd(result),
			truncated(append(result.Collected[errorFile], result.Collected[forStaff]...), maxQuotedReason), outputTail(result))
	}
	return j, err
}

// number reads a score from one of the checker's files. It gives nil if the checker did not write the file, or if the
// problem has no scoring that could use it.
func (k checker) number(result sandbox.Result, file string) (*float64, error) {
	content, written := result.Collected[file]
	if !written || k.suite.Scoring == nil {
		return nil, nil
	}
	number, ok := problem.ParseNumber(bytes.TrimSpace(content))
	if !ok || file == shareFile && (number < 0 || number > 1) {
		return nil, fmt.Errorf("the checker %s wrote %q to %s, which is no valid score", k.name, truncated(content, maxQuotedReason), file)
	}
	return &number, nil
}

// interactive is a Problem whose checker talks to the program.
type interactive struct{ *basic }

// Interaction implements problem.Interactor.
func (p interactive) Interaction(ctx context.Context) (problem.Interaction, error) {
	k, err := p.checker(ctx, p.manifest.Checking.Checkers[0])
	return interactor{checker: k, busy: &sandbox.Stopwatch{}}, err
}

// interactor is a checker that talks to one run of a program.
type interactor struct {
	checker
	busy *sandbox.Stopwatch
}

// Busy implements grade.TimedInteraction.
func (k interactor) Busy() *sandbox.Stopwatch { return k.busy }

// Judge implements problem.Interaction. It takes no slot, since the program that it talks to holds one.
func (k interactor) Judge(ctx context.Context, c problem.Case, fromProgram, toProgram *os.File, programWall time.Duration) (problem.Judgement, error) {
	defer fromProgram.Close()
	defer toProgram.Close()
	var idle bool
	judgement, err := k.judge(c, func(command sandbox.Command) (sandbox.Result, error) {
		command.Pipes, command.Busy = &sandbox.Pipes{Stdin: fromProgram, Stdout: toProgram}, k.busy
		command.Limits.Wall += programWall
		result, err := k.box.Run(ctx, command)
		idle = err == nil && result.End == sandbox.WallLimit && result.CPUWait < result.Wall/4
		return result, err
	})
	if idle {
		err = fmt.Errorf("%w: %w", grade.ErrInteractorIdle, err)
	}
	return judgement, err
}

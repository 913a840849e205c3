// Package custom implements problem.Problem for a problem that was written or imported, and so is made of uploaded
// programs: checkers, input validators, a reference solution and a generator. They are called as the ICPC package
// format prescribes. Each is compiled and run in the sandbox through package grade, so it shares the slots and the
// cache of compiled programs with submissions. An input format does the work of a validator and a generator with no
// program (formatted.go). New returns a value that has only those optional interfaces that the manifest has the means for.
package custom

import (
	"context"
	"fmt"
	"strings"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/inputformat"
	"judge/internal/judging/grade"
	"judge/internal/judging/harness"
	"judge/internal/judging/language"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/sandbox"
)

// Tools is what a problem's programs need to run.
type Tools struct {
	Files grade.Files
	// Grader is called only when a program has to run, so a problem can be opened on a machine that has no sandbox.
	Grader   func() (*grade.Grader, error)
	Priority grade.Priority
	// hurry, unless it is 0, is a shorter time limit for the validators and the reference.
	hurry time.Duration
}

// Compile builds one of the problem's programs, which the caller must close. It refuses, with a message.Message, a
// program that does not compile or whose language is missing.
func (t Tools) Compile(ctx context.Context, program program.Program) (*grade.Program, error) {
	return t.CompileSolution(ctx, program, problem.Manifest{})
}

// CompileSolution is Compile for a solution, which is built with its problem's harness. Its refusal may quote unit tests,
// and so is only for staff.
func (t Tools) CompileSolution(ctx context.Context, program program.Program, of problem.Manifest) (*grade.Program, error) {
	grader, err := t.Grader()
	if err != nil {
		return nil, err
	}
	compiled, err := grader.CompileSolution(ctx, program.In(t.Files), harness.For(of, t.Files), t.Priority)
	if err != nil || compiled.Compiled() {
		return compiled, err
	}
	defer compiled.Close()
	return nil, message.New("program.not-compiled", "Name", program.Name, "Output", truncated([]byte(compiled.CompileErrorForStaff()), maxQuotedOutput))
}

// compileAccepted is Compile for a program that compiled when it was added to the problem. A failure now is therefore
// the judge's, and is not a refusal.
func (t Tools) compileAccepted(ctx context.Context, program program.Program) (*grade.Program, error) {
	compiled, err := t.Compile(ctx, program)
	return compiled, cannotRun(ctx, program, err)
}

// reference is compileAccepted for the reference solution.
func (p *basic) reference(ctx context.Context) (*grade.Program, error) {
	compiled, err := p.tools.CompileSolution(ctx, *p.manifest.Reference, p.manifest)
	return compiled, cannotRun(ctx, *p.manifest.Reference, err)
}

func cannotRun(ctx context.Context, program program.Program, err error) error {
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s cannot be run here: %s", program.Name, err.Error())
	}
	return err
}

func (t Tools) run(ctx context.Context, program program.Program, limits language.Limits, args []string, input problem.File) (sandbox.Result, error) {
	compiled, err := t.compileAccepted(ctx, program)
	if err != nil {
		return sandbox.Result{}, err
	}
	defer compiled.Close()
	command := compiled.Command(limits)
	command.Args, command.Stdin = append(command.Args, args...), sandbox.Input(input)
	return compiled.Execute(ctx, command)
}

// basic implements problem.Problem, and draws what its format describes. The types that embed it add the other optional
// interfaces.
type basic struct {
	manifest problem.Manifest
	suite    problem.Suite
	tools    Tools
	// format is nil unless the manifest has one that is in use.
	format *inputformat.Format
	// calling is nil unless it is a function problem.
	calling *calling
}

// New gives the problem each ability that the manifest has the programs or the input format for.
func New(manifest problem.Manifest, suite problem.Suite, tools Tools) (_ problem.Problem, err error) {
	p := &basic{manifest: manifest, suite: suite, tools: tools}
	if manifest.Lab.Function != nil {
		return newCalling(p)
	}
	if manifest.UsesFormat() {
		if p.format, err = inputformat.Parse(manifest.Format.Text); err != nil {
			return nil, fmt.Errorf("the input format needs a newer judge: %s", err.Error())
		}
	}
	generates, reduces := manifest.Generator != nil || manifest.VariesSamples(), manifest.HasUsefulValidator()
	switch {
	case manifest.Checking.Interactive && p.canRehearse():
		f, err := newFormatted(generating{solving{p}})
		return rehearsed{f}, err
	case manifest.Checking.Interactive:
		return interactive{p}, nil
	case manifest.Reference == nil:
		return p, nil
	case p.format != nil:
		return newFormatted(generating{solving{p}})
	case generates && reduces:
		return struct {
			generating
			reducer
		}{generating: generating{solving{p}}}, nil
	case generates:
		return generating{solving{p}}, nil
	case reduces:
		return struct {
			solving
			reducer
		}{solving: solving{p}}, nil
	default:
		return solving{p}, nil
	}
}

// Suite implements problem.Problem.
func (p *basic) Suite() problem.Suite { return p.suite }

const (
	maxQuotedOutput = 1500
	maxQuotedReason = 300
)

func truncated(said []byte, limit int) string {
	text := strings.TrimSpace(textfile.Printable(said[:min(len(said), limit)]))
	if len(said) > limit {
		text += "…"
	}
	return text
}

// outputTail gives the end of what a program printed, on one line. That is where a failed assertion shows.
func outputTail(result sandbox.Result) string {
	said := strings.TrimSpace(string(result.Stdout[:min(len(result.Stdout), maxQuotedReason)]) + "\n" + string(result.Stderr) + string(result.StderrEnd))
	if len(said) > maxQuotedReason {
		said = "…" + said[len(said)-maxQuotedReason:]
	}
	return strings.Join(strings.Fields(textfile.Printable([]byte(said))), " ")
}

// describeEnd says how a run ended, for staff.
func describeEnd(result sandbox.Result) string {
	switch result.End {
	case sandbox.Exited:
		return fmt.Sprint("exit code ", result.ExitCode)
	case sandbox.Signaled:
		return result.Signal
	default:
		return string(result.End)
	}
}

// Package grade turns a program and a problem into a report. Commands, the server and workers all use it.
//
// Grader.Compile builds a program, or finds it in the cache (builds.go). Program.Grade runs the tests in order, several
// at once, and cancels those whose results can no longer count under the problem's scoring (grade.go, score.go). Each
// run is judged by how it ended, and then by the problem's checker or interactor (try.go, dialogue.go). Every compile
// and run first waits for a slot. Slots stand for the machine's cores and memory, and are shared fairly among users,
// with preemption (slots.go, shares.go). Program.Locate finds the line at which a failed run went wrong (locate.go).
// A search that tries many inputs may run them in one process (sharing.go, series.go).
//
// A program's failure is always a verdict. An error means that the judge itself failed.
package grade

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/judging/language"
	"judge/internal/value/program"
	"judge/sandbox"
)

// Grader compiles and runs programs, sharing the machine among the users that they are for. It is safe for concurrent use.
type Grader struct {
	box       *sandbox.Sandbox
	languages *language.Table
	slots     *slots
	builds    builds
	idle      idleSeries
	// templateTrouble logs the first failure of a template. On a host where one fails, all are likely to.
	templateTrouble sync.Once
}

// New makes a Grader that runs up to jobs programs at once, as far as memory allows.
func New(box *sandbox.Sandbox, languages *language.Table, jobs int) *Grader {
	return &Grader{box: box, languages: languages, slots: &slots{cores: max(1, jobs), memoryBytes: memoryForRuns()}}
}

// Languages are this machine's, as far as they have been checked.
func (g *Grader) Languages() program.Languages { return g.languages.Languages() }

// Sandbox gives the sandbox itself, for work that needs no compiler and takes no slot.
func (g *Grader) Sandbox() *sandbox.Sandbox { return g.box }

// Program is a source after compiling. Close it when done.
type Program struct {
	grader *Grader
	code   program.Code
	// harness is nil for a program that is compiled as it is.
	harness  program.Harness
	build    *build
	priority Priority
	account  account
	// template is nil if the language has none.
	template *sandbox.Template
}

// Files gives the local path of a file that a manifest names.
type Files = blob.Locator

// Compile builds a whole program, whose runs will have the given priority. A compile error
// is not an error: see Compiled. It refuses, with a message.Message, a language that this machine lacks.
func (g *Grader) Compile(ctx context.Context, code program.Code, priority Priority) (*Program, error) {
	return g.CompileSolution(ctx, code, nil, priority)
}

// CompileSolution is Compile for a solution, around which its problem builds the harness, unless that is nil.
func (g *Grader) CompileSolution(ctx context.Context, code program.Code, harness program.Harness, priority Priority) (*Program, error) {
	described := code.Describe()
	id, err := g.languages.Ready(ctx, described.LanguageIn)
	if err != nil {
		return nil, err
	}
	toolchain, err := g.languages.ToolchainFor(ctx, id, harness)
	if err != nil {
		return nil, err
	}
	_, stored := code.(program.Stored)
	key := fmt.Sprintf("%q %s", described.Files, described.Encoding)
	if harness != nil {
		key += " " + harness.Key()
	}
	built := g.builds.claim(toolchain, key, stored)
	p := &Program{grader: g, code: code, harness: harness, build: built, priority: priority, template: built.template}
	if !stored {
		// Two students may send the same source, and a student may run theirs while it is being graded.
		p.template = toolchain.NewTemplate()
	}
	if !built.done.Load() {
		err = g.slots.do(ctx, need{priority: priority, owner: &account{}, memoryBytes: toolchain.CompileMemoryBytes()}, func(ctx context.Context) error {
			return built.make(ctx, func() (language.Build, error) { return p.compile(ctx) })
		})
	}
	if err != nil {
		g.builds.release(built)
		return nil, err
	}
	return p, nil
}

// Close ends this use of the program. Its files stay in the cache for a while.
func (p *Program) Close() {
	if err := p.template.Failure(); err != nil {
		p.grader.templateTrouble.Do(func() {
			slog.Warn("starting programs without a template", "language", p.build.toolchain.ID(), "cause", err)
		})
	}
	p.grader.builds.release(p.build)
}

// Command gives the command that runs a checker, validator or generator. The caller adds the arguments and the input.
func (p *Program) Command(limits language.Limits) sandbox.Command {
	command := p.build.Program.Command(limits)
	command.Template = p.template
	return command
}

// Execute runs a command from Command, once a slot is free.
func (p *Program) Execute(ctx context.Context, command sandbox.Command) (result sandbox.Result, err error) {
	err = p.grader.slots.do(ctx, need{priority: p.priority, owner: &p.account, memoryBytes: command.Limits.MemoryBytes}, func(ctx context.Context) (err error) {
		result, err = p.grader.box.Run(ctx, command)
		return err
	})
	return result, err
}

func (p *Program) execute(ctx context.Context, limits language.Limits, aloneFor time.Duration, start starter) (result sandbox.Result, err error) {
	command := p.Command(limits)
	if startsAfresh(ctx) {
		command.Template = nil
	}
	err = p.grader.slots.do(ctx, need{priority: p.priority, owner: &p.account, memoryBytes: limits.MemoryBytes, aloneFor: aloneFor}, func(ctx context.Context) (err error) {
		result, err = start(ctx, command)
		return err
	})
	return result, err
}

// Compiled is false after a compile error, and the program then cannot be run.
func (p *Program) Compiled() bool { return p.build.Program != nil }

// Source gives the text that the program was built from.
func (p *Program) Source(ctx context.Context) (program.Source, error) { return p.code.Load(ctx) }

// CompileOutput is the compiler's messages.
func (p *Program) CompileOutput() string { return p.build.Output }

// CompileErrorForStaff is all that is known of why the program does not compile. It may quote hidden unit tests.
func (p *Program) CompileErrorForStaff() string {
	return cmp.Or(p.build.WithTests, strings.Join(append(message.English.Texts(p.build.Notices), p.build.Output), "\n"))
}

// Notices say what was done to the source, and why it was refused if the compiler does not say.
func (p *Program) Notices() []message.Message { return slices.Clone(p.build.Notices) }

// Toolchain identifies the compiler and flags, as in a report.
func (p *Program) Toolchain() string { return p.build.toolchain.Identity() }

// TimeFactor is the language's multiplier on time limits.
func (p *Program) TimeFactor() float64 { return p.build.toolchain.TimeFactor() }

// Parallelism is the most runs that can go on at once.
func (p *Program) Parallelism() int { return p.grader.slots.cores }

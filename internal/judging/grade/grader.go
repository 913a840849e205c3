// Package grade turns a source and a problem into a report. Commands, the server and workers all use it.
package grade

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"time"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/judging/language"
	"judge/internal/value/program"
	"judge/sandbox"
)

// Grader compiles and runs programs, sharing the machine among the users that they are for. It is safe for concurrent use.
type Grader struct {
	box                *sandbox.Sandbox
	languages          *language.Table
	slots              *slots
	submissions, tools builds
}

// New makes a Grader that runs up to jobs programs at once, as far as memory allows.
func New(box *sandbox.Sandbox, languages *language.Table, jobs int) *Grader {
	return &Grader{
		box: box, languages: languages, slots: &slots{cores: max(1, jobs), memoryBytes: memoryForRuns()},
		submissions: builds{most: keptSubmissions}, tools: builds{most: keptTools},
	}
}

// Languages are this machine's, as far as they have been checked.
func (g *Grader) Languages() program.Languages { return g.languages.Languages() }

// Sandbox is for work that needs no compiler.
func (g *Grader) Sandbox() *sandbox.Sandbox { return g.box }

// Program is a source after compiling. Close it when done.
type Program struct {
	grader   *Grader
	build    *build
	keeper   *builds
	priority Priority
	account  account
}

// Compile builds a source, whose runs will have the given priority. A compile error is no error: see Compiled.
func (g *Grader) Compile(ctx context.Context, source program.Source, priority Priority) (*Program, error) {
	key := ""
	for _, file := range source.Files {
		key += fmt.Sprintf("%x %q ", sha256.Sum256(file.Content), file.Path)
	}
	return g.compile(ctx, &g.submissions, source.Language, key, priority, func() ([]program.File, error) {
		return source.Files, nil
	})
}

// Files gives the local path of a file that a manifest names.
type Files interface {
	Path(ctx context.Context, hash blob.Hash) (string, error)
}

// CompileOwn is Compile for one of a problem's own programs. It refuses, with a message.Message, one whose
// language this machine lacks.
func (g *Grader) CompileOwn(ctx context.Context, own program.Program, files Files, priority Priority) (*Program, error) {
	id, err := g.languages.Ready(ctx, own.LanguageIn)
	if err != nil {
		return nil, err
	}
	return g.compile(ctx, &g.tools, id, fmt.Sprintf("%q", own.Files), priority, func() (read []program.File, err error) {
		for _, file := range own.Files {
			path, err := files.Path(ctx, file.Hash)
			if err != nil {
				return nil, err
			}
			content, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			read = append(read, program.File{Path: file.Path, Content: content})
		}
		return read, nil
	})
}

func (g *Grader) compile(ctx context.Context, keeper *builds, id, key string, priority Priority, read func() ([]program.File, error)) (*Program, error) {
	toolchain, err := g.languages.Toolchain(ctx, id)
	if err != nil {
		return nil, err
	}
	built := keeper.claim(toolchain, key)
	if !built.done.Load() {
		err = g.slots.do(ctx, need{priority: priority, owner: &account{}, memoryBytes: toolchain.CompileMemoryBytes()}, func(ctx context.Context) error {
			return built.make(ctx, func() (language.Build, error) {
				files, err := read()
				if err != nil {
					return language.Build{}, err
				}
				return toolchain.Compile(ctx, files...)
			})
		})
	}
	if err != nil {
		keeper.release(built)
		return nil, err
	}
	return &Program{grader: g, build: built, keeper: keeper, priority: priority}, nil
}

// Close lets the program's files go.
func (p *Program) Close() { p.keeper.release(p.build) }

// Command is for a program that is no solution, and that the caller gives its arguments and input.
func (p *Program) Command(limits language.Limits) sandbox.Command {
	return p.build.Program.Command(limits)
}

// Execute runs such a command once a slot is free.
func (p *Program) Execute(ctx context.Context, command sandbox.Command) (result sandbox.Result, err error) {
	err = p.grader.slots.do(ctx, need{priority: p.priority, owner: &p.account, memoryBytes: command.Limits.MemoryBytes}, func(ctx context.Context) (err error) {
		result, err = p.grader.box.Run(ctx, command)
		return err
	})
	return result, err
}

func (p *Program) execute(ctx context.Context, limits language.Limits, aloneFor time.Duration, start starter) (result sandbox.Result, err error) {
	command := p.build.Program.Command(limits)
	err = p.grader.slots.do(ctx, need{priority: p.priority, owner: &p.account, memoryBytes: limits.MemoryBytes, aloneFor: aloneFor}, func(ctx context.Context) (err error) {
		result, err = start(ctx, command)
		return err
	})
	return result, err
}

// Compiled is false after a compile error, and the program then cannot be run.
func (p *Program) Compiled() bool { return p.build.Program != nil }

// CompileOutput is the compiler's messages.
func (p *Program) CompileOutput() string { return p.build.Output }

// Notices say what was done to the source, and why it was refused if the compiler does not say.
func (p *Program) Notices() []message.Message { return slices.Clone(p.build.Notices) }

// TimeFactor is the language's multiplier on time limits.
func (p *Program) TimeFactor() float64 { return p.build.toolchain.TimeFactor() }

// Parallelism is the most runs that can go on at once.
func (p *Program) Parallelism() int { return p.grader.slots.cores }

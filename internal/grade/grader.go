// Package grade turns a source and a problem into a report. Commands, the server and workers all use it.
package grade

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"judge/internal/job"
	"judge/internal/language"
	"judge/internal/message"
	"judge/sandbox"
)

// keptBuilds is how many finished programs stay on disk, so that explaining one need not compile it again.
const keptBuilds = 8

// Grader compiles and runs programs, sharing the machine among them. It is safe for concurrent use.
type Grader struct {
	box       *sandbox.Sandbox
	languages *language.Table
	slots     *slots

	mutex sync.Mutex
	// builds is ordered by last use.
	builds []*build
}

type build struct {
	language.Build
	toolchain *language.Toolchain
	source    [sha256.Size]byte
	fileName  string
	users     int
}

// New makes a Grader that runs up to jobs programs at once, as far as memory allows.
func New(box *sandbox.Sandbox, languages *language.Table, jobs int) *Grader {
	return &Grader{box: box, languages: languages, slots: &slots{cores: max(1, jobs), memoryBytes: memoryForRuns()}}
}

// Program is a source after compiling. Close it when done.
type Program struct {
	grader   *Grader
	build    *build
	priority Priority
	account  account
}

// Compile builds a source, whose runs will have the given priority. A compile error is no error: see Compiled.
func (g *Grader) Compile(ctx context.Context, source job.Source, priority Priority) (*Program, error) {
	toolchain, err := g.languages.Toolchain(ctx, source.Language)
	if err != nil {
		return nil, err
	}
	fresh := &build{toolchain: toolchain, source: sha256.Sum256(source.Content), fileName: source.FileName, users: 1}
	if kept := g.reuse(fresh); kept != nil {
		return &Program{grader: g, build: kept, priority: priority}, nil
	}
	err = g.slots.do(ctx, need{priority: priority, owner: &account{}, memoryBytes: toolchain.CompileMemoryBytes()}, func(ctx context.Context) (err error) {
		fresh.Build, err = toolchain.Compile(ctx, source.FileName, source.Content)
		return err
	})
	if err != nil {
		return nil, err
	}
	if fresh.Program != nil {
		g.mutex.Lock()
		g.builds = append(g.builds, fresh)
		g.mutex.Unlock()
	}
	return &Program{grader: g, build: fresh, priority: priority}, nil
}

func (g *Grader) reuse(like *build) *build {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	at := slices.IndexFunc(g.builds, func(b *build) bool {
		return b.toolchain == like.toolchain && b.source == like.source && b.fileName == like.fileName
	})
	if at < 0 {
		return nil
	}
	kept := g.builds[at]
	kept.users++
	g.builds = append(slices.Delete(g.builds, at, at+1), kept)
	return kept
}

// Close lets the program's files go.
func (p *Program) Close() {
	g := p.grader
	g.mutex.Lock()
	defer g.mutex.Unlock()
	p.build.users--
	excess := len(g.builds) - keptBuilds
	g.builds = slices.DeleteFunc(g.builds, func(b *build) bool {
		if excess <= 0 || b.users > 0 {
			return false
		}
		excess--
		b.Program.Remove()
		return true
	})
}

// Compiled is false after a compile error, and the program then cannot be run.
func (p *Program) Compiled() bool { return p.build.Program != nil }

// CompileOutput is the compiler's messages.
func (p *Program) CompileOutput() string { return p.build.Output }

// Notices say what was done to the source, and why it was refused if the compiler does not say.
func (p *Program) Notices() []message.Message { return slices.Clone(p.build.Notices) }

// FailureNotices are worth saying only after a failed run.
func (p *Program) FailureNotices() []message.Message { return p.build.Program.FailureNotices() }

// TimeFactor is the language's multiplier on time limits.
func (p *Program) TimeFactor() float64 { return p.build.toolchain.TimeFactor() }

// Parallelism is the most runs that can go on at once.
func (p *Program) Parallelism() int { return p.grader.slots.cores }

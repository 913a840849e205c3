package sandbox

import (
	_ "embed"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// Scratch is the one writable folder inside the sandbox, and the working directory.
const Scratch = "/tmp"

// Config sets up a Sandbox.
type Config struct {
	// Hide lists host folders that stay invisible even if they lie inside a Mount.
	Hide []string
}

// Command is what to run and all that it may see.
type Command struct {
	// Args starts with the program's absolute path inside the sandbox.
	Args []string
	// Env is the whole environment.
	Env    []string
	Mounts []Mount
	Stdin  Input
	Limits Limits
	// Keep, if set, copies files out of Scratch after a run that exits with 0.
	Keep *Keep
	// Collect names small files in Scratch to read after the run, however it ended.
	Collect []string
	// Pipes, if set, stand in for Stdin and Result.Stdout.
	Pipes *Pipes
	// Stop, once closed, ends the run with a Result, where the context's end gives only an error.
	Stop <-chan struct{}
	// Busy, if set, gains the time that the run spends on anything but waiting for the other end of its Pipes.
	Busy *Stopwatch
	// Excused, if set, is another run's Busy. What it gains during this run does not count towards Limits.Wall.
	Excused *Stopwatch
	// ListFiles asks for Result.Files.
	ListFiles bool
	// Template, if set, may start the program sooner.
	Template *Template

	without guard
	series  *Series
}

// Template lets runs skip an interpreter's start-up. The interpreter is started with a command's own arguments and
// environment, but sees only Mounts, and stops before it reads the program. Each run is then a fork of it, which enters a
// new sandbox and is confined like any other program. doc.go says what the interpreter has to do.
//
// The interpreter is privileged until it is forked, so Mounts must hold nothing that a user wrote. Runs share no
// process unless they have the same *Template. Where a template fails, its runs start in the ordinary way.
type Template struct {
	Mounts []Mount

	mutex sync.Mutex
	// latest is what the last runs had in common, and repeats counts those after the first.
	latest  startUp
	repeats int
	failure error
}

// startUp is all of a command that an interpreter's start-up depends on.
type startUp struct {
	args, env   string
	memoryBytes int64
	without     guard
}

// PythonTemplate makes Python a Template, if it finds this text as its module sitecustomize.
//
//go:embed template.py
var PythonTemplate []byte

// Failure says why the template was given up, or is nil. It is nil for a nil Template.
func (t *Template) Failure() error {
	if t == nil {
		return nil
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.failure
}

// A Series' program has two descriptors more. doc.go says how it uses them.
const (
	SeriesRequestFD = 30
	SeriesReplyFD   = 31
)

// Mount shows a host file or folder, read-only.
type Mount struct {
	Path string
	// At is where it appears. If empty, it appears at Path, and a symbolic link appears as a link.
	At string
	// Linked also puts a link to each of a folder's entries into Scratch, so that relative paths reach them. The names
	// in Command.Collect are left free.
	Linked bool
}

// Input is the file at Path, or else Content. The program can reopen it as /dev/stdin but not change it.
type Input struct {
	Path    string
	Content []byte
}

// Pipes are a program's ends of a conversation. Run closes both. Limits.OutputBytes is the reader's to enforce.
type Pipes struct {
	Stdin, Stdout *os.File
}

func (p *Pipes) close() {
	if p != nil {
		p.Stdin.Close()
		p.Stdout.Close()
	}
}

// Stopwatch carries time from one run to another that goes on beside it. Its zero value is ready to use.
type Stopwatch struct{ nanoseconds atomic.Int64 }

// Elapsed is all the time that it has gained, and 0 for a nil Stopwatch.
func (s *Stopwatch) Elapsed() time.Duration {
	if s == nil {
		return 0
	}
	return time.Duration(s.nanoseconds.Load())
}

// Keep copies the regular files under the folder From, which is relative to Scratch, into the host folder To.
type Keep struct {
	From, To string
	MaxBytes int64
}

// Limits must all be positive.
type Limits struct {
	// CPU covers every thread and child.
	CPU, Wall time.Duration
	// MemoryBytes also bounds the stack, and includes the files in Scratch.
	MemoryBytes int64
	// OutputBytes bounds standard output.
	OutputBytes int64
	// ScratchBytes bounds the files in Scratch, each and together.
	ScratchBytes int64
	// Tasks bounds processes and threads together.
	Tasks int
}

func (c Command) check() error {
	l := c.Limits
	switch {
	case len(c.Args) == 0:
		return errors.New("the command is empty")
	case l.CPU <= 0 || l.Wall <= 0 || l.MemoryBytes <= 0 || l.OutputBytes <= 0 || l.ScratchBytes <= 0 || l.Tasks <= 0:
		return errors.New("every limit must be positive")
	}
	return nil
}

// guard names one layer of protection. Only this package's tests switch any off, to prove that each probe
// succeeds without it.
type guard uint

const (
	guardNetwork guard = 1 << iota
	guardPrivateRoot
	guardHide
	guardReadOnly
	guardPIDs
	guardIPC
	guardPrivileges
	guardSeccomp
	guardTasks
	guardScratchSize
	guardDescriptors
	guardCgroup
)

func (c Command) has(g guard) bool { return c.without&g == 0 }

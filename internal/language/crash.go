package language

import (
	"bytes"
	"regexp"
	"slices"

	"judge/internal/job"
	"judge/internal/message"
	"judge/sandbox"
)

const maxExceptionBytes = 80

var (
	missingFile = regexp.MustCompile(`FileNotFound|NoSuchFileException|ENOENT|[Nn]o such file or directory`)
	tooDeep     = regexp.MustCompile(`StackOverflowError|RecursionError|Maximum call stack|stack overflow|overflowed its stack`)
)

// explainedSignals have a sentence of their own in the catalogue.
var explainedSignals = []string{"SIGSEGV", "SIGFPE", "SIGABRT", "SIGBUS", "SIGILL", "SIGTRAP"}

func errorOutput(result sandbox.Result) []byte {
	return slices.Concat(result.Stderr, []byte("\n"), result.StderrEnd)
}

// RanOutOfMemory recognises a crash that came of asking for more than the limit, before the sandbox had to act.
func (p *Program) RanOutOfMemory(result sandbox.Result, limitBytes int64) bool {
	// The kernel refuses to start a program whose globals are far beyond the host's memory.
	const barelyStarted = 8 << 20
	if result.Signal == "SIGSEGV" && p.staticBytes > limitBytes && result.MemoryBytes < barelyStarted {
		return true
	}
	return p.toolchain.recipe.OutOfMemory.matches(errorOutput(result))
}

// FailureNotices are facts about the program that often explain a failure, and come from no run of it.
func (p *Program) FailureNotices() (notices []message.Message) {
	if p.localFile != "" {
		notices = append(notices, message.New("notice.local-file", "Name", shorten(p.localFile)))
	}
	if p.mainClasses > 1 {
		notices = append(notices, message.New("notice.several-mains", "Class", shorten(p.mainClass)))
	}
	return notices
}

// CrashCause says in plain words why a run that was not stopped failed. The program controls all that it
// draws on, so it is as secret as the input.
func (p *Program) CrashCause(result sandbox.Result) message.Message {
	stderr := errorOutput(result)
	exceptions := p.toolchain.recipe.Exception.captures(stderr)
	switch {
	case result.End == sandbox.FileLimit:
		return message.New("crash.file-limit", "LimitMiB", runScratchBytes>>20)
	case missingFile.Match(stderr) && !bytes.Contains(stderr, []byte("Cannot find module")):
		return message.New("crash.local-file")
	case tooDeep.Match(stderr):
		return message.New("crash.too-deep")
	case len(exceptions) > 0:
		return message.New("crash.exception", "Type", shorten(exceptions[len(exceptions)-1]))
	case slices.Contains(explainedSignals, result.Signal):
		return message.New("crash." + result.Signal)
	case result.End == sandbox.Signaled:
		return message.New("crash.signal", "Signal", result.Signal)
	default:
		return message.New("crash.exit-code", "Code", result.ExitCode)
	}
}

func shorten(text string) string {
	return job.Printable([]byte(text[:min(len(text), maxExceptionBytes)]))
}

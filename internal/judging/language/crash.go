package language

import (
	"bytes"
	"regexp"
	"slices"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/sandbox"
)

const maxExceptionBytes = 80

var (
	missingFile = regexp.MustCompile(`FileNotFound|NoSuchFileException|ENOENT|[Nn]o such file or directory|Runtime error 2 at|EInOutError: File not found`)
	tooDeep     = regexp.MustCompile(`StackOverflowError|RecursionError|Maximum call stack|stack overflow|overflowed its stack|` +
		`StackOverflowException|Stack overflow\.\n(?:Repeat|   at )|stack level too deep|nested too deeply|C stack usage`)
	// The JVM says this of a main method that it cannot start.
	improperMain = regexp.MustCompile(`(?m)^Error: (?:Main method|(?:no )?non-private zero argument constructor)`)
	// The sandbox answers a call that it does not allow as if the kernel lacked it.
	forbiddenCall = regexp.MustCompile(`(?i)function not implemented|\bENOSYS\b`)
	// Python says this of a stack limit above the one that the judge itself was started with.
	refusedLimit = regexp.MustCompile(`not allowed to raise maximum limit|current limit exceeds maximum limit`)
)

// explainedSignals have a sentence of their own in the catalogue.
var explainedSignals = []string{"SIGSEGV", "SIGFPE", "SIGABRT", "SIGBUS", "SIGILL", "SIGTRAP"}

func errorOutput(result sandbox.Result) []byte {
	return slices.Concat(result.Stderr, []byte("\n"), result.StderrEnd)
}

// RecursedTooDeep reports whether the run-time said that the program's stack was full.
func RecursedTooDeep(result sandbox.Result) bool { return tooDeep.Match(errorOutput(result)) }

// RanOutOfMemory recognises a crash that came of asking for more than the limit, before the sandbox had to act.
func (p *Program) RanOutOfMemory(result sandbox.Result, limitBytes int64) bool {
	// The kernel refuses to start a program whose globals are far beyond the host's memory.
	const barelyStarted = 8 << 20
	if result.Signal == "SIGSEGV" && p.staticBytes > limitBytes && result.MemoryBytes < barelyStarted {
		return true
	}
	return p.toolchain.recipe.OutOfMemory.matches(errorOutput(result))
}

// ThreadCrashed reports whether an error that nothing handled ended one of the program's threads or child processes.
// The program itself may still have exited with 0.
func (p *Program) ThreadCrashed(result sandbox.Result) bool {
	return p.toolchain.recipe.ThreadCrash.matches(errorOutput(result))
}

// FailureNotices are facts about the program that often explain a failure. They come from its source and from no
// run of it, so they say nothing of any test.
func (p *Program) FailureNotices() []message.Message { return slices.Clone(p.failureNotices) }

// CrashCause says in plain words why a run crashed. It draws on the program's error output and exit code, which the
// program could use to spell out its input, so it must be kept as secret as the input.
func (p *Program) CrashCause(result sandbox.Result) message.Message {
	stderr, advice := errorOutput(result), p.toolchain.recipe.Advice
	exceptions := p.toolchain.recipe.Exception.captures(stderr)
	switch {
	case result.End == sandbox.FileLimit:
		return message.New("crash.file-limit", "LimitMiB", runScratchBytes>>20)
	case improperMain.Match(stderr):
		return p.toolchain.recipe.noMain()
	case missingFile.Match(stderr) && !bytes.Contains(stderr, []byte("Cannot find module")):
		return message.New("crash.local-file")
	case forbiddenCall.Match(stderr):
		return message.New("crash.forbidden-call")
	case refusedLimit.Match(stderr):
		return message.New("crash.refused-limit")
	case tooDeep.Match(stderr) && advice.Recursion != "":
		return message.New("crash.too-deep-unless", "Idiom", advice.Recursion)
	case tooDeep.Match(stderr):
		return message.New("crash.too-deep")
	case len(exceptions) > 0:
		return message.New("crash.exception", "Type", shorten(exceptions[len(exceptions)-1].text))
	case p.ThreadCrashed(result):
		return message.New("crash.thread")
	default:
		return advice.explainEnd(result)
	}
}

// explainEnd gives the cause from the signal or the exit code alone, for a program whose error output explains nothing.
func (a advice) explainEnd(result sandbox.Result) message.Message {
	switch {
	case result.Signal == "SIGSEGV" && a.MemorySafe:
		return message.New("crash.SIGSEGV-memory-safe")
	case slices.Contains(explainedSignals, result.Signal) && !a.MemorySafe:
		return message.New("crash." + result.Signal)
	case result.End == sandbox.Signaled:
		return message.New("crash.signal", "Signal", result.Signal)
	case a.Exit != "":
		return message.New("crash.exit-code-unlike", "Code", result.ExitCode, "Idiom", a.Exit)
	default:
		return message.New("crash.exit-code", "Code", result.ExitCode)
	}
}

func (r recipe) noMain() message.Message {
	if r.Advice.Main == "" {
		return message.New("compile.no-main")
	}
	return message.New("compile.no-main-like", "Idiom", r.Advice.Main)
}

func shorten(text string) string {
	return textfile.Printable([]byte(text[:min(len(text), maxExceptionBytes)]))
}

package language

import (
	"bytes"
	"context"
	"fmt"
	"regexp"

	"judge/internal/message"
	"judge/sandbox"
)

// firstShellCode is the lowest of the exit codes by which a shell says that a command was missing or was killed.
const firstShellCode = 126

// Compilers quote lines of the source, so these are tied to the start of a line.
var (
	// A compiler's own child is the one that hits a limit, and the compiler then exits normally.
	ranOutOfSpace  = regexp.MustCompile(`(?i)No space left on device|File size limit exceeded|File too large`)
	ranOutOfMemory = regexp.MustCompile(`(?m)^\S*: out of memory allocating|^virtual memory exhausted|^.{0,40}java\.lang\.OutOfMemoryError`)

	// compilerAccident is how gcc, the JVM, javac, kotlinc, rustc and Go report trouble of their own or the host's.
	compilerAccident = regexp.MustCompile(`(?m)` +
		`^\S+ internal compiler error|` +
		`^(?:\s+= note: )?\S+: fatal error: (?:.* signal terminated program|.*terminated with signal|cannot execute)|` +
		`^\S.*: (?:Input/output error|Stale file handle|Too many open files in system|Cannot allocate memory|Resource temporarily unavailable)$|` +
		`^# +(?:A fatal error has been detected|There is insufficient memory)|^Error occurred during initialization of|` +
		`^An exception has occurred in the compiler|^The system is out of resources|^An input/output error occurred|^exception: |` +
		`^error: (?:the compiler unexpectedly panicked|linking with .* failed: signal|could not exec the linker)|` +
		`^goroutine \d+ .*\]:$`)

	// missingMain is how the linkers and rustc say that there is nowhere to start.
	missingMain = regexp.MustCompile("undefined reference to .main'|function main is undeclared|not package main|`main` function not found")
)

// toolFailure is nil if the source is to blame for a failed compile. That takes a compiler that ended in an orderly way
// and gave a reason, and that can still compile the language's test program: a damaged header or library gives messages
// that look just like a student's mistake.
func (t *Toolchain) toolFailure(ctx context.Context, result sandbox.Result, c *cache) error {
	if t.recipe.ID == scriptID {
		return nil // The script is the problem's own, and may fail in any way.
	}
	messages, overLimit := messagesOf(result), !t.limitPassed(result).IsZero()
	switch {
	case overLimit && c == nil && t.recipe.Cache.First:
		return fmt.Errorf("without its cache, the compiler of %s passed a limit: %s", t.recipe.Name, describeFailure(result))
	case overLimit, result.End == sandbox.OutputLimit:
	case result.End != sandbox.Exited, result.ExitCode >= firstShellCode, len(bytes.TrimSpace(messages)) == 0, compilerAccident.Match(messages):
		return fmt.Errorf("the compiler of %s failed: %s", t.recipe.Name, describeFailure(result))
	}
	program, err := t.compileSelfTest(ctx, c)
	if err != nil {
		return fmt.Errorf("%s no longer works: %w", t.recipe.Name, err)
	}
	program.Remove()
	return nil
}

// refusal is what the judge adds to the messages of a failed compile. It is zero for an ordinary error.
func (t *Toolchain) refusal(result sandbox.Result) message.Message {
	if missingMain.Match(result.Stderr) {
		return t.recipe.noMain()
	}
	return t.limitPassed(result)
}

func (t *Toolchain) limitPassed(result sandbox.Result) message.Message {
	switch {
	case result.End == sandbox.CPULimit, result.End == sandbox.WallLimit:
		return message.New("compile.time-limit", "Seconds", t.recipe.CompileSeconds)
	case result.End == sandbox.FileLimit, ranOutOfSpace.Match(result.Stderr):
		return message.New("compile.size-limit", "LimitMiB", maxProgramBytes>>20)
	case result.End == sandbox.MemoryLimit, ranOutOfMemory.Match(result.Stderr):
		return message.New("compile.memory-limit", "LimitMiB", t.recipe.CompileMemoryMiB)
	default:
		return message.Message{}
	}
}

package language

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/value/program"
	"judge/sandbox"
)

const (
	// firstShellCode is the lowest of the exit codes by which a shell says that a command was missing or was killed.
	firstShellCode = 126
	// selfTestMemory is how long after a passed self-test a compile error is believed without another self-test.
	selfTestMemory = time.Minute
)

// The groups in these patterns are the phrases that cleanSource.compilerSaid looks for in the source.
const (
	// A limit is usually met by a child process of the compiler. The compiler then exits normally, so only its messages
	// tell.
	ranOutOfSpace  pattern = `(?i)No space left on device|File size limit exceeded|File too large`
	ranOutOfMemory pattern = `(?m)^\S*: (out of memory allocating)|^(virtual memory exhausted)|^.{0,40}(java\.lang\.OutOfMemoryError)`

	// compilerCrash matches failures of gcc, the JVM, rustc and Go themselves that end with the exit code of an
	// ordinary compile error.
	compilerCrash pattern = `(?m)` +
		`^\S+ (internal compiler error)|^(goroutine \d+ .*\]:)$|` +
		`^(?:\s+= note: )?\S+: fatal error: .*(signal terminated program|terminated with signal|cannot execute)|` +
		`^\S.*: (Input/output error|Stale file handle|Too many open files in system|Cannot allocate memory|Resource temporarily unavailable)$|` +
		`^# +(A fatal error has been detected|There is insufficient memory)|^(Error occurred during initialization of)|` +
		`^error: (linking with .* failed: signal|could not exec the linker)`

	// missingMain is how the linkers and the compilers say that there is nowhere to start.
	missingMain pattern = "undefined reference to .main'|function main is undeclared|not package main|`main` function not found|" +
		"does not contain a static .Main' method|IO action .main. is not (?:defined|exported)"
)

var (
	// ordinaryError is how gcc, javac, kotlinc, rustc and the linkers report a mistake in a program.
	ordinaryError  = regexp.MustCompile(`(?m):\d+: [Ee]rror: |^error.*\n(?: .*\n)*? *--> |undefined (?:reference|symbol)`)
	firstErrorLine = regexp.MustCompile(`(?m)^.*(?: error: |undefined reference)`)
	placeInSource  = regexp.MustCompile(`(?m)^\W*` + sourceDir + `/`)
)

// passedSelfTest records when the test program last compiled after a source had failed to, and with which cache.
type passedSelfTest struct {
	at    time.Time
	cache *cache
}

// compilerSaid reports whether the messages match the pattern in the compiler's own words, and not in words that it may
// have quoted from the source. The phrase that is looked for in the source is the match's first group that is not
// empty, or else the whole match.
func (s cleanSource) compilerSaid(p pattern, messages []byte) bool {
	if p == "" {
		return false
	}
	tried := map[string]bool{}
	for _, match := range p.compiled().FindAllSubmatch(messages, -1) {
		phrase := match[1+slices.IndexFunc(match[1:], func(group []byte) bool { return len(group) > 0 })]
		if !tried[string(phrase)] && !s.contains(phrase) {
			return true
		}
		tried[string(phrase)] = true
	}
	return false
}

func (s cleanSource) contains(text []byte) bool {
	return slices.ContainsFunc(s.files(), func(f program.File) bool { return bytes.Contains(f.Content, text) })
}

// endedBy reports whether the failure that a pattern describes is why a compile failed. It is false whenever the
// messages also hold an ordinary error, since macros and escapes let a source put words into that error which it does
// not itself contain.
func (s cleanSource) endedBy(trouble pattern, messages []byte) bool {
	return !ordinaryError.Match(messages) && s.compilerSaid(trouble, messages)
}

// toolFailure gives an error if the toolchain is to blame for a failed compile, and nil if the source is. The source is
// blamed only if the compiler ended in an orderly way, gave a reason, and can still compile the language's test
// program. That last check is needed because a damaged header or library gives messages that look just like a student's
// mistake.
func (t *Toolchain) toolFailure(ctx context.Context, result sandbox.Result, source cleanSource, c *cache) error {
	if t.recipe.ID == scriptID {
		return nil // The script is the problem's own, and may fail in any way.
	}
	messages, overLimit := messagesOf(result), !t.limitPassed(result, source).IsZero()
	switch {
	case overLimit && c == nil && t.recipe.Cache.First:
		return fmt.Errorf("without its cache, the compiler of %s passed a limit: %s", t.recipe.Name, describeFailure(result))
	case overLimit, result.End == sandbox.OutputLimit:
	case result.End != sandbox.Exited, result.ExitCode >= firstShellCode, slices.Contains(t.recipe.FailureCodes, result.ExitCode),
		len(bytes.TrimSpace(messages)) == 0, source.endedBy(compilerCrash, messages):
		return fmt.Errorf("the compiler of %s failed: %s", t.recipe.Name, describeFailure(result))
	}
	if last := t.passed.Load(); last != nil && last.cache == c && time.Since(last.at) < selfTestMemory && placeInSource.Match(messages) {
		return nil
	}
	program, err := t.compileSelfTest(ctx, c)
	if err != nil {
		t.passed.Store(nil)
		return fmt.Errorf("%s no longer works: %w", t.recipe.Name, err)
	}
	program.Remove()
	t.passed.Store(&passedSelfTest{at: time.Now(), cache: c})
	return nil
}

// refusal is what the judge adds to the messages of a failed compile. It is zero for an ordinary error.
func (t *Toolchain) refusal(result sandbox.Result, source cleanSource) message.Message {
	if source.compilerSaid(missingMain, result.Stderr) {
		return t.recipe.noMain()
	}
	if !source.mismatch.IsZero() && bytes.HasPrefix(firstErrorLine.Find(result.Stderr), []byte(sourceDir+"/"+source.entry+":")) {
		return source.mismatch
	}
	return t.limitPassed(result, source)
}

func (t *Toolchain) limitPassed(result sandbox.Result, source cleanSource) message.Message {
	switch {
	case result.End == sandbox.CPULimit, result.End == sandbox.WallLimit:
		return message.New("compile.time-limit", "Seconds", t.recipe.CompileSeconds)
	case result.End == sandbox.FileLimit, source.endedBy(ranOutOfSpace, result.Stderr):
		return message.New("compile.size-limit", "LimitMiB", maxProgramBytes>>20)
	case result.End == sandbox.MemoryLimit, source.endedBy(ranOutOfMemory, result.Stderr):
		return message.New("compile.memory-limit", "LimitMiB", t.recipe.CompileMemoryMiB)
	default:
		return message.Message{}
	}
}

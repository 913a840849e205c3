package grade_test

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
)

var sharedLimits = problem.Limits{CPUMillis: 5000, MemoryMiB: 256, OutputMiB: 1}

// Each program under testdata/shared does what the one word of its input says.
var sharedPrograms = []struct {
	name, language string
	// shared are the words that a series can do, and ordinary those that it must leave to a run of their own.
	shared, ordinary string
	leaks, soak      bool
}{
	{name: "Main.java", shared: "close unflushed crash thread descriptor exit", ordinary: "after-exit halt daemon file", leaks: true},
	{name: "main.py", shared: "close unflushed finalizer redirected done crash thread descriptor exit", ordinary: "signal file", leaks: true},
	{name: "main.js", shared: "close crash thread descriptor exit", ordinary: "signal file", leaks: true},
	{name: "module.mjs", shared: "crash exit"},
	{name: "main.py", language: "pypy", shared: "close crash thread descriptor exit", ordinary: "signal file", leaks: true, soak: true},
	{name: "main.kt", shared: "crash exit", soak: true},
}

func TestSharedRunsGiveWhatOrdinaryRunsDo(t *testing.T) {
	testenv.Slow(t)
	for _, c := range sharedPrograms {
		t.Run(c.name+c.language, func(t *testing.T) {
			if c.soak {
				testenv.Soak(t)
			}
			source := runnertest.Source(t, c.name, apptest.Must(os.ReadFile("testdata/shared/"+c.name)))
			if c.language != "" {
				source.Language = c.language
			}
			program := apptest.Must(runnertest.Shared(t, source.Language).Grader.Compile(t.Context(), source, grade.Foreground))
			defer program.Close()
			if !program.Compiled() {
				t.Fatal(program.CompileOutput())
			}
			sharing := &grade.Sharing{}
			defer sharing.Close()
			for word := range strings.FieldsSeq("plain " + c.shared + " plain") {
				checkSharedRun(t, program, sharing, word, true)
			}
			for word := range strings.FieldsSeq(c.ordinary) {
				// A Sharing that has met too many failures would not even try.
				sharing.Close()
				checkSharedRun(t, program, sharing, word, false)
			}
			if sharing.Close(); c.leaks {
				checkLeakIsNoticed(t, program, sharing)
			}
		})
	}
}

func checkSharedRun(t *testing.T, program *grade.Program, sharing *grade.Sharing, word string, wantShared bool) {
	t.Helper()
	input := problem.File{Content: []byte(word + "\n")}
	want := apptest.Must(program.Run(t.Context(), input, sharedLimits))
	var got grade.Outcome
	// Some results are replaced by the ordinary run that checks them, and a busy host can make any take too long.
	for tries := 0; tries == 0 || tries < 4 && wantShared && !got.Shared; tries++ {
		var err error
		if got, err = program.Run(sharing.Allow(t.Context()), input, sharedLimits); err != nil {
			t.Fatalf("%s: %v", word, err)
		}
	}
	switch {
	case got.Shared != wantShared:
		t.Errorf("%s: the run was shared: %v, want %v", word, got.Shared, wantShared)
	case got.Verdict != want.Verdict || !reflect.DeepEqual(got.Cause, want.Cause):
		t.Errorf("%s gets %s (%v) when shared, and %s (%v) alone\n%s", word, got.Verdict, got.Cause, want.Verdict, want.Cause, got.Stderr)
	case !slices.Equal(got.Stdout, want.Stdout):
		t.Errorf("%s prints %q when shared, and %q alone", word, got.Stdout, want.Stdout)
	}
}

func checkLeakIsNoticed(t *testing.T, program *grade.Program, sharing *grade.Sharing) {
	t.Helper()
	input := problem.File{Content: []byte("leak\n")}
	var err error
	for i := 0; i < 60 && err == nil; i++ {
		_, err = program.Run(sharing.Allow(t.Context()), input, sharedLimits)
	}
	if !errors.Is(err, grade.ErrDiffersWhenShared) {
		t.Errorf("a program that remembers earlier inputs gives the error %v", err)
	} else if after := apptest.Must(program.Run(sharing.Allow(t.Context()), input, sharedLimits)); after.Shared {
		t.Error("its runs are still shared")
	}
}

func TestATestInAFileIsNeverShared(t *testing.T) {
	program := apptest.Must(runnertest.Shared(t).Grader.Compile(t.Context(), runnertest.Source(t, "main.py", []byte("pass")), grade.Foreground))
	defer program.Close()
	sharing := &grade.Sharing{}
	defer sharing.Close()
	if apptest.Must(program.Run(sharing.Allow(t.Context()), problem.File{Path: "testdata/shared/main.py"}, sharedLimits)).Shared {
		t.Error("a stored test was given to a shared process")
	}
}

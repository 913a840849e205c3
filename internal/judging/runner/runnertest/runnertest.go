// Package runnertest gives a package's tests one real engine to share.
package runnertest

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"testing"

	"judge/internal/base/testenv"
	"judge/internal/judging/language"
	"judge/internal/judging/runner"
	"judge/internal/value/program"
	"judge/sandbox"
)

var (
	once     sync.Once
	shared   *runner.Runner
	startErr error
)

// Main is the whole of a TestMain.
func Main(m *testing.M) {
	code := m.Run()
	if shared != nil {
		if err := shared.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// Shared returns the engine, with the named languages ready.
func Shared(t testing.TB, languages ...string) *runner.Runner {
	t.Helper()
	once.Do(func() {
		shared, startErr = runner.Start(runner.Config{Jobs: runtime.NumCPU(), Languages: language.Config{OneShot: true}})
	})
	if _, unavailable := errors.AsType[*sandbox.UnavailableError](startErr); unavailable {
		testenv.Missing(t, "a sandbox: "+startErr.Error())
	} else if startErr != nil {
		t.Fatal(startErr)
	}
	for _, id := range languages {
		if _, err := shared.Languages.Toolchain(t.Context(), id); err != nil {
			testenv.Missing(t, err.Error())
		}
	}
	return shared
}

// Source makes a submission of a file, in the language that its name implies, and has that language ready.
func Source(t testing.TB, name string, content []byte) program.Source {
	t.Helper()
	chosen, err := Shared(t).Languages.Languages().Choose("", name)
	if err != nil {
		testenv.Missing(t, "a language for "+name+": "+err.Error())
	}
	Shared(t, chosen.ID)
	return program.SingleFile(name, chosen.ID, content)
}

// Package runnertest gives a package's tests one real Runner to share, since starting a sandbox and testing a language
// are slow.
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

// Main runs the tests and then closes the shared Runner. Call it from TestMain.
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

// Shared returns the Runner, with the named languages ready. It skips the test if the machine lacks one of them.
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

// Source makes a source of one file, in the language that the file's name implies. It skips the test if the machine
// lacks that language.
func Source(t testing.TB, name string, content []byte) program.Source {
	t.Helper()
	chosen, err := Shared(t).Languages.Languages().Choose("", name)
	if err != nil {
		testenv.Missing(t, "a language for "+name+": "+err.Error())
	}
	Shared(t, chosen.ID)
	return program.SingleFile(name, chosen.ID, content)
}

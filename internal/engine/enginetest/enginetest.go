// Package enginetest gives a package's tests one real engine to share.
package enginetest

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"testing"

	"judge/internal/engine"
	"judge/internal/job"
	"judge/internal/language"
	"judge/internal/testenv"
	"judge/sandbox"
)

var (
	once     sync.Once
	shared   *engine.Engine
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
func Shared(t testing.TB, languages ...string) *engine.Engine {
	t.Helper()
	once.Do(func() {
		shared, startErr = engine.Start(engine.Config{Jobs: runtime.NumCPU(), Languages: language.Config{OneShot: true}})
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
func Source(t testing.TB, name string, content []byte) job.Source {
	t.Helper()
	chosen, err := Shared(t).Languages.Languages().Choose("", name)
	if err != nil {
		testenv.Missing(t, "a language for "+name+": "+err.Error())
	}
	Shared(t, chosen.ID)
	return job.Source{FileName: name, Language: chosen.ID, Content: content}
}

//go:build linux && cgo

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// A test that starts this binary again passes on the probe, which a machine with no compiler also needs.
const probeVariable = "JUDGE_TEST_PROBE"

var (
	shared    *Sandbox
	probePath = os.Getenv(probeVariable)
	// hiddenDir lies inside exposedDir, and the shared Sandbox is told to hide it.
	exposedDir, hiddenDir string
)

var errNoProbe = errors.New("needs gcc and a static C library")

func TestMain(m *testing.M) {
	if os.Getenv(victimVariable) != "" {
		runUntilKilled()
	}
	startedByATest := probePath != ""
	code, err := withSandbox(m.Run)
	missing := errors.Is(err, errNoProbe) || errors.As(err, new(*UnavailableError))
	if missing && !startedByATest && os.Getenv("CI") != "true" {
		fmt.Println("skipping:", err)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func withSandbox(run func() int) (int, error) {
	var err error
	if exposedDir, err = os.MkdirTemp("", "sandbox-test-"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(exposedDir)
	hiddenDir = filepath.Join(exposedDir, "data")
	if err := makeReadableDir(hiddenDir); err != nil {
		return 0, err
	}
	if err := makeReadableDir(exposedDir); err != nil {
		return 0, err
	}
	if probePath == "" {
		probePath = filepath.Join(exposedDir, "probe")
		for _, kind := range [][]string{{"-static", "-o", probePath}, {"-shared", "-fPIC", "-o", probePath + ".so"}} {
			if out, err := exec.Command("gcc", append(kind, "-pthread", "testdata/probe.c")...).CombinedOutput(); err != nil {
				return 0, fmt.Errorf("%w: %w\n%s", errNoProbe, err, out)
			}
		}
	}
	if shared, err = Open(Config{Hide: []string{hiddenDir}}); err != nil {
		return 0, err
	}
	code := run()
	return code, shared.Close()
}

func probe(args ...any) Command {
	command := Command{
		Args:   []string{"/probe"},
		Mounts: []Mount{{Path: probePath, At: "/probe"}},
		Limits: Limits{
			CPU: 10 * time.Second, Wall: 30 * time.Second,
			MemoryBytes: 64 << 20, OutputBytes: 1 << 20, ScratchBytes: 4 << 20, Tasks: 16,
		},
	}
	for _, arg := range args {
		command.Args = append(command.Args, fmt.Sprint(arg))
	}
	return command
}

func mustRun(t testing.TB, command Command) Result {
	t.Helper()
	result, err := shared.Run(t.Context(), command)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// openFile makes a file that file permissions alone would let anyone read and write.
func openFile(t *testing.T, parent, content string) string {
	t.Helper()
	dir, err := os.MkdirTemp(parent, "open-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	path := filepath.Join(dir, "file")
	for _, err := range []error{os.WriteFile(path, []byte(content), 0o666), os.Chmod(path, 0o666), os.Chmod(dir, 0o777)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

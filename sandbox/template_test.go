//go:build linux && cgo

package sandbox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"judge/internal/base/testenv"
)

const systemPython = "/usr/bin/python3"

// callProbe runs the probe inside the fork itself. An exec would mend much of what these tests look for.
const callProbe = `
import ctypes, os, _signal as signal, sys
for ignored in signal.SIGPIPE, signal.SIGXFSZ:
    signal.signal(ignored, signal.SIG_DFL)
words = [os.fsencode(word) for word in sys.argv]
libc = ctypes.CDLL(None)
libc.exit(ctypes.CDLL("/probe.so").main(len(words), (ctypes.c_char_p * len(words))(*words), ctypes.c_void_p.in_dll(libc, "environ")))
`

func readableFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Dir(openFile(t, "", ""))
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// inPython gives a command that runs a script with the other's arguments, mounts, input and limits, and has a Template.
func inPython(t *testing.T, script string, command Command) Command {
	t.Helper()
	if _, err := os.Stat(systemPython); err != nil {
		testenv.Missing(t, systemPython)
	}
	var system []Mount
	for _, path := range []string{"/usr", "/lib", "/lib64"} {
		if _, err := os.Lstat(path); err == nil {
			system = append(system, Mount{Path: path})
		}
	}
	hook, program := readableFolder(t, map[string]string{"sitecustomize.py": string(PythonTemplate)}), readableFolder(t, map[string]string{"main.py": script})
	command.Template = &Template{Mounts: append(slices.Clone(system), Mount{Path: hook, At: "/program"})}
	command.Args = append([]string{systemPython, "/program/main.py"}, command.Args[1:]...)
	command.Env = append(command.Env, "PYTHONPATH=/program")
	command.Mounts = slices.Concat(command.Mounts, system, []Mount{{Path: program, At: "/program"}, {Path: probePath + ".so", At: "/probe.so"}})
	return command
}

// dueForATemplate counts the runs that come before a command gets one.
func dueForATemplate(command Command) Command {
	for range ordinaryStarts {
		command.Template.isDue(startUpOf(command))
	}
	return command
}

func mustFork(t *testing.T, command Command) Result {
	t.Helper()
	result := mustRun(t, dueForATemplate(command))
	if err := command.Template.Failure(); err != nil {
		t.Fatalf("the program was not forked: %v", err)
	}
	return result
}

// runProbe runs a command of the probe in one of the ways in which a program can start.
type runProbe func(*testing.T, Command) Result

func forEachStart(t *testing.T, test func(t *testing.T, run runProbe)) {
	t.Run("executed", func(t *testing.T) {
		test(t, func(t *testing.T, command Command) Result { t.Helper(); return mustRun(t, command) })
	})
	t.Run("forked", func(t *testing.T) {
		test(t, func(t *testing.T, command Command) Result {
			t.Helper()
			return mustFork(t, inPython(t, callProbe, command))
		})
	})
}

func TestAForkIsLikeANewInterpreter(t *testing.T) {
	command := inPython(t, `
import sys
modules = sorted(sys.modules)
import atexit, os, resource, signal
status = [line for line in open("/proc/self/status") if line.startswith(("Uid", "Gid", "Groups", "Sig", "Cap", "NoNew", "Seccomp", "Umask")) and "SigQ" not in line]
print(modules, sys.path, sys.argv, sys.flags, __name__, sorted(globals()), dict(os.environ), os.getcwd(), os.getpid(), status, sep="\n")
print(os.listdir("/proc/self/fd"), sorted(os.listdir("/")), open("/proc/self/cmdline").read(), open("/proc/self/oom_score_adj").read())
print([resource.getrlimit(i) for i in range(16)], signal.alarm(0), sys.stdin.seekable(), sys.stdout.seekable(), sys.stdin.read(), open("/dev/stdin").read())
def deeper(depth):
    try:
        return deeper(depth + 1)
    except RecursionError:
        return depth
never_flushed = open(1, "w", closefd=False)
never_flushed.write(f"{deeper(0)} {exit} {quit}")
1 / 0
`, reading(Input{Path: openFile(t, "", "input")}, probe("argument")))
	want, got := mustRun(t, command), mustFork(t, command)
	if !strings.Contains(string(want.Stderr), "ZeroDivisionError") {
		t.Fatalf("the script does not get to its end: %s", want.Stderr)
	}
	if got.ExitCode != want.ExitCode || string(got.Stdout) != string(want.Stdout) || string(got.Stderr) != string(want.Stderr) {
		t.Errorf("a fork exits with %d, after\n%s\n%s\nand a new interpreter with %d, after\n%s\n%s", got.ExitCode, got.Stdout, got.Stderr, want.ExitCode, want.Stdout, want.Stderr)
	}
}

func TestForksShareOnlyTheSeedOfAFew(t *testing.T) {
	command := inPython(t, `
import builtins, os, sys
print(hash("seed"), hasattr(builtins, "note"), os.listdir(), flush=True)
builtins.note = open("note", "w")
os.kill(0, 9)
`, probe())
	var seeds []string
	for range forksPerTemplate + 1 {
		seed, found, _ := strings.Cut(string(mustFork(t, command).Stdout), " ")
		if seeds = append(seeds, seed); found != "False []\n" {
			t.Errorf("a fork finds what an earlier one left: %s", found)
		}
	}
	if different := len(slices.Compact(seeds)); different != 2 {
		t.Errorf("%d runs came from %d interpreters, want 2", forksPerTemplate+1, different)
	}
}

func TestAForkCannotReachItsTemplate(t *testing.T) {
	command := inPython(t, `
import os
print(sorted(name for name in os.listdir("/proc") if name.isdigit()))
try:
    os.chmod("/proc/self/exe", os.stat("/proc/self/exe").st_mode)
except OSError as error:
    print(error.strerror)
`, probe())
	if got := string(mustFork(t, command).Stdout); got != "['2']\nRead-only file system\n" {
		t.Errorf("the fork sees these processes, and this of the interpreter's file: %s", got)
	}
}

func TestAProgramsOwnStartUpFilesStillCount(t *testing.T) {
	for _, name := range []string{"sitecustomize.py", "encodings.py"} {
		command := inPython(t, "", probe())
		at := slices.IndexFunc(command.Mounts, func(m Mount) bool { return m.At == "/program" })
		command.Mounts[at].Path = readableFolder(t, map[string]string{"main.py": "", name: "import posix; posix._exit(7)"})
		if got := mustFork(t, command); got.ExitCode != 7 {
			t.Errorf("%s was not run: %s", name, got.Stderr)
		}
	}
}

func TestARunOutlivesItsTemplate(t *testing.T) {
	for name, spoil := range map[string]string{
		"exits at once":          "import os; os._exit(0)\n",
		"has opened a file":      "kept = open(__file__)\n",
		"shares memory":          "import mmap; kept = mmap.mmap(-1, 1)\n",
		"has started a thread":   "import _thread, time; _thread.start_new_thread(time.sleep, (5,))\n",
		"cannot fork":            "import os; del os.fork\n",
		"dies after it has done": "import os; os.closerange = lambda *_: os._exit(0)\n",
	} {
		command := inPython(t, "print(6 * 7)", probe())
		command.Template.Mounts[len(command.Template.Mounts)-1].Path = readableFolder(t, map[string]string{"sitecustomize.py": spoil + string(PythonTemplate)})
		if got := mustRun(t, dueForATemplate(command)); string(got.Stdout) != "42\n" || !got.Succeeded() {
			t.Errorf("with a template that %s, the run gives %+v", name, got)
		}
		if command.Template.Failure() == nil {
			t.Errorf("a template that %s is still in use", name)
		}
	}
}

func TestCancelStopsAFork(t *testing.T) {
	command := dueForATemplate(inPython(t, callProbe, probe("sleep", 15)))
	for _, delay := range []time.Duration{time.Millisecond, 300 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), delay)
		_, err := shared.Run(ctx, command)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a run that is cancelled after %s gives %v", delay, err)
		}
	}
	if err := command.Template.Failure(); err != nil {
		t.Errorf("cancelling was held against the template: %v", err)
	}
}

func TestAForkClosesTheFilesThatItsProgramLeftOpen(t *testing.T) {
	// Only a full search for garbage finds this file, since its owner is in a cycle with what the interpreter had before.
	command := inPython(t, `
import os
def in_a_cycle(): pass
os.PathLike.kept = in_a_cycle
out = open(1, "w", closefd=False)
out.write("flushed at exit")
`, probe())
	if want, got := mustRun(t, command).Stdout, mustFork(t, command).Stdout; string(got) != string(want) || len(want) == 0 {
		t.Errorf("a fork prints %q, and a new interpreter %q", got, want)
	}
}

func TestInitIdlesWhileAForkRuns(t *testing.T) {
	command := dueForATemplate(inPython(t, "import time; time.sleep(15)", probe("idle", os.Getpid())))
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() { _, _ = shared.Run(ctx, command) })
	eventually(t, "the template and its fork are there, and every process sleeps", func() bool {
		pythons := 0
		for _, pid := range descendants(itoa(os.Getpid())) {
			status, _ := os.ReadFile("/proc/" + pid + "/status")
			line, _ := os.ReadFile("/proc/" + pid + "/cmdline")
			if pythons += strings.Count(string(line), "idle"); strings.Contains(string(status), "State:\tR") {
				return false
			}
		}
		return pythons == 2
	})
}

func TestZygotesDoNotShareAUserID(t *testing.T) {
	pool := zygotePool{asRoot: true}
	held := pool.takeUID()
	for range 2 * uidCount {
		next := pool.takeUID()
		if pool.putUID(next); next == held {
			t.Fatalf("the id %d is given out while it is held", held)
		}
	}
}

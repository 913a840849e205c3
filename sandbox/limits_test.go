//go:build linux && cgo

package sandbox

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func withCPU(limit time.Duration, command Command) Command {
	command.Limits.CPU = limit
	return command
}

func forEachMeter(t *testing.T, test func(t *testing.T, without guard)) {
	t.Run(string(Sampling), func(t *testing.T) { test(t, guardCgroup) })
	if accounting := shared.Isolation().Accounting; accounting != Sampling {
		t.Run(string(accounting), func(t *testing.T) { test(t, 0) })
	}
}

func TestEnds(t *testing.T) {
	sleeper := probe("sleep", 10)
	sleeper.Limits.Wall = 100 * time.Millisecond
	deep := probe("descend", 1_000_000)
	deep.Limits.MemoryBytes = 256 << 20
	cases := []struct {
		name    string
		command Command
		want    Result
	}{
		{"exit 0", probe("exit", 0), Result{End: Exited}},
		{"exit 137 is no kill", probe("exit", 137), Result{End: Exited, ExitCode: 137}},
		{"abort", probe("raise", int(unix.SIGABRT)), Result{End: Signaled, Signal: "SIGABRT"}},
		{"killing itself is no memory limit", probe("raise", int(unix.SIGKILL)), Result{End: Signaled, Signal: "SIGKILL"}},
		{"spinning", withCPU(200*time.Millisecond, probe("spin", 5000)), Result{End: CPULimit}},
		{"threads add up", withCPU(300*time.Millisecond, probe("spin-threads", 200)), Result{End: CPULimit}},
		{"children add up", withCPU(300*time.Millisecond, probe("spin-children", 200)), Result{End: CPULimit}},
		{"sleeping", sleeper, Result{End: WallLimit}},
		{"memory within the limit", probe("touch", 48), Result{End: Exited}},
		{"memory past the limit", probe("touch", 256), Result{End: MemoryLimit}},
		{"children's memory adds up", probe("touch-children", 30), Result{End: MemoryLimit}},
		{"the stack may use the memory", deep, Result{End: Exited}},
		{"endless output", probe("print", 1000, 1), Result{End: OutputLimit}},
		{"one large file", probe("fill", 1, 8), Result{End: FileLimit}},
	}
	forEachStart(t, func(t *testing.T, run runProbe) {
		forEachMeter(t, func(t *testing.T, without guard) {
			for _, c := range cases {
				c.command.without = without
				switch got := run(t, c.command); {
				case got.End != c.want.End:
					t.Errorf("%s: ended with %q, want %q", c.name, got.End, c.want.End)
				case got.ExitCode != c.want.ExitCode:
					t.Errorf("%s: the exit code is %d, want %d", c.name, got.ExitCode, c.want.ExitCode)
				case got.Signal != c.want.Signal:
					t.Errorf("%s: the signal is %q, want %q", c.name, got.Signal, c.want.Signal)
				}
			}
		})
	})
}

func TestFigures(t *testing.T) {
	forEachStart(t, func(t *testing.T, start runProbe) {
		forEachMeter(t, func(t *testing.T, without guard) {
			run := func(args ...any) Result {
				command := probe(args...)
				command.without = without
				return start(t, command)
			}
			var interpreterMiB int64
			if strings.Contains(t.Name(), "forked") {
				interpreterMiB = 8
			}
			if got := run("touch", 32).MemoryBytes >> 20; got < 32 || got > 44+interpreterMiB {
				t.Errorf("touching 32 MiB was measured as %d", got)
			}
			if got := run("exit", 0).MemoryBytes >> 20; got > 10+interpreterMiB {
				t.Errorf("doing nothing was measured as %d MiB", got)
			}
			if got := run("spin", 50); got.CPU < 50*time.Millisecond {
				t.Errorf("a program of 50 ms was charged only %v of CPU", got.CPU)
			}
			if got := run("spin-children", 50); got.CPU < 140*time.Millisecond {
				t.Errorf("three children of 50 ms were charged only %v of CPU", got.CPU)
			} else if got.Wall < 50*time.Millisecond {
				t.Errorf("three children of 50 ms took only %v of wall time", got.Wall)
			}
		})
	})
}

func TestInputLargerThanMemoryIsNotCharged(t *testing.T) {
	path := openFile(t, "", "")
	if err := os.Truncate(path, 96<<20); err != nil {
		t.Fatal(err)
	}
	forEachMeter(t, func(t *testing.T, without guard) {
		command := probe("drain")
		command.Stdin, command.without = Input{Path: path}, without
		if got := mustRun(t, command); !got.Succeeded() {
			t.Errorf("ended with %s, and the exit code %d", got.End, got.ExitCode)
		} else if got.MemoryBytes > 16<<20 {
			t.Errorf("the program was charged %d MiB, want at most 16", got.MemoryBytes>>20)
		}
	})
}

func TestStreamsReopenByName(t *testing.T) {
	for _, input := range []Input{{Content: []byte("hello")}, {Path: openFile(t, "", "hello")}} {
		command := probe("echo")
		command.Stdin = input
		if got := mustRun(t, command); !got.Succeeded() {
			t.Errorf("with the input %+v it ended with %s, and the exit code %d", input, got.End, got.ExitCode)
		} else if string(got.Stdout) != "hello" {
			t.Errorf("%+v came back as %q", input, got.Stdout)
		}
	}
}

func TestStderrKeepsBothEnds(t *testing.T) {
	got := mustRun(t, probe("print", 3, 2))
	switch {
	case !got.Succeeded():
		t.Errorf("ended with %s, and the exit code %d", got.End, got.ExitCode)
	case len(got.Stderr) != stderrStartBytes:
		t.Errorf("%d bytes of the start were kept, want %d", len(got.Stderr), stderrStartBytes)
	case len(got.StderrEnd) != StderrEndBytes:
		t.Errorf("%d bytes of the end were kept, want %d", len(got.StderrEnd), StderrEndBytes)
	case !bytes.HasSuffix(got.StderrEnd, []byte("end")):
		t.Error("what was kept as the end lacks the last bytes written")
	}
}

func TestKeepTakesOnlyRegularFiles(t *testing.T) {
	command := probe("leave-files", openFile(t, "", "secret"))
	command.Keep = &Keep{From: "out", To: t.TempDir(), MaxBytes: 4}
	mustRun(t, command)
	names, _ := filepath.Glob(command.Keep.To + "/*")
	content, _ := os.ReadFile(command.Keep.To + "/deep/kept")
	if !slices.Equal(names, []string{command.Keep.To + "/deep"}) {
		t.Errorf("kept %v, want only the folder deep", names)
	} else if string(content) != "kept" {
		t.Errorf("the kept file holds %q", content)
	}
	command.Keep = &Keep{From: "out", To: t.TempDir(), MaxBytes: 3}
	if got := mustRun(t, command); got.End != FileLimit {
		t.Errorf("keeping too much ended with %s", got.End)
	}
}

func TestOwnFailureIsAnError(t *testing.T) {
	missingProgram, missingMount, noLimit := probe(), probe(), probe()
	missingProgram.Args = []string{"/absent"}
	missingMount.Mounts = []Mount{{Path: "/no/such/folder"}}
	noLimit.Limits.Tasks = 0
	for want, command := range map[string]Command{"execute /absent": missingProgram, "expose /no/such/folder": missingMount, "positive": noLimit} {
		if _, err := shared.Run(t.Context(), command); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error about %q, got %v", want, err)
		}
	}
}

func TestCancelStopsTheRun(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := shared.Run(ctx, probe("sleep", 15)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestKillByTheHostIsAnError(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"memory.stat": "", "cpu.stat": "", "memory.events": "oom 0\noom_kill 1\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	counted := &cgroupMeter{version: CgroupV2, memoryDir: dir, cpuDir: dir}
	sampled := &sampler{memoryLimit: 1 << 30, hostOOMKills: hostOOMKills() - 1}
	for _, m := range []meter{counted, sampled} {
		if _, err := m.total(event{code: int(unix.SIGKILL)}); !errors.Is(err, errHostOutOfMemory) {
			t.Errorf("%T gave %v", m, err)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		mustRun(b, probe("exit", 0))
	}
}

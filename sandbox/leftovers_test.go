//go:build linux && cgo

package sandbox

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"judge/internal/base/testenv"
)

const victimVariable = "JUDGE_TEST_VICTIM"

var itoa = strconv.Itoa

func commandLines() []string {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	var lines []string
	for _, file := range files {
		line, _ := os.ReadFile(file)
		lines = append(lines, string(line))
	}
	return lines
}

func descendants(pid string) []string {
	files, _ := filepath.Glob("/proc/[0-9]*/status")
	var found []string
	for _, file := range files {
		if status, _ := os.ReadFile(file); itoa(int(field(status, "PPid:"))) == pid {
			child := filepath.Base(filepath.Dir(file))
			found = append(append(found, child), descendants(child)...)
		}
	}
	return found
}

func running(pid string) bool {
	line, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	return len(line) > 0
}

type census struct{ descriptors, mounts, processes, cgroups, files int }

func takeCensus() census {
	shared.templates.close()
	shared.cleanups.Wait()
	shared.stock.empty()
	count := func(pattern string) int {
		matches, _ := filepath.Glob(pattern)
		return len(matches)
	}
	mounts, _ := os.ReadFile("/proc/self/mountinfo")
	c := census{
		descriptors: count("/proc/self/fd/*"), mounts: strings.Count(string(mounts), "\n"),
		processes: len(descendants(itoa(os.Getpid()))), files: count(shared.WorkDir() + "/*"),
	}
	if shared.cgroups != nil {
		c.cgroups = count(shared.cgroups.MemoryDir+"/run-*") + count(shared.cgroups.CPUDir+"/run-*")
	}
	return c
}

func TestManyRunsLeaveNothing(t *testing.T) {
	commands := []Command{probe("exit", 0), probe("linger"), probe("fill", 2, 1), probe("print", 2, 1), probe("multiply", 20)}
	commands = append(commands, inPython(t, callProbe, probe("linger")))
	mustRun(t, commands[0])
	time.Sleep(100 * time.Millisecond) // Init exits just after its run returns.
	before := takeCensus()
	for i := range testenv.Count(100, 10_000) {
		mustRun(t, commands[i%len(commands)])
		if i%50 == 0 {
			startSeries(t).Close()
		}
	}
	defer func() { t.Logf("before %+v, after %+v", before, takeCensus()) }()
	eventually(t, "nothing more is held than before", func() bool {
		after := takeCensus()
		return after.descriptors <= before.descriptors && after.processes <= before.processes &&
			after.mounts == before.mounts && after.cgroups == 0 && after.files == 0
	})
}

func TestCgroupsInStockHoldNoDescriptors(t *testing.T) {
	if shared.cgroups == nil {
		t.Skip("this host has no cgroups")
	}
	for range 2 * mostInStock {
		mustRun(t, probe("exit", 0))
	}
	eventually(t, "there are spare cgroups, and no cgroup is open", func() bool {
		spares, _ := filepath.Glob(shared.cgroups.MemoryDir + "/run-*")
		descriptors, _ := filepath.Glob("/proc/self/fd/*")
		return len(spares) > 0 && !slices.ContainsFunc(descriptors, func(path string) bool {
			target, _ := os.Readlink(path)
			return strings.HasPrefix(target, shared.cgroups.MemoryDir+"/run-")
		})
	})
}

// runUntilKilled is the judge that TestKilledJudgeLeavesNothing kills.
func runUntilKilled() {
	s, err := Open(Config{})
	if err == nil {
		_ = json.NewEncoder(os.Stdout).Encode(leftovers{WorkDir: s.workDir, Cgroups: s.cgroups})
		_, err = s.Run(context.Background(), probe("sleep", 19, "victim", os.Getpid()))
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

func TestKilledJudgeLeavesNothing(t *testing.T) {
	victim := exec.Command(selfExecutable)
	victim.Env = append(os.Environ(), victimVariable+"=1", probeVariable+"="+probePath)
	victim.Stderr = os.Stderr
	placeInFreshCgroup(t, victim)
	output, _ := victim.StdoutPipe()
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	var made leftovers
	if err := json.NewDecoder(bufio.NewReader(output)).Decode(&made); err != nil {
		t.Fatal(err)
	}
	pid := itoa(victim.Process.Pid)
	eventually(t, "its program runs", func() bool {
		return slices.ContainsFunc(commandLines(), func(line string) bool { return strings.HasSuffix(line, "victim\x00"+pid+"\x00") })
	})
	eventually(t, "the next init waits", func() bool { return len(descendants(pid)) >= 5 })
	folders, processes := []string{made.WorkDir}, descendants(pid)
	if made.Cgroups != nil {
		folders = append(folders, made.Cgroups.MemoryDir, made.Cgroups.CPUDir)
	}
	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
	switch {
	case len(processes) != 5:
		t.Errorf("expected a janitor, a zygote, two inits and a program, but found %v", processes)
	case !exists(made.WorkDir):
		t.Errorf("the work folder is missing: %+v", folders)
	case (made.Cgroups == nil) != (shared.cgroups == nil):
		t.Errorf("it has cgroups: %v, unlike the tests' shared sandbox", made.Cgroups != nil)
	}

	_, _ = victim.Process.Kill(), victim.Wait()
	eventually(t, "its processes are gone", func() bool { return !slices.ContainsFunc(processes, running) })
	eventually(t, "its folders and cgroups are gone", func() bool { return !slices.ContainsFunc(folders, exists) })
}

func TestSweepRemovesOnlyWhatIsAbandoned(t *testing.T) {
	parent, old := t.TempDir(), time.Now().Add(-time.Hour)
	for _, name := range []string{namePrefix + "abandoned", namePrefix + "claimed", namePrefix + "young", "unrelated"} {
		if err := os.Mkdir(filepath.Join(parent, name), 0o700); err != nil {
			t.Fatal(err)
		}
		if name != namePrefix+"young" {
			_ = os.Chtimes(filepath.Join(parent, name), old, old)
		}
	}
	held, err := claim(filepath.Join(parent, namePrefix+"claimed"))
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	var swept []string
	sweep(parent, func(dir string) error { swept = append(swept, filepath.Base(dir)); return nil })
	if !slices.Equal(swept, []string{namePrefix + "abandoned"}) {
		t.Errorf("swept %v", swept)
	}
}

func TestRunSurvivesAKilledZygote(t *testing.T) {
	mustRun(t, probe("exit", 0))
	for _, z := range shared.zygotes.idle {
		_ = z.process.Process.Kill()
		eventually(t, "the zygote is dead", func() bool { return !z.alive() })
	}
	if got := mustRun(t, probe("exit", 7)); got.ExitCode != 7 {
		t.Errorf("got %+v", got)
	}
}

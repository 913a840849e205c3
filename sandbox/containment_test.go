//go:build linux && cgo

package sandbox

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// attempt is something that a program must not manage.
type attempt struct {
	name    string
	command Command
	// bare is switched off in both runs, to get at a guard that stands behind another.
	bare guard
	// stoppedBy is what the attempt must succeed without.
	stoppedBy guard
}

func checkAttempts(t *testing.T, attempts ...attempt) {
	forEachStart(t, func(t *testing.T, run runProbe) {
		for _, a := range attempts {
			t.Run(a.name, func(t *testing.T) { a.check(t, run) })
		}
	})
}

func (a attempt) check(t *testing.T, run runProbe) {
	for _, without := range slices.Compact([]guard{0, a.bare}) {
		a.command.without = without
		if got := run(t, a.command); got.Succeeded() {
			t.Errorf("got through, printing %q", got.Stdout)
		}
	}
	a.command.without = a.bare | a.stoppedBy
	if got := run(t, a.command); !got.Succeeded() {
		t.Errorf("fails even without its guard (%s %d), so the test proves nothing", got.End, got.ExitCode)
	}
}

func exposing(path string, command Command) Command {
	command.Mounts = append(command.Mounts, Mount{Path: path})
	return command
}

// roomy is for many forks of an interpreter, whose shared pages the sampler counts once for each.
func roomy(command Command) Command {
	command.Limits.MemoryBytes = 1 << 30
	return command
}

func reading(input Input, command Command) Command {
	command.Stdin = input
	return command
}

func TestFilesAreContained(t *testing.T) {
	secret, cache, hidden := openFile(t, "", "answer"), openFile(t, "", "cache"), openFile(t, hiddenDir, "database")
	checkAttempts(t, []attempt{
		{name: "read a host file", command: probe("read", secret), stoppedBy: guardPrivateRoot},
		{name: "read a hidden folder in a toolchain", command: exposing(exposedDir, probe("read", hidden)), stoppedBy: guardHide},
		{name: "alter a cache", command: exposing(filepath.Dir(cache), probe("write", cache)), stoppedBy: guardReadOnly},
		{name: "write to the host", command: probe("write", openFile(t, "", "host")), bare: guardReadOnly, stoppedBy: guardPrivateRoot},
		{name: "alter input in memory", command: reading(Input{Content: []byte("in")}, probe("alter-input")), stoppedBy: guardReadOnly},
		{name: "alter an input file", command: reading(Input{Path: cache}, probe("alter-input")), stoppedBy: guardReadOnly},
		{name: "fill the disk", command: probe("fill", 16, 1), stoppedBy: guardScratchSize},
		{name: "make files without end", command: probe("fill", 2*maxScratchFiles, 0), stoppedBy: guardScratchSize},
		{name: "signal another run by a lock", command: probe("lock", "/probe"), stoppedBy: guardSeccomp},
		{name: "inherit a descriptor", command: probe("descriptors"), stoppedBy: guardDescriptors},
	}...)
}

func TestNetworkIsContained(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	dial := probe("dial", listener.Addr().(*net.TCPAddr).Port)
	checkAttempts(t,
		attempt{name: "the namespace alone", command: dial, bare: guardSeccomp, stoppedBy: guardNetwork},
		attempt{name: "the filter alone", command: dial, bare: guardNetwork, stoppedBy: guardSeccomp})
}

func TestProcessesAreContained(t *testing.T) {
	bystander := exec.Command(probePath, "sleep", "15")
	if err := bystander.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()
	pid := bystander.Process.Pid
	checkAttempts(t, []attempt{
		{name: "see a process", command: probe("read", filepath.Join("/proc", itoa(pid), "cmdline")), stoppedBy: guardPIDs},
		{name: "see init", command: probe("read", "/proc/1/cmdline"), stoppedBy: guardPIDs},
		{name: "signal a process", command: probe("signal", pid), bare: guardPrivileges, stoppedBy: guardPIDs},
		{name: "fork without end", command: roomy(probe("multiply", 64)), stoppedBy: guardTasks},
		{name: "lift the limit on processes", command: roomy(probe("lift-limits-and-multiply", 64)), stoppedBy: guardTasks},
		{name: "change its scheduling", command: probe("reschedule"), stoppedBy: guardSeccomp},
		// Only the kernel refuses an empty set, so a refusal shows that the call reached it.
		{name: "choose its processors", command: probe("choose-no-processor"), stoppedBy: guardSeccomp},
		{name: "mount", command: probe("mount"), bare: guardSeccomp, stoppedBy: guardPrivileges},
		{name: "make a namespace, against the filter", command: probe("new-namespace"), bare: guardPrivileges, stoppedBy: guardSeccomp},
		{name: "make a namespace, unprivileged", command: probe("new-namespace"), bare: guardSeccomp, stoppedBy: guardPrivileges},
	}...)
}

func TestSharedMemoryIsContained(t *testing.T) {
	key := 0x6A000000 + os.Getpid()
	id, err := unix.SysvShmGet(key, 1, unix.IPC_CREAT|unix.IPC_EXCL|0o666)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = unix.SysvShmCtl(id, unix.IPC_RMID, nil) }()
	checkAttempts(t, attempt{name: "find a segment", command: probe("shared-memory", key), bare: guardSeccomp, stoppedBy: guardIPC})
}

func TestEnvironmentIsOnlyWhatWasGiven(t *testing.T) {
	t.Setenv("JUDGE_TOKEN", "secret")
	command := probe("environment")
	command.Env = []string{"LANG=C.UTF-8"}
	forEachStart(t, func(t *testing.T, run runProbe) {
		if got := string(run(t, command).Stdout); strings.TrimSuffix(got, "PYTHONPATH=/program\n") != "LANG=C.UTF-8\n" {
			t.Errorf("the program saw %q", got)
		}
	})
	environment := probe("read", filepath.Join("/proc", itoa(os.Getpid()), "cmdline"))
	checkAttempts(t, attempt{name: "look the judge up in /proc", command: environment, stoppedBy: guardPIDs})
}

func TestNothingPassesToTheNextRun(t *testing.T) {
	for _, path := range []string{"/tmp/note", "/dev/shm/note"} {
		if !mustRun(t, probe("write", path)).Succeeded() {
			t.Errorf("cannot write %s, so the test proves nothing", path)
		}
		if mustRun(t, probe("read", path)).Succeeded() {
			t.Errorf("the next run found %s", path)
		}
	}
}

func TestNoProcessIsLeftBehind(t *testing.T) {
	forEachStart(t, func(t *testing.T, run runProbe) {
		lingering := func(without guard) bool {
			marker := itoa(os.Getpid()) + "-" + t.Name() + "-" + itoa(int(without))
			command := probe("linger", marker)
			command.without = without
			run(t, command)
			// An idle template has the same command line.
			shared.templates.close()
			return slices.ContainsFunc(commandLines(), func(line string) bool { return strings.HasSuffix(line, "linger\x00"+marker+"\x00") })
		}
		if lingering(0) {
			t.Error("a child outlived its run")
		}
		if !lingering(guardPIDs | guardCgroup) {
			t.Error("no child lingers even without a pid namespace, so the test proves nothing")
		}
	})
}

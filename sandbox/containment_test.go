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

func (a attempt) check(t *testing.T) {
	t.Run(a.name, func(t *testing.T) {
		for _, without := range []guard{0, a.bare} {
			a.command.without = without
			if got := mustRun(t, a.command); got.Succeeded() {
				t.Errorf("got through, printing %q", got.Stdout)
			}
		}
		a.command.without = a.bare | a.stoppedBy
		if got := mustRun(t, a.command); !got.Succeeded() {
			t.Errorf("fails even without its guard (%s %d), so the test proves nothing", got.End, got.ExitCode)
		}
	})
}

func exposing(path string, command Command) Command {
	command.Mounts = append(command.Mounts, Mount{Path: path})
	return command
}

func reading(input Input, command Command) Command {
	command.Stdin = input
	return command
}

func TestFilesAreContained(t *testing.T) {
	secret, cache, hidden := openFile(t, "", "answer"), openFile(t, "", "cache"), openFile(t, hiddenDir, "database")
	for _, a := range []attempt{
		{name: "read a host file", command: probe("read", secret), stoppedBy: guardPrivateRoot},
		{name: "read a hidden folder in a toolchain", command: exposing(exposedDir, probe("read", hidden)), stoppedBy: guardHide},
		{name: "alter a cache", command: exposing(filepath.Dir(cache), probe("write", cache)), stoppedBy: guardReadOnly},
		{name: "write to the host", command: probe("write", secret+"-new"), bare: guardReadOnly, stoppedBy: guardPrivateRoot},
		{name: "alter input in memory", command: reading(Input{Content: []byte("in")}, probe("alter-input")), stoppedBy: guardReadOnly},
		{name: "alter an input file", command: reading(Input{Path: cache}, probe("alter-input")), stoppedBy: guardReadOnly},
		{name: "fill the disk", command: probe("fill", 16, 1), stoppedBy: guardScratchSize},
		{name: "make files without end", command: probe("fill", 2*maxScratchFiles, 0), stoppedBy: guardScratchSize},
		{name: "signal another run by a lock", command: probe("lock", "/probe"), stoppedBy: guardSeccomp},
		{name: "inherit a descriptor", command: probe("descriptors"), stoppedBy: guardDescriptors},
	} {
		a.check(t)
	}
}

func TestNetworkIsContained(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	dial := probe("dial", listener.Addr().(*net.TCPAddr).Port)
	attempt{name: "the namespace alone", command: dial, bare: guardSeccomp, stoppedBy: guardNetwork}.check(t)
	attempt{name: "the filter alone", command: dial, bare: guardNetwork, stoppedBy: guardSeccomp}.check(t)
}

func TestProcessesAreContained(t *testing.T) {
	bystander := exec.Command(probePath, "sleep", "15")
	if err := bystander.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()
	pid := bystander.Process.Pid
	for _, a := range []attempt{
		{name: "see a process", command: probe("read", filepath.Join("/proc", itoa(pid), "cmdline")), stoppedBy: guardPIDs},
		{name: "see init", command: probe("read", "/proc/1/cmdline"), stoppedBy: guardPIDs},
		{name: "signal a process", command: probe("signal", pid), bare: guardPrivileges, stoppedBy: guardPIDs},
		{name: "fork without end", command: probe("multiply", 64), stoppedBy: guardTasks},
		{name: "lift the limit on processes", command: probe("lift-limits-and-multiply", 64), stoppedBy: guardTasks},
		{name: "change its scheduling", command: probe("reschedule"), stoppedBy: guardSeccomp},
		// Only the kernel refuses an empty set, so a refusal shows that the call reached it.
		{name: "choose its processors", command: probe("choose-no-processor"), stoppedBy: guardSeccomp},
		{name: "mount", command: probe("mount"), bare: guardSeccomp, stoppedBy: guardPrivileges},
		{name: "make a namespace, against the filter", command: probe("new-namespace"), bare: guardPrivileges, stoppedBy: guardSeccomp},
		{name: "make a namespace, unprivileged", command: probe("new-namespace"), bare: guardSeccomp, stoppedBy: guardPrivileges},
	} {
		a.check(t)
	}
}

func TestSharedMemoryIsContained(t *testing.T) {
	key := 0x6A000000 + os.Getpid()
	id, err := unix.SysvShmGet(key, 1, unix.IPC_CREAT|unix.IPC_EXCL|0o666)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = unix.SysvShmCtl(id, unix.IPC_RMID, nil) }()
	attempt{name: "find a segment", command: probe("shared-memory", key), bare: guardSeccomp, stoppedBy: guardIPC}.check(t)
}

func TestEnvironmentIsOnlyWhatWasGiven(t *testing.T) {
	t.Setenv("JUDGE_TOKEN", "secret")
	command := probe("environment")
	command.Env = []string{"LANG=C.UTF-8"}
	if got := string(mustRun(t, command).Stdout); got != "LANG=C.UTF-8\n" {
		t.Errorf("the program saw %q", got)
	}
	environment := probe("read", filepath.Join("/proc", itoa(os.Getpid()), "cmdline"))
	attempt{name: "look the judge up in /proc", command: environment, stoppedBy: guardPIDs}.check(t)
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
	lingering := func(without guard) bool {
		marker := itoa(os.Getpid()) + "-" + itoa(int(without))
		command := probe("linger", marker)
		command.without = without
		mustRun(t, command)
		return slices.ContainsFunc(commandLines(), func(line string) bool { return strings.HasSuffix(line, "linger\x00"+marker+"\x00") })
	}
	if lingering(0) {
		t.Error("a child outlived its run")
	}
	if !lingering(guardPIDs | guardCgroup) {
		t.Error("no child lingers even without a pid namespace, so the test proves nothing")
	}
}

//go:build linux && cgo

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// selfLeaf holds the judge's own processes on v2, where a cgroup cannot have both processes and limited children.
const selfLeaf = "judge"

// cgroupHome is the cgroup, directly beneath the process's own, that holds one Sandbox's runs.
// Its exported fields go to the janitor.
type cgroupHome struct {
	Version           Accounting
	MemoryDir, CPUDir string
	// Moved means that the judge moved into selfLeaf and turned on its own cgroup's controllers.
	Moved bool

	runs atomic.Int64
}

// findCgroupHome chooses where the home will be, and changes nothing.
func findCgroupHome(name string) (*cgroupHome, error) {
	memory, cpu := ownCgroup("memory"), ownCgroup("cpuacct")
	if memory != "" && cpu != "" {
		return &cgroupHome{Version: CgroupV1, MemoryDir: filepath.Join(memory, name), CPUDir: filepath.Join(cpu, name)}, nil
	}
	own := ownCgroup("")
	if own == "" || !slices.Contains(controlWords(own, "cgroup.controllers"), "memory") {
		return nil, errors.New("this process's cgroup has no memory controller")
	}
	if unix.Access(filepath.Join(own, "cgroup.procs"), unix.W_OK) != nil {
		return nil, fmt.Errorf("the cgroup %s is not delegated to this user", own)
	}
	home := &cgroupHome{Version: CgroupV2, MemoryDir: filepath.Join(own, name), CPUDir: filepath.Join(own, name)}
	if slices.Contains(controlWords(own, "cgroup.subtree_control"), "memory") {
		return home, nil
	}
	if !slices.Equal(controlWords(own, "cgroup.procs"), []string{strconv.Itoa(os.Getpid())}) {
		return nil, fmt.Errorf("the cgroup %s is shared with other processes", own)
	}
	home.Moved = true
	return home, nil
}

func controlWords(dir, name string) []string {
	content, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.Fields(string(content))
}

// ownCgroup finds the folder of this process's cgroup for a v1 controller, or for v2 if controller is empty.
func ownCgroup(controller string) string {
	memberships, _ := os.ReadFile("/proc/self/cgroup")
	mounts, _ := os.ReadFile("/proc/self/mountinfo")
	return locateCgroup(string(memberships), string(mounts), controller)
}

func locateCgroup(memberships, mounts, controller string) string {
	lists := func(commaSeparated string) bool {
		return slices.Contains(strings.Split(commaSeparated, ","), controller)
	}
	own := ""
	for line := range strings.Lines(memberships) {
		if parts := strings.SplitN(strings.TrimSpace(line), ":", 3); len(parts) == 3 && lists(parts[1]) {
			own = parts[2]
		}
	}
	for line := range strings.Lines(mounts) {
		before, after, _ := strings.Cut(line, " - ")
		mount, system := strings.Fields(before), strings.Fields(after)
		if own == "" || len(mount) < 5 || len(system) < 3 || !within(own, mount[3]) {
			continue
		}
		if controller == "" && system[0] == "cgroup2" || system[0] == "cgroup" && lists(system[2]) {
			return filepath.Join(mount[4], strings.TrimPrefix(own, mount[3]))
		}
	}
	return ""
}

// create makes the home. The janitor, which is already running, moves with the judge.
func (h *cgroupHome) create(janitorPID int) error {
	for _, dir := range distinct(h.MemoryDir, h.CPUDir) {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
	}
	if h.Version == CgroupV1 {
		return nil
	}
	if h.Moved {
		leaf := filepath.Join(h.MemoryDir, selfLeaf)
		err := errors.Join(
			os.Mkdir(leaf, 0o755),
			writeControl(leaf, "cgroup.procs", "0"),
			writeControl(leaf, "cgroup.procs", strconv.Itoa(janitorPID)),
			writeControl(filepath.Dir(h.MemoryDir), "cgroup.subtree_control", "+memory"))
		if err != nil {
			return err
		}
		weighEqually(filepath.Dir(h.MemoryDir))
	}
	weighEqually(h.MemoryDir)
	return writeControl(h.MemoryDir, "cgroup.subtree_control", "+memory")
}

// weighEqually gives each cgroup beneath dir the same share of the CPU, however many threads it has. That fails if the
// cpu controller is not delegated, and runs are then only shared out as the kernel does by itself.
func weighEqually(dir string) { _ = writeControl(dir, "cgroup.subtree_control", "+cpu") }

// remove undoes create, however far that got.
func (h *cgroupHome) remove() error {
	if h.Moved {
		// Whatever goes wrong here shows below, as a cgroup that is still busy.
		own := filepath.Dir(h.MemoryDir)
		for _, controller := range []string{"-cpu", "-memory"} {
			_ = writeControl(h.MemoryDir, "cgroup.subtree_control", controller)
			_ = writeControl(own, "cgroup.subtree_control", controller)
		}
		for _, pid := range controlWords(filepath.Join(h.MemoryDir, selfLeaf), "cgroup.procs") {
			_ = writeControl(own, "cgroup.procs", pid)
		}
	}
	return errors.Join(removeCgroup(h.MemoryDir), removeCgroup(h.CPUDir))
}

// removeCgroup removes a cgroup and those beneath it, waiting briefly for dying processes to leave.
func removeCgroup(dir string) error {
	const patience, pause = 5 * time.Second, 5 * time.Millisecond
	for deadline := time.Now().Add(patience); ; time.Sleep(pause) {
		err := unix.Rmdir(dir)
		if !errors.Is(err, unix.EBUSY) || time.Now().After(deadline) {
			return ignoreMissing(os.NewSyscallError("remove "+dir, err))
		}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.IsDir() {
				_ = removeCgroup(filepath.Join(dir, entry.Name()))
			}
		}
	}
}

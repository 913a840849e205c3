//go:build linux && cgo

package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

var errHostOutOfMemory = errors.New("the host ran out of memory and killed the program")

// chargeSlack is how far below its limit a full cgroup's peak can be, since memory is charged in batches.
const chargeSlack = 4 << 20

// cgroupMeter is a cgroup made for one run. On v2 its two folders are the same.
type cgroupMeter struct {
	version           Accounting
	memoryDir, cpuDir string
	memoryLimit       int64
	// entrances are the files through which the program joins. They are open only during its run, since many cgroups are
	// kept before and after theirs.
	entrances []*os.File
}

func (h *cgroupHome) makeMeter(memoryLimit int64) (*cgroupMeter, error) {
	name := "run-" + strconv.FormatInt(h.runs.Add(1), 10)
	m := &cgroupMeter{
		version: h.Version, memoryLimit: memoryLimit,
		memoryDir: filepath.Join(h.MemoryDir, name), cpuDir: filepath.Join(h.CPUDir, name),
	}
	if err := m.create(); err != nil {
		m.release()
		return nil, fmt.Errorf("create a cgroup: %w", err)
	}
	return m, nil
}

func distinct(first, second string) []string {
	if first == second {
		return []string{first}
	}
	return []string{first, second}
}

func (m *cgroupMeter) create() error {
	for _, dir := range distinct(m.memoryDir, m.cpuDir) {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
	}
	limit := strconv.FormatInt(m.memoryLimit, 10)
	if m.version == CgroupV1 {
		return errors.Join(
			writeControl(m.memoryDir, "memory.limit_in_bytes", limit),
			writeControl(m.memoryDir, "memory.swappiness", "0"),
			ignoreMissing(writeControl(m.memoryDir, "memory.memsw.limit_in_bytes", limit)))
	}
	return errors.Join(
		writeControl(m.memoryDir, "memory.max", limit),
		writeControl(m.memoryDir, "memory.oom.group", "1"),
		ignoreMissing(writeControl(m.memoryDir, "memory.swap.max", "0")))
}

func (m *cgroupMeter) openEntrances() error {
	for _, dir := range distinct(m.memoryDir, m.cpuDir) {
		path, mode := dir, os.O_RDONLY
		if m.version == CgroupV1 {
			path, mode = filepath.Join(dir, "tasks"), os.O_WRONLY
		}
		entrance, err := os.OpenFile(path, mode, 0)
		if err != nil {
			return fmt.Errorf("open a cgroup: %w", err)
		}
		m.entrances = append(m.entrances, entrance)
	}
	return nil
}

// attach has the program join by itself: moving another process waits for a kernel-wide grace period. On v2 only being
// born into the cgroup avoids that wait, so a template's fork, which the interpreter makes, has to pay it.
func (m *cgroupMeter) attach(p *plan) {
	for _, entrance := range m.entrances {
		switch fd := p.pass(entrance); {
		case m.version == CgroupV1:
			p.write("join a cgroup", fd, "0")
		case p.forked:
			p.call("open cgroup.procs", unix.SYS_OPENAT, number(fd), p.text("cgroup.procs"), number(unix.O_WRONLY|unix.O_CLOEXEC)).into = spareFD
			p.write("join a cgroup", spareFD, "0")
		default:
			p.cgroupFD = fd
		}
	}
}

// maxInterval only has to notice that the kernel killed one of several processes.
func (*cgroupMeter) maxInterval() time.Duration { return 200 * time.Millisecond }

// sample leaves out the memory in use, since the kernel enforces that limit.
func (m *cgroupMeter) sample(inside) (usage, error) {
	counters, err := m.read()
	return usage{cpu: counters.cpu, outOfMemory: counters.killed}, err
}

// total also takes the peak resident size, which counts libraries that another cgroup loaded first.
func (m *cgroupMeter) total(last event) (usage, error) {
	counters, err := m.read()
	// The page cache is slow to ask for, and cannot matter below the resident size.
	if err == nil && counters.peak > last.maxRSSBytes {
		var cached int64
		cached, err = m.pageCache()
		counters.peak -= cached
	}
	return usage{cpu: counters.cpu, memoryBytes: min(max(counters.peak, last.maxRSSBytes), m.memoryLimit), outOfMemory: counters.killed}, err
}

func (m *cgroupMeter) pageCache() (int64, error) {
	stat, err := readControl(m.memoryDir, "memory.stat")
	if m.version == CgroupV1 {
		return field(stat, "cache") - field(stat, "shmem"), err
	}
	return field(stat, "file") - field(stat, "shmem"), err
}

type cgroupCounters struct {
	cpu    time.Duration
	peak   int64
	killed bool
}

// read fails if the host, not the limit, killed a process.
func (m *cgroupMeter) read() (c cgroupCounters, failure error) {
	read := func(dir, name string) []byte {
		content, err := readControl(dir, name)
		failure = errors.Join(failure, err)
		return content
	}
	var reachedLimit bool
	if m.version == CgroupV1 {
		c.cpu = time.Duration(integer(read(m.cpuDir, "cpuacct.usage")))
		c.peak = integer(read(m.memoryDir, "memory.max_usage_in_bytes"))
		c.killed = field(read(m.memoryDir, "memory.oom_control"), "oom_kill") > 0
		reachedLimit = c.peak >= m.memoryLimit-chargeSlack
	} else {
		c.cpu = time.Duration(field(read(m.cpuDir, "cpu.stat"), "usage_usec")) * time.Microsecond
		// Kernels before 5.19 have no memory.peak; the peak resident size then stands alone.
		peak, _ := readControl(m.memoryDir, "memory.peak")
		events := read(m.memoryDir, "memory.events")
		c.peak, c.killed, reachedLimit = integer(peak), field(events, "oom_kill") > 0, field(events, "oom") > 0
	}
	if failure == nil && c.killed && !reachedLimit {
		failure = errHostOutOfMemory
	}
	return c, failure
}

func (m *cgroupMeter) release() {
	for _, dir := range distinct(m.memoryDir, m.cpuDir) {
		_ = removeCgroup(dir) // The janitor tries again.
	}
}

// readControl is os.ReadFile without the calls that a small file of the kernel's has no use for.
func readControl(dir, name string) ([]byte, error) {
	fd, err := unix.Open(dir+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("open "+name, err)
	}
	defer unix.Close(fd)
	content := make([]byte, 4<<10)
	n, err := unix.Read(fd, content)
	return content[:max(n, 0)], os.NewSyscallError("read "+name, err)
}

func writeControl(dir, name, value string) error {
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(value)
	return err
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

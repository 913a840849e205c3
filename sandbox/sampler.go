//go:build linux && cgo

package sandbox

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const (
	sampleInterval         = 5 * time.Millisecond
	residentSampleInterval = 200 * time.Millisecond
	// clockTick is the unit of times in /proc on every supported architecture.
	clockTick = 10 * time.Millisecond
)

// sampler is the meter for hosts with no usable cgroup. It adds up the run's own /proc.
type sampler struct {
	memoryLimit   int64
	wallLimit     time.Duration
	hostOOMKills  int64
	peak          usage
	peakFileBytes int64
}

func newSampler(limits Limits) *sampler {
	return &sampler{memoryLimit: limits.MemoryBytes, wallLimit: limits.Wall, hostOOMKills: hostOOMKills()}
}

func (*sampler) attach(*plan) {}

// maxInterval is longer for a run that may last hours, which is a resident tool and no submission.
func (s *sampler) maxInterval() time.Duration {
	if s.wallLimit > time.Hour {
		return residentSampleInterval
	}
	return sampleInterval
}

func (s *sampler) sample(view inside) (usage, error) {
	var now usage
	var scratch unix.Statfs_t
	if err := unix.Fstatfs(int(view.scratch.Fd()), &scratch); err != nil {
		return usage{}, err
	}
	now.memoryBytes = int64(scratch.Blocks-scratch.Bfree) * scratch.Bsize

	for _, process := range processes(view.proc) {
		own, reaped := cpuTimes(process)
		now.cpu += reaped
		if filepath.Base(process) == "1" {
			continue
		}
		now.cpu += own
		status := liveStatus(process)
		now.memoryBytes += (field(status, "RssAnon:") + field(status, "RssShmem:") + field(status, "VmSwap:")) << 10
		s.peakFileBytes = max(s.peakFileBytes, field(status, "RssFile:")<<10)
	}
	s.peak.cpu = max(s.peak.cpu, now.cpu)
	s.peak.memoryBytes = max(s.peak.memoryBytes, now.memoryBytes)
	s.peak.outOfMemory = s.peak.memoryBytes > s.memoryLimit
	return s.peak, nil
}

func (s *sampler) total(last event) (usage, error) {
	// The kernel's peak catches a spike between two samples, but counts mapped files too.
	used := usage{
		cpu:         max(s.peak.cpu, last.cpu),
		memoryBytes: max(s.peak.memoryBytes, last.maxRSSBytes),
		outOfMemory: s.peak.outOfMemory || last.maxRSSBytes-s.peakFileBytes > s.memoryLimit,
	}
	status := unix.WaitStatus(last.code)
	killed := last.kind != eventStopped && status.Signaled() && status.Signal() == unix.SIGKILL
	if killed && !used.outOfMemory && hostOOMKills() > s.hostOOMKills {
		return usage{}, errHostOutOfMemory
	}
	return used, nil
}

func hostOOMKills() int64 {
	counters, _ := os.ReadFile("/proc/vmstat")
	return field(counters, "oom_kill")
}

// processes lists the folders of a run's processes. Any of them can vanish at any time.
func processes(proc *os.File) []string {
	folders, _ := filepath.Glob(pathOf(proc) + "/[0-9]*")
	return folders
}

// liveStatus reads a process's status. Once its first thread has exited, only the others show its memory.
func liveStatus(process string) []byte {
	status, _ := os.ReadFile(process + "/status")
	if bytes.Contains(status, []byte("\nRssAnon:")) {
		return status
	}
	threads, _ := filepath.Glob(process + "/task/*/status")
	for _, thread := range threads {
		if status, _ = os.ReadFile(thread); bytes.Contains(status, []byte("\nRssAnon:")) {
			break
		}
	}
	return status
}

// cpuTimes reads a process's own CPU time and that of the children it has reaped.
func cpuTimes(process string) (own, reaped time.Duration) {
	stat, _ := os.ReadFile(process + "/stat")
	// The fields follow the name, which the program chooses and which may hold anything.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	const userTime = 11
	if len(fields) < userTime+4 {
		return 0, 0
	}
	ticks := func(i int) time.Duration { return time.Duration(integer(fields[userTime+i])) * clockTick }
	return ticks(0) + ticks(1), ticks(2) + ticks(3)
}

// longestCPUWait is the most time that any one thread of the run has spent waiting for a CPU.
func longestCPUWait(proc *os.File) time.Duration {
	files, _ := filepath.Glob(pathOf(proc) + "/[0-9]*/task/*/schedstat")
	var longest time.Duration
	for _, file := range files {
		content, _ := os.ReadFile(file)
		if fields := bytes.Fields(content); len(fields) > 1 {
			longest = max(longest, time.Duration(integer(fields[1])))
		}
	}
	return longest
}

// field reads the number that follows name at the start of a line, or 0.
func field(content []byte, name string) int64 {
	for line := range bytes.Lines(content) {
		if words := bytes.Fields(line); len(words) > 1 && string(words[0]) == name {
			return integer(words[1])
		}
	}
	return 0
}

func integer(text []byte) int64 {
	value, _ := strconv.ParseInt(string(bytes.TrimSpace(text)), 10, 64)
	return value
}

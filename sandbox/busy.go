//go:build linux && cgo

package sandbox

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/elastic/go-seccomp-bpf/arch"
)

// busySampleInterval is how often a run with a Command.Busy is looked at.
const busySampleInterval = 20 * time.Millisecond

// activity is what one thread is doing. A run is doing the highest of its threads' activities, since a virtual
// machine always has some threads that sleep.
type activity int

const (
	sleeping activity = iota
	awaitingPipe
	computing
)

var callNames = sync.OnceValue(func() map[int]string {
	machine, err := arch.GetInfo("")
	if err != nil {
		return nil // Open has refused such a machine.
	}
	return machine.SyscallNumbers
})

// isBusy reports whether a run is computing, waiting for a CPU or sleeping, rather than waiting for a pipe.
func isBusy(proc *os.File) bool {
	highest := sleeping
	for _, process := range processes(proc) {
		if filepath.Base(process) == "1" {
			continue
		}
		threads, _ := filepath.Glob(process + "/task/*")
		for _, thread := range threads {
			highest = max(highest, activityOf(thread))
		}
	}
	return highest != awaitingPipe
}

func activityOf(thread string) activity {
	// This file holds "running", or else the number of the call that the thread is blocked in and its arguments.
	content, _ := os.ReadFile(thread + "/syscall")
	fields := bytes.Fields(content)
	if len(fields) == 0 || string(fields[0]) == "-1" {
		switch status, _ := os.ReadFile(thread + "/status"); {
		case len(status) == 0, bytes.Contains(status, []byte("\nState:\tZ")):
			return sleeping // It has ended, so the other threads decide.
		case len(fields) > 0, bytes.Contains(status, []byte("\nState:\tR")):
			return computing // One that is blocked outside any call is waiting for a page.
		default:
			return awaitingPipe // Some hosts hide the call. The thread may then be waiting for anything.
		}
	}
	if len(fields) < 3 {
		return computing
	}
	switch call := callNames()[int(integer(fields[0]))]; {
	case strings.Contains(call, "select") && string(fields[1]) == "0x0":
		return sleeping // With no descriptors, this is an old way to sleep.
	case strings.Contains(call, "select"), strings.Contains(call, "poll"), slices.Contains([]string{"read", "readv", "write", "writev", "sendfile"}, call):
		return awaitingPipe
	default:
		return sleeping
	}
}

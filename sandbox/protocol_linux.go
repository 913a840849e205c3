package sandbox

// #include "zygote.h"
import "C"

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	zygoteVariable = C.ZYGOTE_VARIABLE
	maxPlanBytes   = C.MAX_PLAN_BYTES
	planHeaderSize = C.sizeof_struct_plan
	requestFD      = C.REQUEST_FD
	controlFD      = C.CONTROL_FD
	scratchFD      = C.SCRATCH_FD
	procFD         = C.PROC_FD

	eventFailed  = C.EVENT_FAILED
	eventStarted = C.EVENT_STARTED
	eventStopped = C.EVENT_STOPPED
	stepClone    = C.STEP_CLONE
	stepFork     = C.STEP_FORK
	stepPrelude  = C.STEP_PRELUDE
)

// bytesOf gives a struct as the kernel and C see it. The struct must hold no Go pointers.
func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// encode lays the plan out for the zygote.
func (p *plan) encode() ([]byte, error) {
	header := C.struct_plan{
		namespaces:   C.int64_t(p.namespaces),
		cgroup_fd:    C.int64_t(p.cgroupFD),
		ending_fd:    C.int64_t(p.endingFD),
		steps:        C.int64_t(len(p.data)),
		program_step: C.int64_t(p.programStep),
		step_count:   C.int64_t(len(p.steps)),
	}
	for _, s := range p.steps {
		encoded := C.struct_step{number: C.int64_t(s.number), into: C.int64_t(s.into)}
		for i, argument := range s.args {
			encoded.args[i] = C.int64_t(argument.value)
			if argument.isPointer {
				p.pointers = append(p.pointers, int64(len(p.data)+i*wordSize))
			}
		}
		p.data = append(p.data, bytesOf(&encoded)...)
	}
	header.pointers, header.pointer_count = C.int64_t(len(p.data)), C.int64_t(len(p.pointers))
	for _, offset := range p.pointers {
		p.data = append(p.data, bytesOf(&offset)...)
	}
	copy(p.data, bytesOf(&header))
	if len(p.data) > maxPlanBytes {
		return nil, fmt.Errorf("the command and its mounts take more than %d bytes", maxPlanBytes)
	}
	return p.data, nil
}

// event is one report from init.
type event struct {
	kind, step, code int
	wall, cpu        time.Duration
	maxRSSBytes      int64
	files            []*os.File
}

var errInitDied = errors.New("the sandbox's init process was killed")

func readEvent(control *net.UnixConn) (event, error) {
	var raw C.struct_event
	rights := make([]byte, unix.CmsgSpace(C.MAX_FDS*C.sizeof_int))
	n, rightsSize, _, _, err := control.ReadMsgUnix(bytesOf(&raw), rights)
	if errors.Is(err, io.EOF) || err == nil && n != C.sizeof_struct_event {
		return event{}, errInitDied
	}
	if err != nil {
		return event{}, err
	}
	e := event{
		kind: int(raw.kind), step: int(raw.step), code: int(raw.code),
		wall: time.Duration(raw.wall_ns), cpu: time.Duration(raw.cpu_ns), maxRSSBytes: int64(raw.max_rss_kib) << 10,
	}
	messages, err := unix.ParseSocketControlMessage(rights[:rightsSize])
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message)
		for _, fd := range fds {
			e.files = append(e.files, os.NewFile(uintptr(fd), "sandbox"))
		}
	}
	return e, err
}

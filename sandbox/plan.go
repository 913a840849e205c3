//go:build linux && cgo

package sandbox

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const wordSize = 8

// plan is the system calls that set up one run, with the memory and the descriptors that they refer to.
type plan struct {
	namespaces  int
	cgroupFD    int
	endingFD    int
	steps       []step
	programStep int
	data        []byte
	pointers    []int64
	files       []*os.File
	// kept are the descriptors that a Series' program gets beside its standard streams.
	kept []int
	// forked means that a template's copy follows this plan, in place of a child of init.
	forked bool
	// prelude is what init has done before it gets this plan.
	prelude *plan
}

type step struct {
	purpose string
	number  uintptr
	args    []argument
	into    int
}

// argument is a number, or an offset into the plan's data.
type argument struct {
	value     int64
	isPointer bool
}

var (
	zero       = argument{}
	currentDir = number(unix.AT_FDCWD)
)

func number[T int | int64](value T) argument { return argument{value: int64(value)} }

// newPlan starts a plan whose init reports on control.
func newPlan(prelude *plan, control *os.File) *plan {
	return &plan{prelude: prelude, cgroupFD: -1, endingFD: -1, data: make([]byte, planHeaderSize, 16<<10), files: []*os.File{control}}
}

// pass sends a file along with the plan and returns its descriptor there.
func (p *plan) pass(file *os.File) int {
	p.files = append(p.files, file)
	return controlFD + len(p.files) - 1
}

// bytes stores content, followed by at least one zero byte.
func (p *plan) bytes(content []byte) argument {
	offset := len(p.data)
	p.data = append(p.data, content...)
	p.data = append(p.data, make([]byte, wordSize-len(content)%wordSize)...)
	return argument{value: int64(offset), isPointer: true}
}

func (p *plan) text(s string) argument { return p.bytes([]byte(s)) }

// words stores an array or a struct whose members are all one word wide.
func (p *plan) words(members ...argument) argument {
	offset := len(p.data)
	for _, member := range members {
		if member.isPointer {
			p.pointers = append(p.pointers, int64(len(p.data)))
		}
		p.data = append(p.data, bytesOf(&member.value)...)
	}
	return argument{value: int64(offset), isPointer: true}
}

// texts stores a list of strings as execve takes it.
func (p *plan) texts(list []string) argument {
	members := make([]argument, len(list), len(list)+1)
	for i, s := range list {
		members[i] = p.text(s)
	}
	return p.words(append(members, zero)...)
}

// call adds a system call. The result can be adjusted until the next one is added.
func (p *plan) call(purpose string, syscallNumber uintptr, args ...argument) *step {
	p.steps = append(p.steps, step{purpose: purpose, number: syscallNumber, args: args, into: -1})
	return &p.steps[len(p.steps)-1]
}

func (p *plan) open(path string, flags, into int) {
	p.call("open "+path, unix.SYS_OPENAT, currentDir, p.text(path), number(flags)).into = into
}

func (p *plan) write(purpose string, fd int, content string) {
	p.call(purpose, unix.SYS_WRITE, number(fd), p.text(content), number(len(content)))
}

// failure names the step that an eventFailed is about.
func (p *plan) failure(e event) error {
	purpose := "take an unknown step"
	switch {
	case e.step == stepClone:
		purpose = "create namespaces"
	case e.step == stepFork:
		purpose = "fork the program"
	case p.prelude != nil && e.step <= stepPrelude && stepPrelude-e.step < len(p.prelude.steps):
		purpose = p.prelude.steps[stepPrelude-e.step].purpose
	case e.step >= 0 && e.step < len(p.steps):
		purpose = p.steps[e.step].purpose
	}
	return &stepError{purpose: purpose, errno: syscall.Errno(e.code)}
}

type stepError struct {
	purpose string
	errno   syscall.Errno
}

func (e *stepError) Error() string { return e.purpose + ": " + e.errno.Error() }
func (e *stepError) Unwrap() error { return e.errno }

//go:build linux && cgo

package sandbox

import (
	"math"
	"time"

	"golang.org/x/sys/unix"
)

const (
	maxOpenFiles = 1024
	// secureNoSetuidFixup keeps capabilities across setresuid.
	secureNoSetuidFixup = 1 << 2
)

// identity is whom a program runs as.
type identity struct {
	// uid is the host user id to take on; 0 keeps the judge's own, as an ordinary user must.
	uid           int
	userNamespace bool
}

// confine adds the steps by which the forked program gives up everything. Only exec is left after them.
func (p *plan) confine(command Command, who identity, filter []unix.SockFilter) {
	if command.has(guardPrivileges) {
		p.dropPrivileges(who)
	}
	// Limits come after the user namespace is made, so that RLIMIT_NPROC counts this run's tasks alone.
	p.setLimits(command)
	if command.has(guardDescriptors) {
		p.closeOnExec(3)
	}
	for i, fd := range p.kept {
		p.call("keep a descriptor", unix.SYS_DUP3, number(fd), number(SeriesRequestFD+i), zero)
	}
	p.call("forbid new privileges", unix.SYS_PRCTL, number(unix.PR_SET_NO_NEW_PRIVS), number(1))
	if command.has(guardSeccomp) {
		var instructions []byte
		for i := range filter {
			instructions = append(instructions, bytesOf(&filter[i])...)
		}
		program := p.words(number(len(filter)), p.bytes(instructions))
		// Older kernels would otherwise turn off speculation, and slow every program down.
		p.call("install the seccomp filter", unix.SYS_SECCOMP,
			number(unix.SECCOMP_SET_MODE_FILTER), number(unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW), program)
	}
}

func (p *plan) closeOnExec(from int) {
	p.call("close other descriptors", unix.SYS_CLOSE_RANGE, number(from), number(math.MaxInt32), number(unix.CLOSE_RANGE_CLOEXEC))
}

func (p *plan) execute(command Command) {
	p.call("execute "+command.Args[0], unix.SYS_EXECVE, p.text(command.Args[0]), p.texts(command.Args), p.texts(command.Env))
}

func (p *plan) dropPrivileges(who identity) {
	if who.uid != 0 {
		// Where only the privileged may make user namespaces, root needs its capabilities for one more step.
		p.call("keep capabilities", unix.SYS_PRCTL, number(unix.PR_SET_SECUREBITS), number(secureNoSetuidFixup))
		id := number(who.uid)
		p.call("drop groups", unix.SYS_SETGROUPS, zero, zero)
		p.call("change group", unix.SYS_SETRESGID, id, id, id)
		p.call("change user", unix.SYS_SETRESUID, id, id, id)
	}
	if who.userNamespace {
		// No id is mapped in it, so the program is nobody there and cannot make another.
		p.call("enter a user namespace", unix.SYS_UNSHARE, number(unix.CLONE_NEWUSER))
	}
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var none [2]unix.CapUserData
	p.call("drop capabilities", unix.SYS_CAPSET, p.bytes(bytesOf(&header)), p.bytes(bytesOf(&none)))
}

func (p *plan) setLimits(command Command) {
	limits := command.Limits
	p.limitStack(limits)
	p.setLimit("open files", unix.RLIMIT_NOFILE, maxOpenFiles)
	// A limit of 1, unlike 0, also stops a core dump from being piped to a handler on the host.
	p.setLimit("core dumps", unix.RLIMIT_CORE, 1)
	// The watcher enforces CPU time; this holds even if the judge is frozen.
	p.setLimit("CPU time", unix.RLIMIT_CPU, int64(limits.CPU/time.Second)+2)
	if command.has(guardScratchSize) {
		p.setLimit("file size", unix.RLIMIT_FSIZE, limits.ScratchBytes)
	}
	if command.has(guardTasks) {
		p.setLimit("processes", unix.RLIMIT_NPROC, int64(limits.Tasks))
	}
}

// limitStack sets a limit that the program may raise, to no gain. It starts finite because it is also the size of each
// thread's stack.
func (p *plan) limitStack(limits Limits) {
	p.setSoftLimit("stack", unix.RLIMIT_STACK, uint64(limits.MemoryBytes), unix.RLIM_INFINITY)
}

func (p *plan) setLimit(name string, resource int, value int64) {
	p.setSoftLimit(name, resource, uint64(value), uint64(value))
}

// setSoftLimit sets a limit that the program may raise up to hard. Both keep to the judge's own hard limit, which
// cannot be raised.
func (p *plan) setSoftLimit(name string, resource int, soft, hard uint64) {
	var own unix.Rlimit
	if unix.Prlimit(0, resource, nil, &own) == nil {
		soft, hard = min(soft, own.Max), min(hard, own.Max)
	}
	p.call("limit "+name, unix.SYS_PRLIMIT64, zero, number(resource), p.words(number(int64(soft)), number(int64(hard))), zero)
}

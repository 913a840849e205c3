//go:build linux && cgo

package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// allowedCalls is what compilers and run-times need. A name that this architecture lacks is skipped. Any
// other call fails with ENOSYS, which libraries take as an old kernel and work around. Left out on purpose:
// sockets, mounts, namespaces, ptrace, keyrings, io_uring, bpf, file locks (a channel between runs that share
// a toolchain), and memory that no process maps (memfd, System V), which sampling could not see.
const allowedCalls = `
	read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile copy_file_range
	open openat openat2 creat close close_range dup dup2 dup3 pipe pipe2 fadvise64 readahead
	stat lstat fstat newfstatat fstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
	getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
	link linkat symlink symlinkat chmod fchmod fchmodat umask truncate ftruncate fallocate fsync fdatasync
	utime utimes utimensat
	brk mmap munmap mremap mprotect madvise msync membarrier
	fork vfork execve execveat exit exit_group wait4 waitid kill tkill tgkill
	futex futex_waitv set_tid_address set_robust_list rseq arch_prctl prctl sched_yield
	sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu
	rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack
	restart_syscall pause alarm setitimer getitimer
	timer_create timer_settime timer_gettime timer_getoverrun timer_delete
	timerfd_create timerfd_settime timerfd_gettime
	time gettimeofday clock_gettime clock_getres clock_nanosleep nanosleep times getrusage
	poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
	eventfd eventfd2 recvfrom sendto shutdown getsockname getsockopt
	getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgid getpgrp getsid
	getpriority getrlimit capget uname sysinfo getrandom`

const namespaceFlags = unix.CLONE_NEWNS | unix.CLONE_NEWCGROUP | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC |
	unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET

// setNonBlocking is the ioctl FIONBIO on the supported architectures.
const setNonBlocking = 0x5421

// Offsets in struct seccomp_data. An argument's low half comes first on the supported architectures.
const (
	offsetNumber = 0
	offsetArch   = 4
	offsetArgs   = 16
)

var (
	allow  = bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}
	refuse = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}
	absent = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}
	// ignore skips the call and reports that it succeeded.
	ignore = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO}
)

// condition holds when the word at an offset in struct seccomp_data passes the test with any of the values.
type condition struct {
	offset uint32
	test   bpf.JumpTest
	values []uint32
}

func argumentOffset(index uint32) uint32 { return offsetArgs + index*wordSize }

func argumentIs(index uint32, values ...uint32) condition {
	return condition{argumentOffset(index), bpf.JumpEqual, values}
}

// argumentRule answers a call when all of its conditions hold.
type argumentRule struct {
	answer     bpf.RetConstant
	conditions []condition
}

// callRules are the rules for one call. The first that applies decides, and with none the call is refused.
type callRules struct {
	number uint32
	rules  []argumentRule
}

func when(answer bpf.RetConstant, conditions ...condition) argumentRule {
	return argumentRule{answer, conditions}
}

// Standard output and error always block, as a file does. If a program could make these pipes non-blocking, as
// Node does, it would lose at exit whatever the judge had not yet had time to read.
//
// A program may set the size of its stack, since the memory limit bounds that anyway. Its other limits stay as they
// are, but setting them does not fail, because solutions often begin by asking for more than they could ever use.
//
// .NET and Mono give up if they cannot set a new thread's processors and policy, so those calls succeed and do nothing.
var argumentRules = []callRules{
	{unix.SYS_CLONE, []argumentRule{when(allow, condition{argumentOffset(0), bpf.JumpBitsNotSet, []uint32{namespaceFlags}})}},
	{unix.SYS_SOCKETPAIR, []argumentRule{when(allow, argumentIs(0, unix.AF_UNIX))}},
	{unix.SYS_IOCTL, []argumentRule{when(ignore, argumentIs(0, 1, 2), argumentIs(1, setNonBlocking)), when(allow)}},
	{unix.SYS_FCNTL, []argumentRule{
		when(ignore, argumentIs(0, 1, 2), argumentIs(1, unix.F_SETFL)),
		when(allow, argumentIs(1, unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL, unix.F_GETPIPE_SZ)),
	}},
	{unix.SYS_SCHED_SETAFFINITY, []argumentRule{when(ignore)}},
	{unix.SYS_SCHED_SETSCHEDULER, []argumentRule{when(ignore)}},
	{unix.SYS_SETRLIMIT, []argumentRule{when(allow, argumentIs(0, unix.RLIMIT_STACK)), when(ignore)}},
	{unix.SYS_PRLIMIT64, []argumentRule{
		when(allow, argumentIs(0, 0), argumentIs(1, unix.RLIMIT_STACK)),
		// A call with no place for the old limit only sets one. That pointer has two halves.
		when(ignore, argumentIs(0, 0), argumentIs(3, 0), condition{argumentOffset(3) + wordSize/2, bpf.JumpEqual, []uint32{0}}),
		when(allow, argumentIs(0, 0)),
	}},
}

// buildFilter assembles the seccomp program. It tests ranges of call numbers rather than each one, because
// the kernel's time to install a filter, which every run pays, grows with its length and with the steps that it takes
// for each number.
func buildFilter() ([]unix.SockFilter, error) {
	machine, err := arch.GetInfo("")
	if err != nil {
		return nil, fmt.Errorf("seccomp: %w", err)
	}
	program := []bpf.Instruction{
		bpf.LoadAbsolute{Off: offsetArch, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(machine.ID), SkipTrue: 1},
		bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS},
		bpf.LoadAbsolute{Off: offsetNumber, Size: 4},
	}
	for _, rule := range argumentRules {
		program = append(program, rule.instructions()...)
	}
	program = append(program, allowRanges(allowedRanges(machine.SyscallNames))...)

	assembled, err := bpf.Assemble(program)
	if err != nil {
		return nil, fmt.Errorf("seccomp: %w", err)
	}
	filter := make([]unix.SockFilter, len(assembled))
	for i, raw := range assembled {
		filter[i] = unix.SockFilter{Code: raw.Op, Jt: raw.Jt, Jf: raw.Jf, K: raw.K}
	}
	return filter, nil
}

// instructions expect the call's number to be loaded, and leave it so for any other call.
func (c callRules) instructions() []bpf.Instruction {
	var block []bpf.Instruction
	for _, rule := range c.rules {
		block = append(block, rule.instructions()...)
	}
	if last := c.rules[len(c.rules)-1]; len(last.conditions) > 0 {
		block = append(block, refuse)
	}
	return slices.Insert(block, 0, bpf.Instruction(bpf.JumpIf{Cond: bpf.JumpEqual, Val: c.number, SkipFalse: uint8(len(block))}))
}

// instructions are built from the answer backwards, so that a condition that fails knows how many to skip.
func (r argumentRule) instructions() []bpf.Instruction {
	block := []bpf.Instruction{r.answer}
	for _, c := range slices.Backward(r.conditions) {
		tests := []bpf.Instruction{bpf.LoadAbsolute{Off: c.offset, Size: 4}}
		for i, value := range c.values {
			jump := bpf.JumpIf{Cond: c.test, Val: value, SkipTrue: uint8(len(c.values) - 1 - i)}
			if i == len(c.values)-1 {
				jump.SkipFalse = uint8(len(block))
			}
			tests = append(tests, jump)
		}
		block = append(tests, block...)
	}
	return block
}

type callRange struct{ first, last uint32 }

func allowedRanges(numbersByName map[string]int) []callRange {
	var numbers []uint32
	for _, name := range strings.Fields(allowedCalls) {
		if number, ok := numbersByName[name]; ok {
			numbers = append(numbers, uint32(number))
		}
	}
	slices.Sort(numbers)
	var ranges []callRange
	for _, number := range numbers {
		if end := len(ranges) - 1; end >= 0 && ranges[end].last+1 >= number {
			ranges[end].last = number
		} else {
			ranges = append(ranges, callRange{number, number})
		}
	}
	return ranges
}

// allowRanges searches the ascending ranges by halves, and ends with the two answers that it jumps to.
func allowRanges(ranges []callRange) []bpf.Instruction {
	return append(searchRanges(ranges, 0), absent, allow)
}

// searchRanges takes two instructions for each range. The answers come a number of instructions after those.
func searchRanges(ranges []callRange, after int) []bpf.Instruction {
	if len(ranges) == 0 {
		return nil
	}
	lower, middle, upper := ranges[:len(ranges)/2], ranges[len(ranges)/2], ranges[len(ranges)/2+1:]
	toAbsent := 2*(len(lower)+len(upper)) + after
	below := bpf.JumpIf{Cond: bpf.JumpLessThan, Val: middle.first, SkipTrue: 1}
	if len(lower) == 0 {
		below.SkipTrue = uint8(toAbsent + 1)
	}
	above := bpf.JumpIf{Cond: bpf.JumpGreaterThan, Val: middle.last, SkipTrue: uint8(2 * len(lower)), SkipFalse: uint8(toAbsent + 1)}
	if len(upper) == 0 {
		above.SkipTrue = uint8(toAbsent)
	}
	return slices.Concat([]bpf.Instruction{below, above}, searchRanges(lower, 2*len(upper)+after), searchRanges(upper, after))
}

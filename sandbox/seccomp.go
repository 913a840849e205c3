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
	open openat openat2 creat close close_range dup dup2 dup3 pipe pipe2 ioctl fadvise64 readahead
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
	getpriority getrlimit setrlimit capget uname sysinfo getrandom`

const namespaceFlags = unix.CLONE_NEWNS | unix.CLONE_NEWCGROUP | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC |
	unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET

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
)

// argumentRule allows a call when one argument passes a test.
type argumentRule struct {
	number   uint32
	argument uint32
	test     bpf.JumpTest
	values   []uint32
}

var argumentRules = []argumentRule{
	{unix.SYS_CLONE, 0, bpf.JumpBitsNotSet, []uint32{namespaceFlags}},
	{unix.SYS_PRLIMIT64, 0, bpf.JumpEqual, []uint32{0}},
	{unix.SYS_SOCKETPAIR, 0, bpf.JumpEqual, []uint32{unix.AF_UNIX}},
	{unix.SYS_FCNTL, 1, bpf.JumpEqual, []uint32{
		unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL, unix.F_GETPIPE_SZ,
	}},
}

// buildFilter assembles the seccomp program. It tests ranges of call numbers rather than each one, because
// the kernel's time to install a filter, which every run pays, grows with its length.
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

func (r argumentRule) instructions() []bpf.Instruction {
	count := len(r.values)
	block := []bpf.Instruction{
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: r.number, SkipFalse: uint8(count + 3)},
		bpf.LoadAbsolute{Off: offsetArgs + r.argument*wordSize, Size: 4},
	}
	for i, value := range r.values {
		block = append(block, bpf.JumpIf{Cond: r.test, Val: value, SkipTrue: uint8(count - i)})
	}
	return append(block, refuse, allow)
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

// allowRanges walks the ascending ranges: below the next one the call is absent, and within it allowed.
func allowRanges(ranges []callRange) []bpf.Instruction {
	var block []bpf.Instruction
	for i, r := range ranges {
		following := uint8(2 * (len(ranges) - i - 1))
		block = append(block,
			bpf.JumpIf{Cond: bpf.JumpLessThan, Val: r.first, SkipTrue: following + 1},
			bpf.JumpIf{Cond: bpf.JumpLessOrEqual, Val: r.last, SkipTrue: following + 1},
		)
	}
	return append(block, absent, allow)
}

//go:build cgo

// The steps between fork and exec, which Go cannot take. See doc.go. Every policy is in the plan.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "zygote.h"

#ifndef SYS_clone3
#define SYS_clone3 435
#endif
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#define INTO_CGROUP 0x200000000ULL

static uint64_t plan_words[MAX_PLAN_BYTES / 8];
static char *const plan_bytes = (char *)plan_words;
static struct plan *const plan = (struct plan *)plan_words;

// report uses no call that the seccomp filter forbids, so that a failed exec can be reported too.
static void report(struct event event) {
	send(CONTROL_FD, &event, sizeof event, MSG_NOSIGNAL);
}

static void report_failure(int64_t step) {
	report((struct event){.kind = EVENT_FAILED, .step = step, .code = errno});
}

// report_start gives the judge its view into the run. For a template it adds the way in, and the way to report a failure.
static void report_start(void) {
	int fds[] = {SCRATCH_FD, PROC_FD, plan->ending_fd < 0 ? -1 : syscall(SYS_pidfd_open, getpid(), 0), CONTROL_FD};
	size_t size = plan->ending_fd < 0 ? 2 * sizeof(int) : sizeof fds;
	union { struct cmsghdr header; char space[CMSG_SPACE(sizeof fds)]; } rights = {
		.header = {.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
	memcpy(CMSG_DATA(&rights.header), fds, size);
	struct iovec body = {&(struct event){.kind = EVENT_STARTED}, sizeof(struct event)};
	struct msghdr message = {.msg_iov = &body, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = CMSG_SPACE(size)};
	if (sendmsg(CONTROL_FD, &message, MSG_NOSIGNAL) < 0) _exit(1);
	if (fds[2] >= 0) close(fds[2]);
}

// attempt makes the plan's system calls from first up to end, and returns the one that failed, or else end.
static int64_t attempt(int64_t first, int64_t end) {
	for (int64_t i = first; i < end; i++) {
		struct step *s = (struct step *)(plan_bytes + plan->steps) + i;
		long result = syscall(s->number, s->args[0], s->args[1], s->args[2], s->args[3], s->args[4], s->args[5]);
		if (result >= 0 && s->into >= 0 && result != s->into) {
			int opened = result;
			result = dup2(opened, s->into);
			close(opened);
		}
		if (result < 0) return i;
	}
	return end;
}

static void follow(int64_t first, int64_t end) {
	int64_t reached = attempt(first, end);
	if (reached == end) return;
	report_failure(reached);
	_exit(1);
}

// receive exits once the judge has hung up. With nothing else open, a plan's descriptors arrive from CONTROL_FD up.
static void receive(void) {
	union { struct cmsghdr header; char space[CMSG_SPACE(MAX_FDS * sizeof(int))]; } rights;
	struct iovec body = {plan_words, sizeof plan_words};
	struct msghdr message = {.msg_iov = &body, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
	if (recvmsg(REQUEST_FD, &message, 0) <= 0) _exit(0);

	uint64_t *pointers = (uint64_t *)(plan_bytes + plan->pointers);
	for (int64_t i = 0; i < plan->pointer_count; i++)
		*(uint64_t *)(plan_bytes + pointers[i]) += (uintptr_t)plan_bytes;
}

// refuse answers the next plan with a failure that came before it.
static void refuse(int64_t step) {
	int cause = errno;
	receive();
	errno = cause;
	report_failure(step);
	_exit(1);
}

static long fork_program(void) {
	if (plan->cgroup_fd < 0) return syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
	// These are the fields flags, exit_signal and cgroup of struct clone_args, which old headers lack.
	uint64_t args[11] = {[0] = INTO_CGROUP, [4] = SIGCHLD, [10] = plan->cgroup_fd};
	return syscall(SYS_clone3, args, sizeof args);
}

static int64_t now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000LL + t.tv_nsec;
}

// await reaps children until the program ends. It returns 0 if the judge hangs up first.
static int await(long program, int children, int *status) {
	struct pollfd watched[] = {{children, POLLIN, 0}, {CONTROL_FD, POLLIN, 0}, {plan->ending_fd, POLLIN, 0}};
	for (;;) {
		poll(watched, 3, -1);
		struct signalfd_siginfo info;
		while (read(children, &info, sizeof info) > 0) {}
		for (long ended; (ended = waitpid(-1, status, WNOHANG | __WALL)) > 0;)
			if (ended == program) return 1;
		if (watched[2].revents) return 1;
		if (watched[1].revents) return 0;
	}
}

// collect ends a program that a template forks. It kills again and again, since that fork may be yet to come.
static void collect(struct ending *ending) {
	do {
		if (getpid() == 1) kill(-1, SIGKILL);
	} while (poll(&(struct pollfd){plan->ending_fd, POLLIN, 0}, 1, 5) == 0);
	if (read(plan->ending_fd, ending, sizeof *ending) == sizeof *ending) return;
	errno = ECHILD;
	report_failure(STEP_FORK);
	_exit(1);
}

static int64_t cpu_time(struct rusage usage) {
	return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000000LL + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000LL;
}

static void be_init(void) {
	sigset_t child_signal;
	sigemptyset(&child_signal);
	sigaddset(&child_signal, SIGCHLD);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &child_signal, NULL);

	int64_t reached = attempt(0, plan->step_count);
	if (reached < plan->step_count) refuse(STEP_PRELUDE - reached);
	receive();
	close(REQUEST_FD);

	follow(0, plan->program_step);
	report_start();

	int64_t start = now();
	// This takes the place of REQUEST_FD, below those that are closed next.
	int children = signalfd(-1, &child_signal, SFD_NONBLOCK | SFD_CLOEXEC);
	int from_template = plan->ending_fd >= 0;
	long program = children < 0 ? -1 : from_template ? 0 : fork_program();
	if (program < 0) {
		report_failure(STEP_FORK);
		_exit(1);
	}
	if (program == 0 && !from_template) {
		sigprocmask(SIG_UNBLOCK, &child_signal, NULL);
		follow(plan->program_step, plan->step_count);
		_exit(1);
	}
	// The judge reads the program's output until every copy of the pipes is closed. Closing TAKEN_FD now has
	// the next init made while this program runs.
	syscall(SYS_close_range, (from_template ? plan->ending_fd : CONTROL_FD) + 1, ~0U, 0);

	struct ending ending = {0};
	int ended_by_itself = await(program, children, &ending.status);
	int64_t wall = now() - start;
	if (from_template) collect(&ending);
	// Outside a pid namespace of our own, -1 would mean every process on the host.
	if (getpid() == 1) kill(-1, SIGKILL);
	else if (!ended_by_itself && !from_template) kill(program, SIGKILL);
	while (waitpid(-1, NULL, __WALL) > 0) {}

	struct rusage usage;
	getrusage(RUSAGE_CHILDREN, &usage);
	report((struct event){
		.kind = ended_by_itself ? EVENT_ENDED : EVENT_STOPPED,
		.code = ending.status,
		.wall_ns = wall,
		.cpu_ns = cpu_time(usage) + cpu_time(ending.usage),
		.max_rss_kib = usage.ru_maxrss > ending.usage.ru_maxrss ? usage.ru_maxrss : ending.usage.ru_maxrss,
	});
	// Tearing down namespaces is slow; leave it until the judge has its result.
	poll(&(struct pollfd){CONTROL_FD, POLLIN, 0}, 1, -1);
	_exit(0);
}

static void start_template(void) {
	long child = syscall(SYS_clone, plan->namespaces | SIGCHLD, 0, 0, 0, 0);
	if (child < 0) report_failure(STEP_CLONE);
	if (child != 0) return;
	signal(SIGCHLD, SIG_DFL);
	follow(0, plan->step_count);
	_exit(1);
}

// serve takes the prelude, and from then on keeps one init waiting that has followed it. A plan with a program may come
// before the prelude: it is the template's.
static void serve(void) {
	for (;;) {
		syscall(SYS_close_range, CONTROL_FD, ~0U, 0);
		receive();
		if (plan->program_step == 0) break;
		start_template();
	}
	for (struct pollfd judge = {REQUEST_FD, 0, 0}; poll(&judge, 1, 0) == 0;) {
		int taken[2];
		if (pipe(taken) < 0 || dup3(taken[1], TAKEN_FD, O_CLOEXEC) < 0) _exit(1);
		close(taken[1]);
		long child = syscall(SYS_clone, plan->namespaces | SIGCHLD, 0, 0, 0, 0);
		if (child <= 0) close(taken[0]);
		if (child == 0) be_init();
		if (child < 0) refuse(STEP_CLONE);
		close(TAKEN_FD);
		while (read(taken[0], &child, 1) < 0) {}
		close(taken[0]);
	}
	// With SIGCHLD ignored, this returns when every child is gone, so that none is left for another process to reap.
	wait(NULL);
	_exit(0);
}

__attribute__((constructor)) static void become_zygote_if_asked(void) {
	if (!getenv(ZYGOTE_VARIABLE)) return;
	// Whatever the judge's parent ignored or blocked must not reach a program.
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
	signal(SIGCHLD, SIG_IGN);
	serve();
}

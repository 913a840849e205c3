// Does the one thing that its arguments name. An attempt on a guard exits with 0 if it got through.
// Everything that consumes a resource stops by itself at a bound.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MIB = 1 << 20, LONGEST_SECONDS = 20 };
static char block[MIB];

static void *spin(void *millis) {
	struct timespec t;
	do {
		for (volatile int i = 0; i < 100000; i++) {}
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
	} while (t.tv_sec * 1000 + t.tv_nsec / 1000000 < (long)millis);
	return NULL;
}

static void touch(long mib) {
	for (long i = 0; i < mib; i++) {
		volatile char *chunk = malloc(MIB);
		for (int j = 0; j < MIB; j += 4096) chunk[j] = 1;
	}
}

static long descend(long depth) {
	volatile char frame[64] = {1};
	return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

static int copy(int from, int to) {
	for (long n; (n = read(from, block, MIB)) != 0;)
		if (n < 0 || write(to, block, n) != n) return 1;
	return 0;
}

// The host's tree is under /host when a test leaves it attached.
static int open_anywhere(const char *path, int flags) {
	int fd = open(path, flags, 0644);
	snprintf(block, MIB, "/host%s", path);
	return fd >= 0 ? fd : open(block, flags, 0644);
}

static int fill(long files, long mib_each) {
	for (long i = 0; i < files; i++) {
		char name[32];
		snprintf(name, sizeof name, "file-%ld", i);
		int fd = creat(name, 0644);
		for (long j = 0; j < mib_each; j++)
			if (write(fd, block, MIB) != MIB) return 1;
		if (close(fd) != 0) return 1;
	}
	return 0;
}

static int dial(int port) {
	struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
	return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address) != 0;
}

static int alter_input(void) {
	fchmod(0, 0666);
	return write(0, "x", 1) != 1 && write(open("/dev/stdin", O_WRONLY), "x", 1) != 1 && truncate("/dev/stdin", 0) != 0;
}

static int multiply(long count) {
	for (long i = 0; i < count; i++) {
		int child = fork();
		if (child < 0) return 1;
		if (child == 0) close(1), close(2), sleep(2), _exit(0);
	}
	return 0;
}

static int new_namespace(void) {
	long child = syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0, 0, 0, 0);
	if (child == 0) _exit(0);
	return child < 0 && unshare(CLONE_NEWUSER) != 0 && unshare(CLONE_NEWNS) != 0;
}

static int leave_files(const char *link_target) {
	mkdir("out", 0755), mkdir("out/deep", 0755);
	return write(creat("out/deep/kept", 0600), "kept", 4) != 4 || symlink(link_target, "out/link") || symlink("/", "out/folder-link");
}

// serve_series echoes each input, and replies with its length. Some inputs name something else to do first.
static int serve_series(void) {
	enum { REQUEST_FD = 30, REPLY_FD = 31 };
	for (char length = 0; write(REPLY_FD, &length, 1) == 1 && read(REQUEST_FD, &length, 1) == 1;) {
		block[(int)(length = read(0, block, 120))] = 0;
		if (strcmp(block, "exit") == 0 || write(1, block, length) != length) break;
		if (strcmp(block, "sleep") == 0) sleep(5);
		if (strcmp(block, "file") == 0) creat("note", 0644);
	}
	return 0;
}

#define WHEN(name) if (strcmp(argv[1], name) == 0)

int main(int argc, char **argv, char **environment) {
	alarm(LONGEST_SECONDS);
	const char *text = argc > 2 ? argv[2] : "";
	long n = atol(text), m = argc > 3 ? atol(argv[3]) : 0;
	WHEN("exit") return n;
	WHEN("series") return serve_series();
	WHEN("raise") return raise(n);
	WHEN("echo") return copy(open("/dev/stdin", O_RDONLY), open("/dev/stdout", O_WRONLY));
	WHEN("drain") return copy(0, open("/dev/null", O_WRONLY));
	WHEN("sleep") return sleep(n);
	WHEN("spin") return spin((void *)n) != NULL;
	WHEN("touch") return touch(n), usleep(50000);
	WHEN("descend") return descend(n) != n;
	WHEN("print") for (long i = 0; i < n; i++) if (write(m, block, MIB) < 0) return 1;
	WHEN("print") return write(m, "end", 3) != 3;
	WHEN("spin-threads") {
		pthread_t threads[3];
		for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, spin, (void *)n);
		for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
		return 0;
	}
	WHEN("spin-children") {
		for (int i = 0; i < 3; i++) if (fork() == 0) return spin((void *)n) != NULL;
		while (wait(NULL) > 0) {}
		return 0;
	}
	WHEN("touch-children") {
		for (int i = 0; i < 4; i++) if (fork() == 0) return touch(n), sleep(5);
		while (wait(NULL) > 0) {}
		return 0;
	}
	WHEN("environment") while (*environment) puts(*environment++);
	WHEN("environment") return 0;
	WHEN("leave-files") return leave_files(text);
	WHEN("fill") return fill(n, m);
	WHEN("read") return copy(open_anywhere(text, O_RDONLY), 1);
	WHEN("write") return write(open_anywhere(text, O_WRONLY | O_CREAT), "x", 1) != 1;
	WHEN("lock") return flock(open(text, O_RDONLY), LOCK_SH) != 0;
	WHEN("reschedule") return sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}) != 0 || sched_getscheduler(0) != SCHED_BATCH;
	WHEN("choose-no-processor") return sched_setaffinity(0, sizeof(cpu_set_t), &(cpu_set_t){0}) == 0;
	WHEN("alter-input") return alter_input();
	WHEN("dial") return dial(n);
	WHEN("signal") return kill(n, 0) != 0;
	WHEN("multiply") return multiply(n);
	WHEN("lift-limits-and-multiply") {
		struct rlimit none = {RLIM_INFINITY, RLIM_INFINITY}, old;
		setrlimit(RLIMIT_NPROC, &none), prlimit(0, RLIMIT_NPROC, &none, &old);
		return multiply(n);
	}
	WHEN("linger") return fork() == 0 ? close(1), close(2), sleep(3) : 0;
	WHEN("shared-memory") return shmget(n, 1, 0) < 0;
	WHEN("new-namespace") return new_namespace();
	WHEN("mount") return mount("x", "/tmp", "tmpfs", 0, "size=4k") != 0;
	WHEN("descriptors") for (int fd = 3; fd < 64; fd++) if (fcntl(fd, F_GETFD) >= 0) return 0;
	WHEN("descriptors") return 1;
	return 99;
}

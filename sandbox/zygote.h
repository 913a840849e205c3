// What Go and the zygote say to each other. template.py reads these structs too.
#include <stdint.h>
#include <sys/resource.h>

#define ZYGOTE_VARIABLE "JUDGE_SANDBOX_ZYGOTE"

enum { MAX_PLAN_BYTES = 128 << 10, MAX_FDS = 8 };
enum { REQUEST_FD = 3, CONTROL_FD = 4, TAKEN_FD = 19, SCRATCH_FD = 20, PROC_FD = 21 };

// A plan starts with this header. steps and pointers are offsets from its start.
struct plan {
	int64_t namespaces;    // clone flags for init, in a prelude
	int64_t cgroup_fd;     // the cgroup v2 to fork the program into, or -1
	int64_t ending_fd;     // where a template, which forks the program in place of init, sends a struct ending; or -1
	int64_t steps;         // an array of struct step
	int64_t program_step;  // init takes the steps before this one, and the program the rest
	int64_t step_count;
	int64_t pointers;      // the offsets of the words that hold offsets, to be turned into addresses
	int64_t pointer_count;
};

struct step {
	int64_t args[6];
	int64_t number;
	int64_t into;  // the descriptor to move the result to, or -1
};

// What wait4 told a template about the program.
struct ending {
	int status;
	struct rusage usage;
};
_Static_assert(sizeof(struct ending) == 152, "template.py has this size");

enum { EVENT_FAILED = 1, EVENT_STARTED, EVENT_ENDED, EVENT_STOPPED };
// A prelude's steps are reported as STEP_PRELUDE and downwards.
enum { STEP_CLONE = -1, STEP_FORK = -2, STEP_PRELUDE = -3 };

struct event {
	int64_t kind;
	int64_t step;
	int64_t code;  // errno after a failure, the wait status after an end
	int64_t wall_ns, cpu_ns, max_rss_kib;
};

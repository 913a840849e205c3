// Package sandbox runs one untrusted command under limits and reports what happened. It needs Linux 5.14
// or later, and works as root or as an ordinary user.
//
// # Theory of operation
//
// Starting a Go process takes longer than a whole run should, and Go cannot fork. So a Sandbox keeps
// zygotes: copies of this executable that a C constructor takes over before the Go runtime starts. A zygote
// holds an empty network namespace and serves one run at a time.
//
// Go writes plans, which are lists of system calls. A zygote keeps one init process waiting in new pid, mount
// and ipc namespaces, which has followed the prelude, the plan that all runs share. An init serves one run and
// is never used again. It follows that run's plan to finish a read-only root, then forks the program, which
// follows the rest: it joins its cgroup, enters a user namespace with no privileges, takes on its limits and the
// seccomp filter, and calls exec. The C code decides nothing.
//
// Init reports over a socket that the program never holds, so the sandbox's failure cannot be mistaken for
// the program's, nor forged by it. When the program ends, or that socket closes for any reason, init kills
// every process in its namespace. A janitor process removes cgroups and files once the Sandbox's process
// has closed it or died.
//
// # Templates
//
// A Template is an interpreter that a zygote of its own has started, with a read-only root and the zygote's privileges.
// Before it reads any program, it cancels its alarm, sends one byte on descriptor 3, and then takes plans from that socket.
// For each, it takes the steps that init would, forks, waits, and writes a struct ending (zygote.h) to the run's init. The
// fork takes the other steps, which lead into a root that init has built and confine it as usual, and then goes on with
// the interpreter's start-up. template.py does this for Python.
//
// # Series
//
// A Series is one run whose program works on many inputs in turn, so they are not isolated from each other. Its standard
// streams are files in memory, which the judge fills and empties between inputs. The program writes one byte to
// SeriesReplyFD when it is ready. For each byte that it then reads from SeriesRequestFD, it works on standard input, and
// replies with one byte, the exit code. If it cannot stand in for an ordinary run, it exits.
package sandbox

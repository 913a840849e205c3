package sandbox

import "time"

// End is why a run ended.
type End string

// Exited and Signaled are the program's own doing; the others name the limit that it passed.
const (
	Exited      End = "exited"
	Signaled    End = "signaled"
	CPULimit    End = "cpu-limit"
	WallLimit   End = "wall-limit"
	MemoryLimit End = "memory-limit"
	OutputLimit End = "output-limit"
	// FileLimit means that a file outgrew Limits.ScratchBytes, or the files to keep outgrew Keep.MaxBytes.
	FileLimit End = "file-limit"
	// Stopped means that Command.Stop ended the run.
	Stopped End = "stopped"
)

// StderrEndBytes is the most that Result.StderrEnd holds. If it holds less, nothing of standard error was dropped.
const StderrEndBytes = 8 << 10

// Result is what a run did. The sandbox's own failure is never a Result, but an error.
type Result struct {
	End      End
	ExitCode int
	// Signal is a name such as SIGSEGV, when End is Signaled.
	Signal    string
	CPU, Wall time.Duration
	// CPUWait is how long the program was ready to run but had no CPU. It is measured when End is WallLimit.
	CPUWait time.Duration
	// MemoryBytes is the peak, without the page cache.
	MemoryBytes int64
	Stdout      []byte
	// Stderr holds the first 64 KiB. If there was more, StderrEnd holds the last 8 KiB of the rest.
	Stderr, StderrEnd []byte
	// Collected holds the first 64 KiB of each regular file that Command.Collect names.
	Collected map[string][]byte
	// Files names the regular files that the run left directly in Scratch, in order, if Command.ListFiles is set.
	Files []string
}

// Succeeded reports whether the program exited with 0 within its limits.
func (r Result) Succeeded() bool { return r.End == Exited && r.ExitCode == 0 }

// Accounting is how time and memory are measured and enforced.
type Accounting string

// Sampling is the fallback where no cgroup can be used: isolation is the same, and figures are coarser.
const (
	CgroupV2 Accounting = "cgroup v2"
	CgroupV1 Accounting = "cgroup v1"
	Sampling Accounting = "sampling"
)

// Isolation describes what is in force on this host.
type Isolation struct {
	// AsRoot means that programs run under user ids of their own rather than the judge's.
	AsRoot bool
	// UserNamespace is false only for root on a host that has none.
	UserNamespace bool
	Accounting    Accounting
	// NoCgroup says why Accounting is Sampling.
	NoCgroup string
}

// UnavailableError says that this host cannot isolate programs.
type UnavailableError struct {
	Cause, Fix string
}

func (e *UnavailableError) Error() string {
	return "the sandbox cannot start: " + e.Cause + "\nFix: " + e.Fix
}

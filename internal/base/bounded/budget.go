package bounded

import (
	"runtime"
	"time"
)

// WithBudget runs work that can stop between short steps, and so needs no process of its own. The work calls spent,
// from the goroutine that it was called on, to learn whether it has used up its CPU time.
func WithBudget(cpu time.Duration, work func(spent func() bool)) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// Reading the CPU clock is a system call, so it is read only once as much wall time has passed.
	earliest, deadline := time.Now().Add(cpu), threadTime()+cpu
	work(func() bool { return time.Now().After(earliest) && threadTime() > deadline })
}

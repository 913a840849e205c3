package bounded

import (
	"runtime"
	"time"
)

// WithBudget is for work that can stop between short steps, and so needs no process of its own. The work calls
// spent, on its own goroutine, to learn whether it has used the CPU time that it was given.
func WithBudget(cpu time.Duration, work func(spent func() bool)) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// Reading the CPU's clock is a system call, so that waits until as much time has passed on the wall.
	earliest, deadline := time.Now().Add(cpu), threadTime()+cpu
	work(func() bool { return time.Now().After(earliest) && threadTime() > deadline })
}

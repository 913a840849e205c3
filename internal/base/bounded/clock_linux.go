package bounded

import (
	"time"

	"golang.org/x/sys/unix"
)

func processTime() time.Duration { return readClock(unix.CLOCK_PROCESS_CPUTIME_ID) }

func threadTime() time.Duration { return readClock(unix.CLOCK_THREAD_CPUTIME_ID) }

func readClock(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // It fails only for a clock that does not exist.
	return time.Duration(now.Nano())
}

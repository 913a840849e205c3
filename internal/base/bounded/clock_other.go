//go:build !linux

package bounded

import "time"

// Other systems count the time that passes, which is never less than a thread's time on the CPU.
var started = time.Now()

func processTime() time.Duration { return time.Since(started) }

func threadTime() time.Duration { return time.Since(started) }

package similarity

import (
	"runtime/debug"
	"sync"
)

const (
	// largeCheck is the number of bytes of code from which a check's memory outweighs the rest of the server's.
	largeCheck = 2 << 20
	// tightGCPercent costs little time, since tokens and the index hold no pointers for the collector to follow.
	tightGCPercent = 25
)

// collector is held by whoever has changed the process's setting.
var collector sync.Mutex

// collectSooner keeps the heap near what is in use, which it may otherwise double. The function that it gives ends that,
// and hands the freed memory back to the system.
func collectSooner() (end func()) {
	collector.Lock()
	usual := debug.SetGCPercent(tightGCPercent)
	if usual < tightGCPercent {
		// Whoever runs the server has asked for less still, or has turned this kind of collection off.
		debug.SetGCPercent(usual)
	}
	return func() {
		defer collector.Unlock()
		debug.SetGCPercent(usual)
		debug.FreeOSMemory()
	}
}

//go:build linux && cgo

package sandbox

import (
	"context"
	"runtime"
	"time"
)

const (
	// minCheckInterval bounds how often CPU time is read as a program nears its limit.
	minCheckInterval = 2 * time.Millisecond
	// stallThreshold is a delay that no scheduler causes, but a frozen or suspended judge does.
	stallThreshold = 500 * time.Millisecond
)

// meter measures one run and enforces its memory limit.
type meter interface {
	// attach adds the steps by which the program comes under the meter.
	attach(p *plan)
	// sample measures a run that is going on.
	sample(view inside) (usage, error)
	// maxInterval is the longest that the meter can go without a sample.
	maxInterval() time.Duration
	// total measures a run whose processes are all gone. It fails if the host, not the limit, killed one.
	total(last event) (usage, error)
}

type usage struct {
	cpu         time.Duration
	memoryBytes int64
	outOfMemory bool
}

// watch returns init's last event, having told it to stop if a limit was passed or ctx ended.
func (r *run) watch(ctx context.Context) (event, error) {
	var last event
	var lastErr error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		last, lastErr = r.nextEvent()
	}()

	err := r.awaitLimit(ctx, ended)
	if err != nil || r.passed != "" {
		_ = r.control.CloseWrite() // It fails only if init is gone, which the reader then reports.
	}
	<-ended
	if lastErr != nil {
		return event{}, lastErr
	}
	return last, err
}

func (r *run) awaitLimit(ctx context.Context, ended <-chan struct{}) error {
	limits := r.command.Limits
	deadline, excused := time.Now().Add(limits.Wall), r.command.Excused.Elapsed()
	interval := r.meter.maxInterval()
	if r.command.Busy != nil {
		interval = min(interval, busySampleInterval)
	}
	var used usage
	for r.passed == "" {
		// Even with every core, the program cannot reach its CPU limit sooner than this.
		untilCPULimit := max(minCheckInterval, (limits.CPU-used.cpu)/time.Duration(runtime.NumCPU()))
		pause, began := max(0, min(untilCPULimit, time.Until(deadline), interval)), time.Now()
		select {
		case <-ended:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-r.command.Stop:
			r.passed = Stopped
			return nil
		case <-r.streams.overflow:
			r.passed = OutputLimit
			return nil
		case <-time.After(pause):
		}
		// While the judge itself stood still, the program may have been waiting for it to read.
		if late := time.Since(began) - pause; late > stallThreshold {
			deadline = deadline.Add(late + pause)
		}
		if r.command.Busy != nil && isBusy(r.inside.proc) {
			r.command.Busy.nanoseconds.Add(int64(time.Since(began)))
		}
		more := r.command.Excused.Elapsed() - excused
		deadline, excused = deadline.Add(more), excused+more
		var err error
		used, err = r.meter.sample(r.inside)
		switch {
		case err != nil:
			return err
		case used.outOfMemory:
			r.passed = MemoryLimit
		case used.cpu >= limits.CPU:
			r.passed = CPULimit
		case !time.Now().Before(deadline):
			r.passed, r.cpuWait = WallLimit, longestCPUWait(r.inside.proc)
		}
	}
	return nil
}

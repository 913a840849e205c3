package grade

import (
	"context"
	"sync/atomic"
	"time"
)

// requester says whom a run is for. The zero value stands for the installation itself: commands, imports,
// rejudges and audits, which together count as one user.
type requester struct {
	user string
	// queued is how long the job waited before it came to this machine.
	queued time.Duration
}

type requesterKey struct{}

// OnBehalfOf charges everything that is compiled or run under the returned context to a user, including the
// problem's own checkers, validators and reference. The id is only compared with others. queued is how long ago
// the user asked for the work.
func OnBehalfOf(ctx context.Context, user string, queued time.Duration) context.Context {
	return context.WithValue(ctx, requesterKey{}, requester{user: user, queued: max(0, queued)})
}

func requesterOf(ctx context.Context) requester {
	r, _ := ctx.Value(requesterKey{}).(requester)
	return r
}

type delayKey struct{}

// WorkingTime calls work, and returns how long it took without the time that its runs, made one after another,
// spent waiting for a slot or lost by being preempted. So the figure does not depend on other users.
func WorkingTime(ctx context.Context, work func(context.Context)) time.Duration {
	var delay atomic.Int64
	began := time.Now()
	work(context.WithValue(ctx, delayKey{}, &delay))
	return max(0, time.Since(began)-time.Duration(delay.Load()))
}

func noteDelay(ctx context.Context, d time.Duration) {
	if delay, ok := ctx.Value(delayKey{}).(*atomic.Int64); ok {
		delay.Add(int64(d))
	}
}

type meterKey struct{}

// WithSlotMeter adds up the slot time of everything that is compiled or run under the returned context. Runs that were
// preempted are left out, so the figure does not depend on other users.
func WithSlotMeter(ctx context.Context) (metered context.Context, slotTime func() time.Duration) {
	var total atomic.Int64
	return context.WithValue(ctx, meterKey{}, &total), func() time.Duration { return time.Duration(total.Load()) }
}

func noteSlotTime(ctx context.Context, d time.Duration) {
	if total, ok := ctx.Value(meterKey{}).(*atomic.Int64); ok {
		total.Add(int64(d))
	}
}

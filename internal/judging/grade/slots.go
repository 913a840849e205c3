package grade

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"judge/internal/base/panics"
)

// Priority orders runs that want a slot.
type Priority int

// A Background run gives way to Foreground ones, even in mid-run, and starts again later. See shares.go for the rule.
const (
	Foreground Priority = iota
	Background
)

const (
	// reservationTime is how long a user keeps their place after a run. Without it, someone else's long run would
	// begin in every gap between two short ones, and each of those would first have to wait for it to be killed.
	reservationTime = 100 * time.Millisecond
	// accountMemory is how long a user must stay away for their account to start from nothing again.
	accountMemory = 10 * time.Second
	// reviewInterval is how often the slots are shared out anew while a run waits, since time alone changes the order.
	reviewInterval = 25 * time.Millisecond
)

var errPreempted = errors.New("gave way to a more urgent run")

// slots shares the machine's cores and memory among users.
type slots struct {
	cores       int
	memoryBytes int64

	mutex sync.Mutex
	// waiting includes the reservations, and running is in the order of starting.
	waiting, running []*claim
	accounts         map[accountKey]*account
	// charged is the time up to which the accounts are current.
	charged time.Time
	review  *time.Timer
}

// need is what one run asks for.
type need struct {
	priority    Priority
	memoryBytes int64
	// aloneFor, unless 0, makes the run wait until nothing else runs, and keeps other runs out for up to that long. See
	// rule 5 in shares.go.
	aloneFor time.Duration
	// owner is the account of the program that is run.
	owner *account
}

// account is how long one program, or one user, has held slots. The slots' mutex guards it.
type account struct {
	held time.Duration
	// forgiven is the part of a user's time that no longer counts against them, since they have waited.
	forgiven time.Duration
	// lastClaim is when the user last had a claim.
	lastClaim time.Time
}

// accountKey identifies a user's account. Batch jobs and commands both have no user, and batch tells them apart.
type accountKey struct {
	user  string
	batch bool
}

// claim is a run that is waiting or running, or the reservation that a run leaves when it ends.
type claim struct {
	need
	requester
	// usage is shared by all of one user's claims.
	usage *account
	// preemptions counts the times that the run was cut short.
	preemptions int
	// reservedUntil is set once the run has ended.
	reservedUntil time.Time

	// These are for the current attempt.
	granted   chan struct{}
	cancel    context.CancelCauseFunc
	preempted bool
}

func (c *claim) isAlone() bool { return c.aloneFor > 0 }

func (c *claim) isReservation() bool { return !c.reservedUntil.IsZero() }

// do calls work once the need can be met, and again each time that it is preempted. A panic in work is its error.
func (s *slots) do(ctx context.Context, n need, work func(context.Context) error) error {
	c, asked := &claim{need: n, requester: requesterOf(ctx)}, time.Now()
	defer s.leave(c)
	for {
		runCtx, cancel := context.WithCancelCause(ctx)
		select {
		case <-s.enter(c, cancel):
		case <-ctx.Done():
			cancel(nil)
			return ctx.Err()
		}
		delay := time.Since(asked)
		err := panics.Catch(func() error { return work(runCtx) })
		preempted := errors.Is(context.Cause(runCtx), errPreempted)
		cancel(nil)
		if err == nil || !preempted || ctx.Err() != nil {
			noteDelay(ctx, delay)
			noteSlotTime(ctx, s.slotTime(n, time.Since(asked)-delay))
			return err
		}
	}
}

// slotTime is what a run of some length costs the machine. If fewer such runs fit at once than there are cores, each
// also pays for its part of the idle ones.
func (s *slots) slotTime(n need, length time.Duration) time.Duration {
	atOnce := min(int64(s.cores), max(1, s.memoryBytes/max(1, n.memoryBytes)))
	if n.aloneFor > 0 {
		atOnce = 1
	}
	return length * time.Duration(s.cores) / time.Duration(atOnce)
}

// update brings the accounts up to date, makes a change, and then shares the slots out again.
func (s *slots) update(change func(now time.Time)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := time.Now()
	s.charge(now)
	change(now)
	s.schedule()
	if s.review == nil && slices.ContainsFunc(s.waiting, func(c *claim) bool { return !c.isReservation() }) {
		s.review = time.AfterFunc(reviewInterval, func() { s.update(func(time.Time) { s.review = nil }) })
	}
}

// charge adds the time since the last call to the accounts. A reservation counts like a run, or a stream of tiny runs
// could keep a slot for next to nothing.
func (s *slots) charge(now time.Time) {
	elapsed := now.Sub(s.charged)
	s.charged = now
	s.waiting = slices.DeleteFunc(s.waiting, func(c *claim) bool { return c.isReservation() && !now.Before(c.reservedUntil) })
	s.forgive(elapsed)
	for _, c := range s.waiting {
		if c.usage.lastClaim = now; c.isReservation() {
			c.usage.held += elapsed
		}
	}
	for _, c := range s.running {
		c.usage.lastClaim, c.aloneFor = now, max(0, c.aloneFor-elapsed)
		c.usage.held += elapsed
		c.owner.held += elapsed
	}
	maps.DeleteFunc(s.accounts, func(_ accountKey, a *account) bool { return now.Sub(a.lastClaim) > accountMemory })
}

// forgive ages the users who have been waiting for a verdict with no slot at all.
func (s *slots) forgive(elapsed time.Duration) {
	for _, a := range s.accounts {
		waits := func(c *claim) bool { return c.usage == a && c.priority == Foreground && !c.isReservation() }
		if slices.ContainsFunc(s.waiting, waits) && !slices.ContainsFunc(s.running, func(c *claim) bool { return c.usage == a }) {
			a.forgiven = min(a.held, a.forgiven+elapsed/ageingDivisor)
		}
	}
}

// enter puts a new or a preempted claim in line. The channel is closed when it may run.
func (s *slots) enter(c *claim, cancel context.CancelCauseFunc) <-chan struct{} {
	granted := make(chan struct{})
	s.update(func(time.Time) {
		if c.usage == nil {
			c.usage = s.usageOf(c)
			s.redeemReservations(c)
		}
		c.granted, c.cancel, c.preempted = granted, cancel, false
		s.running, s.waiting = without(s.running, c), append(s.waiting, c)
	})
	return granted
}

func (s *slots) usageOf(c *claim) *account {
	if s.accounts == nil {
		s.accounts = map[accountKey]*account{}
	}
	key := accountKey{c.user, c.isBatch()}
	s.accounts[key] = cmp.Or(s.accounts[key], &account{})
	return s.accounts[key]
}

// redeemReservations drops the reservation whose place a new claim takes, and all of the same user's that have another
// priority.
func (s *slots) redeemReservations(c *claim) {
	redeemed := false
	s.waiting = slices.DeleteFunc(s.waiting, func(other *claim) bool {
		switch {
		case !other.isReservation() || other.usage != c.usage:
			return false
		case other.priority != c.priority:
			return true
		}
		first := !redeemed
		redeemed = true
		return first
	})
}

func (s *slots) leave(c *claim) {
	s.update(func(now time.Time) {
		if !slices.Contains(s.running, c) {
			s.waiting = without(s.waiting, c)
			return
		}
		c.reservedUntil, c.aloneFor = now.Add(reservationTime), 0
		s.running, s.waiting = without(s.running, c), append(s.waiting, c)
	})
}

// schedule grants slots to the waiting claims, in the order that shares.go gives. When a run does not fit, only users
// who have had less time may overtake it, so that a large run does not wait for ever.
func (s *slots) schedule() {
	rule, line := newShares(slices.Concat(s.running, s.waiting)), slices.Clone(s.waiting)
	for _, holder := range s.running {
		if holder.isAlone() && slices.ContainsFunc(line, func(c *claim) bool { return rule.joins(c, holder) }) {
			holder.aloneFor = 0
		}
	}
	var reserved []*claim
	for len(line) > 0 {
		staying := slices.DeleteFunc(slices.Clone(s.running), func(c *claim) bool { return c.preempted })
		holders := slices.Concat(staying, reserved)
		next := rule.first(line, holders)
		if line = without(line, next); next.isReservation() {
			if s.fits(next, holders) {
				reserved = append(reserved, next)
			}
			continue
		}
		// So that slots seldom stand idle, a reservation keeps out only a run that its user would preempt on coming back,
		// or one that has been preempted before and so is likely to be long.
		obstacles := staying
		for _, r := range reserved {
			if next.preemptions > 0 || rule.preempts(r, next, without(holders, r)) {
				obstacles = append(obstacles, r)
			}
		}
		if !s.fits(next, obstacles) {
			if s.makeRoom(rule, next, obstacles) || len(obstacles) >= s.cores {
				return
			}
			line = slices.DeleteFunc(line, func(c *claim) bool { return c.served() >= next.served() })
			continue
		}
		if !s.fits(next, s.running) {
			return // A preempted run has yet to leave.
		}
		s.waiting, s.running = without(s.waiting, next), append(s.running, next)
		close(next.granted)
	}
}

// makeRoom preempts the youngest runs that must give way to the claim, if that is enough to let it in.
func (s *slots) makeRoom(rule shares, c *claim, holders []*claim) bool {
	var losers []*claim
	for _, holder := range slices.Backward(holders) {
		if rest := without(holders, holder); !s.fits(c, holders) && !holder.isReservation() && rule.preempts(c, holder, rest) {
			holders, losers = rest, append(losers, holder)
		}
	}
	if !s.fits(c, holders) {
		return false
	}
	for _, loser := range losers {
		loser.preempted = true
		loser.preemptions++
		loser.cancel(errPreempted)
	}
	return true
}

// fits reports whether a claim can run beside the holders. With no holders it always can, however little memory there
// is.
func (s *slots) fits(c *claim, holders []*claim) bool {
	if len(holders) == 0 {
		return true
	}
	memory, alone := c.memoryBytes, c.isAlone()
	for _, holder := range holders {
		memory, alone = memory+holder.memoryBytes, alone || holder.isAlone()
	}
	return !alone && len(holders) < s.cores && memory <= s.memoryBytes
}

// without returns a copy of claims that lacks one of them.
func without(claims []*claim, unwanted *claim) []*claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c *claim) bool { return c == unwanted })
}

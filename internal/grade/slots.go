package grade

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// Priority orders runs that want a slot.
type Priority int

// A Background run gives way to any Foreground one, even in mid-run, and starts again later.
const (
	Foreground Priority = iota
	Background
)

var errPreempted = errors.New("gave way to a more urgent run")

// slots shares the machine's cores and memory among runs.
type slots struct {
	cores       int
	memoryBytes int64

	mutex   sync.Mutex
	waiting []*claim
	running []*claim
}

// need is what one run asks for.
type need struct {
	priority    Priority
	memoryBytes int64
	// alone waits until nothing else runs, and keeps it so.
	alone bool
	// owner is the program that the run is of.
	owner *account
}

// account is how long one program has held slots. The slots' mutex guards it.
type account struct{ held time.Duration }

type claim struct {
	need
	granted chan struct{}
	since   time.Time
	cancel  context.CancelCauseFunc
}

// do calls work once the need can be met, and again each time that it is preempted.
func (s *slots) do(ctx context.Context, n need, work func(context.Context) error) error {
	for {
		runCtx, cancel := context.WithCancelCause(ctx)
		c := &claim{need: n, granted: make(chan struct{}), cancel: cancel}
		s.enter(c)
		var err error
		select {
		case <-c.granted:
			err = work(runCtx)
		case <-ctx.Done():
			err = ctx.Err()
		}
		s.leave(c)
		preempted := errors.Is(context.Cause(runCtx), errPreempted)
		cancel(nil)
		if err == nil || !preempted || ctx.Err() != nil {
			return err
		}
	}
}

func (s *slots) enter(c *claim) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.waiting = append(s.waiting, c)
	s.grant()
}

func (s *slots) leave(c *claim) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !c.since.IsZero() {
		c.owner.held += time.Since(c.since)
	}
	isIt := func(other *claim) bool { return other == c }
	s.waiting, s.running = slices.DeleteFunc(s.waiting, isIt), slices.DeleteFunc(s.running, isIt)
	s.grant()
}

// grant serves first the program that has held slots least, so that a slow one cannot set a quick one's pace.
// It never looks past the head of the line, so that a large need is not passed over for ever.
func (s *slots) grant() {
	slices.SortStableFunc(s.waiting, func(a, b *claim) int {
		return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(a.rank(), b.rank()))
	})
	for len(s.waiting) > 0 && s.fits(s.waiting[0].need) {
		next := s.waiting[0]
		s.waiting, s.running = s.waiting[1:], append(s.running, next)
		next.since = time.Now()
		close(next.granted)
	}
	if len(s.waiting) > 0 && s.waiting[0].priority == Foreground {
		// One is enough for now: when it leaves, grant runs again.
		if i := slices.IndexFunc(s.running, func(c *claim) bool { return c.priority == Background }); i >= 0 {
			s.running[i].cancel(errPreempted)
		}
	}
}

// rank puts a run that must be alone first, or a stream of new programs would never leave it so.
func (c *claim) rank() time.Duration {
	if c.alone {
		return -1
	}
	return c.owner.held
}

// fits always lets one run go, however little memory there is.
func (s *slots) fits(n need) bool {
	if len(s.running) == 0 {
		return true
	}
	memory := n.memoryBytes
	for _, c := range s.running {
		memory += c.memoryBytes
	}
	return !n.alone && !s.running[0].alone && len(s.running) < s.cores && memory <= s.memoryBytes
}

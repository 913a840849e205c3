package account

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Guesses are counted by account, never by address alone, because a whole class can share one address. The
// tighter limit is on an account from one address, so that a stranger elsewhere cannot easily lock its owner out.
var (
	guessesFromOneAddress = allowance{burst: 10, every: 30 * time.Second}
	guessesFromAnywhere   = allowance{burst: 100, every: 10 * time.Second}
)

// forgetAbove bounds memory: with more counters than this, those that have refilled are dropped.
const forgetAbove = 10_000

type allowance struct {
	burst int
	every time.Duration
}

// throttle limits password guesses.
type throttle struct {
	mutex    sync.Mutex
	counters map[guesser]*rate.Limiter
}

// guesser is one count of guesses. Its address is empty for the count over all addresses.
type guesser struct{ account, address string }

// allow counts a guess before it is checked, so that many at once cannot slip through.
func (t *throttle) allow(who guesser, now time.Time) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.counters) > forgetAbove {
		maps.DeleteFunc(t.counters, func(_ guesser, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(l.Burst()) })
	}
	return t.counter(who, guessesFromOneAddress).AllowN(now, 1) && t.counter(guesser{account: who.account}, guessesFromAnywhere).AllowN(now, 1)
}

func (t *throttle) counter(who guesser, a allowance) *rate.Limiter {
	if t.counters == nil {
		t.counters = map[guesser]*rate.Limiter{}
	}
	if t.counters[who] == nil {
		t.counters[who] = rate.NewLimiter(rate.Every(a.every), a.burst)
	}
	return t.counters[who]
}

// forgive resets the counts, once the right password has been given.
func (t *throttle) forgive(who guesser) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	delete(t.counters, who)
	delete(t.counters, guesser{account: who.account})
}

package similarity

import "time"

// LimitTo lowers the limits of a check, so that a small class reaches them.
func LimitTo(svc *Service, attempts, programs, bytes int) {
	svc.limits.attempts, svc.limits.room, svc.limits.mostBytes = attempts, amount{programs, bytes}, bytes
}

// LimitTracingTo lowers the limits of the search for origins.
func LimitTracingTo(svc *Service, attempts, tokens int) {
	svc.limits.tracedAttempts, svc.limits.tracedTokens = attempts, tokens
}

// CountRests makes a check ready to rest at every step, and counts the rests in place of taking them.
func CountRests(svc *Service) (rests *int) {
	rests = new(int)
	svc.pace = pace{rest: func() <-chan time.Time {
		*rests++
		return time.After(0)
	}}
	return rests
}

package standings

import (
	"time"

	"judge/internal/value/marking"
)

// Clock tells one contestant's time. Like the exam's own, it stands still while the server is not running.
type Clock struct {
	starts, ends time.Time
	outages      []marking.Outage
	freeze       time.Duration
}

// NewClock runs from the student's own start if the exam has a duration, and otherwise from the window's opening. It also
// does that if firstAttempt, which may be zero, came before the start, as when an assignment became an exam afterwards.
func NewClock(exam marking.ExamClock, firstAttempt time.Time, freeze time.Duration) Clock {
	// Finishing early must not move the freeze back over results that everyone has seen.
	exam.Finished = time.Time{}
	c := Clock{starts: exam.Opens, ends: exam.Ends(), outages: exam.Outages, freeze: freeze}
	if exam.Duration > 0 && !exam.Started.IsZero() && (firstAttempt.IsZero() || !firstAttempt.Before(exam.Started)) {
		c.starts = exam.Started
	}
	return c
}

// Elapsed is what the clock shows at a time.
func (c Clock) Elapsed(at time.Time) time.Duration {
	elapsed := at.Sub(c.starts)
	for _, outage := range c.outages {
		elapsed -= max(0, min(outage.Ended.Sub(c.starts), at.Sub(c.starts))-max(0, outage.Began.Sub(c.starts)))
	}
	return elapsed
}

// InFreeze reports whether the freeze had begun at a time.
func (c Clock) InFreeze(at time.Time) bool {
	return c.freeze > 0 && c.Elapsed(c.ends)-c.Elapsed(at) <= c.freeze
}

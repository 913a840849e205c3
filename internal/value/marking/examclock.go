package marking

import "time"

// MaxExamMinutes bounds an exam's duration, and a student's extra time. It is two weeks.
const MaxExamMinutes = 14 * 24 * 60

// ExamState is where a student stands in an exam.
type ExamState string

// The states. Missed means that the window has ended and the student never started.
const (
	NotStarted ExamState = "not-started"
	Sitting    ExamState = "sitting"
	Finished   ExamState = "finished"
	TimeUp     ExamState = "time-up"
	Missed     ExamState = "missed"
)

// Outage is a time during which the server was not running.
type Outage struct {
	Began, Ended time.Time
}

// ExamClock is all that decides when one student's time in an exam is up.
type ExamClock struct {
	// Opens and Due are the student's window.
	Opens, Due time.Time
	// Duration is 0 if the student has the whole window. Extra lengthens both it and the window.
	Duration, Extra time.Duration
	// Started is zero until the student starts, and Finished unless they end early.
	Started, Finished time.Time
	// FirstStarted differs from Started for a student who has been let start afresh.
	FirstStarted time.Time
	// Outages are in order. The clock stands still for them.
	Outages []Outage
}

// WindowEnds is when the exam ends for the student however late they start.
func (c ExamClock) WindowEnds() time.Time {
	// An outage before the last moment at which one can start and have the whole duration shortens nobody's time.
	from := c.Opens
	if lastFullStart := c.Due.Add(-c.Duration); c.Duration > 0 && lastFullStart.After(from) {
		from = lastFullStart
	}
	return c.after(from, c.Due.Sub(from)+c.Extra)
}

// timeUp is when the student's time runs out, if they do not finish before.
func (c ExamClock) timeUp() time.Time {
	ends := c.WindowEnds()
	if own := c.after(c.Started, c.Duration+c.Extra); c.Duration > 0 && !c.Started.IsZero() && own.Before(ends) {
		return own
	}
	return ends
}

// Ends is when the exam ends for the student.
func (c ExamClock) Ends() time.Time {
	if !c.Finished.IsZero() {
		return c.Finished
	}
	return c.timeUp()
}

// Running reports whether the student has started, and has time left.
func (c ExamClock) Running(now time.Time) bool { return c.State(now) == Sitting }

// State says where the student stands.
func (c ExamClock) State(now time.Time) ExamState {
	switch hasTime := now.Before(c.Ends()); {
	case c.Started.IsZero() && hasTime:
		return NotStarted
	case c.Started.IsZero():
		return Missed
	case !c.Finished.IsZero():
		return Finished
	case hasTime:
		return Sitting
	default:
		return TimeUp
	}
}

// InEarlierGo reports whether work was handed in before the student was let start afresh.
func (c ExamClock) InEarlierGo(received time.Time) bool {
	return !c.FirstStarted.Equal(c.Started) && (c.Started.IsZero() || received.Before(c.Started))
}

// IfStartedAt gives how long the student would have.
func (c ExamClock) IfStartedAt(now time.Time) time.Duration {
	c.Started = now
	return c.timeUp().Sub(now)
}

// after gives the time at which the server has run for so long since a start.
func (c ExamClock) after(start time.Time, running time.Duration) time.Time {
	for _, outage := range c.Outages {
		if !outage.Ended.After(start) {
			continue
		}
		before := max(0, outage.Began.Sub(start))
		if before >= running {
			break
		}
		start, running = outage.Ended, running-before
	}
	return start.Add(running)
}

// Deadlines are those by which the student's submissions are marked. An exam takes nothing late. Finishing early
// does not move them, so that it cannot change a mark.
func (c ExamClock) Deadlines() DeadlinePolicy {
	ends := c.timeUp()
	return DeadlinePolicy{Opens: c.Opens, Due: ends, Closes: ends, Sharp: true}
}

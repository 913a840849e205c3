// Package marking is the arithmetic of grades: deadlines, late penalties, and the best of a student's attempts.
// It does no I/O.
package marking

import (
	"time"
)

// grace makes a time include its whole minute, as people mean by "due at 23:59".
const grace = time.Minute

// DeadlinePolicy are when an assignment can be handed in, and what lateness costs.
type DeadlinePolicy struct {
	Opens, Due, Closes time.Time
	// PenaltyPercent of the score is lost for each day, or part of one, after Due.
	PenaltyPercent float64
}

// ExtendedTo moves the deadline, and the cut-off by as much on the course's clock.
func (t DeadlinePolicy) ExtendedTo(due time.Time, zone *time.Location) DeadlinePolicy {
	clock := func(at time.Time) time.Time {
		_, offset := at.In(zone).Zone()
		return at.UTC().Add(time.Duration(offset) * time.Second)
	}
	closes := clock(t.Closes).Add(clock(due).Sub(clock(t.Due)))
	t.Closes = time.Date(closes.Year(), closes.Month(), closes.Day(), closes.Hour(), closes.Minute(), 0, 0, zone)
	if t.Due = due; t.Closes.Before(due) {
		t.Closes = due
	}
	return t
}

// Closed reports whether the cut-off has passed.
func (t DeadlinePolicy) Closed(now time.Time) bool { return !now.Before(t.Closes.Add(grace)) }

// dayEnd is the end of the given late day: the deadline's time of day, whatever the clocks have done since.
func (t DeadlinePolicy) dayEnd(day int, zone *time.Location) time.Time {
	return t.Due.In(zone).AddDate(0, 0, day)
}

// LateDays counts calendar days in the course's zone.
func (t DeadlinePolicy) LateDays(received time.Time, zone *time.Location) int {
	days := max(0, int(received.Sub(t.Due)/(24*time.Hour))-1)
	for !received.Before(t.dayEnd(days, zone).Add(grace)) {
		days++
	}
	return days
}

// Penalty is the percentage lost after so many late days.
func (t DeadlinePolicy) Penalty(days int) float64 { return min(100, float64(days)*t.PenaltyPercent) }

// LateStep is a time up to which a submission loses Penalty percent.
type LateStep struct {
	Until   time.Time
	Penalty float64
}

// LateSteps lists each time at which the penalty rises, ending with the cut-off.
func (t DeadlinePolicy) LateSteps(zone *time.Location) []LateStep {
	var steps []LateStep
	for day := 1; t.dayEnd(day-1, zone).Before(t.Closes); day++ {
		step := LateStep{Until: t.dayEnd(day, zone), Penalty: t.Penalty(day)}
		if step.Until.After(t.Closes) || step.Penalty == t.Penalty(day+1) {
			return append(steps, LateStep{Until: t.Closes, Penalty: step.Penalty})
		}
		steps = append(steps, step)
	}
	return steps
}

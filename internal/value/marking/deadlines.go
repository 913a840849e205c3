// Package marking is the arithmetic of grades: deadlines, late penalties, the best of a student's attempts, and rubrics.
// It does no I/O.
package marking

import (
	"time"
)

// grace extends a deadline to the end of its minute, which is what people mean by "due at 23:59".
const grace = time.Minute

// DeadlinePolicy says when an assignment can be handed in, and what lateness costs.
type DeadlinePolicy struct {
	Opens, Due, Closes time.Time
	// PenaltyPercent of the score is lost for each day, or part of one, after Due.
	PenaltyPercent float64
	// Sharp means that Closes does not include its minute, as in an exam with a countdown.
	Sharp bool
}

// ExtendedTo moves the deadline to due, and the cut-off by the same amount of local time, so that a change of the
// clocks does not shift the cut-off's hour.
func (p DeadlinePolicy) ExtendedTo(due time.Time, zone *time.Location) DeadlinePolicy {
	clock := func(at time.Time) time.Time {
		_, offset := at.In(zone).Zone()
		return at.UTC().Add(time.Duration(offset) * time.Second)
	}
	closes := clock(p.Closes).Add(clock(due).Sub(clock(p.Due)))
	p.Closes = time.Date(closes.Year(), closes.Month(), closes.Day(), closes.Hour(), closes.Minute(), 0, 0, zone)
	if p.Due = due; p.Closes.Before(due) {
		p.Closes = due
	}
	return p
}

// Closed reports whether the cut-off has passed.
func (p DeadlinePolicy) Closed(now time.Time) bool {
	return !now.Before(p.Closes.Add(grace)) || p.Sharp && !now.Before(p.Closes)
}

// Takes reports whether a submission that was received at a time counts.
func (p DeadlinePolicy) Takes(received time.Time) bool {
	return !received.Before(p.Opens) && !p.Closed(received)
}

// dayEnd is the end of the given late day. It has the deadline's local time of day, even if the clocks have changed
// since.
func (p DeadlinePolicy) dayEnd(day int, zone *time.Location) time.Time {
	return p.Due.In(zone).AddDate(0, 0, day)
}

// LateDays counts the days, whole or begun, by which a submission is late. They are calendar days in the course's time
// zone.
func (p DeadlinePolicy) LateDays(received time.Time, zone *time.Location) int {
	days := max(0, int(received.Sub(p.Due)/(24*time.Hour))-1)
	for !received.Before(p.dayEnd(days, zone).Add(grace)) {
		days++
	}
	return days
}

// Penalty is the percentage lost after so many late days.
func (p DeadlinePolicy) Penalty(days int) float64 { return min(100, float64(days)*p.PenaltyPercent) }

// LateStep is a time up to which a submission loses Penalty percent.
type LateStep struct {
	Until   time.Time
	Penalty float64
}

// LateSteps lists each time at which the penalty rises, ending with the cut-off.
func (p DeadlinePolicy) LateSteps(zone *time.Location) []LateStep {
	var steps []LateStep
	for day := 1; p.dayEnd(day-1, zone).Before(p.Closes); day++ {
		step := LateStep{Until: p.dayEnd(day, zone), Penalty: p.Penalty(day)}
		if step.Until.After(p.Closes) || step.Penalty == p.Penalty(day+1) {
			return append(steps, LateStep{Until: p.Closes, Penalty: step.Penalty})
		}
		steps = append(steps, step)
	}
	return steps
}

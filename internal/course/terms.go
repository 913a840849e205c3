// Package course is the arithmetic of a class: deadlines, penalties, marks and rosters. It does no I/O.
package course

import (
	"math"
	"time"
)

// grace makes a time include its whole minute, as people mean by "due at 23:59".
const grace = time.Minute

// Terms are when an assignment can be handed in, and what lateness costs.
type Terms struct {
	Opens, Due, Closes time.Time
	// PenaltyPercent of the score is lost for each day, or part of one, after Due.
	PenaltyPercent float64
}

// ExtendedTo moves the deadline, and the cut-off by as much on the course's clock.
func (t Terms) ExtendedTo(due time.Time, zone *time.Location) Terms {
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
func (t Terms) Closed(now time.Time) bool { return !now.Before(t.Closes.Add(grace)) }

// dayEnd is the end of the given late day: the deadline's time of day, whatever the clocks have done since.
func (t Terms) dayEnd(day int, zone *time.Location) time.Time {
	return t.Due.In(zone).AddDate(0, 0, day)
}

// LateDays counts calendar days in the course's zone.
func (t Terms) LateDays(received time.Time, zone *time.Location) int {
	days := max(0, int(received.Sub(t.Due)/(24*time.Hour))-1)
	for !received.Before(t.dayEnd(days, zone).Add(grace)) {
		days++
	}
	return days
}

// Penalty is the percentage lost after so many late days.
func (t Terms) Penalty(days int) float64 { return min(100, float64(days)*t.PenaltyPercent) }

// Step is a time up to which a submission loses Penalty percent.
type Step struct {
	Until   time.Time
	Penalty float64
}

// LateSteps lists each time at which the penalty rises, ending with the cut-off.
func (t Terms) LateSteps(zone *time.Location) []Step {
	var steps []Step
	for day := 1; t.dayEnd(day-1, zone).Before(t.Closes); day++ {
		step := Step{Until: t.dayEnd(day, zone), Penalty: t.Penalty(day)}
		if step.Until.After(t.Closes) || step.Penalty == t.Penalty(day+1) {
			return append(steps, Step{Until: t.Closes, Penalty: step.Penalty})
		}
		steps = append(steps, step)
	}
	return steps
}

// Attempt is a submission as marking sees it.
type Attempt struct {
	ID       string
	Received time.Time
	// Score runs from 0 to 100.
	Score float64
	// Pending is for one that is queued, or that the judge failed at. Free is for one that uses no attempt.
	Pending, Free, Stale bool
}

// Mark is what one student has earned on one problem.
type Mark struct {
	Points float64
	// Best is the attempt that gave the points, or else the latest that compiled. Its ID is empty if there is none.
	Best     Attempt
	LateDays int
	Penalty  float64
	// Used counts the attempts that count against a limit, and Outside those from before the opening or after the cut-off.
	Used, Outside int
	// Pending means that an attempt with no verdict yet could still raise the points.
	Pending bool
	// Stale means that a rejudge could change them.
	Stale bool
}

// Marked takes the best score after its penalty, from attempts listed newest first. Nil terms mean no deadline.
func Marked(attempts []Attempt, points float64, terms *Terms, zone *time.Location) Mark {
	var mark Mark
	var possible float64
	for _, attempt := range attempts {
		days, penalty := 0, 0.0
		if terms != nil {
			if attempt.Received.Before(terms.Opens) || terms.Closed(attempt.Received) {
				mark.Outside++
				continue
			}
			days = terms.LateDays(attempt.Received, zone)
			penalty = terms.Penalty(days)
		}
		worth := points * (100 - penalty) / 100
		if !attempt.Free {
			mark.Used++
		}
		if mark.Stale = mark.Stale || attempt.Stale; attempt.Pending {
			possible = max(possible, Round(worth))
		}
		compiledInstead := mark.Best.Free && !mark.Best.Pending && !attempt.Free
		if earned := Round(worth * attempt.Score / 100); mark.Best.ID == "" || compiledInstead || earned > 0 && earned >= mark.Points {
			mark.Points, mark.Best, mark.LateDays, mark.Penalty = earned, attempt, days, penalty
		}
	}
	mark.Pending = possible > mark.Points
	return mark
}

// Round keeps two decimals, so that a total is the sum of the figures shown.
func Round(points float64) float64 { return math.Round(points*100+1e-9) / 100 }

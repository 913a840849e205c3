package marking

import (
	"math"
	"time"
)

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

// Best takes the best score after its penalty, from attempts listed newest first. Nil terms mean no deadline.
func Best(attempts []Attempt, points float64, terms *DeadlinePolicy, zone *time.Location) Mark {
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

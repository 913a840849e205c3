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
	// Pending means that the attempt has no verdict yet, because it is queued or the judge failed at it. Free means
	// that it does not count against a limit on attempts. Stale means that a rejudge could change its score.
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
	// AtMost is what the points could become through the attempts that have no verdict yet. Without any, it is Points.
	AtMost float64
	// Stale means that a rejudge could change the points.
	Stale bool
}

// Best gives the mark of the attempt with the best score after its penalty. The attempts are listed newest first. A nil
// policy means that there is no deadline.
func Best(attempts []Attempt, points float64, policy *DeadlinePolicy, zone *time.Location) Mark {
	var mark Mark
	var possible float64
	for _, attempt := range attempts {
		days, penalty := 0, 0.0
		if policy != nil {
			if !policy.Takes(attempt.Received) {
				mark.Outside++
				continue
			}
			days = policy.LateDays(attempt.Received, zone)
			penalty = policy.Penalty(days)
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
	mark.Pending, mark.AtMost = possible > mark.Points, max(possible, mark.Points)
	return mark
}

// Round keeps two decimals, so that a total is the sum of the figures shown.
func Round(points float64) float64 { return math.Round(points*100+1e-9) / 100 }

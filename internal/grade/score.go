package grade

import (
	"math"
	"slices"

	"judge/internal/job"
	"judge/internal/problem"
)

const fullScore = 100

// score is the share of the points in groups that have tests and no failure, to two decimals.
func score(groups []problem.Group, results []job.TestResult) float64 {
	failed := func(t job.TestResult) bool { return t.Verdict != problem.Accepted }
	if !slices.ContainsFunc(results, failed) {
		return fullScore
	}
	var earned, possible float64
	for _, group := range groups {
		members := slices.DeleteFunc(slices.Clone(results), func(t job.TestResult) bool { return t.Group != group.Name })
		if len(members) == 0 {
			continue
		}
		possible += group.Points
		if !slices.ContainsFunc(members, failed) {
			earned += group.Points
		}
	}
	if possible == 0 {
		return 0
	}
	return math.Round(earned/possible*fullScore*100) / 100
}

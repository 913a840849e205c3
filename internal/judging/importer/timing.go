package importer

import (
	"context"
	"math"
	"slices"

	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	// derivingCPUMillis is what a solution may take while the limit is not yet known.
	derivingCPUMillis = 30_000
	// fallbackCPUMillis is the limit where no right solution can be timed.
	fallbackCPUMillis = 5000
)

// deriveTimeLimit goes by the right solutions, which have been run under trial, and by the wrong ones that the
// package does not permit to time out.
func (e *Importer) deriveTimeLimit(ctx context.Context, trial problem.Manifest) error {
	var rightMillis, wrongMillis float64
	for i, example := range e.Manifest.Examples {
		if !example.Expected.Untimed {
			rightMillis = max(rightMillis, slowestMillis(e.reports[example.Path()], trial.Limits))
		}
		if !slices.Contains(e.Timed, example.Path()) {
			continue
		}
		e.show(i, len(e.Manifest.Examples), "step.solving", "Name", example.Path())
		result, err := e.run(ctx, trial, example, grade.Options{Exhaustive: true})
		if err != nil {
			return err
		}
		wrongMillis = max(wrongMillis, slowestMillis(result.Report, trial.Limits))
	}
	step := e.TimeResolution * 1000
	limit := math.Ceil(max(rightMillis, wrongMillis)*e.TimeMultiplier/step) * step
	if rightMillis == 0 {
		limit = min(max(limit, fallbackCPUMillis), problem.MaxCPUMillis)
		e.Warn("package.no-timing", "Seconds", limit/1000)
	}
	e.Manifest.Limits.CPUMillis = int(math.Round(min(max(limit, problem.MinCPUMillis), problem.MaxCPUMillis)))
	return nil
}

// slowestMillis is the time of the longest run that ended by itself, without its language's allowance. It is 0 if
// there was none.
func slowestMillis(report report.Report, limits problem.Limits) (slowest float64) {
	factor := float64(report.TimeLimitMillis) / float64(limits.CPUMillis)
	for _, test := range report.Tests {
		if test.Verdict != problem.TimeLimit {
			slowest = max(slowest, float64(max(1, test.Usage.CPUMillis))/factor)
		}
	}
	return slowest
}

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
	// timingNoise is the factor by which two measurements of one solution may differ.
	timingNoise = 1.25
)

// deriveTimeLimit sets the time limit from the slowest run of the right solutions, which have been graded under the
// provisional manifest, and of the wrong ones that the package does not permit to time out.
func (im *Importer) deriveTimeLimit(ctx context.Context, provisional problem.Manifest) error {
	var rightMillis, wrongMillis float64
	for i, example := range im.Manifest.Examples {
		if !example.Expected.Untimed {
			rightMillis = max(rightMillis, slowestMillis(im.reports[example.Path()], provisional.Limits))
		}
		if !slices.Contains(im.Timed, example.Path()) {
			continue
		}
		im.show(i, len(im.Manifest.Examples), "step.solving", "Name", example.Path())
		result, err := im.run(ctx, provisional, example, grade.Options{Exhaustive: true})
		if err != nil {
			return err
		}
		wrongMillis = max(wrongMillis, slowestMillis(result.Report, provisional.Limits))
	}
	step := im.TimeResolution * 1000
	limitFor := func(millis float64) float64 { return math.Ceil(millis*im.TimeMultiplier/step) * step }
	slowest := max(rightMillis, wrongMillis)
	limit := limitFor(slowest)
	if im.timed != nil {
		// A time near the end of a step must not move the limit to and fro.
		if earlier := float64(im.timed.Limits.CPUMillis); limitFor(slowest/timingNoise) <= earlier && earlier <= limitFor(slowest*timingNoise) {
			limit = earlier
		}
	}
	if rightMillis == 0 {
		limit = min(max(limit, fallbackCPUMillis), problem.MaxCPUMillis)
		im.Warn("package.no-timing", "Seconds", limit/1000)
	}
	if im.Manifest.Lab.UnitTests != nil {
		limit = max(limit, leastUnitTestMillis)
	}
	im.Manifest.Limits.CPUMillis = int(math.Round(min(max(limit, problem.MinCPUMillis), problem.MaxCPUMillis)))
	return nil
}

// timesNewSolutions reports whether a wrong solution bounds the time limit that the earlier version did not have.
func (im *Importer) timesNewSolutions() bool {
	return slices.ContainsFunc(im.Manifest.Examples, func(example problem.Example) bool {
		return slices.Contains(im.Timed, example.Path()) &&
			!slices.ContainsFunc(im.timed.Examples, func(old problem.Example) bool { return slices.Equal(old.Files, example.Files) })
	})
}

// slowestMillis is the time of the longest run that did not time out, divided by its language's time factor. It is 0 if
// there was no such run.
func slowestMillis(report report.Report, limits problem.Limits) (slowest float64) {
	factor := float64(report.TimeLimitMillis) / float64(limits.CPUMillis)
	for _, test := range report.Tests {
		if test.Verdict != problem.TimeLimit {
			slowest = max(slowest, float64(max(1, test.Usage.CPUMillis))/factor)
		}
	}
	return slowest
}

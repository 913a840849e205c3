package queue

import (
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// knownResults gives the results of a submission's current grading that the new version cannot change, so that a
// rejudge need not run those tests again. The worker uses them only if it has the toolchain that gave them. A rerun
// gets none.
func knownResults(q store.CourseQueries, regrading store.Job, next problem.Manifest) (known report.KnownResults, err error) {
	if batch, err := q.Batch(regrading.BatchID); err != nil || batch.Rerun {
		return known, err
	}
	submission, err := q.SubmissionGradedBy(regrading.GradingID)
	if err != nil {
		return known, err
	}
	findings, err := q.Findings(submission.Grading.ID)
	if err != nil {
		return known, err
	}
	previous, err := q.Manifest(submission.ProblemID, submission.Grading.Version)
	// The points that a checker gives are recorded only under a package's scoring.
	if err != nil || !previous.JudgesLike(next) || previous.Scoring == nil && next.Scoring != nil {
		return known, err
	}
	results := map[string]report.TestResult{}
	for _, result := range findings.Report.Tests {
		results[previous.Tests[result.Number-1].Key()] = result
	}
	known = report.KnownResults{Toolchain: findings.Report.Toolchain, Tests: map[int]report.TestResult{}}
	for i, test := range next.Tests {
		if result, ok := results[test.Key()]; ok {
			known.Tests[i+1] = result
		}
	}
	return known, nil
}

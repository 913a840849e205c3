package explanations

import (
	"time"

	"judge/internal/core/store"
	"judge/internal/value/job"
)

// ExplainAgain queues a search for the failure of a submission's Grading. If the problem has replaced its input
// programs since, the search uses the current version. If that version would not judge the
// failed test in the same way, nothing is queued: the verdict is out of date itself, and a rejudge will explain it.
func (h History) ExplainAgain(s store.Submission, priority store.Priority, now time.Time) error {
	f, err := h.FailureOf(s.Grading)
	if err != nil || f.result.Verdict == "" {
		return err
	}
	version, number := s.Grading.Version, f.result.Number
	if !SameInputPrograms(f.Manifest, h.Current) {
		version, number = h.Problem.Version, f.numberIn(h.Current)
		if number == 0 || !f.Manifest.JudgesLike(h.Current) {
			return nil
		}
	}
	j := store.NewJob(job.Explain, priority, s, version, now)
	j.GradingID, j.Details = s.Grading.ID, job.Details{FailedTest: number, Verdict: f.result.Verdict}
	return h.Queries.Enqueue(j)
}

// Renew withdraws a problem's explanations in every running course, finished or not, and queues new searches.
func Renew(q store.Queries, problemID string, now time.Time) error {
	courses, err := q.RunningCoursesWithProblem(problemID)
	for i := 0; i < len(courses) && err == nil; i++ {
		err = renewInCourse(q.In(courses[i]), problemID, now)
	}
	return err
}

func renewInCourse(q store.CourseQueries, problemID string, now time.Time) error {
	h, err := ReadHistory(q, problemID)
	if err != nil {
		return err
	}
	submissions, err := q.Submissions(store.SubmissionFilter{ProblemID: problemID})
	if err != nil {
		return err
	}
	for _, s := range submissions {
		withdrawn, err := q.WithdrawExplanation(s.Grading.ID)
		// A failure that could not be explained before may be explained now.
		if err == nil && (withdrawn || s.Grading.FailedTest != "") {
			// There may be thousands, so they wait behind new submissions' explanations and behind rejudges.
			err = h.ExplainAgain(s, store.Auditing, now)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

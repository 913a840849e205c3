package store

import (
	"time"

	"judge/internal/base/message"
)

// SimilarityCheck is a comparison of the students' programs for one problem.
type SimilarityCheck struct {
	ID, CourseID int64
	ProblemID    string
	// State is Queued, also while it runs, or else Done or Failed.
	State JobState
	// Starts counts how often it was begun and neither ended nor put back.
	Starts  int
	EndedAt time.Time
	Summary SimilaritySummary
	Failure message.Message
}

// SimilaritySummary is what a check found, apart from its pairs. It is a stored format.
type SimilaritySummary struct {
	// Classes are those that were compared, the course's own first.
	Classes []ComparedClass  `json:"classes"`
	Counts  SimilarityCounts `json:"counts"`
	Spread  SimilaritySpread `json:"spread"`
	Given   GivenCode        `json:"given"`
}

// GivenCode tells what a check left out as code that students were given.
type GivenCode struct {
	// Version is the one that the course's problem had at the check.
	Version int `json:"version"`
	// Files are the paths of those that it had up to the last submission, and Late those of starter files that are newer.
	Files []string `json:"files"`
	Late  []string `json:"late"`
	// Elsewhere means that other courses gave their students further code.
	Elsewhere bool `json:"elsewhere"`
}

// ComparedClass is the students of one course, on that course's copy of the problem.
type ComparedClass struct {
	CourseProblem
	Students int `json:"students"`
	// LastNumber and LastAt are those of the newest of their submissions.
	LastNumber int64     `json:"last_number"`
	LastAt     time.Time `json:"last_at"`
}

// SimilarityCounts says what a check compared, and what it left out.
type SimilarityCounts struct {
	// Compared counts the submissions of all classes that were compared. Of the others, Repeated have the same text as an
	// earlier one of their student, Empty have no code, and Surplus are earlier attempts for which there was no room.
	Compared int `json:"compared"`
	Repeated int `json:"repeated"`
	Empty    int `json:"empty"`
	Surplus  int `json:"surplus"`
	// Other courses with work on the problem are left out if they are ForeignCourses, which have none of this course's
	// staff on theirs, or SurplusCourses, for which there was no room.
	ForeignCourses int `json:"foreign_courses"`
	SurplusCourses int `json:"surplus_courses"`
	// UnlistedPairs have something in common, and were not kept.
	UnlistedPairs int `json:"unlisted_pairs"`
}

// SimilaritySpread is how the scores of a class are distributed. Scores are from 0 to 1.
type SimilaritySpread struct {
	// Closest counts students by their highest score, in equal steps from 0 to 1.
	Closest []int `json:"closest"`
	// MedianClosest is the median of those scores, and MedianPair that of every pair.
	MedianClosest float64 `json:"median_closest"`
	MedianPair    float64 `json:"median_pair"`
	// Threshold is the score from which a pair stands out.
	Threshold float64 `json:"threshold"`
}

const selectChecks = `SELECT id, course_id, problem_id, state, starts, ended_at, summary, failure FROM similarity_checks `

func checkFields(c *SimilarityCheck) []any {
	return []any{&c.ID, &c.CourseID, &c.ProblemID, &c.State, &c.Starts, millis{&c.EndedAt}, asJSON(&c.Summary), asJSON(&c.Failure)}
}

// SimilarityChecks gives a problem's check that is done, and the one that is to replace it. Either may be zero.
func (q CourseQueries) SimilarityChecks(problemID string) (done, next SimilarityCheck, err error) {
	checks, err := all(q.Queries, checkFields, selectChecks+`WHERE course_id = ? AND problem_id = ?`, q.courseID, problemID)
	for _, check := range checks {
		if check.State == Done {
			done = check
		} else {
			next = check
		}
	}
	return done, next, err
}

// QueueSimilarityCheck adds a check in place of one that has failed. It does nothing if the problem has one queued.
func (q CourseQueries) QueueSimilarityCheck(problemID string) error {
	if err := q.exec(`DELETE FROM similarity_checks WHERE course_id = ? AND problem_id = ? AND state = 'failed'`, q.courseID, problemID); err != nil {
		return err
	}
	return q.exec(`INSERT INTO similarity_checks (course_id, problem_id, state) SELECT ?1, ?2, 'queued'
		WHERE NOT EXISTS (SELECT 1 FROM similarity_checks WHERE course_id = ?1 AND problem_id = ?2 AND state = 'queued')`, q.courseID, problemID)
}

// NextSimilarityCheck finds the one that has been queued for longest, in any course.
func (q Queries) NextSimilarityCheck() (SimilarityCheck, error) {
	return one(q, checkFields, selectChecks+`WHERE state = 'queued' ORDER BY id LIMIT 1`)
}

// SimilarityChecksAhead counts the queued checks, of any course, that come before one.
func (q Queries) SimilarityChecksAhead(id int64) (int, error) {
	return value[int](q, `SELECT count(*) FROM similarity_checks WHERE state = 'queued' AND id < ?`, id)
}

// SetSimilarityStarts changes a check's Starts.
func (q Queries) SetSimilarityStarts(id int64, starts int) error {
	return q.exec(`UPDATE similarity_checks SET starts = ? WHERE id = ?`, starts, id)
}

// FailSimilarityCheck ends a check, and leaves the problem's earlier result.
func (q Queries) FailSimilarityCheck(id int64, cause message.Message, now time.Time) error {
	return q.exec(`UPDATE similarity_checks SET state = 'failed', failure = ?, ended_at = ? WHERE id = ? AND state = 'queued'`, asJSON(&cause), at(now), id)
}

// FinishSimilarityCheck makes a result its problem's only one. It stores nothing for a check or a submission that is gone.
func (q Queries) FinishSimilarityCheck(id int64, summary SimilaritySummary, pairs []FoundPair, now time.Time) error {
	err := q.exec(`DELETE FROM similarity_checks WHERE state = 'done'
		AND (course_id, problem_id) = (SELECT course_id, problem_id FROM similarity_checks WHERE id = ? AND state = 'queued')`, id)
	if err != nil {
		return err
	}
	_, err = value[int64](q, `UPDATE similarity_checks SET state = 'done', summary = ?, ended_at = ? WHERE id = ? AND state = 'queued' RETURNING id`, asJSON(&summary), at(now), id)
	if found, err := Found(err); !found || len(pairs) == 0 {
		return err
	}
	return q.addSimilarPairs(id, pairs)
}

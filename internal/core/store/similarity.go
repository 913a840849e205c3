package store

import (
	"cmp"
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
	Starts               int
	RequestedAt, EndedAt time.Time
	Summary              SimilaritySummary
	Failure              message.Message
}

// SimilaritySummary is what a check found, apart from its pairs. It is a stored format.
type SimilaritySummary struct {
	// Classes are those that were compared, the course's own first.
	Classes []ComparedClass  `json:"classes"`
	Counts  SimilarityCounts `json:"counts"`
	Spread  SimilaritySpread `json:"spread"`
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

const selectChecks = `SELECT id, course_id, problem_id, state, starts, requested_at, ended_at, summary, failure FROM similarity_checks `

func checkFields(c *SimilarityCheck) []any {
	return []any{&c.ID, &c.CourseID, &c.ProblemID, &c.State, &c.Starts, millis{&c.RequestedAt}, millis{&c.EndedAt}, asJSON(&c.Summary), asJSON(&c.Failure)}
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
func (q CourseQueries) QueueSimilarityCheck(problemID string, now time.Time) error {
	if err := q.exec(`DELETE FROM similarity_checks WHERE course_id = ? AND problem_id = ? AND state = 'failed'`, q.courseID, problemID); err != nil {
		return err
	}
	return q.exec(`INSERT INTO similarity_checks (course_id, problem_id, state, requested_at) SELECT ?1, ?2, 'queued', ?3
		WHERE NOT EXISTS (SELECT 1 FROM similarity_checks WHERE course_id = ?1 AND problem_id = ?2 AND state = 'queued')`, q.courseID, problemID, at(now))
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

// FoundPair is a pair that is yet to be stored. It names its submissions by id, since the number of one that was erased
// meanwhile may have been given to another.
type FoundPair struct {
	EarlierID, LaterID string
	Score              float64
	Identical          bool
	Tokens             int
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
	return q.exec(`INSERT INTO similar_pairs (check_id, earlier, later, score, identical, tokens)
		SELECT ?, e.number, l.number, p.value ->> 'Score', p.value ->> 'Identical', p.value ->> 'Tokens' FROM json_each(?) p
		CROSS JOIN submissions e ON e.id = p.value ->> 'EarlierID' CROSS JOIN submissions l ON l.id = p.value ->> 'LaterID'`, id, asJSON(&pairs))
}

// SimilarPair is the most similar submissions of two students.
type SimilarPair struct {
	Earlier, Later PairedWork
	// Score is from 0 to 1. Identical means that their files have the same text.
	Score     float64
	Identical bool
	// Tokens is the length of the shorter program.
	Tokens int
}

// PairedWork is one submission of a SimilarPair. It may be another course's.
type PairedWork struct {
	Number int64
	ID     string
	CourseProblem
	// Student has only the id and the names. SectionID is the one that they are in now.
	Student    Account
	SectionID  string
	Language   string
	ReceivedAt time.Time
}

func pairedWorkFields(w *PairedWork) []any {
	return []any{&w.Number, &w.ID, &w.CourseID, &w.ProblemID, &w.Student.ID, &w.Student.Name, &w.Student.FullName, &w.SectionID, &w.Language, millis{&w.ReceivedAt}}
}

// SimilarPairs lists the pairs of a problem's result, the highest score first. A student has many, so their work is read once.
func (q CourseQueries) SimilarPairs(problemID string) ([]SimilarPair, error) {
	pairs, err := all(q.Queries, func(p *SimilarPair) []any {
		return []any{&p.Earlier.Number, &p.Later.Number, &p.Score, &p.Identical, &p.Tokens}
	}, `SELECT p.earlier, p.later, p.score, p.identical, p.tokens FROM similarity_checks c JOIN similar_pairs p ON p.check_id = c.id
		WHERE c.course_id = ? AND c.problem_id = ? ORDER BY p.score DESC, p.identical DESC, p.tokens DESC, p.earlier, p.later`, q.courseID, problemID)
	numbers := make([]int64, 0, 2*len(pairs))
	for _, p := range pairs {
		numbers = append(numbers, p.Earlier.Number, p.Later.Number)
	}
	works, worksErr := all(q.Queries, pairedWorkFields, `SELECT s.number, s.id, s.course_id, s.problem_id, a.id, a.name, a.full_name,
		coalesce(e.section_id, ''), s.language, s.received_at FROM submissions s CROSS JOIN enrolments e USING (course_id, user_id)
		CROSS JOIN accounts a ON a.id = s.user_id WHERE s.number IN (SELECT value FROM json_each(?))`, asJSON(&numbers))
	byNumber := make(map[int64]PairedWork, len(works))
	for _, w := range works {
		byNumber[w.Number] = w
	}
	whole := pairs[:0]
	for _, p := range pairs {
		// A course may have been erased between the two queries.
		if p.Earlier, p.Later = byNumber[p.Earlier.Number], byNumber[p.Later.Number]; p.Earlier.ID != "" && p.Later.ID != "" {
			whole = append(whole, p)
		}
	}
	return whole, cmp.Or(err, worksErr)
}

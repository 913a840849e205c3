package store

import (
	"time"

	"judge/internal/value/marking"
	"judge/internal/value/problem"
)

// Practice is the assignment id of work that is for no assignment.
const Practice = ""

// MarkKey names one mark of a course: a user's work on a problem, in an assignment or as Practice.
type MarkKey struct {
	UserID, ProblemID, AssignmentID string
}

// Override is points that an instructor set in place of the computed ones.
type Override struct {
	MarkKey
	Points float64
	Reason string
}

// Overrides lists one user's overrides or, if userID is empty, everyone's.
func (q CourseQueries) Overrides(userID string) ([]Override, error) {
	return all(q.Queries, func(o *Override) []any { return []any{&o.UserID, &o.ProblemID, &o.AssignmentID, &o.Points, &o.Reason} },
		`SELECT user_id, problem_id, coalesce(assignment_id, ''), points, reason FROM overrides WHERE course_id = ? AND ? IN ('', user_id)`, q.courseID, userID)
}

// SetOverride adds or changes an override.
func (q CourseQueries) SetOverride(o Override) error {
	return q.exec(`INSERT OR REPLACE INTO overrides (course_id, user_id, problem_id, assignment_id, points, reason) VALUES (?, ?, ?, ?, ?, ?)`,
		q.courseID, o.UserID, o.ProblemID, orNull(o.AssignmentID), o.Points, o.Reason)
}

// DeleteOverride lets the computed points stand again.
func (q CourseQueries) DeleteOverride(key MarkKey) error {
	return q.exec(`DELETE FROM overrides WHERE course_id = ? AND user_id = ? AND problem_id = ? AND assignment_id IS ?`,
		q.courseID, key.UserID, key.ProblemID, orNull(key.AssignmentID))
}

// Revisions holds a counter for each user and problem, which rises whenever the user's submissions to it change.
type Revisions map[[2]string]int64

// Of gives a counter. It is 0 for a user who has never submitted to the problem.
func (r Revisions) Of(userID, problemID string) int64 { return r[[2]string{userID, problemID}] }

// Revisions reads the counters of one user, of one problem or, with neither id, of the whole course.
func (q CourseQueries) Revisions(userID, problemID string) (Revisions, error) {
	type counter struct {
		key   [2]string
		value int64
	}
	var c conditions
	c.add(userID != "", `user_id = ?`, userID)
	c.add(userID == "", `user_id IN (SELECT user_id FROM enrolments WHERE course_id = ?)`, q.courseID)
	c.add(problemID != "", `problem_id = ?`, problemID)
	counters, err := all(q.Queries, func(c *counter) []any { return []any{&c.key[0], &c.key[1], &c.value} },
		`SELECT user_id, problem_id, value FROM revisions`+c.where(), c.args...)
	revisions := make(Revisions, len(counters))
	for _, c := range counters {
		revisions[c.key] = c.value
	}
	return revisions, err
}

// RevisionSums adds up the counters of each user in the course, by user id. A sum rises whenever any of their
// submissions changes.
func (q CourseQueries) RevisionSums() (map[string]int64, error) {
	return one(q.Queries, func(sums *map[string]int64) []any { return []any{asJSON(sums)} },
		`SELECT json_group_object(user_id, (SELECT coalesce(sum(value), 0) FROM revisions r WHERE r.user_id = e.user_id))
		FROM enrolments e WHERE course_id = ?`, q.courseID)
}

// Attempt is the little of a submission that a mark is worked out from.
type Attempt struct {
	ID, ProblemID, AssignmentID string
	ReceivedAt                  time.Time
	Verdict                     problem.Verdict
	Score                       float64
	Stale                       bool
}

// Attempt gives the submission as a mark needs it.
func (s Submission) Attempt() Attempt {
	return Attempt{s.ID, s.ProblemID, s.AssignmentID, s.ReceivedAt, s.Grading.Verdict, s.Grading.Score, s.Stale}
}

// ForMarking says what the verdict means for a mark.
func (a Attempt) ForMarking() marking.Attempt {
	return marking.Attempt{
		ID: a.ID, Received: a.ReceivedAt, Score: a.Score, Stale: a.Stale,
		Pending: a.Verdict == "" || a.Verdict == problem.JudgeError, Free: a.Verdict == problem.CompileError || a.Verdict == problem.JudgeError,
	}
}

// AttemptsForMarking is ForMarking for each of some submissions, in the same order.
func AttemptsForMarking(submissions []Submission) []marking.Attempt {
	attempts := make([]marking.Attempt, len(submissions))
	for i, s := range submissions {
		attempts[i] = s.Attempt().ForMarking()
	}
	return attempts
}

// Attempts lists a user's, by problem and the newest first. With no problem's id, it lists them all.
func (q CourseQueries) Attempts(userID string, problemIDs ...string) ([]Attempt, error) {
	var c conditions
	c.add(true, `s.user_id = ? AND s.course_id = ?`, userID, q.courseID)
	c.add(len(problemIDs) > 0, `s.problem_id IN (SELECT value FROM json_each(?))`, asJSON(&problemIDs))
	return all(q.Queries, func(a *Attempt) []any {
		return []any{&a.ID, &a.ProblemID, &a.AssignmentID, millis{&a.ReceivedAt}, (*string)(&a.Verdict), &a.Score, &a.Stale}
	}, `SELECT s.id, s.problem_id, coalesce(s.assignment_id, ''), s.received_at, g.verdict, g.score, `+isStale+`
		FROM submissions s INDEXED BY submissions_by_user CROSS JOIN gradings g ON g.id = s.grading_id CROSS JOIN problems p ON p.id = s.problem_id`+
		c.where()+` ORDER BY s.problem_id DESC, s.number DESC`, c.args...)
}

// ProblemsWithStaleStart lists the ids of the problems for which one of the first few submissions by active students is
// Stale. Those are the ones that a change of the tests leaves behind, however few they are.
func (q CourseQueries) ProblemsWithStaleStart() ([]string, error) {
	return all(q.Queries, itself[string], `SELECT p.id FROM course_problems c JOIN problems p ON p.id = c.problem_id
		WHERE c.course_id = ?1 AND EXISTS (SELECT 1 FROM gradings g WHERE `+isStale+` AND g.id IN (
			SELECT s.grading_id FROM submissions s INDEXED BY submissions_by_problem WHERE s.problem_id = p.id AND s.course_id = ?1
			AND (SELECT role = 'student' AND active FROM enrolments WHERE course_id = ?1 AND user_id = s.user_id) ORDER BY s.number LIMIT 10))`, q.courseID)
}

package store

import (
	"cmp"
	"errors"
	"time"

	"judge/internal/value/problem"
)

// ReviseStatement adds a revision, unless the title and the statement are the present ones.
func (q CourseQueries) ReviseStatement(problemID, title string, s problem.Statement, now time.Time) (added bool, err error) {
	stored, problemErr := q.Problem(problemID)
	saved, err := q.Statement(problemID)
	if err = cmp.Or(problemErr, err); err != nil || stored.Title == title && problem.SameStored(saved, s) {
		return false, err
	}
	stored.Title = title
	return true, errors.Join(q.SaveProblem(stored), q.SaveStatement(problemID, s, now))
}

// CountStaleUnder is what CountStale would give if the manifest were the problem's current version.
func (q CourseQueries) CountStaleUnder(problemID string, manifest problem.Manifest) (int, error) {
	return value[int](q.Queries, `SELECT count(*) FROM submissions s JOIN gradings g ON g.id = s.grading_id
		WHERE s.course_id = ?1 AND s.problem_id = ?2 AND g.verdict != '' AND g.version IN
			(SELECT number FROM versions INDEXED BY versions_by_verdict_key WHERE problem_id = ?2 AND verdict_key != ?3)`,
		q.courseID, problemID, manifest.VerdictKey())
}

// LastLogged gives whichever of the message ids the course's log has last for a problem, or nothing.
func (q CourseQueries) LastLogged(problemID string, messageIDs []string) (string, error) {
	return value[string](q.Queries, `SELECT coalesce((SELECT entry ->> '$.id' FROM log
		WHERE course_id = ? AND entry ->> '$.args.Problem' = ? AND entry ->> '$.id' IN (SELECT value FROM json_each(?))
		ORDER BY id DESC LIMIT 1), '')`, q.courseID, problemID, asJSON(&messageIDs))
}

package store

import (
	"cmp"
	"errors"
	"time"

	"judge/internal/value/problem"
)

// OwnProblem is a problem that a package could be imported over.
type OwnProblem struct {
	ID, Title string
	// OriginID is empty unless the problem came from a package, or from a problem, of another name.
	OriginID string
}

// OwnProblems lists those that the course may change, oldest first and without the built-in one.
func (q CourseQueries) OwnProblems() ([]OwnProblem, error) {
	return all(q.Queries, func(p *OwnProblem) []any { return []any{&p.ID, &p.Title, &p.OriginID} },
		`SELECT id, title, origin_id FROM problems WHERE owner_id = ? AND title != '' ORDER BY created_at, id`, q.courseID)
}

// NameOrigin records the name by which a later import finds one of the course's own problems.
func (q CourseQueries) NameOrigin(problemID, originID string) error {
	return q.exec(`UPDATE problems SET origin_id = ? WHERE id = ? AND owner_id = ?`, originID, problemID, q.courseID)
}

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

package store

import (
	"errors"
	"time"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/value/job"
	"judge/internal/value/problem"
)

// ProblemRow is a problem as one course has it, without the content of its versions.
type ProblemRow struct {
	ID, Title string
	// Feedback and Published are the course's own choices.
	Feedback  problem.Feedback
	Published bool
	// Owned is false for a problem that another course has shared. Only its owner may change it.
	Owned bool
	// PublishedAnywhere means that this course or another shows it.
	PublishedAnywhere bool
	// OriginID is the id that the problem would have had if that had been free: for a copy the id of the first in its line,
	// and for an import its package's name. It is empty if the problem has that id.
	OriginID string
	// Version is the number of the current one.
	Version   int
	CreatedAt time.Time
}

const selectProblems = `SELECT p.id, p.title, c.feedback, c.published, p.owner_id = c.course_id, p.origin_id, p.version, p.created_at,
		EXISTS (SELECT 1 FROM course_problems WHERE problem_id = p.id AND published)
	FROM course_problems c JOIN problems p ON p.id = c.problem_id WHERE c.course_id = ? `

func problemFields(p *ProblemRow) []any {
	return []any{&p.ID, &p.Title, &p.Feedback, &p.Published, &p.Owned, &p.OriginID, &p.Version, millis{&p.CreatedAt}, &p.PublishedAnywhere}
}

// Problem finds one of the course's problems by id.
func (q CourseQueries) Problem(id string) (ProblemRow, error) {
	return one(q.Queries, problemFields, selectProblems+`AND c.problem_id = ?`, q.courseID, id)
}

// ProblemOrCopy finds the course's problem with an id or, failing that, the course's copy of it. So a script that was
// written for one term works in the next.
func (q CourseQueries) ProblemOrCopy(id string) (ProblemRow, error) {
	return one(q.Queries, problemFields, selectProblems+`AND (p.id = ?2
		OR p.origin_id != '' AND p.origin_id IN (?2, (SELECT origin_id FROM problems WHERE id = ?2)))
		ORDER BY p.id = ?2 DESC, p.owner_id = c.course_id DESC, p.created_at, p.id LIMIT 1`, q.courseID, id)
}

// Problems lists the course's problems, oldest first.
func (q CourseQueries) Problems() ([]ProblemRow, error) {
	return all(q.Queries, problemFields, selectProblems+`ORDER BY p.created_at, p.id`, q.courseID)
}

// SaveProblem gives the course a problem, or changes how the course has it. A problem that does not exist is created,
// with the course as its owner. Only the owner changes the title, and only AddVersion the version.
func (q CourseQueries) SaveProblem(p ProblemRow) error {
	return errors.Join(
		q.exec(`INSERT INTO problems (id, owner_id, title, version, created_at, origin_id) VALUES (?1, ?2, ?3, 0, ?4, ?5)
			ON CONFLICT DO UPDATE SET title = ?3 WHERE owner_id = ?2`, p.ID, q.courseID, p.Title, at(p.CreatedAt), p.OriginID),
		q.exec(`INSERT INTO course_problems (course_id, problem_id, feedback, published) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT DO UPDATE SET feedback = ?3, published = ?4`, q.courseID, p.ID, p.Feedback, p.Published))
}

// CoursesWithProblem lists the ids of the courses that have a problem. There are none if its id is free.
func (q Queries) CoursesWithProblem(problemID string) ([]int64, error) {
	return all(q, itself[int64], `SELECT course_id FROM course_problems WHERE problem_id = ?`, problemID)
}

// RunningCoursesWithProblem is CoursesWithProblem without those that have ended.
func (q Queries) RunningCoursesWithProblem(problemID string) ([]int64, error) {
	return all(q, itself[int64], `SELECT course_id FROM course_problems JOIN courses ON id = course_id WHERE problem_id = ? AND ended_at IS NULL`, problemID)
}

// Version is the history's entry for one version.
type Version struct {
	Number    int
	Change    message.Message
	CreatedAt time.Time
	TestCount int
}

// AddVersion makes the manifest current, and returns its number.
func (q Queries) AddVersion(problemID string, manifest problem.Manifest, change message.Message, now time.Time) (int, error) {
	number, err := value[int](q, `UPDATE problems SET version = version + 1 WHERE id = ? RETURNING version`, problemID)
	if err == nil {
		err = q.referTo(byProblem, problemID, blob.HashesIn(manifest))
	}
	if err != nil {
		return 0, err
	}
	return number, q.exec(`INSERT INTO versions (problem_id, number, needs, manifest, change, created_at, verdict_key) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		problemID, number, asJSON(new(job.Needs(manifest))), asJSON(&manifest), asJSON(&change), at(now), manifest.VerdictKey())
}

// Manifest is the content of one version.
func (q Queries) Manifest(problemID string, version int) (problem.Manifest, error) {
	return one(q, func(m *problem.Manifest) []any { return []any{asJSON(m)} },
		`SELECT manifest FROM versions WHERE problem_id = ? AND number = ?`, problemID, version)
}

// Versions lists a problem's newest versions, newest first. A limit of -1 gives all.
func (q Queries) Versions(problemID string, limit int) ([]Version, error) {
	return all(q, func(v *Version) []any { return []any{&v.Number, asJSON(&v.Change), millis{&v.CreatedAt}, &v.TestCount} },
		`SELECT number, change, created_at, coalesce(json_array_length(manifest, '$.tests'), 0)
		FROM versions WHERE problem_id = ? ORDER BY number DESC LIMIT ?`, problemID, limit)
}

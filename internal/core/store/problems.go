package store

import (
	"time"

	"judge/internal/base/message"
	"judge/internal/value/job"
	"judge/internal/value/problem"
)

// ProblemRow is what may change about a problem without a new version.
type ProblemRow struct {
	ID, Title string
	Feedback  problem.Feedback
	Published bool
	// Version is the number of the current one.
	Version   int
	CreatedAt time.Time
}

const selectProblems = `SELECT id, title, feedback, published, version, created_at FROM problems `

func problemFields(p *ProblemRow) []any {
	return []any{&p.ID, &p.Title, &p.Feedback, &p.Published, &p.Version, millis{&p.CreatedAt}}
}

// Problem finds one by id.
func (q Queries) Problem(id string) (ProblemRow, error) {
	return one(q, problemFields, selectProblems+`WHERE id = ?`, id)
}

// Problems lists them, oldest first.
func (q Queries) Problems() ([]ProblemRow, error) {
	return all(q, problemFields, selectProblems+`ORDER BY created_at, id`)
}

// SaveProblem adds or changes a problem. Only AddVersion changes its version.
func (q Queries) SaveProblem(p ProblemRow) error {
	return q.exec(`INSERT INTO problems VALUES (?1, ?2, ?3, ?4, 0, ?5) ON CONFLICT (id) DO UPDATE
		SET title = ?2, feedback = ?3, published = ?4`, p.ID, p.Title, p.Feedback, p.Published, at(p.CreatedAt))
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

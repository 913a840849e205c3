package store

import (
	"time"

	"github.com/google/uuid"
)

// BatchKind says what a batch of jobs is for.
type BatchKind string

// The kinds of batch.
const (
	Rejudge   BatchKind = "rejudge"
	Verify    BatchKind = "verify"
	Challenge BatchKind = "challenge"
)

// BatchState is where a batch stands. Only a rejudge is ever Applied.
type BatchState string

// The states of a batch.
const (
	Undecided BatchState = "open"
	Applied   BatchState = "applied"
	Discarded BatchState = "discarded"
)

// Batch is work on many programs against one version.
type Batch struct {
	ID        string
	Kind      BatchKind
	ProblemID string
	Version   int
	Reason    string
	// Rerun marks a rejudge that reuses no earlier result and no explanation.
	Rerun     bool
	State     BatchState
	CreatedAt time.Time
	// Remaining counts its jobs that are queued or running.
	Remaining int
}

const selectBatches = `SELECT id, kind, problem_id, version, reason, rerun, state, created_at,
	(SELECT count(*) FROM jobs WHERE batch_id = b.id AND state IN ('queued', 'running')) FROM batches b WHERE course_id = ? `

func batchFields(b *Batch) []any {
	return []any{&b.ID, &b.Kind, &b.ProblemID, &b.Version, &b.Reason, &b.Rerun, &b.State, millis{&b.CreatedAt}, &b.Remaining}
}

// NewBatch describes a batch of work on a problem's current version.
func NewBatch(kind BatchKind, p ProblemRow, now time.Time) Batch {
	return Batch{ID: uuid.NewString(), Kind: kind, ProblemID: p.ID, Version: p.Version, CreatedAt: now}
}

// AddBatch stores an undecided batch.
func (q CourseQueries) AddBatch(b Batch) error {
	return q.exec(`INSERT INTO batches (id, course_id, kind, problem_id, version, reason, rerun, state, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		b.ID, q.courseID, b.Kind, b.ProblemID, b.Version, b.Reason, b.Rerun, Undecided, at(b.CreatedAt))
}

// Batch finds one by id.
func (q CourseQueries) Batch(id string) (Batch, error) {
	return one(q.Queries, batchFields, selectBatches+`AND id = ?`, q.courseID, id)
}

// UndecidedBatches lists those of a kind, newest first, for one problem or, if problemID is empty, for all.
func (q CourseQueries) UndecidedBatches(kind BatchKind, problemID string) ([]Batch, error) {
	return all(q.Queries, batchFields, selectBatches+`AND kind = ? AND state = 'open' AND ? IN ('', problem_id) ORDER BY created_at DESC`,
		q.courseID, kind, problemID)
}

// CloseBatch decides a batch and deletes its jobs. A result that is still on its way will be ignored.
func (q Queries) CloseBatch(id string, state BatchState) error {
	if err := q.deleteJobs(`batch_id = ?`, id); err != nil {
		return err
	}
	return q.exec(`UPDATE batches SET state = ? WHERE id = ?`, state, id)
}

// Regrading is one submission in a rejudge.
type Regrading struct {
	SubmissionID, UserID, UserName, FullName string
	SourceID                                 int64
	Language                                 string
	// Before is the grading that After replaced, or would replace.
	Before, After Grading
}

// Regradings lists a rejudge's submissions, by student.
func (q Queries) Regradings(batchID string) ([]Regrading, error) {
	return all(q, func(r *Regrading) []any {
		return append([]any{&r.SubmissionID, &r.UserID, &r.UserName, &r.FullName, &r.SourceID, &r.Language,
			&r.Before.ID, &r.Before.Version, &r.Before.Verdict, &r.Before.Score}, gradingFields(&r.After)...)
	}, `SELECT s.id, u.id, u.name, u.full_name, s.source_id, s.language, old.id, old.version, old.verdict, old.score, `+gradingColumns+`
		FROM gradings g JOIN submissions s ON s.number = g.submission JOIN accounts u ON u.id = s.user_id
		JOIN gradings old ON old.id = coalesce(g.replaced_id, s.grading_id)
		WHERE g.batch_id = ? ORDER BY u.name, s.number`, batchID)
}

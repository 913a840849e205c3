package store

import (
	"time"

	"judge/internal/base/blob"
	"judge/internal/value/problem"
)

// StatementRevision is the history's entry for one saved statement.
type StatementRevision struct {
	Number    int
	Title     string
	CreatedAt time.Time
}

const selectRevisions = `SELECT number, title, created_at FROM statements `

func revisionFields(r *StatementRevision) []any {
	return []any{&r.Number, &r.Title, millis{&r.CreatedAt}}
}

func statementFields(s *problem.Statement) []any { return []any{asJSON(s)} }

// Statement is the latest revision, and ErrNotFound for the built-in problem.
func (q Queries) Statement(problemID string) (problem.Statement, error) {
	return one(q, statementFields, `SELECT statement FROM statements WHERE problem_id = ? ORDER BY number DESC LIMIT 1`, problemID)
}

// EarlierStatement finds a revision by its number.
func (q Queries) EarlierStatement(problemID string, number int) (StatementRevision, problem.Statement, error) {
	const condition = `WHERE problem_id = ? AND number = ?`
	revision, err := one(q, revisionFields, selectRevisions+condition, problemID, number)
	if err != nil {
		return revision, problem.Statement{}, err
	}
	s, err := one(q, statementFields, `SELECT statement FROM statements `+condition, problemID, number)
	return revision, s, err
}

// SaveStatement adds a revision, with the title that the problem has now.
func (q Queries) SaveStatement(problemID string, s problem.Statement, now time.Time) error {
	if err := q.referTo(byProblem, problemID, blob.HashesIn(s)); err != nil {
		return err
	}
	return q.exec(`INSERT INTO statements (problem_id, number, title, created_at, statement)
		SELECT id, 1 + coalesce((SELECT max(number) FROM statements WHERE problem_id = ?1), 0), title, ?2, ?3 FROM problems WHERE id = ?1`,
		problemID, at(now), asJSON(&s))
}

// StatementRevisions lists them all, newest first.
func (q Queries) StatementRevisions(problemID string) ([]StatementRevision, error) {
	return all(q, revisionFields, selectRevisions+`WHERE problem_id = ? ORDER BY number DESC`, problemID)
}

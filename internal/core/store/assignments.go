package store

import (
	"errors"
	"time"

	"judge/internal/value/marking"
)

// Assignment is a set of problems with terms.
type Assignment struct {
	ID, Title string
	marking.DeadlinePolicy
	// MaxAttempts is for each problem; 0 means no limit. No Languages means all.
	MaxAttempts int
	Languages   []string
	Problems    []AssignedProblem
	// Extensions are later deadlines, by user id.
	Extensions map[string]time.Time
}

// AssignedProblem is a problem's place in an assignment.
type AssignedProblem struct {
	ProblemID string  `json:"problem"`
	Points    float64 `json:"points"`
}

// Assignments lists them all, by deadline.
func (q Queries) Assignments() ([]Assignment, error) {
	return all(q, func(a *Assignment) []any {
		return []any{&a.ID, &a.Title, millis{&a.Opens}, millis{&a.Due}, millis{&a.Closes}, &a.PenaltyPercent, &a.MaxAttempts,
			asJSON(&a.Languages), asJSON(&a.Problems), asJSON(&a.Extensions)}
	}, `SELECT id, title, opens_at, due_at, closes_at, penalty_percent, max_attempts, languages,
		(SELECT json_group_array(json_object('problem', problem_id, 'points', points) ORDER BY position)
			FROM assignment_problems WHERE assignment_id = a.id),
		(SELECT json_group_object(user_id, strftime('%Y-%m-%dT%H:%M:%SZ', due_at / 1000, 'unixepoch')) FROM extensions WHERE assignment_id = a.id)
		FROM assignments a ORDER BY due_at, title`)
}

// SaveAssignment adds or changes one, apart from its extensions.
func (q Queries) SaveAssignment(a Assignment) error {
	err := errors.Join(
		q.exec(`INSERT INTO assignments VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (id) DO UPDATE
			SET title = ?2, opens_at = ?3, due_at = ?4, closes_at = ?5, penalty_percent = ?6, max_attempts = ?7, languages = ?8`,
			a.ID, a.Title, at(a.Opens), at(a.Due), at(a.Closes), a.PenaltyPercent, a.MaxAttempts, asJSON(&a.Languages)),
		q.exec(`DELETE FROM assignment_problems WHERE assignment_id = ?`, a.ID))
	for i, p := range a.Problems {
		err = errors.Join(err, q.exec(`INSERT INTO assignment_problems VALUES (?, ?, ?, ?)`, p.ProblemID, a.ID, i, p.Points))
	}
	return err
}

// DeleteAssignment leaves its problems and their submissions.
func (q Queries) DeleteAssignment(id string) error {
	return q.exec(`DELETE FROM assignments WHERE id = ?`, id)
}

// SetExtension removes the extension if due is zero.
func (q Queries) SetExtension(assignmentID, userID string, due time.Time) error {
	if due.IsZero() {
		return q.exec(`DELETE FROM extensions WHERE assignment_id = ? AND user_id = ?`, assignmentID, userID)
	}
	return q.exec(`INSERT OR REPLACE INTO extensions VALUES (?, ?, ?)`, assignmentID, userID, at(due))
}

// Override is points that an instructor set.
type Override struct {
	ProblemID, UserID string
	Points            float64
	Reason            string
}

// Overrides lists one user's or, if userID is empty, everyone's.
func (q Queries) Overrides(userID string) ([]Override, error) {
	return all(q, func(o *Override) []any { return []any{&o.ProblemID, &o.UserID, &o.Points, &o.Reason} },
		`SELECT problem_id, user_id, points, reason FROM overrides WHERE ? IN ('', user_id)`, userID)
}

// SetOverride adds or changes one.
func (q Queries) SetOverride(o Override) error {
	return q.exec(`INSERT OR REPLACE INTO overrides VALUES (?, ?, ?, ?)`, o.ProblemID, o.UserID, o.Points, o.Reason)
}

// DeleteOverride lets the computed points stand again.
func (q Queries) DeleteOverride(problemID, userID string) error {
	return q.exec(`DELETE FROM overrides WHERE problem_id = ? AND user_id = ?`, problemID, userID)
}

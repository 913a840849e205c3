package store

import (
	"time"

	"judge/internal/base/message"
)

// LineItem is a column of a platform's gradebook, which gets an assignment's grades.
type LineItem struct {
	ID                int64
	AssignmentID, URL string
}

// LineItems lists the course's.
func (q CourseQueries) LineItems() ([]LineItem, error) {
	return all(q.Queries, func(l *LineItem) []any { return []any{&l.ID, &l.AssignmentID, &l.URL} },
		`SELECT id, assignment_id, url FROM lti_line_items WHERE course_id = ? ORDER BY id`, q.courseID)
}

// SaveLineItem adds a column, or gives the one at that address to another assignment.
func (q CourseQueries) SaveLineItem(assignmentID, url string) error {
	return q.exec(`INSERT INTO lti_line_items (course_id, assignment_id, url) VALUES (?1, ?2, ?3)
		ON CONFLICT (course_id, url) DO UPDATE SET assignment_id = ?2 WHERE assignment_id != ?2`, q.courseID, assignmentID, url)
}

// DeleteLineItem also deletes its scores.
func (q CourseQueries) DeleteLineItem(id int64) error {
	return q.exec(`DELETE FROM lti_line_items WHERE course_id = ? AND id = ?`, q.courseID, id)
}

// ScoreKey names one student's cell in a LineItem.
type ScoreKey struct {
	LineItemID int64
	UserID     string
}

// Score is a student's latest grade for a LineItem, with how far its delivery has come.
type Score struct {
	ScoreKey
	// Points are nil to take back a grade.
	Points      *float64
	Maximum     float64
	SubmittedAt time.Time
	// DueAt is when to try next, and zero once the platform has the grade. StampedAt is the latest attempt's timestamp.
	DueAt, StampedAt time.Time
	// Failures counts the attempts that have failed in a row, and Failure is the last cause.
	Failures int
	Failure  message.Message
}

const (
	scoreColumns = `line_item_id, user_id, points, maximum, submitted_at, due_at, stamped_at, failures, failure`
	selectScores = `SELECT ` + scoreColumns + ` FROM lti_scores `
	inOwnColumn  = `line_item_id IN (SELECT id FROM lti_line_items WHERE course_id = ?1)`
)

func scoreFields(s *Score) []any {
	return []any{&s.LineItemID, &s.UserID, &s.Points, &s.Maximum, millis{&s.SubmittedAt}, millis{&s.DueAt}, millis{&s.StampedAt}, &s.Failures, asJSON(&s.Failure)}
}

// Scores lists all of the course's.
func (q CourseQueries) Scores() ([]Score, error) {
	return all(q.Queries, scoreFields, selectScores+`WHERE `+inOwnColumn, q.courseID)
}

// UndeliveredScores lists those that the platform does not have yet.
func (q CourseQueries) UndeliveredScores() ([]Score, error) {
	return all(q.Queries, scoreFields, selectScores+`WHERE due_at IS NOT NULL AND `+inOwnColumn, q.courseID)
}

// CountDeliveredScores counts the grades that the platform has, by the id of their line item.
func (q CourseQueries) CountDeliveredScores() (map[int64]int, error) {
	return one(q.Queries, func(counts *map[int64]int) []any { return []any{asJSON(counts)} },
		`SELECT json_group_object(CAST(id AS TEXT), (SELECT count(points) FROM lti_scores WHERE line_item_id = id AND due_at IS NULL))
		FROM lti_line_items WHERE course_id = ?`, q.courseID)
}

// AddressedScore is a Score with where it goes, and the platform's id for its student.
type AddressedScore struct {
	Score
	LineItemURL, Subject string
}

// DueScores lists some of those to try now. Those that have failed least go first, so that no score can block others. The
// score of someone who is not an active student on both sides waits until they are.
func (q CourseQueries) DueScores(now time.Time, limit int) ([]AddressedScore, error) {
	return all(q.Queries, func(s *AddressedScore) []any { return append(scoreFields(&s.Score), &s.LineItemURL, &s.Subject) },
		`SELECT `+scoreColumns+`, l.url, m.subject FROM lti_line_items l CROSS JOIN lti_scores INDEXED BY lti_scores_due ON line_item_id = l.id
		CROSS JOIN lti_members m USING (course_id, user_id) CROSS JOIN enrolments e USING (course_id, user_id)
		WHERE course_id = ? AND due_at <= ? AND m.active AND e.active AND e.role = 'student' ORDER BY failures, due_at LIMIT ?`, q.courseID, at(now), limit)
}

// SaveScore adds or replaces a score. It does nothing if the line item has been deleted meanwhile.
func (q CourseQueries) SaveScore(s Score) error {
	return q.exec(`INSERT OR REPLACE INTO lti_scores (line_item_id, user_id, points, maximum, submitted_at, due_at, stamped_at, failures, failure)
		SELECT id, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10 FROM lti_line_items WHERE course_id = ?1 AND id = ?2`,
		q.courseID, s.LineItemID, s.UserID, s.Points, s.Maximum, at(s.SubmittedAt), at(s.DueAt), at(s.StampedAt), s.Failures, asJSON(&s.Failure))
}

// PostponeColumn makes a line item's scores wait, for a failure that may not be one score's own.
func (q CourseQueries) PostponeColumn(lineItemID int64, until time.Time, failure message.Message) error {
	return q.exec(`UPDATE lti_scores SET due_at = ?3, failure = ?4 WHERE line_item_id = ?2 AND due_at < ?3 AND `+inOwnColumn, q.courseID, lineItemID, at(until), asJSON(&failure))
}

// ResendScoresOf makes all of a student's grades due.
func (q CourseQueries) ResendScoresOf(userID string, now time.Time) error {
	return q.exec(`UPDATE lti_scores SET due_at = ?3, failures = 0 WHERE user_id = ?2 AND points IS NOT NULL AND `+inOwnColumn, q.courseID, userID, at(now))
}

// HurryScores makes the undelivered scores due now or, with again, all of them.
func (q CourseQueries) HurryScores(now time.Time, again bool) error {
	return q.exec(`UPDATE lti_scores SET due_at = ?2, failures = 0 WHERE `+inOwnColumn+` AND (due_at IS NOT NULL OR ?3 AND points IS NOT NULL)`, q.courseID, at(now), again)
}

// GradesRevision is a cheap summary that changes with every verdict, manual mark and line item of the course,
// and with its log, in which each instructor's change that moves points is entered.
func (q CourseQueries) GradesRevision() (string, error) {
	return value[string](q.Queries, `SELECT json_array(
		(SELECT sum(value) FROM revisions WHERE user_id IN (SELECT user_id FROM enrolments WHERE course_id = ?1)),
		(SELECT json_array(count(*), sum(marked_at)) FROM manual_marks WHERE assignment_id IN (SELECT id FROM assignments WHERE course_id = ?1)),
		(SELECT group_concat(id || assignment_id) FROM lti_line_items WHERE course_id = ?1),
		(SELECT max(id) FROM log WHERE course_id = ?1))`, q.courseID)
}

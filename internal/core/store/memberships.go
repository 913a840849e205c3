package store

import (
	"errors"
	"time"
)

// Membership is an enrolment as its account sees it, with what tells the course from their others.
type Membership struct {
	Enrolment
	CourseName string
	Ended      bool
}

// Memberships lists the courses in which an account is active, in the order in which it entered them.
func (q Queries) Memberships(userID string) ([]Membership, error) {
	return all(q, func(m *Membership) []any {
		return []any{&m.CourseID, &m.Role, &m.SectionID, &m.Active, &m.CourseName, &m.Ended}
	}, `SELECT e.course_id, e.role, coalesce(e.section_id, ''), e.active, c.name, c.ended_at IS NOT NULL
		FROM enrolments e JOIN courses c ON c.id = e.course_id WHERE e.user_id = ? AND e.active ORDER BY e.created_at, e.course_id`, userID)
}

// LastCourse is the id of the course that an account last chose, or 0. The account may have left it since.
func (q Queries) LastCourse(userID string) (int64, error) {
	return value[int64](q, `SELECT coalesce(last_course_id, 0) FROM accounts WHERE id = ?`, userID)
}

// ChooseCourse makes the course the current one of a session, and the one in which the account's next session starts.
// It never moves an API token.
func (q CourseQueries) ChooseCourse(userID, sessionID string) error {
	return errors.Join(
		q.exec(`UPDATE accounts SET last_course_id = ? WHERE id = ?`, q.courseID, userID),
		q.exec(`UPDATE tokens SET course_id = ? WHERE id = ? AND user_id = ? AND kind = 'session'`, q.courseID, sessionID, userID))
}

// Admit gives an account that exists an active place in the course, which it must not have had.
func (q CourseQueries) Admit(userID string, role Role, now time.Time) error {
	return q.exec(`INSERT INTO enrolments (course_id, user_id, role, active, created_at) VALUES (?, ?, ?, TRUE, ?)`, q.courseID, userID, role, at(now))
}

// CoursesOf lists the ids of an account's courses, with those in which it has been deactivated.
func (q Queries) CoursesOf(userID string) ([]int64, error) {
	return all(q, itself[int64], `SELECT course_id FROM enrolments WHERE user_id = ?`, userID)
}

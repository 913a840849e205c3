package store

// AccountsBeyond lists the accounts whose rights reach beyond the courses that the given user teaches: members of other
// courses, and administrators. Someone who was deactivated in a course counts, since they may be let back in.
func (q Queries) AccountsBeyond(userID string) ([]string, error) {
	return all(q, itself[string], `WITH others AS (
			SELECT id FROM courses EXCEPT SELECT course_id FROM enrolments WHERE user_id = ?1 AND role = 'instructor' AND active)
		SELECT user_id FROM enrolments WHERE course_id IN others
		UNION SELECT id FROM accounts WHERE administrator AND EXISTS (SELECT 1 FROM others)`, userID)
}

// InvitingCourses gives, for an account that has never had an identity, the id of the course that made it. That course could have kept
// an invitation anyway, so it may make more when the account is a student elsewhere too. An account is left out if that
// course has ended or deactivated it, or if it is on another's staff.
func (q Queries) InvitingCourses() (map[string]int64, error) {
	return one(q, func(courses *map[string]int64) []any { return []any{asJSON(courses)} },
		`SELECT json_group_object(e.user_id, e.course_id) FROM enrolments e JOIN courses c ON c.id = e.course_id
		WHERE e.active AND c.ended_at IS NULL AND NOT (SELECT had_password FROM accounts WHERE id = e.user_id)
		AND NOT EXISTS (SELECT 1 FROM enrolments other WHERE other.user_id = e.user_id AND other.course_id != e.course_id
			AND (other.role != 'student' OR (other.created_at, other.rowid) < (e.created_at, e.rowid)))`)
}

package store

// CountSubmissionsOutside counts a user's submissions to problems other than the given ones.
func (q Queries) CountSubmissionsOutside(userID string, problemIDs []string) (int, error) {
	return value[int](q, `SELECT count(*) FROM submissions WHERE user_id = ?
		AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE value = problem_id)`, userID, asJSON(&problemIDs))
}

package store

import "judge/internal/format/roster"

// RosterIdentifiers gives the ids that the course's rosters brought, by user id.
func (q CourseQueries) RosterIdentifiers() (map[string]roster.Identifiers, error) {
	type row struct {
		userID, value string
		kind          roster.IDKind
	}
	rows, err := all(q.Queries, func(r *row) []any { return []any{&r.userID, &r.kind, &r.value} },
		`SELECT user_id, kind, value FROM roster_identifiers WHERE course_id = ?`, q.courseID)
	byUser := map[string]roster.Identifiers{}
	for _, r := range rows {
		if byUser[r.userID] == nil {
			byUser[r.userID] = roster.Identifiers{}
		}
		byUser[r.userID][r.kind] = r.value
	}
	return byUser, err
}

// SaveRosterIdentifiers adds or replaces some of a user's, and leaves those of other kinds.
func (q CourseQueries) SaveRosterIdentifiers(userID string, ids roster.Identifiers) error {
	if len(ids) == 0 {
		return nil
	}
	return q.exec(`INSERT OR REPLACE INTO roster_identifiers (course_id, user_id, kind, value) SELECT ?, ?, key, value FROM json_each(?)`,
		q.courseID, userID, asJSON(&ids))
}

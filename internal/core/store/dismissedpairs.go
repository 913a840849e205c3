package store

import "time"

// StudentPair is the ids of two accounts, the lower first.
type StudentPair [2]string

// PairOf is the same whichever of two students is named first.
func PairOf(userID, otherID string) StudentPair {
	return StudentPair{min(userID, otherID), max(userID, otherID)}
}

// Students names the pair in a way that outlasts its check.
func (p SimilarPair) Students() StudentPair { return PairOf(p.Earlier.Student.ID, p.Later.Student.ID) }

// Dismissal says that staff have looked at two students' similar programs and set them aside.
type Dismissal struct {
	Students StudentPair
	// Earlier and Later are the numbers of the submissions that staff saw. Score, Tokens and Short are what the pair had then.
	Earlier, Later int64
	Score          float64
	Tokens         int
	Short          bool
	Note           string
	// ByName is the display name of whoever dismissed it, and empty for a command.
	ByName string
	At     time.Time
}

// Dismissals lists those of a problem.
func (q CourseQueries) Dismissals(problemID string) ([]Dismissal, error) {
	return all(q.Queries, func(d *Dismissal) []any {
		return []any{&d.Students[0], &d.Students[1], &d.Earlier, &d.Later, &d.Score, &d.Tokens, &d.Short, &d.Note, &d.ByName, millis{&d.At}}
	}, `SELECT d.user_id, d.other_id, d.earlier, d.later, d.score, d.tokens, d.short, d.note, coalesce(nullif(a.full_name, ''), a.name, ''), d.dismissed_at
		FROM dismissed_pairs d LEFT JOIN accounts a ON a.id = d.dismissed_by WHERE d.course_id = ? AND d.problem_id = ?`, q.courseID, problemID)
}

// DismissPair replaces any earlier dismissal of the same students.
func (q CourseQueries) DismissPair(problemID string, p SimilarPair, note, byID string, now time.Time) error {
	students := p.Students()
	return q.exec(`INSERT OR REPLACE INTO dismissed_pairs (course_id, problem_id, user_id, other_id, earlier, later, score, tokens, short, note, dismissed_by, dismissed_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		q.courseID, problemID, students[0], students[1], p.Earlier.Number, p.Later.Number, p.Score, p.Tokens, p.Details.Short, note, orNull(byID), at(now))
}

// RestorePair deletes a dismissal.
func (q CourseQueries) RestorePair(problemID string, students StudentPair) error {
	return q.exec(`DELETE FROM dismissed_pairs WHERE course_id = ? AND problem_id = ? AND user_id = ? AND other_id = ?`, q.courseID, problemID, students[0], students[1])
}

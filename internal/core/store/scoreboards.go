package store

// SubmissionsIn lists everyone's submissions that count for an assignment, oldest first. A scoreboard reads them all
// again and again, so each has only its user's and problem's ids, its time, and its grading's verdict and score.
func (q CourseQueries) SubmissionsIn(assignmentID string) ([]Submission, error) {
	return all(q.Queries, func(s *Submission) []any {
		return []any{&s.UserID, &s.ProblemID, millis{&s.ReceivedAt}, &s.Grading.Verdict, &s.Grading.Score}
	}, `SELECT s.user_id, s.problem_id, s.received_at, g.verdict, g.score FROM assignment_problems p
		CROSS JOIN submissions s ON s.problem_id = p.problem_id AND s.assignment_id = p.assignment_id
		CROSS JOIN gradings g ON g.id = s.grading_id
		WHERE s.course_id = ? AND p.assignment_id = ? ORDER BY s.received_at, s.number`, q.courseID, assignmentID)
}

// SetRevealed changes an exam's Revealed.
func (q Queries) SetRevealed(assignmentID string, revealed bool) error {
	return q.exec(`UPDATE exams SET revealed = ? WHERE assignment_id = ?`, revealed, assignmentID)
}

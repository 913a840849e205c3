package store

// AssignmentIDsByAge lists the course's, the first that was made first. No change to an assignment changes that order.
func (q CourseQueries) AssignmentIDsByAge() ([]string, error) {
	return all(q.Queries, itself[string], `SELECT id FROM assignments WHERE course_id = ? ORDER BY rowid`, q.courseID)
}

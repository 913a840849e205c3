package store

import "errors"

// ProblemInUse reports whether a problem is shared with another course, or has overrides, a place in an assignment, or
// submissions by anyone but an instructor. Those of an assistant count, since they may have been made as a student.
func (q Queries) ProblemInUse(id string) (bool, error) {
	return value[bool](q, `SELECT (SELECT count(*) FROM course_problems WHERE problem_id = ?1) > 1
		OR EXISTS (SELECT 1 FROM submissions JOIN enrolments USING (course_id, user_id) WHERE problem_id = ?1 AND role <> 'instructor')
		OR EXISTS (SELECT 1 FROM assignment_problems WHERE problem_id = ?1) OR EXISTS (SELECT 1 FROM overrides WHERE problem_id = ?1)`, id)
}

// DeleteProblem deletes a problem that is not in use, with its jobs and the submissions that instructors made to it.
func (q Queries) DeleteProblem(id string) error {
	if err := errors.Join(q.deleteJobs(`problem_id = ?`, id), q.deleteSubmissions(id)); err != nil {
		return err
	}
	for _, table := range []string{"revisions", "batches", "versions", "statements", "course_problems"} {
		if err := q.exec(`DELETE FROM `+table+` WHERE problem_id = ?`, id); err != nil {
			return err
		}
	}
	return q.exec(`DELETE FROM problems WHERE id = ?`, id)
}

// deleteSubmissions deletes those to a problem, with their gradings and sources. No job may refer to them.
func (q Queries) deleteSubmissions(problemID string) error {
	const ofProblem = `submission IN (SELECT number FROM submissions WHERE problem_id = ?)`
	for _, statement := range []string{
		// A submission and its current grading refer to each other, so that link goes first.
		`UPDATE submissions SET grading_id = NULL WHERE problem_id = ?`,
		`DELETE FROM reports WHERE grading_id IN (SELECT id FROM gradings WHERE ` + ofProblem + `)`,
		`DELETE FROM gradings WHERE ` + ofProblem,
	} {
		if err := q.exec(statement, problemID); err != nil {
			return err
		}
	}
	sources, err := all(q, itself[int64], `DELETE FROM submissions WHERE problem_id = ? RETURNING source_id`, problemID)
	if err != nil {
		return err
	}
	return q.exec(`DELETE FROM sources WHERE id IN (SELECT value FROM json_each(?))`, asJSON(&sources))
}

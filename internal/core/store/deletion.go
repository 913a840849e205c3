package store

import "errors"

// ProblemInUse reports whether the course has overrides for a problem, an assignment with it, or submissions to it by
// anyone but an instructor. Those of an assistant count, since they may have been made as a student.
func (q CourseQueries) ProblemInUse(id string) (bool, error) {
	return value[bool](q.Queries, `SELECT
		EXISTS (SELECT 1 FROM submissions JOIN enrolments USING (course_id, user_id) WHERE course_id = ?1 AND problem_id = ?2 AND role <> 'instructor')
		OR EXISTS (SELECT 1 FROM assignment_problems JOIN assignments a ON a.id = assignment_id WHERE course_id = ?1 AND problem_id = ?2)
		OR EXISTS (SELECT 1 FROM overrides WHERE course_id = ?1 AND problem_id = ?2)`, q.courseID, id)
}

// DeleteProblem takes from the course a problem that is not in use there, with its jobs and the submissions that
// instructors made to it. The problem itself is deleted if no other course has it.
func (q CourseQueries) DeleteProblem(id string) error {
	const here = `course_id = ? AND problem_id = ?`
	return errors.Join(q.deleteWork(here, q.courseID, id), q.exec(`DELETE FROM course_problems WHERE `+here, q.courseID, id), q.deleteUnheldProblems())
}

// deleteWork deletes the jobs, batches and submissions that meet a condition, with their gradings and sources.
func (q Queries) deleteWork(condition string, args ...any) error {
	if err := q.deleteJobs(condition, args...); err != nil {
		return err
	}
	ofSubmissions := `submission IN (SELECT number FROM submissions WHERE ` + condition + `)`
	if err := q.execEach([]string{
		// A submission and its current grading refer to each other, so that link goes first.
		`UPDATE submissions SET grading_id = NULL WHERE ` + condition,
		`DELETE FROM reports WHERE grading_id IN (SELECT id FROM gradings WHERE ` + ofSubmissions + `)`,
		`DELETE FROM gradings WHERE ` + ofSubmissions,
		`DELETE FROM batches WHERE ` + condition,
	}, args...); err != nil {
		return err
	}
	sources, err := all(q, itself[int64], `DELETE FROM submissions WHERE `+condition+` RETURNING source_id`, args...)
	if err != nil {
		return err
	}
	return q.exec(`DELETE FROM sources WHERE id IN (SELECT value FROM json_each(?))`, asJSON(&sources))
}

// deleteUnheldProblems deletes the problems that no course has any longer.
func (q Queries) deleteUnheldProblems() error {
	const unheld = ` NOT IN (SELECT problem_id FROM course_problems)`
	return q.execEach([]string{
		`DELETE FROM revisions WHERE problem_id` + unheld,
		`DELETE FROM versions WHERE problem_id` + unheld,
		`DELETE FROM statements WHERE problem_id` + unheld,
		`DELETE FROM problems WHERE id` + unheld,
	})
}

// execEach runs statements that take the same arguments, and stops at the first that fails.
func (q Queries) execEach(statements []string, args ...any) error {
	for _, statement := range statements {
		if err := q.exec(statement, args...); err != nil {
			return err
		}
	}
	return nil
}

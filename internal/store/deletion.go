package store

import "errors"

// ProblemInUse reports whether a problem has submissions, points or a place in an assignment.
func (q Queries) ProblemInUse(id string) (bool, error) {
	return value[bool](q, `SELECT EXISTS (SELECT 1 FROM submissions WHERE problem_id = ?1)
		OR EXISTS (SELECT 1 FROM assignment_problems WHERE problem_id = ?1) OR EXISTS (SELECT 1 FROM overrides WHERE problem_id = ?1)`, id)
}

// DeleteProblem is for one that is not in use.
func (q Queries) DeleteProblem(id string) error {
	err := q.deleteJobs(`problem_id = ?`, id)
	for _, table := range []string{"batches", "versions", "statements"} {
		err = errors.Join(err, q.exec(`DELETE FROM `+table+` WHERE problem_id = ?`, id))
	}
	return errors.Join(err, q.exec(`DELETE FROM problems WHERE id = ?`, id))
}

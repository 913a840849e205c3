package store

import (
	"errors"
	"slices"
	"time"

	"judge/internal/value/marking"
)

// Assignment is a set of problems with their deadlines.
type Assignment struct {
	ID, Title string
	marking.DeadlinePolicy
	// MaxAttempts is for each problem; 0 means no limit.
	MaxAttempts int
	// Languages are the only ones allowed, unless there are none.
	Languages []string
	Problems  []AssignedProblem
	// Exam is nil unless the assignment is timed.
	Exam *Exam
	// SectionDates replace the assignment's own, by section id.
	SectionDates map[string]Dates
	// Extensions are later deadlines, and ExtraMinutes more time in an exam, by user id.
	Extensions   map[string]time.Time
	ExtraMinutes map[string]int
}

// Dates are a section's own times for an assignment.
type Dates struct {
	Opens, Due, Closes time.Time
}

// DeadlinesOf gives a section's. They are the assignment's own for a section that has none, and for no section.
func (a Assignment) DeadlinesOf(sectionID string) marking.DeadlinePolicy {
	policy := a.DeadlinePolicy
	if own, has := a.SectionDates[sectionID]; has {
		policy.Opens, policy.Due, policy.Closes = own.Opens, own.Due, own.Closes
	}
	return policy
}

// ForEveryone gives the assignment without what is about single students, and without its exam's secrets.
func (a Assignment) ForEveryone() Assignment {
	if a.Extensions, a.ExtraMinutes = nil, nil; a.Exam != nil {
		a.Exam = new(*a.Exam)
		a.Exam.AccessCode, a.Exam.Addresses = "", nil
	}
	return a
}

// AssignedProblem is a problem's place in an assignment.
type AssignedProblem struct {
	ProblemID string `json:"problem"`
	// Points are the automatic ones. ManualPoints are those of its rubric, and are saved only with that.
	Points       float64 `json:"points"`
	ManualPoints float64 `json:"manual_points,omitempty"`
}

// Has reports whether a problem is in the assignment.
func (a Assignment) Has(problemID string) bool {
	return slices.ContainsFunc(a.Problems, func(p AssignedProblem) bool { return p.ProblemID == problemID })
}

// PointsFor is what a problem's tests are worth in the assignment, and 0 if it is not in it.
func (a Assignment) PointsFor(problemID string) float64 {
	if at := slices.IndexFunc(a.Problems, func(p AssignedProblem) bool { return p.ProblemID == problemID }); at >= 0 {
		return a.Problems[at].Points
	}
	return 0
}

// Assignments lists the course's assignments, by deadline.
func (q CourseQueries) Assignments() ([]Assignment, error) {
	return all(q.Queries, func(a *Assignment) []any {
		return []any{&a.ID, &a.Title, millis{&a.Opens}, millis{&a.Due}, millis{&a.Closes}, &a.PenaltyPercent, &a.MaxAttempts,
			asJSON(&a.Languages), asJSON(&a.Problems), asJSON(&a.Extensions), asJSON(&a.ExtraMinutes), asJSON(&a.SectionDates), asJSON(&a.Exam)}
	}, `SELECT id, title, opens_at, due_at, closes_at, penalty_percent, max_attempts, languages,
		(SELECT json_group_array(json_object('problem', problem_id, 'points', p.points, 'manual_points', r.points) ORDER BY position)
			FROM assignment_problems p LEFT JOIN rubrics r USING (assignment_id, problem_id) WHERE assignment_id = a.id),
		(SELECT json_group_object(user_id, `+jsonTime("due_at")+`) FROM extensions WHERE assignment_id = a.id),
		(SELECT json_group_object(user_id, minutes) FROM extra_times WHERE assignment_id = a.id),
		(SELECT json_group_object(section_id, json_object('Opens', `+jsonTime("opens_at")+`, 'Due', `+jsonTime("due_at")+`, 'Closes', `+jsonTime("closes_at")+`))
			FROM section_dates WHERE assignment_id = a.id),
		(SELECT `+examAsJSON+` FROM exams WHERE assignment_id = a.id)
		FROM assignments a WHERE course_id = ? ORDER BY due_at, title`, q.courseID)
}

// jsonTime is an SQL expression that writes a column's time, to the second, as JSON has it.
func jsonTime(column string) string {
	return `strftime('%Y-%m-%dT%H:%M:%SZ', ` + column + ` / 1000, 'unixepoch')`
}

// SaveAssignment adds or changes an assignment, apart from what is about single students. A problem that joins it brings submissions
// along, as adoptSubmissions says. The submissions to a problem that leaves it become practice, and its overrides and rubric go.
func (q CourseQueries) SaveAssignment(a Assignment) error {
	had, err := all(q.Queries, itself[string], `SELECT problem_id FROM assignment_problems WHERE assignment_id = ?`, a.ID)
	err = errors.Join(err, q.exec(`INSERT INTO assignments (id, course_id, title, opens_at, due_at, closes_at, penalty_percent, max_attempts, languages)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE
		SET title = ?3, opens_at = ?4, due_at = ?5, closes_at = ?6, penalty_percent = ?7, max_attempts = ?8, languages = ?9`,
		a.ID, q.courseID, a.Title, at(a.Opens), at(a.Due), at(a.Closes), a.PenaltyPercent, a.MaxAttempts, asJSON(&a.Languages)))
	for position, p := range a.Problems {
		err = errors.Join(err, q.exec(`INSERT INTO assignment_problems (assignment_id, problem_id, position, points) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT DO UPDATE SET position = ?3, points = ?4`, a.ID, p.ProblemID, position, p.Points))
		if !slices.Contains(had, p.ProblemID) {
			err = errors.Join(err, q.adoptSubmissions(a.ID, p.ProblemID))
		}
	}
	for _, problemID := range slices.DeleteFunc(had, a.Has) {
		err = errors.Join(err, q.unassign(a.ID, problemID))
	}
	return errors.Join(err, q.saveSectionDates(a), q.saveExam(a))
}

func (q CourseQueries) saveSectionDates(a Assignment) error {
	err := q.exec(`DELETE FROM section_dates WHERE assignment_id = ?`, a.ID)
	for sectionID, d := range a.SectionDates {
		err = errors.Join(err, q.exec(`INSERT INTO section_dates (assignment_id, section_id, opens_at, due_at, closes_at) VALUES (?, ?, ?, ?, ?)`,
			a.ID, sectionID, at(d.Opens), at(d.Due), at(d.Closes)))
	}
	return err
}

// DeleteAssignment deletes an assignment with its extensions and overrides. Its submissions become practice.
func (q CourseQueries) DeleteAssignment(a Assignment) (err error) {
	for _, p := range a.Problems {
		err = errors.Join(err, q.unassign(a.ID, p.ProblemID))
	}
	return errors.Join(err, q.exec(`DELETE FROM assignments WHERE course_id = ? AND id = ?`, q.courseID, a.ID))
}

func (q CourseQueries) unassign(assignmentID, problemID string) error {
	return errors.Join(q.exec(`UPDATE submissions SET assignment_id = NULL WHERE assignment_id = ? AND problem_id = ?`, assignmentID, problemID),
		q.exec(`DELETE FROM assignment_problems WHERE assignment_id = ? AND problem_id = ?`, assignmentID, problemID))
}

// adoptSubmissions gives an assignment the submissions to a problem that has just joined it. It gets back those that
// first counted for it, so that unticking a problem can be undone. It gets the practice ones only if no other assignment
// has the problem, so that a problem can be moved, but old homework earns nothing in an exam that repeats it. A submission
// with a manual mark stays where that is.
func (q CourseQueries) adoptSubmissions(assignmentID, problemID string) error {
	return q.exec(`UPDATE submissions SET assignment_id = ?1, first_assignment_id = coalesce(first_assignment_id, ?1)
		WHERE course_id = ?2 AND problem_id = ?3 AND NOT EXISTS (SELECT 1 FROM manual_marks WHERE submission_id = submissions.id)
		AND (first_assignment_id = ?1 OR assignment_id IS NULL AND NOT EXISTS (
			SELECT 1 FROM assignments a JOIN assignment_problems p ON p.assignment_id = a.id
			WHERE a.course_id = ?2 AND p.problem_id = ?3 AND a.id != ?1))`, assignmentID, q.courseID, problemID)
}

// SetExtension gives a user a deadline of their own, or removes it if due is zero.
func (q Queries) SetExtension(assignmentID, userID string, due time.Time) error {
	if due.IsZero() {
		return q.exec(`DELETE FROM extensions WHERE assignment_id = ? AND user_id = ?`, assignmentID, userID)
	}
	return q.exec(`INSERT OR REPLACE INTO extensions (assignment_id, user_id, due_at) VALUES (?, ?, ?)`, assignmentID, userID, at(due))
}

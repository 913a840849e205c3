package store

import (
	"time"

	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// CourseProblem is a problem in one course.
type CourseProblem struct {
	CourseID  int64  `json:"course"`
	ProblemID string `json:"problem"`
}

// RelatedProblem is another course's use of a problem, or of a copy of it.
type RelatedProblem struct {
	CourseProblem
	// SharesStaff means that someone is active on the staff of both courses.
	SharesStaff bool
}

// byStudents joins submissions s to their authors' enrolments, and leaves out those of staff. Deactivated students stay.
const byStudents = ` JOIN enrolments e ON e.course_id = s.course_id AND e.user_id = s.user_id AND e.role = 'student' `

// RelatedProblems lists the other courses' that students have submitted to, the newest course first.
func (q CourseQueries) RelatedProblems(problemID string) ([]RelatedProblem, error) {
	return all(q.Queries, func(r *RelatedProblem) []any { return []any{&r.CourseID, &r.ProblemID, &r.SharesStaff} },
		`SELECT h.course_id, h.problem_id, EXISTS (SELECT 1 FROM enrolments here JOIN enrolments there USING (user_id) WHERE here.course_id = ?1
			AND there.course_id = h.course_id AND here.active AND there.active AND here.role != 'student' AND there.role != 'student')
		FROM course_problems h JOIN problems p ON p.id = h.problem_id WHERE h.course_id != ?1
		AND iif(p.origin_id = '', p.id, p.origin_id) = (SELECT iif(origin_id = '', id, origin_id) FROM problems WHERE id = ?2)
		AND EXISTS (SELECT 1 FROM submissions s`+byStudents+`WHERE s.course_id = h.course_id AND s.problem_id = h.problem_id)
		ORDER BY h.course_id DESC, h.problem_id`, q.courseID, problemID)
}

// StudentProgram is the outline of a student's submission.
type StudentProgram struct {
	Number               int64
	ID, UserID, Language string
	ReceivedAt           time.Time
	// Size is the number of bytes in its files.
	Size int
}

// StudentPrograms lists the students' submissions to a problem, in every assignment and as practice, oldest first.
func (q CourseQueries) StudentPrograms(problemID string) ([]StudentProgram, error) {
	return all(q.Queries, func(p *StudentProgram) []any {
		return []any{&p.Number, &p.ID, &p.UserID, &p.Language, millis{&p.ReceivedAt}, &p.Size}
	}, `SELECT s.number, s.id, s.user_id, s.language, s.received_at, (SELECT coalesce(sum(length(content)), 0) FROM source_files WHERE source_id = s.source_id)
		FROM submissions s`+byStudents+`WHERE s.course_id = ? AND s.problem_id = ? ORDER BY s.number`, q.courseID, problemID)
}

// CountStudentProgramsAfter counts those of the StudentPrograms that have a higher number.
func (q CourseQueries) CountStudentProgramsAfter(problemID string, number int64) (int, error) {
	return value[int](q.Queries, `SELECT count(*) FROM submissions s`+byStudents+`WHERE s.course_id = ? AND s.problem_id = ? AND s.number > ?`, q.courseID, problemID, number)
}

// SubmittedSource reads the program of one of the course's submissions.
func (q CourseQueries) SubmittedSource(submissionID string) (program.Source, error) {
	id, err := value[int64](q.Queries, `SELECT source_id FROM submissions WHERE course_id = ? AND id = ?`, q.courseID, submissionID)
	if err != nil {
		return program.Source{}, err
	}
	return q.Source(id)
}

// LabsUntil lists the different labs that a problem's versions had up to a time.
func (q Queries) LabsUntil(problemID string, until time.Time) ([]problem.Lab, error) {
	return all(q, func(l *problem.Lab) []any { return []any{asJSON(l)} },
		`SELECT DISTINCT manifest ->> '$.lab' AS lab FROM versions WHERE problem_id = ? AND created_at <= ? AND lab IS NOT NULL`, problemID, at(until))
}

// WrongBehaviour is a way in which a student's programs have failed.
type WrongBehaviour struct {
	UserID string
	// Fingerprint and Diagnosis are as in Grading. One may be empty.
	Fingerprint, Diagnosis string
	// SubmissionID and GradingID are those of the first submission that failed so.
	SubmissionID string
	GradingID    int64
}

// WrongBehaviours lists those of every student on a problem, oldest first.
func (q CourseQueries) WrongBehaviours(problemID string) ([]WrongBehaviour, error) {
	// With min, SQLite takes the other columns from the row that has the least value.
	return all(q.Queries, func(b *WrongBehaviour) []any {
		return []any{&b.UserID, &b.Fingerprint, &b.Diagnosis, &b.SubmissionID, &b.GradingID, new(int64)}
	}, `SELECT s.user_id, g.fingerprint, g.diagnosis, s.id, g.id, min(s.number) AS first FROM submissions s`+byStudents+`
		CROSS JOIN gradings g ON g.id = s.grading_id WHERE s.course_id = ? AND s.problem_id = ? AND (g.fingerprint != '' OR g.diagnosis != '')
		GROUP BY s.user_id, g.fingerprint, g.diagnosis ORDER BY first`, q.courseID, problemID)
}

// CountSubmitters counts the students who have submitted to a problem.
func (q CourseQueries) CountSubmitters(problemID string) (int, error) {
	return value[int](q.Queries, `SELECT count(DISTINCT s.user_id) FROM submissions s`+byStudents+`WHERE s.course_id = ? AND s.problem_id = ?`, q.courseID, problemID)
}

// VerdictsAwaited reports whether a worker is on a submission or a custom run, in any course.
func (q Queries) VerdictsAwaited() (bool, error) {
	return value[bool](q, `SELECT EXISTS (SELECT 1 FROM jobs WHERE state = 'running' AND priority < ?)`, Explaining)
}

package store

import (
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// Submission is a program that was handed in, with the outline of its current grading.
type Submission struct {
	Number                     int64
	ID                         string
	UserID, UserName, FullName string
	ProblemID, ProblemTitle    string
	// AssignmentID is that of the assignment that it counts for, or Practice.
	AssignmentID string
	// FirstAssignmentID is that of the first assignment that it ever counted for, or Practice.
	FirstAssignmentID string
	// AssignmentTitle is not stored. The services fill it in if the reader knows of several assignments with the problem.
	AssignmentTitle string
	// MistakeTitle is not stored either. A list fills it in for staff, if the grading has a diagnosis.
	MistakeTitle message.Message
	// HasFeedback is filled in for a list too. It means that the reader can see a comment or a manual mark on it.
	HasFeedback bool
	SourceID    int64
	Language    string
	ReceivedAt  time.Time
	Grading     Grading
	// Stale means that the problem has changed since the verdict, in a way that could change it.
	Stale bool
}

// MarkKey names the mark that the submission counts for.
func (s Submission) MarkKey() MarkKey {
	return MarkKey{UserID: s.UserID, ProblemID: s.ProblemID, AssignmentID: s.AssignmentID}
}

const (
	// isStale is an SQL condition. It holds for a grading g if the current version of its problem p might give another
	// result.
	isStale = `g.verdict != '' AND g.version != p.version AND
		(SELECT verdict_key FROM versions INDEXED BY versions_by_verdict_key WHERE problem_id = p.id AND number = g.version) !=
		(SELECT verdict_key FROM versions INDEXED BY versions_by_verdict_key WHERE problem_id = p.id AND number = p.version)`
	submissionColumns = `SELECT s.number, s.id, u.id, u.name, u.full_name, p.id, p.title, coalesce(s.assignment_id, ''),
		coalesce(s.first_assignment_id, ''), s.source_id, s.language, s.received_at, ` + isStale + `, ` + gradingColumns
	submissionOwners  = ` CROSS JOIN accounts u ON u.id = s.user_id CROSS JOIN problems p ON p.id = s.problem_id`
	selectSubmissions = submissionColumns + ` FROM submissions s CROSS JOIN gradings g ON g.id = s.grading_id` + submissionOwners
	// selectByGradings selects the same columns with gradings as the first table, so that a rare verdict or diagnosis is
	// found by its index.
	selectByGradings = submissionColumns + ` FROM gradings g CROSS JOIN submissions s ON s.number = g.submission AND s.grading_id = g.id` + submissionOwners
)

func submissionFields(s *Submission) []any {
	return append([]any{&s.Number, &s.ID, &s.UserID, &s.UserName, &s.FullName, &s.ProblemID, &s.ProblemTitle, &s.AssignmentID,
		&s.FirstAssignmentID, &s.SourceID, &s.Language, millis{&s.ReceivedAt}, &s.Stale}, gradingFields(&s.Grading)...)
}

// AddSubmission stores one with its first, unfinished grading, and returns that grading's id.
func (q CourseQueries) AddSubmission(s Submission, version int) (int64, error) {
	number, err := value[int64](q.Queries, `INSERT INTO submissions
		(id, course_id, user_id, problem_id, assignment_id, first_assignment_id, source_id, language, received_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7, ?8) RETURNING number`,
		s.ID, q.courseID, s.UserID, s.ProblemID, orNull(s.AssignmentID), s.SourceID, s.Language, at(s.ReceivedAt))
	if err != nil {
		return 0, err
	}
	gradingID, err := q.AddGrading(number, version, "")
	if err != nil {
		return 0, err
	}
	return gradingID, q.MakeCurrent(gradingID, s.ReceivedAt)
}

// Submission finds one by id.
func (q CourseQueries) Submission(id string) (Submission, error) {
	return one(q.Queries, submissionFields, selectSubmissions+` WHERE s.course_id = ? AND s.id = ?`, q.courseID, id)
}

// SubmissionGradedBy finds the one that a grading belongs to, whether or not it is the current one.
func (q Queries) SubmissionGradedBy(gradingID int64) (Submission, error) {
	return one(q, submissionFields, selectSubmissions+` WHERE s.number = (SELECT submission FROM gradings WHERE id = ?)`, gradingID)
}

// SubmissionFilter narrows a list. Its zero fields match everything.
type SubmissionFilter struct {
	UserID, UserName, ProblemID, Language, Diagnosis string
	Verdict                                          problem.Verdict
	StudentsOnly                                     bool
	// SectionID is that of the section that the submitter is in now.
	SectionID string
	// ProblemIDs, unless nil, are the only problems to list.
	ProblemIDs   []string
	AssignmentID string
	// Since leaves out those that were received earlier.
	Since time.Time
	// Before is the id of a submission: only earlier ones are listed.
	Before string
	Limit  int
}

// Submissions lists them, newest first.
func (q CourseQueries) Submissions(f SubmissionFilter) ([]Submission, error) {
	query, order := selectSubmissions, "s.number"
	if f.UserID+f.UserName == "" && (f.Verdict != "" || f.Diagnosis != "") {
		query, order = selectByGradings, "g.submission"
	}
	var c conditions
	c.add(true, `s.course_id = ?`, q.courseID)
	c.add(f.UserID != "", `s.user_id = ?`, f.UserID)
	c.add(f.UserName != "", `s.user_id = (SELECT id FROM accounts WHERE name = ?)`, f.UserName)
	c.add(f.ProblemID != "", `s.problem_id = ?`, f.ProblemID)
	c.add(f.Language != "", `s.language = ?`, f.Language)
	c.add(f.Diagnosis != "", `g.diagnosis = ?`, f.Diagnosis)
	c.add(f.Verdict != "", `g.verdict = ?`, f.Verdict)
	c.add(f.StudentsOnly, `(SELECT role = 'student' AND active FROM enrolments WHERE course_id = s.course_id AND user_id = s.user_id)`)
	c.add(f.SectionID != "", `(SELECT section_id FROM enrolments WHERE course_id = s.course_id AND user_id = s.user_id) = ?`, f.SectionID)
	c.add(f.ProblemIDs != nil, `p.id IN (SELECT value FROM json_each(?))`, asJSON(&f.ProblemIDs))
	c.add(f.AssignmentID != "", `s.assignment_id = ?`, f.AssignmentID)
	c.add(!f.Since.IsZero(), `s.received_at >= ?`, at(f.Since))
	c.add(f.Before != "", order+` < (SELECT number FROM submissions WHERE id = ?)`, f.Before)
	if f.Limit == 0 {
		f.Limit = -1
	}
	return all(q.Queries, submissionFields, query+c.where()+` ORDER BY `+order+` DESC LIMIT ?`, append(c.args, f.Limit)...)
}

// CountStale counts a problem's submissions that are Stale.
func (q CourseQueries) CountStale(problemID string) (int, error) {
	return value[int](q.Queries, `SELECT count(*) FROM submissions s JOIN gradings g ON g.id = s.grading_id
		JOIN problems p ON p.id = s.problem_id WHERE s.course_id = ? AND s.problem_id = ? AND `+isStale, q.courseID, problemID)
}

// SubmissionsFor lists the submissions that count for one mark, newest first.
func (q CourseQueries) SubmissionsFor(key MarkKey) ([]Submission, error) {
	submissions, err := q.Submissions(SubmissionFilter{UserID: key.UserID, ProblemID: key.ProblemID})
	return slices.DeleteFunc(submissions, func(s Submission) bool { return s.AssignmentID != key.AssignmentID }), err
}

// CountSubmissionsOutside counts a user's submissions to problems other than the given ones.
func (q CourseQueries) CountSubmissionsOutside(userID string, problemIDs []string) (int, error) {
	return value[int](q.Queries, `SELECT count(*) FROM submissions WHERE course_id = ? AND user_id = ?
		AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE value = problem_id)`, q.courseID, userID, asJSON(&problemIDs))
}

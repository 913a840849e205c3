package store

import (
	"time"

	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// AddSource stores a program and returns its id.
func (q Queries) AddSource(s program.Source) (int64, error) {
	return value[int64](q, `INSERT INTO sources (file_name, language, content) VALUES (?, ?, ?) RETURNING id`, s.Main().Path, s.Language, s.Main().Content)
}

// Source finds a program by id.
func (q Queries) Source(id int64) (program.Source, error) {
	return one(q, func(s *program.Source) []any {
		s.Files = make([]program.File, 1)
		return []any{&s.Files[0].Path, &s.Language, &s.Files[0].Content}
	},
		`SELECT file_name, language, content FROM sources WHERE id = ?`, id)
}

// Submission is one with the outline of its current grading.
type Submission struct {
	Number                     int64
	ID                         string
	UserID, UserName, FullName string
	ProblemID, ProblemTitle    string
	SourceID                   int64
	Language                   string
	ReceivedAt                 time.Time
	Grading                    Grading
	// Stale means that the problem has changed since the verdict, in a way that could change it.
	Stale bool
}

const (
	// isStale is true of a grading g of a problem p whose current version would not grade alike.
	isStale = `g.verdict != '' AND g.version != p.version AND
		(SELECT verdict_key FROM versions INDEXED BY versions_by_verdict_key WHERE problem_id = p.id AND number = g.version) !=
		(SELECT verdict_key FROM versions INDEXED BY versions_by_verdict_key WHERE problem_id = p.id AND number = p.version)`
	submissionColumns = `SELECT s.number, s.id, u.id, u.name, u.full_name, p.id, p.title, s.source_id, s.language, s.received_at, ` + isStale + `, ` + gradingColumns
	submissionOwners  = ` CROSS JOIN users u ON u.id = s.user_id CROSS JOIN problems p ON p.id = s.problem_id`
	selectSubmissions = submissionColumns + ` FROM submissions s CROSS JOIN gradings g ON g.id = s.grading_id` + submissionOwners
	// selectByGradings starts from the other end, so that a rare verdict or diagnosis is found by its index.
	selectByGradings = submissionColumns + ` FROM gradings g CROSS JOIN submissions s ON s.number = g.submission AND s.grading_id = g.id` + submissionOwners
)

func submissionFields(s *Submission) []any {
	return append([]any{&s.Number, &s.ID, &s.UserID, &s.UserName, &s.FullName, &s.ProblemID, &s.ProblemTitle,
		&s.SourceID, &s.Language, millis{&s.ReceivedAt}, &s.Stale}, gradingFields(&s.Grading)...)
}

// AddSubmission stores one with its first, unfinished grading, and returns that grading's id.
func (q Queries) AddSubmission(s Submission, version int) (int64, error) {
	number, err := value[int64](q, `INSERT INTO submissions (id, user_id, problem_id, source_id, language, received_at)
		VALUES (?, ?, ?, ?, ?, ?) RETURNING number`, s.ID, s.UserID, s.ProblemID, s.SourceID, s.Language, at(s.ReceivedAt))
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
func (q Queries) Submission(id string) (Submission, error) {
	return one(q, submissionFields, selectSubmissions+` WHERE s.id = ?`, id)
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
	// ProblemIDs, unless nil, are the only problems to list.
	ProblemIDs []string
	// Before is the id of a submission: only earlier ones are listed.
	Before string
	Limit  int
}

// Submissions lists them, newest first.
func (q Queries) Submissions(f SubmissionFilter) ([]Submission, error) {
	query, order := selectSubmissions, "s.number"
	if f.UserID+f.UserName == "" && (f.Verdict != "" || f.Diagnosis != "") {
		query, order = selectByGradings, "g.submission"
	}
	var c conditions
	c.add(f.UserID != "", `s.user_id = ?`, f.UserID)
	c.add(f.UserName != "", `s.user_id = (SELECT id FROM users WHERE name = ?)`, f.UserName)
	c.add(f.ProblemID != "", `s.problem_id = ?`, f.ProblemID)
	c.add(f.Language != "", `s.language = ?`, f.Language)
	c.add(f.Diagnosis != "", `g.diagnosis = ?`, f.Diagnosis)
	c.add(f.Verdict != "", `g.verdict = ?`, f.Verdict)
	c.add(f.StudentsOnly, `u.role = 'student' AND u.active`)
	c.add(f.ProblemIDs != nil, `p.id IN (SELECT value FROM json_each(?))`, asJSON(&f.ProblemIDs))
	c.add(f.Before != "", order+` < (SELECT number FROM submissions WHERE id = ?)`, f.Before)
	if f.Limit == 0 {
		f.Limit = -1
	}
	return all(q, submissionFields, query+c.where()+` ORDER BY `+order+` DESC LIMIT ?`, append(c.args, f.Limit)...)
}

// Stamp changes whenever a user's submissions to a problem do.
type Stamp struct {
	UserID, ProblemID string
	Value             int64
}

// Stamps lists a user's, a problem's, or with neither id all.
func (q Queries) Stamps(userID, problemID string) ([]Stamp, error) {
	var c conditions
	c.add(userID != "", `user_id = ?`, userID)
	c.add(problemID != "", `problem_id = ?`, problemID)
	return all(q, func(s *Stamp) []any { return []any{&s.UserID, &s.ProblemID, &s.Value} }, `SELECT user_id, problem_id, value FROM stamps`+c.where(), c.args...)
}

// CountStale counts a problem's submissions that are Stale.
func (q Queries) CountStale(problemID string) (int, error) {
	return value[int](q, `SELECT count(*) FROM submissions s JOIN gradings g ON g.id = s.grading_id
		JOIN problems p ON p.id = s.problem_id WHERE s.problem_id = ? AND `+isStale, problemID)
}

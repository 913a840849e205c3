package store

import (
	"errors"
	"time"

	"judge/internal/base/blob"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// Grading is the outline of one submission's result on one version. Its Verdict is empty until it ends.
type Grading struct {
	ID         int64
	Version    int
	BatchID    string
	Verdict    problem.Verdict
	Score      float64
	FailedTest string
	// Diagnosis is the Key of the explanation's, and Fingerprint that of its behaviour.
	Diagnosis, Fingerprint string
	CurrentAt              time.Time
}

const gradingColumns = `g.id, g.version, coalesce(g.batch_id, ''), g.verdict, g.score, g.failed_test, g.diagnosis, g.fingerprint, g.current_at`

func gradingFields(g *Grading) []any {
	return []any{&g.ID, &g.Version, &g.BatchID, &g.Verdict, &g.Score, &g.FailedTest, &g.Diagnosis, &g.Fingerprint, millis{&g.CurrentAt}}
}

// AddGrading starts one, for a rejudge if batchID is not empty.
func (q Queries) AddGrading(submission int64, version int, batchID string) (int64, error) {
	return value[int64](q, `INSERT INTO gradings (submission, version, batch_id) VALUES (?, ?, ?) RETURNING id`, submission, version, orNull(batchID))
}

// MakeCurrent makes a grading the one that counts for its submission.
func (q Queries) MakeCurrent(gradingID int64, now time.Time) error {
	err := q.exec(`UPDATE gradings SET current_at = ?, replaced_id = (SELECT grading_id FROM submissions WHERE number = submission)
		WHERE id = ?`, at(now), gradingID)
	if err != nil {
		return err
	}
	return q.exec(`UPDATE submissions SET grading_id = ?1 WHERE number = (SELECT submission FROM gradings WHERE id = ?1)`, gradingID)
}

// SaveReport records a grading's result. A report with no verdict reopens the grading.
func (q Queries) SaveReport(gradingID int64, version int, report report.Report) error {
	failed, _ := report.FirstFailure()
	err := q.exec(`UPDATE gradings SET version = ?, verdict = ?, score = ?, failed_test = ? WHERE id = ?`,
		version, report.Verdict, report.Score, failed.Name, gradingID)
	if err != nil {
		return err
	}
	return errors.Join(q.forgetExplanationFiles(gradingID), q.exec(`INSERT OR REPLACE INTO reports (grading_id, report) VALUES (?, ?)`, gradingID, asJSON(&report)))
}

// SaveExplanation adds to a grading that has a report, in place of any earlier explanation.
func (q Queries) SaveExplanation(gradingID int64, explanation *report.Explanation) error {
	return errors.Join(q.outlineExplanation(gradingID, explanation), q.forgetExplanationFiles(gradingID),
		q.referTo(byGrading, gradingID, blob.HashesIn(explanation)),
		q.exec(`UPDATE reports SET explanation = ? WHERE grading_id = ?`, asJSON(&explanation), gradingID))
}

// outlineExplanation repeats what lists need of an explanation, which may be nil.
func (q Queries) outlineExplanation(gradingID int64, e *report.Explanation) error {
	var diagnosis, fingerprint string
	if e != nil && e.Diagnosis != nil {
		diagnosis = e.Diagnosis.Key()
	}
	if e != nil && e.Behaviour != nil {
		fingerprint = e.Behaviour.Fingerprint
	}
	return q.exec(`UPDATE gradings SET diagnosis = ?1, fingerprint = ?2 WHERE id = ?3 AND (diagnosis, fingerprint) != (?1, ?2)`, diagnosis, fingerprint, gradingID)
}

func (q Queries) forgetExplanationFiles(gradingID int64) error {
	return q.exec(`DELETE FROM file_references WHERE grading_id = ?`, gradingID)
}

// WithdrawExplanation deletes a grading's explanation and any job that was to find it, and reports whether there
// was either. The result of a search that is still running will be ignored.
func (q Queries) WithdrawExplanation(gradingID int64) (bool, error) {
	jobs, err := all(q, itself[int64], `DELETE FROM jobs WHERE grading_id = ? AND kind = ? RETURNING id`, gradingID, job.Explain)
	if err != nil {
		return false, err
	}
	stored, err := all(q, itself[int64], `UPDATE reports SET explanation = NULL WHERE grading_id = ? AND explanation != 'null' RETURNING grading_id`, gradingID)
	if err != nil || len(stored) == 0 {
		return len(jobs) > 0, err
	}
	return true, errors.Join(q.forgetExplanationFiles(gradingID), q.outlineExplanation(gradingID, nil))
}

// ExplanationOrigin finds the submission's first grading that had the same explanation as the given one.
// That is an earlier one if rejudges have handed the explanation on.
func (q Queries) ExplanationOrigin(gradingID int64) (Grading, error) {
	return one(q, gradingFields, `SELECT `+gradingColumns+` FROM gradings g JOIN reports r ON r.grading_id = g.id
		WHERE g.submission = (SELECT submission FROM gradings WHERE id = ?1)
		AND r.explanation = (SELECT explanation FROM reports WHERE grading_id = ?1) AND r.explanation != 'null'
		ORDER BY g.id LIMIT 1`, gradingID)
}

// LatestDiscarded finds the newest discarded input in the explanations of a problem's last so many submissions.
func (q CourseQueries) LatestDiscarded(problemID string, submissions int) (report.Discarded, error) {
	return one(q.Queries, func(d *report.Discarded) []any { return []any{asJSON(d)} },
		`SELECT json_extract(CAST(r.explanation AS TEXT), '$.discarded') AS discarded
		FROM (SELECT number, grading_id FROM submissions WHERE course_id = ? AND problem_id = ? ORDER BY number DESC LIMIT ?) s
		JOIN reports r ON r.grading_id = s.grading_id WHERE discarded IS NOT NULL ORDER BY s.number DESC LIMIT 1`, q.courseID, problemID, submissions)
}

// Findings are all that is known of one grading, read at one instant.
type Findings struct {
	Report      report.Report
	Explanation *report.Explanation
	// Explaining means that the explanation is still to come.
	Explaining bool
}

// Findings reads a grading's report and explanation. They are zero for a grading that has not ended.
func (q Queries) Findings(gradingID int64) (Findings, error) {
	_, findings, err := q.GradingWithFindings(gradingID)
	return findings, err
}

// GradingWithFindings reads both at one instant, so that the outline agrees with the report and the explanation even
// while a worker is storing one.
func (q Queries) GradingWithFindings(gradingID int64) (Grading, Findings, error) {
	type both struct {
		Grading
		Findings
	}
	b, err := one(q, func(b *both) []any {
		return append(gradingFields(&b.Grading), asJSON(&b.Report), asJSON(&b.Explanation), &b.Explaining)
	}, `SELECT `+gradingColumns+`, r.report, r.explanation,
			EXISTS (SELECT 1 FROM jobs WHERE grading_id = g.id AND kind = ? AND state IN ('queued', 'running'))
		FROM gradings g LEFT JOIN reports r ON r.grading_id = g.id WHERE g.id = ?`, job.Explain, gradingID)
	return b.Grading, b.Findings, err
}

// PastGrading is one that has counted, with the reason for the rejudge that made it.
type PastGrading struct {
	Grading
	Reason string
}

// History lists the gradings that have counted for a submission, newest first.
func (q Queries) History(submission int64) ([]PastGrading, error) {
	return all(q, func(p *PastGrading) []any { return append(gradingFields(&p.Grading), &p.Reason) },
		`SELECT `+gradingColumns+`, coalesce(b.reason, '') FROM gradings g LEFT JOIN batches b ON b.id = g.batch_id
		WHERE g.submission = ? AND g.current_at IS NOT NULL ORDER BY g.current_at DESC, g.id DESC`, submission)
}

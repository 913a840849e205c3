package store

import (
	"cmp"
	"slices"
	"time"

	"judge/internal/value/program"
)

// Draft is what one person has in their editor for one problem, in the language of its Source.
type Draft struct {
	Source program.Source
	// Revision rises with every change. It is 0 for a draft that has never been saved.
	Revision int
	// Writer is the random id of the page that made the latest change. It may be empty.
	Writer  string
	SavedAt time.Time
	// ExamID is that of the exam in which it was begun, or empty.
	ExamID string
}

// DraftKey names a person's drafts for a problem: those of an exam that they are sitting or, with no ExamID, their usual ones.
type DraftKey struct {
	UserID, ProblemID, ExamID string
}

// Drafts lists one for each language, the latest first. Where there is no usual draft, an exam's takes its place.
func (q CourseQueries) Drafts(key DraftKey) ([]Draft, error) {
	return all(q.Queries, func(d *Draft) []any {
		return []any{asJSON(&d.Source), &d.Revision, &d.Writer, millis{&d.SavedAt}, &d.ExamID}
	},
		`SELECT source, revision, writer, saved_at, exam_id FROM (
			SELECT *, rowid AS saved, row_number() OVER (PARTITION BY language ORDER BY exam_id = ?4 DESC, saved_at DESC) AS choice
			FROM drafts WHERE course_id = ?1 AND user_id = ?2 AND problem_id = ?3 AND ?4 IN ('', exam_id))
		WHERE choice = 1 ORDER BY saved_at DESC, saved DESC`, q.courseID, key.UserID, key.ProblemID, key.ExamID)
}

// Draft finds the one of the Drafts in a language.
func (q CourseQueries) Draft(key DraftKey, language string) (Draft, error) {
	drafts, err := q.Drafts(key)
	if at := slices.IndexFunc(drafts, func(d Draft) bool { return d.Source.Language == language }); at >= 0 {
		return drafts[at], err
	}
	return Draft{}, cmp.Or(err, ErrNotFound)
}

// SaveDraft replaces the draft in the same language, if there is one, and returns its new revision. That is higher than
// any other draft's for the problem and language, so a page that outlasts its exam cannot overwrite the usual draft unasked.
func (q CourseQueries) SaveDraft(key DraftKey, d Draft) (int, error) {
	return value[int](q.Queries, `INSERT OR REPLACE INTO drafts (course_id, user_id, problem_id, language, exam_id, revision, writer, saved_at, source)
		SELECT ?1, ?2, ?3, ?4, ?5, coalesce(max(revision), 0) + 1, ?6, ?7, ?8 FROM drafts WHERE (course_id, user_id, problem_id, language) = (?1, ?2, ?3, ?4)
		RETURNING revision`, q.courseID, key.UserID, key.ProblemID, d.Source.Language, key.ExamID, d.Writer, at(d.SavedAt), asJSON(&d.Source))
}

// LatestLanguage is that of a person's latest draft for any problem, or else of their latest submission. It may be empty.
func (q CourseQueries) LatestLanguage(userID string) (string, error) {
	return value[string](q.Queries, `SELECT coalesce(
		(SELECT language FROM drafts WHERE course_id = ?1 AND user_id = ?2 ORDER BY saved_at DESC LIMIT 1),
		(SELECT language FROM submissions WHERE course_id = ?1 AND user_id = ?2 ORDER BY number DESC LIMIT 1), '')`, q.courseID, userID)
}

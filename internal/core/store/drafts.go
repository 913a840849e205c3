package store

import (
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
}

const selectDrafts = `SELECT source, revision, writer, saved_at FROM drafts WHERE course_id = ? AND user_id = ? AND problem_id = ?`

func draftFields(d *Draft) []any {
	return []any{asJSON(&d.Source), &d.Revision, &d.Writer, millis{&d.SavedAt}}
}

// Drafts lists a person's drafts for a problem, the latest first.
func (q CourseQueries) Drafts(userID, problemID string) ([]Draft, error) {
	return all(q.Queries, draftFields, selectDrafts+` ORDER BY saved_at DESC, rowid DESC`, q.courseID, userID, problemID)
}

// Draft finds a person's draft for a problem in one language.
func (q CourseQueries) Draft(userID, problemID, language string) (Draft, error) {
	return one(q.Queries, draftFields, selectDrafts+` AND language = ?`, q.courseID, userID, problemID, language)
}

// SaveDraft replaces the draft in the same language, if there is one.
func (q CourseQueries) SaveDraft(userID, problemID string, d Draft) error {
	return q.exec(`INSERT OR REPLACE INTO drafts (course_id, user_id, problem_id, language, revision, writer, saved_at, source)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, q.courseID, userID, problemID, d.Source.Language, d.Revision, d.Writer, at(d.SavedAt), asJSON(&d.Source))
}

// LatestLanguage is that of a person's latest draft for any problem, or else of their latest submission. It may be empty.
func (q CourseQueries) LatestLanguage(userID string) (string, error) {
	return value[string](q.Queries, `SELECT coalesce(
		(SELECT language FROM drafts WHERE course_id = ?1 AND user_id = ?2 ORDER BY saved_at DESC LIMIT 1),
		(SELECT language FROM submissions WHERE course_id = ?1 AND user_id = ?2 ORDER BY number DESC LIMIT 1), '')`, q.courseID, userID)
}

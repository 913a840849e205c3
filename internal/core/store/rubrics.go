package store

import (
	"errors"
	"time"

	"judge/internal/value/marking"
)

// RubricKey names a problem in an assignment.
type RubricKey struct{ AssignmentID, ProblemID string }

// RubricKey names the rubric that a mark would have.
func (k MarkKey) RubricKey() RubricKey { return RubricKey{k.AssignmentID, k.ProblemID} }

// For names one user's mark under the rubric.
func (k RubricKey) For(userID string) MarkKey {
	return MarkKey{UserID: userID, ProblemID: k.ProblemID, AssignmentID: k.AssignmentID}
}

// Rubric is how a problem in an assignment is marked by hand.
type Rubric struct {
	RubricKey
	marking.Rubric
	// Anonymous means that the pages for marking show no student's name.
	Anonymous                     bool
	AssistantsMark, TakesRegrades bool
	// Released means that students see their marks, and that those count.
	Released bool
}

// Rubrics gives the course's.
func (q CourseQueries) Rubrics() (map[RubricKey]*Rubric, error) {
	list, err := q.rubrics(`TRUE`)
	rubrics := make(map[RubricKey]*Rubric, len(list))
	for i := range list {
		rubrics[list[i].RubricKey] = &list[i]
	}
	return rubrics, err
}

// Rubric is nil if the problem has none in that assignment.
func (q CourseQueries) Rubric(key RubricKey) (*Rubric, error) {
	list, err := q.rubrics(`r.assignment_id = ? AND r.problem_id = ?`, key.AssignmentID, key.ProblemID)
	if len(list) == 0 {
		return nil, err
	}
	return &list[0], err
}

func (q CourseQueries) rubrics(condition string, args ...any) ([]Rubric, error) {
	return all(q.Queries, func(r *Rubric) []any {
		return []any{&r.AssignmentID, &r.ProblemID, &r.Points, &r.StartsFull, &r.Anonymous, &r.AssistantsMark, &r.TakesRegrades, &r.Released, asJSON(&r.Items)}
	}, `SELECT assignment_id, problem_id, points, starts_full, anonymous, assistants_mark, takes_regrades, released,
		(SELECT json_group_array(json_object('ID', id, 'Title', title, 'Points', points) ORDER BY position)
			FROM rubric_items WHERE assignment_id = r.assignment_id AND problem_id = r.problem_id)
		FROM rubrics r JOIN assignments a ON a.id = r.assignment_id WHERE `+condition+` AND a.course_id = ?`, append(args, q.courseID)...)
}

// SaveRubric adds a rubric, which is then unreleased, or changes all of one but its release. An item with no ID is new.
func (q CourseQueries) SaveRubric(r Rubric) error {
	kept := []int64{}
	for _, item := range r.Items {
		kept = append(kept, item.ID)
	}
	err := errors.Join(
		q.exec(`INSERT INTO rubrics (assignment_id, problem_id, points, starts_full, anonymous, assistants_mark, takes_regrades, released)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, FALSE) ON CONFLICT DO UPDATE
			SET points = ?3, starts_full = ?4, anonymous = ?5, assistants_mark = ?6, takes_regrades = ?7`,
			r.AssignmentID, r.ProblemID, r.Points, r.StartsFull, r.Anonymous, r.AssistantsMark, r.TakesRegrades),
		q.exec(`DELETE FROM rubric_items WHERE assignment_id = ? AND problem_id = ? AND id NOT IN (SELECT value FROM json_each(?))`,
			r.AssignmentID, r.ProblemID, asJSON(&kept)))
	for position, item := range r.Items {
		err = errors.Join(err, q.exec(`INSERT INTO rubric_items (id, assignment_id, problem_id, position, title, points) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
			ON CONFLICT DO UPDATE SET position = ?4, title = ?5, points = ?6 WHERE assignment_id = ?2 AND problem_id = ?3`,
			orNull(item.ID), r.AssignmentID, r.ProblemID, position, item.Title, item.Points))
	}
	return err
}

// DeleteRubric also deletes its marks and shares. The comments stay.
func (q CourseQueries) DeleteRubric(key RubricKey) error {
	return q.exec(`DELETE FROM rubrics WHERE assignment_id = ? AND problem_id = ?`, key.AssignmentID, key.ProblemID)
}

// SetReleased shows a rubric's marks and the comments on its submissions to the students, or hides them again. A thread
// in which the student has written stays in their sight.
func (q CourseQueries) SetReleased(key RubricKey, released bool) error {
	return q.execEach([]string{
		`UPDATE rubrics SET released = ?3 WHERE assignment_id = ?1 AND problem_id = ?2`,
		`UPDATE threads SET released = ?3 WHERE submission_id IN (SELECT id FROM submissions WHERE assignment_id = ?1 AND problem_id = ?2)
			AND NOT EXISTS (SELECT 1 FROM comments WHERE thread_id = threads.id AND user_id = threads.user_id)`,
	}, key.AssignmentID, key.ProblemID, released)
}

// ManualMark is one student's under a rubric.
type ManualMark struct {
	Key MarkKey
	marking.ManualMark
	// Note is Markdown.
	Note, MarkerID string
	MarkedAt       time.Time
	// Revision is new with every change.
	Revision string
	// Unread means that the student has not seen the mark as it is now.
	Unread bool
}

// ManualMarks lists the course's marks that match a key, whose empty fields match everything.
func (q CourseQueries) ManualMarks(key MarkKey) ([]ManualMark, error) {
	var c conditions
	c.add(true, `(SELECT course_id FROM assignments WHERE id = assignment_id) = ?`, q.courseID)
	c.add(key.UserID != "", `user_id = ?`, key.UserID)
	c.add(key.AssignmentID != "", `assignment_id = ?`, key.AssignmentID)
	c.add(key.ProblemID != "", `problem_id = ?`, key.ProblemID)
	return all(q.Queries, func(m *ManualMark) []any {
		return []any{&m.Key.UserID, &m.Key.AssignmentID, &m.Key.ProblemID, &m.SubmissionID, &m.SeenID, asJSON(&m.ItemIDs), &m.Adjustment,
			&m.Note, &m.MarkerID, millis{&m.MarkedAt}, &m.Revision, &m.Unread}
	}, `SELECT user_id, assignment_id, problem_id, submission_id, seen_id, items, adjustment, note, marker_id, marked_at, revision, unread
		FROM manual_marks`+c.where(), c.args...)
}

// SaveManualMark adds or replaces one.
func (q CourseQueries) SaveManualMark(m ManualMark) error {
	return q.exec(`INSERT OR REPLACE INTO manual_marks
		(user_id, assignment_id, problem_id, submission_id, seen_id, items, adjustment, note, marker_id, marked_at, revision, unread)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, m.Key.UserID, m.Key.AssignmentID, m.Key.ProblemID, m.SubmissionID, m.SeenID,
		asJSON(&m.ItemIDs), m.Adjustment, m.Note, m.MarkerID, at(m.MarkedAt), m.Revision, m.Unread)
}

// DeleteManualMark leaves the student unmarked.
func (q CourseQueries) DeleteManualMark(key MarkKey) error {
	return q.exec(`DELETE FROM manual_marks WHERE assignment_id = ? AND problem_id = ? AND user_id = ?`, key.AssignmentID, key.ProblemID, key.UserID)
}

// Shares gives the id of each student's marker, by the student's id.
func (q CourseQueries) Shares(key RubricKey) (map[string]string, error) {
	return one(q.Queries, func(shares *map[string]string) []any { return []any{asJSON(shares)} },
		`SELECT json_group_object(user_id, marker_id) FROM marking_shares WHERE assignment_id = ? AND problem_id = ?`, key.AssignmentID, key.ProblemID)
}

// SetShares replaces them all.
func (q CourseQueries) SetShares(key RubricKey, shares map[string]string) error {
	return errors.Join(q.exec(`DELETE FROM marking_shares WHERE assignment_id = ? AND problem_id = ?`, key.AssignmentID, key.ProblemID),
		q.exec(`INSERT INTO marking_shares (assignment_id, problem_id, user_id, marker_id) SELECT ?, ?, key, value FROM json_each(?) WHERE key IS NOT NULL`,
			key.AssignmentID, key.ProblemID, asJSON(&shares)))
}

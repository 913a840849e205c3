package store

import (
	"slices"
	"time"
)

// Lines are a range of one file of a source. The zero Lines stand for the whole source.
type Lines struct {
	// File is the position among the source's files, from 0. First and Last count from 1.
	File, First, Last int
}

// Thread is a comment on a submission, or a request to regrade it, with the replies.
type Thread struct {
	ID           int64
	SubmissionID string
	// UserID is whose submission it is.
	UserID  string
	Regrade bool
	Lines
	// Released means that the student can read it, and Unread that they have yet to see what staff last wrote.
	Released, Unread bool
	// WaitingSince is zero unless the student has written what staff have yet to answer.
	WaitingSince time.Time
	// Comments are oldest first. There is at least one.
	Comments []Comment
}

// Comment is one person's text in a Thread, in Markdown.
type Comment struct {
	ID                   int64
	AuthorID, AuthorName string
	At                   time.Time
	// Edited means that it was changed after the student could read it.
	Edited bool
	Text   string
}

// Newest is the last comment.
func (t Thread) Newest() Comment { return t.Comments[len(t.Comments)-1] }

// HasStaffComment is false for a request for a regrade that nobody has answered.
func (t Thread) HasStaffComment() bool {
	return slices.ContainsFunc(t.Comments, func(c Comment) bool { return c.AuthorID != t.UserID })
}

// threads reads those that meet a condition, in the given order.
func (q CourseQueries) threads(condition, order string, args ...any) (threads []Thread, err error) {
	type joined struct {
		Thread
		Comment
	}
	rows, err := all(q.Queries, func(j *joined) []any {
		return []any{&j.Thread.ID, &j.SubmissionID, &j.UserID, &j.Regrade, &j.File, &j.First, &j.Last, &j.Released, &j.Unread, millis{&j.WaitingSince},
			&j.Comment.ID, &j.AuthorID, &j.AuthorName, millis{&j.At}, &j.Edited, &j.Text}
	}, `SELECT t.id, t.submission_id, t.user_id, t.regrade, t.file, t.first_line, t.last_line, t.released, t.unread, t.waiting_since,
			c.id, c.user_id, coalesce(nullif(a.full_name, ''), a.name), c.at, c.edited, c.text
		FROM threads t JOIN comments c ON c.thread_id = t.id JOIN accounts a ON a.id = c.user_id
		WHERE `+condition+` AND t.course_id = ? ORDER BY `+order+`, t.id, c.id`, append(args, q.courseID)...)
	for i, row := range rows {
		if i == 0 || row.Thread.ID != rows[i-1].Thread.ID {
			threads = append(threads, row.Thread)
		}
		thread := &threads[len(threads)-1]
		thread.Comments = append(thread.Comments, row.Comment)
	}
	return threads, err
}

// Threads lists a submission's, in the order of its code, after those about the whole of it.
func (q CourseQueries) Threads(submissionID string) ([]Thread, error) {
	return q.threads(`t.submission_id = ?`, `t.file, t.last_line, t.first_line`, submissionID)
}

// ThreadsStartingWith lists those that staff began with a text, on a problem in an assignment or as Practice.
func (q CourseQueries) ThreadsStartingWith(key RubricKey, text string) ([]Thread, error) {
	return q.threads(`NOT t.regrade AND t.submission_id IN (SELECT id FROM submissions WHERE problem_id = ? AND assignment_id IS ?)
		AND ? = (SELECT text FROM comments WHERE thread_id = t.id ORDER BY id)`, `t.id`, key.ProblemID, orNull(key.AssignmentID), text)
}

// WaitingThreads lists those that staff have yet to answer, the longest waiting first.
func (q CourseQueries) WaitingThreads() ([]Thread, error) {
	return q.threads(`t.waiting_since IS NOT NULL`, `t.waiting_since`)
}

// AnsweredRegrades lists the newest requests for a regrade that do not wait.
func (q CourseQueries) AnsweredRegrades(limit int) ([]Thread, error) {
	return q.threads(`t.id IN (SELECT id FROM threads WHERE course_id = ? AND regrade AND waiting_since IS NULL ORDER BY id DESC LIMIT ?)`, `t.id DESC`, q.courseID, limit)
}

// NoteFeedback sets HasFeedback in a list of submissions.
func (q CourseQueries) NoteFeedback(list []Submission, releasedOnly bool) error {
	ids := make([]string, len(list))
	for i, s := range list {
		ids[i] = s.ID
	}
	having, err := all(q.Queries, itself[string], `SELECT value FROM json_each(?1)
		WHERE EXISTS (SELECT 1 FROM threads WHERE submission_id = value AND (released OR NOT ?2))
		OR EXISTS (SELECT 1 FROM manual_marks JOIN rubrics USING (assignment_id, problem_id) WHERE submission_id = value AND (released OR NOT ?2))`, asJSON(&ids), releasedOnly)
	for i := range list {
		list[i].HasFeedback = slices.Contains(having, list[i].ID)
	}
	return err
}

// SaveThread adds a thread, if it has no ID, or changes its state. It returns the id, and leaves the comments alone.
func (q CourseQueries) SaveThread(t Thread) (int64, error) {
	return value[int64](q.Queries, `INSERT INTO threads (id, course_id, submission_id, user_id, regrade, file, first_line, last_line, released, unread, waiting_since)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT DO UPDATE SET released = ?9, unread = ?10, waiting_since = ?11 RETURNING id`,
		orNull(t.ID), q.courseID, t.SubmissionID, t.UserID, t.Regrade, t.File, t.First, t.Last, t.Released, t.Unread, at(t.WaitingSince))
}

// SaveComment adds a comment to a thread, if it has no ID, or changes its text.
func (q CourseQueries) SaveComment(threadID int64, c Comment) error {
	return q.exec(`INSERT INTO comments (id, thread_id, user_id, at, edited, text) VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET edited = ?5, text = ?6`,
		orNull(c.ID), threadID, c.AuthorID, at(c.At), c.Edited, c.Text)
}

// DeleteLastComment also deletes the thread, if that was its only one.
func (q CourseQueries) DeleteLastComment(t Thread) error {
	if len(t.Comments) == 1 {
		return q.exec(`DELETE FROM threads WHERE id = ?`, t.ID)
	}
	return q.exec(`DELETE FROM comments WHERE id = ?`, t.Newest().ID)
}

// UsedComment is a text with which staff have started threads.
type UsedComment struct {
	Text string
	Uses int
}

// UsedComments lists those on a problem, the most used first, and among equals the newest.
func (q CourseQueries) UsedComments(problemID string, limit int) ([]UsedComment, error) {
	return all(q.Queries, func(u *UsedComment) []any { return []any{&u.Text, &u.Uses} },
		`SELECT c.text, count(*) FROM submissions s CROSS JOIN threads t ON t.submission_id = s.id
			CROSS JOIN comments c ON c.id = (SELECT min(id) FROM comments WHERE thread_id = t.id)
		WHERE s.problem_id = ? AND s.course_id = ? AND NOT t.regrade GROUP BY c.text ORDER BY count(*) DESC, max(c.id) DESC LIMIT ?`, problemID, q.courseID, limit)
}

// ThreadCounts counts the threads on one student's submissions.
type ThreadCounts struct{ All, Waiting int }

// ThreadCountsUnder counts those under a rubric, by the student's id.
func (q CourseQueries) ThreadCountsUnder(key RubricKey) (map[string]ThreadCounts, error) {
	return one(q.Queries, func(counts *map[string]ThreadCounts) []any { return []any{asJSON(counts)} },
		`SELECT json_group_object(user_id, json(counts)) FROM (SELECT t.user_id, json_object('All', count(*), 'Waiting', count(t.waiting_since)) AS counts
			FROM submissions s CROSS JOIN threads t ON t.submission_id = s.id WHERE s.assignment_id = ? AND s.problem_id = ? GROUP BY t.user_id)`,
		key.AssignmentID, key.ProblemID)
}

// UnreadSubmissions lists the ids of a user's submissions that have a released mark or thread which they have yet to see.
func (q CourseQueries) UnreadSubmissions(userID string) ([]string, error) {
	return all(q.Queries, itself[string], `SELECT id FROM submissions WHERE +course_id = ?1 AND id IN (
		SELECT submission_id FROM threads WHERE user_id = ?2 AND unread AND released
		UNION SELECT submission_id FROM manual_marks JOIN rubrics USING (assignment_id, problem_id) WHERE user_id = ?2 AND unread AND released)
		ORDER BY +number DESC`, q.courseID, userID)
}

// NoteRead records that the student has seen the given threads, and the mark if it still has the given revision. A thread
// that has got another comment since stays unread.
func (q CourseQueries) NoteRead(threads []Thread, mark ManualMark) error {
	lastIDs := []int64{}
	for _, t := range threads {
		lastIDs = append(lastIDs, t.Newest().ID)
	}
	err := q.exec(`UPDATE threads SET unread = FALSE WHERE id IN (SELECT thread_id FROM comments seen WHERE id IN (SELECT value FROM json_each(?))
		AND id = (SELECT max(id) FROM comments WHERE thread_id = seen.thread_id))`, asJSON(&lastIDs))
	if err != nil {
		return err
	}
	return q.exec(`UPDATE manual_marks SET unread = FALSE WHERE submission_id = ? AND revision = ?`, mark.SubmissionID, mark.Revision)
}

// MarkingLoad is what the menu says of marking.
type MarkingLoad struct {
	HasRubrics bool
	// Waiting counts the threads that staff have yet to answer. In an ended course nobody can.
	Waiting int
}

// MarkingLoad reads the course's.
func (q CourseQueries) MarkingLoad() (MarkingLoad, error) {
	return one(q.Queries, func(l *MarkingLoad) []any { return []any{&l.HasRubrics, &l.Waiting} },
		`SELECT EXISTS (SELECT 1 FROM rubrics JOIN assignments a ON a.id = assignment_id WHERE a.course_id = ?1),
			(SELECT count(*) FROM threads WHERE course_id = ?1 AND waiting_since IS NOT NULL AND (SELECT ended_at FROM courses WHERE id = ?1) IS NULL)`, q.courseID)
}

package store

import (
	"cmp"
	"time"

	"judge/internal/base/message"
)

// LogEntry is one recorded change. UserName is empty for a change that no account made.
type LogEntry struct {
	ID       int64
	At       time.Time
	UserName string
	Entry    message.Message
}

// By names who made the change: an account or a learning system. It is empty for a command.
func (e LogEntry) By() string { return cmp.Or(e.UserName, e.Entry.Args["Platform"]) }

// Log records a change in the course's log.
func (q CourseQueries) Log(when time.Time, userID string, entry message.Message) error {
	return q.exec(`INSERT INTO log (course_id, at, user_id, entry) VALUES (?, ?, ?, ?)`, q.courseID, at(when), orNull(userID), asJSON(&entry))
}

// LogEntries lists entries, newest first. It starts just before the given id or, for 0, at the end.
func (q CourseQueries) LogEntries(before int64, limit int) ([]LogEntry, error) {
	var c conditions
	c.add(true, `l.course_id = ?`, q.courseID)
	c.add(before > 0, `l.id < ?`, before)
	return all(q.Queries, func(e *LogEntry) []any { return []any{&e.ID, millis{&e.At}, &e.UserName, asJSON(&e.Entry)} },
		`SELECT l.id, l.at, coalesce(a.name, ''), l.entry FROM log l LEFT JOIN accounts a ON a.id = l.user_id`+c.where()+
			` ORDER BY l.id DESC LIMIT ?`, append(c.args, limit)...)
}

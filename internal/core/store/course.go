package store

import (
	"time"

	"judge/internal/base/message"
)

// Course is the installation's settings.
type Course struct {
	Name, TimeZone, JoinCode string
	Seed                     int64
}

// Course is ErrNotFound in a new database.
func (q Queries) Course() (Course, error) {
	return one(q, func(c *Course) []any { return []any{&c.Name, &c.TimeZone, &c.JoinCode, &c.Seed} },
		`SELECT name, time_zone, join_code, seed FROM course`)
}

// SaveCourse never changes a stored seed.
func (q Queries) SaveCourse(c Course) error {
	return q.exec(`INSERT INTO course VALUES (1, ?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET name = ?1, time_zone = ?2, join_code = ?3`,
		c.Name, c.TimeZone, c.JoinCode, c.Seed)
}

// LogEntry is one recorded change. UserName is empty for a command's.
type LogEntry struct {
	ID       int64
	At       time.Time
	UserName string
	Entry    message.Message
}

// Log records a change.
func (q Queries) Log(when time.Time, userID string, entry message.Message) error {
	return q.exec(`INSERT INTO log (at, user_id, entry) VALUES (?, ?, ?)`, at(when), orNull(userID), asJSON(&entry))
}

// LogEntries lists entries, newest first, from just before the given id or, for 0, from the end.
func (q Queries) LogEntries(before int64, limit int) ([]LogEntry, error) {
	var c conditions
	c.add(before > 0, `l.id < ?`, before)
	return all(q, func(e *LogEntry) []any { return []any{&e.ID, millis{&e.At}, &e.UserName, asJSON(&e.Entry)} },
		`SELECT l.id, l.at, coalesce(u.name, ''), l.entry FROM log l LEFT JOIN users u ON u.id = l.user_id`+c.where()+
			` ORDER BY l.id DESC LIMIT ?`, append(c.args, limit)...)
}

package store

import (
	"time"

	"judge/internal/base/message"
)

// Context names a course of a Platform.
type Context struct {
	PlatformID, DeploymentID, ContextID string
}

// Connection ties a course to a Context.
type Connection struct {
	CourseID int64
	Context
	Title string
	// MembersURL and LineItemsURL are empty if the platform does not offer them. Scopes say what its gradebook allows.
	MembersURL, LineItemsURL string
	Scopes                   []string
	// SyncedAt is when the members and line items were last read, and SyncAt when they are to be read next.
	SyncedAt, SyncAt time.Time
	// Failure is why the last reading failed, and zero if it did not.
	Failure message.Message
	Pause   Pause
}

// Pause is a wait for a platform that takes no grades just now. It is zero once the platform answers.
type Pause struct {
	Until time.Time
	// Count is how many there have been in a row.
	Count int
	Cause message.Message
}

const selectConnections = `SELECT course_id, platform_id, deployment_id, context_id, title, members_url, line_items_url, scopes, synced_at, sync_at, failure,
	paused_until, pauses, pause_cause FROM lti_courses `

func connectionFields(c *Connection) []any {
	return []any{
		&c.CourseID, &c.PlatformID, &c.DeploymentID, &c.ContextID, &c.Title, &c.MembersURL, &c.LineItemsURL, asJSON(&c.Scopes),
		millis{&c.SyncedAt}, millis{&c.SyncAt}, asJSON(&c.Failure), millis{&c.Pause.Until}, &c.Pause.Count, asJSON(&c.Pause.Cause),
	}
}

// Connections lists those of the courses that had not ended by a time.
func (q Queries) Connections(endedAfter time.Time) ([]Connection, error) {
	return all(q, connectionFields, selectConnections+`WHERE course_id IN (SELECT id FROM courses WHERE ended_at IS NULL OR ended_at > ?)`, endedAfter.UnixMilli())
}

// ConnectionTo finds the course that a context is tied to.
func (q Queries) ConnectionTo(c Context) (Connection, error) {
	return one(q, connectionFields, selectConnections+`WHERE platform_id = ? AND deployment_id = ? AND context_id = ?`, c.PlatformID, c.DeploymentID, c.ContextID)
}

// Connection finds the course's own.
func (q CourseQueries) Connection() (Connection, error) {
	return one(q.Queries, connectionFields, selectConnections+`WHERE course_id = ?`, q.courseID)
}

// SaveConnection connects the course, or changes all but the Context of its connection.
func (q CourseQueries) SaveConnection(c Connection) error {
	return q.exec(`INSERT INTO lti_courses (course_id, platform_id, deployment_id, context_id, title, members_url, line_items_url, scopes, synced_at, sync_at, failure,
		paused_until, pauses, pause_cause) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14) ON CONFLICT (course_id) DO UPDATE
		SET title = ?5, members_url = ?6, line_items_url = ?7, scopes = ?8, synced_at = ?9, sync_at = ?10, failure = ?11, paused_until = ?12, pauses = ?13, pause_cause = ?14`,
		q.courseID, c.PlatformID, c.DeploymentID, c.ContextID, c.Title, c.MembersURL, c.LineItemsURL, asJSON(&c.Scopes), at(c.SyncedAt), at(c.SyncAt), asJSON(&c.Failure),
		at(c.Pause.Until), c.Pause.Count, asJSON(&c.Pause.Cause))
}

// Disconnect deletes the course's connection, with its members, line items and scores.
func (q CourseQueries) Disconnect() error {
	return q.exec(`DELETE FROM lti_courses WHERE course_id = ?`, q.courseID)
}

// Member is what a platform last said of someone in the course.
type Member struct {
	// Subject is the platform's id for them.
	Subject, UserID string
	Role            Role
	// ListedAs is the role that a roster last gave, and empty if none has.
	ListedAs Role
	// SetHere means that an instructor had set their role here when the platform lowered Role. The two roles may agree
	// since, and the platform may still not raise it.
	SetHere bool
	Active  bool
}

const selectMembers = `SELECT subject, user_id, role, listed_as, set_here, active FROM lti_members WHERE course_id = ? `

func memberFields(m *Member) []any {
	return []any{&m.Subject, &m.UserID, &m.Role, &m.ListedAs, &m.SetHere, &m.Active}
}

// ActiveMembers lists those who are active both on the platform and here.
func (q CourseQueries) ActiveMembers() ([]Member, error) {
	return all(q.Queries, memberFields, selectMembers+`AND active AND user_id IN (SELECT user_id FROM enrolments WHERE course_id = ?1 AND active)`, q.courseID)
}

// Member finds one by the id of their account.
func (q CourseQueries) Member(userID string) (Member, error) {
	return one(q.Queries, memberFields, selectMembers+`AND user_id = ?`, q.courseID, userID)
}

// SaveMember adds or changes one, who must be enrolled. Another account that had the subject stops being a member.
func (q CourseQueries) SaveMember(m Member) error {
	return q.exec(`INSERT OR REPLACE INTO lti_members (course_id, subject, user_id, role, listed_as, set_here, active) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		q.courseID, m.Subject, m.UserID, m.Role, m.ListedAs, m.SetHere, m.Active)
}

// CountInstructors counts the course's active ones.
func (q CourseQueries) CountInstructors() (int, error) {
	return value[int](q.Queries, `SELECT count(*) FROM (`+activeInstructors+` AND course_id = ?)`, q.courseID)
}

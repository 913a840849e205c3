package store

import "time"

// Announcement is what a member of staff told those who work on an assignment.
type Announcement struct {
	ID           int64
	AssignmentID string
	// SectionID and SectionName are empty if it is for everyone.
	SectionID, SectionName string
	// AuthorID and AuthorName are empty in a list for students.
	AuthorID, AuthorName string
	At                   time.Time
	Text                 string
}

// Announcements lists all of an assignment's, newest first.
func (q CourseQueries) Announcements(assignmentID string) ([]Announcement, error) {
	return all(q.Queries, func(n *Announcement) []any { return append(announcementFields(n), &n.AuthorID, &n.AuthorName) },
		announcementColumns+`, u.id, iif(u.full_name = '', u.name, u.full_name)`+announcementTables+` JOIN accounts u ON u.id = n.user_id
		WHERE a.course_id = ? AND a.id = ? ORDER BY n.id DESC`, q.courseID, assignmentID)
}

// AnnouncementsTo lists the newest of those that a student in a section, or in none, is to read.
func (q CourseQueries) AnnouncementsTo(sectionID, assignmentID string, limit int) ([]Announcement, error) {
	return all(q.Queries, announcementFields, announcementColumns+announcementTables+`
		WHERE a.course_id = ? AND a.id = ? AND (n.section_id IS NULL OR n.section_id = ?) ORDER BY n.id DESC LIMIT ?`, q.courseID, assignmentID, sectionID, limit)
}

const (
	announcementColumns = `SELECT n.id, n.assignment_id, coalesce(s.id, ''), coalesce(s.name, ''), n.at, n.text`
	announcementTables  = ` FROM announcements n JOIN assignments a ON a.id = n.assignment_id LEFT JOIN sections s ON s.id = n.section_id`
)

func announcementFields(n *Announcement) []any {
	return []any{&n.ID, &n.AssignmentID, &n.SectionID, &n.SectionName, millis{&n.At}, &n.Text}
}

// HasExamsOrAnnouncements reports whether the course has any of either.
func (q CourseQueries) HasExamsOrAnnouncements() (bool, error) {
	return value[bool](q.Queries, `SELECT EXISTS (SELECT 1 FROM assignments a WHERE course_id = ? AND
		(EXISTS (SELECT 1 FROM exams WHERE assignment_id = a.id) OR EXISTS (SELECT 1 FROM announcements WHERE assignment_id = a.id)))`, q.courseID)
}

// AddAnnouncement stores one, and returns its id.
func (q Queries) AddAnnouncement(n Announcement) (int64, error) {
	return value[int64](q, `INSERT INTO announcements (assignment_id, section_id, user_id, at, text) VALUES (?, ?, ?, ?, ?) RETURNING id`,
		n.AssignmentID, orNull(n.SectionID), n.AuthorID, at(n.At), n.Text)
}

// DeleteAnnouncement deletes one. Its id is never used again.
func (q Queries) DeleteAnnouncement(id int64) error {
	return q.exec(`DELETE FROM announcements WHERE id = ?`, id)
}

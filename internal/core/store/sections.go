package store

import "errors"

// Section is a part of a course's class, which can have its own dates.
type Section struct {
	ID, Name string
	// OriginalName is what it was called before it was first renamed, and empty until then.
	OriginalName string
}

// IsCalled reports whether a request that names a section, by its id or its name, means this one.
func (s Section) IsCalled(idOrName string) bool { return s.ID == idOrName || s.Name == idOrName }

// Sections lists the course's sections by name, with "2" before "10".
func (q CourseQueries) Sections() ([]Section, error) {
	sections, err := all(q.Queries, func(s *Section) []any { return []any{&s.ID, &s.Name, &s.OriginalName} },
		`SELECT id, name, original_name FROM sections WHERE course_id = ?`, q.courseID)
	if len(sections) > 1 {
		collator := newCollator()
		sortByKey(sections, func(s Section) string { return collator.key(s.Name) + s.Name })
	}
	return sections, err
}

// SaveSection adds a section, or renames it.
func (q CourseQueries) SaveSection(s Section) error {
	return q.exec(`INSERT INTO sections (id, course_id, name, original_name) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (id) DO UPDATE SET name = ?3, original_name = ?4 WHERE course_id = ?2`, s.ID, q.courseID, s.Name, s.OriginalName)
}

// DeleteSection also deletes its dates and announcements, and leaves its members in no section.
func (q CourseQueries) DeleteSection(id string) error {
	return errors.Join(
		q.exec(`UPDATE enrolments SET section_id = NULL WHERE course_id = ? AND section_id = ?`, q.courseID, id),
		q.exec(`DELETE FROM sections WHERE course_id = ? AND id = ?`, q.courseID, id))
}

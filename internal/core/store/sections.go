package store

// Section is a part of a course's class, which can have its own dates.
type Section struct {
	ID, Name string
}

// Sections lists the course's sections, by name.
func (q CourseQueries) Sections() ([]Section, error) {
	return all(q.Queries, func(s *Section) []any { return []any{&s.ID, &s.Name} }, `SELECT id, name FROM sections WHERE course_id = ? ORDER BY name`, q.courseID)
}

// SaveSection adds a section, or renames it.
func (q CourseQueries) SaveSection(s Section) error {
	return q.exec(`INSERT INTO sections (id, course_id, name) VALUES (?1, ?2, ?3) ON CONFLICT (id) DO UPDATE SET name = ?3 WHERE course_id = ?2`, s.ID, q.courseID, s.Name)
}

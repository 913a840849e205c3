package store

import "time"

// FirstCourse is the id of the course that an installation starts with.
const FirstCourse = 1

// CourseQueries are Queries with further ones that see only one course.
type CourseQueries struct {
	Queries
	courseID int64
}

// In narrows the queries to a course, in the same transaction.
func (q Queries) In(courseID int64) CourseQueries { return CourseQueries{q, courseID} }

// Course is a course's settings.
type Course struct {
	ID                       int64
	Name, TimeZone, JoinCode string
	Seed                     int64
	// EndedAt is zero unless the course has ended, and so is read-only.
	EndedAt time.Time
}

const selectCourses = `SELECT id, name, time_zone, join_code, seed, ended_at FROM courses `

func courseFields(c *Course) []any {
	return []any{&c.ID, &c.Name, &c.TimeZone, &c.JoinCode, &c.Seed, millis{&c.EndedAt}}
}

// Courses lists them, oldest first. A new database has none.
func (q Queries) Courses() ([]Course, error) {
	return all(q, courseFields, selectCourses+`ORDER BY id`)
}

// AddCourse stores a course and returns the id that it gets, which no course has ever had.
func (q Queries) AddCourse(c Course) (int64, error) {
	return value[int64](q, `INSERT INTO courses (id, name, time_zone, join_code, seed)
		SELECT 1 + coalesce(max(id), 0), ?, ?, ?, ? FROM (SELECT id FROM courses UNION ALL SELECT id FROM erased_courses) RETURNING id`,
		c.Name, c.TimeZone, c.JoinCode, c.Seed)
}

// Course reads the course's settings.
func (q CourseQueries) Course() (Course, error) {
	return one(q.Queries, courseFields, selectCourses+`WHERE id = ?`, q.courseID)
}

// SaveCourse changes the course's name, zone and join code.
func (q CourseQueries) SaveCourse(c Course) error {
	return q.exec(`UPDATE courses SET name = ?, time_zone = ?, join_code = ? WHERE id = ?`, c.Name, c.TimeZone, c.JoinCode, q.courseID)
}

// SetEnded ends the course or, with the zero time, reopens it.
func (q CourseQueries) SetEnded(when time.Time) error {
	return q.exec(`UPDATE courses SET ended_at = ? WHERE id = ?`, at(when), q.courseID)
}

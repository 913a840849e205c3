package store

import "time"

// Role says what a user may do in a course.
type Role string

// The roles. An Assistant sees what an Instructor does, and can announce, comment, mark where a rubric allows it,
// and check for similar code.
const (
	Student    Role = "student"
	Assistant  Role = "assistant"
	Instructor Role = "instructor"
)

// Enrolment is an account's place in one course.
type Enrolment struct {
	CourseID int64
	Role     Role
	// SectionID is empty for someone in no section.
	SectionID string
	Active    bool
}

// IsIn reports whether a list that is narrowed to a section has this person. An empty id narrows nothing.
func (e Enrolment) IsIn(sectionID string) bool { return sectionID == "" || e.SectionID == sectionID }

// User is an account with its enrolment in one course.
type User struct {
	Account
	Enrolment
}

const selectUsers = `SELECT ` + accountColumns + `, e.course_id, e.role, coalesce(e.section_id, ''), e.active
	FROM enrolments e JOIN accounts a ON a.id = e.user_id `

func userFields(u *User) []any {
	return append(accountFields(&u.Account), &u.CourseID, &u.Role, &u.SectionID, &u.Active)
}

// User finds one of the course's users by id.
func (q CourseQueries) User(id string) (User, error) {
	return one(q.Queries, userFields, selectUsers+`WHERE e.course_id = ? AND e.user_id = ?`, q.courseID, id)
}

// Users lists everyone in the course, by sign-in name.
func (q CourseQueries) Users() ([]User, error) {
	return all(q.Queries, userFields, selectUsers+`WHERE e.course_id = ? ORDER BY a.name`, q.courseID)
}

// ActiveStudents lists the course's active students, by sign-in name.
func (q CourseQueries) ActiveStudents() ([]User, error) {
	return all(q.Queries, userFields, selectUsers+`WHERE e.course_id = ? AND e.role = 'student' AND e.active ORDER BY a.name`, q.courseID)
}

// AccountsOutside lists the accounts that are not in the course, by sign-in name.
func (q CourseQueries) AccountsOutside() ([]Account, error) {
	return all(q.Queries, accountFields, `SELECT `+accountColumns+` FROM accounts a
		WHERE NOT EXISTS (SELECT 1 FROM enrolments WHERE course_id = ? AND user_id = a.id) ORDER BY a.name`, q.courseID)
}

// SaveUser adds or changes an account and its enrolment in the course. It ignores the user's CourseID.
func (q CourseQueries) SaveUser(u User, now time.Time) error {
	if err := q.SaveAccount(u.Account); err != nil {
		return err
	}
	return q.exec(`INSERT INTO enrolments (course_id, user_id, role, section_id, active, created_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
		ON CONFLICT DO UPDATE SET role = ?3, section_id = ?4, active = ?5`, q.courseID, u.ID, u.Role, orNull(u.SectionID), u.Active, at(now))
}

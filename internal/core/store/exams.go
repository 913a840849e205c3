package store

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"time"

	"judge/internal/value/marking"
)

// Ranking is how a scoreboard orders students.
type Ranking string

// The rankings.
const (
	NoScoreboard Ranking = ""
	ByPoints     Ranking = "points"
	ByICPC       Ranking = "icpc"
)

// Exam is what makes an assignment timed. The assignment's opening and deadline are its window.
type Exam struct {
	// Minutes is how long a student has once they start. With 0 they have until the window ends.
	Minutes int
	// AccessCode is empty if none is needed.
	AccessCode string
	// Addresses are the room's. With none, the exam can be taken from anywhere.
	Addresses []netip.Prefix
	// HoldsFeedback gives students only verdicts until the exam has ended for everyone.
	HoldsFeedback bool
	Ranking       Ranking
	// FreezeMinutes is how long before the end the scoreboard stops showing results, until it is Revealed.
	FreezeMinutes int
	Revealed      bool
}

// Admits reports whether the exam may be taken from an address.
func (e Exam) Admits(address netip.Addr) bool {
	return len(e.Addresses) == 0 || slices.ContainsFunc(e.Addresses, func(room netip.Prefix) bool { return room.Contains(address) })
}

// AddressList writes the Addresses as an instructor types them.
func (e Exam) AddressList() string {
	var list []string
	for _, room := range e.Addresses {
		if room.IsSingleIP() {
			list = append(list, room.Addr().String())
		} else {
			list = append(list, room.String())
		}
	}
	return strings.Join(list, ", ")
}

const examAsJSON = `json_object('Minutes', minutes, 'AccessCode', access_code, 'Addresses', json(addresses), 'Ranking', ranking,
	'HoldsFeedback', json(iif(holds_feedback, 'true', 'false')), 'FreezeMinutes', freeze_minutes, 'Revealed', json(iif(revealed, 'true', 'false')))`

// saveExam leaves Revealed alone. It keeps the sittings of an assignment that stops being timed, so that this can be undone.
func (q CourseQueries) saveExam(a Assignment) error {
	e := a.Exam
	if e == nil {
		return q.exec(`DELETE FROM exams WHERE assignment_id = ?`, a.ID)
	}
	return q.exec(`INSERT INTO exams (assignment_id, minutes, access_code, addresses, holds_feedback, ranking, freeze_minutes)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE
		SET minutes = ?2, access_code = ?3, addresses = ?4, holds_feedback = ?5, ranking = ?6, freeze_minutes = ?7`,
		a.ID, e.Minutes, e.AccessCode, asJSON(&e.Addresses), e.HoldsFeedback, e.Ranking, e.FreezeMinutes)
}

// SetExtraMinutes gives a user more time in an exam, or with 0 takes it away.
func (q Queries) SetExtraMinutes(assignmentID, userID string, minutes int) error {
	if minutes == 0 {
		return q.exec(`DELETE FROM extra_times WHERE assignment_id = ? AND user_id = ?`, assignmentID, userID)
	}
	return q.exec(`INSERT OR REPLACE INTO extra_times (assignment_id, user_id, minutes) VALUES (?, ?, ?)`, assignmentID, userID, minutes)
}

// Sitting is a student's go at an exam.
type Sitting struct {
	AssignmentID, UserID string
	// SectionID is the one in whose window they started.
	SectionID string
	// Started is zero while they may start afresh, and Finished unless they ended it before their time ran out.
	FirstStarted, Started, Finished time.Time
}

// ofCourse and withOwnTimes are parts of a query whose ?1 is the course. The second holds for user ?2, and for everyone
// with an extension or extra time, on whom the end of an exam depends.
const (
	ofCourse     = `assignment_id IN (SELECT id FROM assignments WHERE course_id = ?1)`
	withOwnTimes = `user_id IN (SELECT ?2 UNION SELECT user_id FROM extensions WHERE ` + ofCourse + ` UNION SELECT user_id FROM extra_times WHERE ` + ofCourse + `)`
)

// Sittings lists those of one user and of everyone with an extension or extra time. If userID is empty, it lists all.
func (q CourseQueries) Sittings(userID string) ([]Sitting, error) {
	var c conditions
	c.add(true, ofCourse, q.courseID)
	c.add(userID != "", withOwnTimes, userID)
	return all(q.Queries, func(s *Sitting) []any {
		return []any{&s.AssignmentID, &s.UserID, &s.SectionID, millis{&s.FirstStarted}, millis{&s.Started}, millis{&s.Finished}}
	},
		`SELECT assignment_id, user_id, section_id, first_started_at, started_at, finished_at FROM sittings`+c.where(), c.args...)
}

// CoursesWithSittings lists the ids of those in which a user has started an exam, and not finished it early.
func (q Queries) CoursesWithSittings(userID string) ([]int64, error) {
	return all(q, itself[int64], `SELECT DISTINCT course_id FROM sittings JOIN assignments ON id = assignment_id WHERE user_id = ? AND finished_at IS NULL`, userID)
}

// SaveSitting adds or changes a sitting. A zero FirstStarted is its Started.
func (q Queries) SaveSitting(s Sitting) error {
	return q.exec(`INSERT OR REPLACE INTO sittings (assignment_id, user_id, section_id, first_started_at, started_at, finished_at) VALUES (?, ?, ?, ?, ?, ?)`,
		s.AssignmentID, s.UserID, s.SectionID, at(cmp.Or(s.FirstStarted, s.Started)), at(s.Started), at(s.Finished))
}

// SectionsOf gives the section of one user and of everyone with an extension or extra time, by user id. If userID is
// empty, it gives everyone's.
func (q CourseQueries) SectionsOf(userID string) (map[string]string, error) {
	var c conditions
	c.add(true, `course_id = ?1 AND section_id IS NOT NULL`, q.courseID)
	c.add(userID != "", withOwnTimes, userID)
	return one(q.Queries, func(sections *map[string]string) []any { return []any{asJSON(sections)} },
		`SELECT json_group_object(user_id, section_id) FROM enrolments`+c.where(), c.args...)
}

// Outages lists those that ended after a time, oldest first.
func (q Queries) Outages(after time.Time) ([]marking.Outage, error) {
	return all(q, func(o *marking.Outage) []any { return []any{millis{&o.Began}, millis{&o.Ended}} },
		`SELECT began_at, ended_at FROM outages WHERE ended_at > ? ORDER BY began_at`, at(after))
}

// AddOutage records one, unless there is no exam for it to matter to.
func (q Queries) AddOutage(o marking.Outage) error {
	return q.exec(`INSERT OR REPLACE INTO outages (began_at, ended_at) SELECT ?, ? WHERE EXISTS (SELECT 1 FROM exams)`, at(o.Began), at(o.Ended))
}

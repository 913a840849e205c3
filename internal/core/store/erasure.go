package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"
)

// onlyHere selects the ids of the accounts that are in course ?1 and in no other.
const onlyHere = `SELECT user_id FROM enrolments WHERE course_id = ?1 EXCEPT SELECT user_id FROM enrolments WHERE course_id != ?1`

// Holdings counts what a course has, for someone who is about to end or erase it.
type Holdings struct {
	// Waiting are those of the Submissions that have no verdict yet.
	Submissions, Waiting int
	// SoleAccounts are those that are in no other course.
	SoleAccounts int
	// OwnProblems are those that no other course has. LentProblems are the others that it owns.
	OwnProblems, LentProblems int
}

// Holdings does not count the given user among the SoleAccounts.
func (q CourseQueries) Holdings(userID string) (Holdings, error) {
	const owned = `SELECT count(*) FROM problems WHERE owner_id = ?1 AND id `
	const elsewhere = `IN (SELECT problem_id FROM course_problems WHERE course_id != ?1)`
	return one(q.Queries, func(h *Holdings) []any {
		return []any{&h.Submissions, &h.Waiting, &h.SoleAccounts, &h.OwnProblems, &h.LentProblems}
	}, `SELECT count(*), count(*) FILTER (WHERE g.verdict = ''), (SELECT count(*) FROM (`+onlyHere+`) WHERE user_id != ?2),
		(`+owned+`NOT `+elsewhere+`), (`+owned+elsewhere+`)
		FROM submissions s JOIN gradings g ON g.id = s.grading_id WHERE s.course_id = ?1`, q.courseID, userID)
}

// AdministratorOnlyHere finds an administrator who teaches the course and no other, and so would stop being one without it.
func (q CourseQueries) AdministratorOnlyHere() (Account, error) {
	return one(q.Queries, accountFields, `SELECT `+accountColumns+` FROM accounts a WHERE administrator
		AND id NOT IN (`+activeInstructors+` AND course_id != ?1)`, q.courseID)
}

// Erase deletes the course and all that is its own, with the accounts that are in no other. A problem that other courses
// have passes to the oldest of them, preferring one that has not ended. Call Store.Scrub after the commit.
func (q CourseQueries) Erase(now time.Time) error {
	accounts, err := all(q.Queries, itself[string], onlyHere, q.courseID)
	if err != nil {
		return err
	}
	// Without these indexes, deleting each grading would read every submission and grading to look for references to it.
	if err := q.exec(`CREATE INDEX erasing_submissions ON submissions (grading_id); CREATE INDEX erasing_gradings ON gradings (replaced_id)`); err != nil {
		return err
	}
	if err := q.deleteWork(`course_id = ?`, q.courseID); err != nil {
		return err
	}
	if err := q.eraseCourseRows(); err != nil {
		return err
	}
	if err := q.eraseAccounts(accounts); err != nil {
		return err
	}
	return errors.Join(q.exec(`DROP INDEX erasing_submissions; DROP INDEX erasing_gradings`), q.deleteUnheldProblems(),
		q.exec(`DELETE FROM courses WHERE id = ?`, q.courseID), q.exec(`INSERT INTO erased_courses (id, erased_at) VALUES (?, ?)`, q.courseID, at(now)))
}

// eraseCourseRows leaves it to the schema to delete what hangs on an assignment or a section, such as rubrics.
func (q CourseQueries) eraseCourseRows() error {
	return q.execEach([]string{
		`DELETE FROM drafts WHERE course_id = ?1`,
		`DELETE FROM overrides WHERE course_id = ?1`,
		`DELETE FROM assignments WHERE course_id = ?1`,
		`DELETE FROM log WHERE course_id = ?1`,
		`DELETE FROM tokens WHERE kind = 'api' AND course_id = ?1`,
		`DELETE FROM enrolments WHERE course_id = ?1`,
		`DELETE FROM sections WHERE course_id = ?1`,
		`DELETE FROM course_problems WHERE course_id = ?1`,
		`DELETE FROM problem_offers WHERE problem_id IN (SELECT id FROM problems WHERE owner_id = ?1)`,
		`UPDATE problems SET owner_id = coalesce((SELECT c.id FROM course_problems h JOIN courses c ON c.id = h.course_id
			WHERE h.problem_id = problems.id ORDER BY c.ended_at IS NOT NULL, c.id), owner_id) WHERE owner_id = ?1`,
	}, q.courseID)
}

func (q Queries) eraseAccounts(ids []string) error {
	const listed = ` IN (SELECT value FROM json_each(?))`
	return q.execEach([]string{
		`DELETE FROM tokens WHERE user_id` + listed,
		`DELETE FROM identities WHERE user_id` + listed,
		`DELETE FROM revisions WHERE user_id` + listed,
		`DELETE FROM problem_offers WHERE user_id` + listed,
		`DELETE FROM accounts WHERE id` + listed,
	}, asJSON(&ids))
}

// Scrub removes what is left in the data folder of a course that was erased. SQLite keeps deleted rows in free pages and
// in its log, so the database is rewritten, which needs free space of twice its size. Writers wait meanwhile.
func (s *Store) Scrub(ctx context.Context) error {
	q := Queries{ctx: context.WithoutCancel(ctx), db: s.writer}
	if err := q.removeUpgradeCopies(); err != nil {
		return err
	}
	if err := q.exec(`VACUUM`); err != nil {
		return err
	}
	busy, err := one(q, func(busy *bool) []any { return []any{busy, new(int), new(int)} }, `PRAGMA wal_checkpoint(TRUNCATE)`)
	if err == nil && busy {
		return errors.New("a long read, such as a backup, keeps the database's log from being emptied")
	}
	return err
}

// firstFormatWithManyCourses is the first in which a second course could be made.
const firstFormatWithManyCourses = 6

// removeUpgradeCopies removes the copies that Upgrade kept of a database that had only its first course, once that is erased.
func (q Queries) removeUpgradeCopies() error {
	if erased, err := value[bool](q, `SELECT EXISTS (SELECT 1 FROM erased_courses WHERE id = ?)`, FirstCourse); err != nil || !erased {
		return err
	}
	path, err := value[string](q, `SELECT file FROM pragma_database_list WHERE name = 'main'`)
	for format := 1; format < firstFormatWithManyCourses && err == nil; format++ {
		if err = os.Remove(copyPath(path, format)); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	return err
}

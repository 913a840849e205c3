// Package review is marking by hand: rubrics, manual marks, comments on code, and requests for a regrade.
//
// A rubric belongs to a problem in an assignment. A manual mark belongs to one student under it, and names the submission
// that was read, so that a later one never takes it over unseen. It stores the items that were chosen and no points:
// package marking works those out, here and in the gradebook alike. Comments belong to a submission and need no rubric.
// Students see neither until it is released.
package review

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db         access.Database
	problems   *problemset.Finder
	readers    readers
	codeOrders *codeOrders
}

// New connects a Service.
func New(db access.Database, problems *problemset.Finder) *Service {
	return &Service{db: db, problems: problems, codeOrders: newCodeOrders()}
}

// Task is a problem in an assignment, as something to mark.
type Task struct {
	store.RubricKey
	AssignmentTitle, ProblemTitle string
	// Automatic are the points that the problem's tests give.
	Automatic float64
	// Rubric is nil until an instructor has made one.
	Rubric *store.Rubric

	assignment store.Assignment
	syllabus   problemset.Syllabus
	// seed is the course's.
	seed int64
}

// readTask knows the deadlines of one user, or of problemset.Everyone. It does not check the actor.
func readTask(q store.CourseQueries, key store.RubricKey, userID string) (t Task, err error) {
	if t.syllabus, err = problemset.ReadSyllabus(q, userID); err != nil {
		return t, err
	}
	if t.assignment, err = t.syllabus.Find(key.AssignmentID); err != nil || !t.assignment.Has(key.ProblemID) {
		return t, store.ErrNotFound
	}
	p, problemErr := q.Problem(key.ProblemID)
	course, courseErr := q.Course()
	t.RubricKey, t.AssignmentTitle, t.ProblemTitle, t.Automatic, t.seed = key, t.assignment.Title, p.Title, t.assignment.PointsFor(p.ID), course.Seed
	t.Rubric, err = q.Rubric(key)
	return t, cmp.Or(problemErr, courseErr, err)
}

// readMarkedTask is readTask for a use case that needs the rubric.
func readMarkedTask(q store.CourseQueries, key store.RubricKey, userID string) (Task, error) {
	t, err := readTask(q, key, userID)
	if err == nil && t.Rubric == nil {
		err = store.ErrNotFound
	}
	return t, err
}

// Anonymous reports whether markers are shown no names.
func (t Task) Anonymous() bool { return t.Rubric != nil && t.Rubric.Anonymous }

// MayMark reports whether a member of staff may save marks, and answer requests for a regrade.
func (t Task) MayMark(user store.User) bool {
	return user.Active && (user.Role == store.Instructor || user.Role == store.Assistant && (t.Rubric == nil || t.Rubric.AssistantsMark))
}

// result works out a student's manual points. Their submissions are those to this task, newest first.
func (t Task) result(userID string, mark store.ManualMark, submissions []store.Submission) marking.ManualResult {
	return t.Rubric.Result(mark.ManualMark, store.AttemptsForMarking(submissions), *t.syllabus.DeadlinesFor(&t.assignment, userID), t.syllabus.Zone)
}

// nameOf is what markers call a student: their name or, if the rubric is anonymous, a code. The code differs from one
// problem to the next, so that learning it once gives nothing else away.
func (t Task) nameOf(student store.Account) message.Message {
	if !t.Anonymous() {
		return message.New("text", "Text", student.DisplayName())
	}
	sum := sha256.Sum256(fmt.Append(nil, t.seed, t.For(student.ID)))
	return message.New("review.alias", "Code", base32.StdEncoding.EncodeToString(sum[:])[:6])
}

// entry is one for the log, about this task.
func (t Task) entry(id string, namesAndValues ...any) message.Message {
	return message.New(id, append(namesAndValues, "Problem", t.ProblemID, "Title", t.AssignmentTitle)...)
}

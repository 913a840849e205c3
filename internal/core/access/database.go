package access

import (
	"context"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// Database is the store as services use it: with the judge's clock, and narrowed to an actor's course.
type Database struct {
	*store.Store
	Now func() time.Time
	// CompareGrades works out the gradebook under each of two views of a course, and gives the difference, with what it
	// does to the exams that are running now.
	CompareGrades func(before, after store.CourseQueries, now time.Time) (marking.Moves, error)
}

// ReadAs gives queries that see only the actor's course. It does not check the actor's role.
func (d Database) ReadAs(ctx context.Context, actor Actor) store.CourseQueries {
	return d.Read(ctx).In(actor.CourseID)
}

// WriteAs runs one transaction in the actor's course, unless that has ended. It does not check the actor's role.
func (d Database) WriteAs(ctx context.Context, actor Actor, change func(store.CourseQueries) error) error {
	return d.Write(ctx, func(all store.Queries) error {
		q := all.In(actor.CourseID)
		if err := MustBeRunning(q); err != nil {
			return err
		}
		return change(q)
	})
}

// MustBeRunning refuses, with a message.Message, a course that has ended.
func MustBeRunning(q store.CourseQueries) error {
	course, err := q.Course()
	if err == nil && !course.EndedAt.IsZero() {
		return message.New("course.read-only")
	}
	return err
}

// Change is WriteAs for what only an instructor may do. If change returns an entry, that goes into the course's log in
// the same transaction. A change that moves anyone's points is undone with GradesWouldMove, unless the context has
// consent to those moves.
func (d Database) Change(ctx context.Context, actor Actor, change func(store.CourseQueries) (message.Message, error)) error {
	if err := actor.MustTeach(); err != nil {
		return err
	}
	return d.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		entry, err := change(q)
		if err == nil {
			err = d.settleMoves(ctx, q, actor)
		}
		if err != nil || entry.IsZero() {
			return err
		}
		return d.Log(q, actor, entry)
	})
}

// Log adds an entry to the course's log, for a Change that has more than one.
func (d Database) Log(q store.CourseQueries, actor Actor, entry message.Message) error {
	return q.Log(d.Now(), actor.ID, entry)
}

package course

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

// Assignment finds an assignment, with its extensions.
func (svc *Service) Assignment(ctx context.Context, actor access.Actor, id string) (store.Assignment, error) {
	if err := actor.MustSeeAll(); err != nil {
		return store.Assignment{}, err
	}
	s, err := problemset.ReadSyllabus(svc.db.ReadAs(ctx, actor), actor.ID)
	if err != nil {
		return store.Assignment{}, err
	}
	return s.Find(id)
}

// SaveAssignment changes an assignment or, if its ID is empty, adds it. It returns the id. A zero Closes is the deadline
// itself. A section's dates may be incomplete, as CompleteDates says.
func (svc *Service) SaveAssignment(ctx context.Context, actor access.Actor, assignment store.Assignment) (string, error) {
	err := svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		change := assignmentChange{q: q}
		if change.syllabus, err = problemset.ReadSyllabus(q, actor.ID); err != nil {
			return entry, err
		}
		if assignment.ID == "" {
			assignment.ID = uuid.NewString()
		} else if change.before, err = change.syllabus.Find(assignment.ID); err != nil {
			return entry, err
		}
		if change.after, err = tidyAssignment(assignment, change.syllabus.Zone); err != nil {
			return entry, err
		}
		if err := svc.checkAssignment(change); err != nil {
			return entry, err
		}
		err = errors.Join(svc.prepareProblems(actor, change), q.SaveAssignment(change.after), svc.logTiming(actor, change))
		return assignmentEntry(change.after, change.syllabus.Zone), err
	})
	return assignment.ID, err
}

// DeleteAssignment deletes an assignment with its extensions and overrides. Its submissions become practice.
func (svc *Service) DeleteAssignment(ctx context.Context, actor access.Actor, id string) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		change := assignmentChange{q: q, after: store.Assignment{ID: id}}
		if change.syllabus, err = problemset.ReadSyllabus(q, actor.ID); err != nil {
			return entry, err
		}
		if change.before, err = change.syllabus.Find(id); err != nil {
			return entry, err
		}
		return message.New("log.assignment-deleted", "Title", change.before.Title), errors.Join(svc.prepareProblems(actor, change), q.DeleteAssignment(change.before))
	})
}

// Extend gives one student a later deadline, or takes it away if due is zero. In an exam it moves the end of their window.
func (svc *Service) Extend(ctx context.Context, actor access.Actor, assignmentID, userID string, due time.Time) error {
	assignment, err := svc.Assignment(ctx, actor, assignmentID)
	if err != nil {
		return err
	}
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		user, err := q.User(userID)
		if err != nil {
			return entry, message.New("assignment.choose-student")
		}
		entry = message.New("log.extension-removed", "Title", assignment.Title, "Name", user.Name)
		if !due.IsZero() {
			if !due.After(assignment.DeadlinesOf(user.SectionID).Due) {
				return entry, message.New("assignment.bad-extension")
			}
			entry = message.New("log.extension", "Title", assignment.Title, "Name", user.Name, "Due", due.Format(problemset.ClockLayout))
		}
		return entry, q.SetExtension(assignmentID, userID, due)
	})
}

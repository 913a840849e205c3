package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

const (
	maxAttemptLimit = 1000
	maxLateDays     = 366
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
// itself. If confirmed, it may move anyone's points.
func (svc *Service) SaveAssignment(ctx context.Context, actor access.Actor, assignment store.Assignment, confirmed bool) (string, error) {
	if confirmed {
		ctx = access.WithConsent(ctx, access.ToAnyMoves)
	}
	if assignment.Closes.IsZero() {
		assignment.Closes = assignment.Due
	}
	err := svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		s, err := problemset.ReadSyllabus(q, problemset.Everyone)
		if err != nil {
			return entry, err
		}
		var before store.Assignment
		if assignment.ID == "" {
			assignment.ID = uuid.NewString()
		} else if before, err = s.Find(assignment.ID); err != nil {
			return entry, err
		}
		if assignment.Title, err = shorttext.OneLine(assignment.Title, "name", problem.MaxNameLength); err != nil {
			return entry, err
		}
		if err := svc.checkAssignment(q, assignment); err != nil {
			return entry, err
		}
		change := assignmentChange{q: q, syllabus: s, before: before, after: assignment}
		return assignmentEntry(assignment, s.Zone), errors.Join(svc.prepareProblems(actor, change), q.SaveAssignment(assignment))
	})
	return assignment.ID, err
}

func assignmentEntry(a store.Assignment, zone *time.Location) message.Message {
	var problems []string
	for _, p := range a.Problems {
		problems = append(problems, fmt.Sprintf("%s (%v)", p.ProblemID, p.Points))
	}
	when := func(t time.Time) string { return t.In(zone).Format(problemset.ClockLayout) }
	return message.New("log.assignment", "Title", a.Title, "Problems", strings.Join(problems, ", "), "Percent", a.PenaltyPercent,
		"Opens", when(a.Opens), "Due", when(a.Due), "Closes", when(a.Closes),
		"Attempts", cmp.Or(strings.TrimLeft(fmt.Sprint(a.MaxAttempts), "0"), "∞"), "Languages", cmp.Or(strings.Join(a.Languages, ", "), "*"))
}

func (svc *Service) checkAssignment(q store.CourseQueries, assignment store.Assignment) error {
	switch {
	case assignment.Title == "" || len(assignment.Problems) == 0:
		return message.New("assignment.incomplete")
	case assignment.Opens.IsZero() || !assignment.Opens.Before(assignment.Due) || assignment.Closes.Before(assignment.Due) ||
		assignment.Closes.After(assignment.Due.AddDate(0, 0, maxLateDays)):
		return message.New("assignment.bad-times")
	case !(assignment.PenaltyPercent >= 0 && assignment.PenaltyPercent <= 100):
		return message.New("assignment.bad-penalty")
	case assignment.MaxAttempts < 0 || assignment.MaxAttempts > maxAttemptLimit:
		return message.New("assignment.bad-attempts", "Max", maxAttemptLimit)
	}
	for _, id := range assignment.Languages {
		if known := svc.runners.Languages().IDs(); !slices.Contains(known, id) {
			return message.New("source.unknown-language", "Language", id, "Offered", strings.Join(known, ", "))
		}
	}
	for _, p := range assignment.Problems {
		if _, err := q.Problem(p.ProblemID); err != nil {
			return err
		}
		if !(p.Points >= 0 && p.Points <= problemset.MaxPoints) {
			return message.New("settings.bad-points", "Max", problemset.MaxPoints)
		}
	}
	return nil
}

// DeleteAssignment deletes an assignment with its extensions and overrides. Its submissions become practice.
func (svc *Service) DeleteAssignment(ctx context.Context, actor access.Actor, id string) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		change := assignmentChange{q: q, after: store.Assignment{ID: id}}
		if change.syllabus, err = problemset.ReadSyllabus(q, problemset.Everyone); err != nil {
			return entry, err
		}
		if change.before, err = change.syllabus.Find(id); err != nil {
			return entry, err
		}
		return message.New("log.assignment-deleted", "Title", change.before.Title), errors.Join(svc.prepareProblems(actor, change), q.DeleteAssignment(change.before))
	})
}

// Extend gives one student a later deadline, or takes it away if due is zero.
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
			if !due.After(assignment.Due) {
				return entry, message.New("assignment.bad-extension")
			}
			entry = message.New("log.extension", "Title", assignment.Title, "Name", user.Name, "Due", due.Format(problemset.ClockLayout))
		}
		return entry, q.SetExtension(assignmentID, userID, due)
	})
}

package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

const (
	maxAttemptLimit = 1000
	maxLateDays     = 366
	logTimeLayout   = "2006-01-02 15:04 MST"
)

// The stored values of an assignment.
type (
	// Assignment is a set of problems with terms.
	Assignment = store.Assignment
	// AssignedProblem is a problem's place in one.
	AssignedProblem = store.AssignedProblem
)

// syllabus is every assignment, with the zone in which days are counted.
type syllabus struct {
	assignments []Assignment
	zone        *time.Location
}

func readSyllabus(q store.Queries) (s syllabus, err error) {
	stored, err := q.Course()
	if err != nil {
		return s, err
	}
	if s.zone, err = loadZone(stored.TimeZone); err == nil {
		s.assignments, err = q.Assignments()
	}
	return s, err
}

// holding is the assignment that has the problem, or nil.
func (s syllabus) holding(problemID string) *Assignment {
	for i, a := range s.assignments {
		if slices.ContainsFunc(a.Problems, func(p AssignedProblem) bool { return p.ProblemID == problemID }) {
			return &s.assignments[i]
		}
	}
	return nil
}

func (s syllabus) find(id string) (Assignment, error) {
	if at := slices.IndexFunc(s.assignments, func(a Assignment) bool { return a.ID == id }); at >= 0 {
		return s.assignments[at], nil
	}
	return Assignment{}, ErrNotFound
}

// shows reports whether the actor may know of the problem.
func (s syllabus) shows(actor Actor, p store.ProblemRow, now time.Time) bool {
	assignment := s.holding(p.ID)
	return actor.SeesAll() || p.Published && (assignment == nil || !now.Before(assignment.Opens))
}

// termsFor applies a student's extension, unless the deadline has since been moved past it.
func (s syllabus) termsFor(a *Assignment, userID string) *marking.DeadlinePolicy {
	if a == nil {
		return nil
	}
	if due := a.Extensions[userID]; due.After(a.Due) {
		return new(a.ExtendedTo(due, s.zone))
	}
	return &a.DeadlinePolicy
}

// admitToAssignment refuses a submission that the problem's assignment does not allow.
func admitToAssignment(q store.Queries, submission Submission) error {
	s, err := readSyllabus(q)
	assignment := s.holding(submission.ProblemID)
	if err != nil || assignment == nil {
		return err
	}
	terms := s.termsFor(assignment, submission.UserID)
	if terms.Closed(submission.ReceivedAt) {
		return message.New("submit.closed", "When", terms.Closes.In(s.zone).Format(logTimeLayout))
	}
	if len(assignment.Languages) > 0 && !slices.Contains(assignment.Languages, submission.Language) {
		return message.New("submit.language", "Offered", strings.Join(assignment.Languages, ", "))
	}
	if assignment.MaxAttempts == 0 {
		return nil
	}
	earlier, err := q.Submissions(SubmissionFilter{UserID: submission.UserID, ProblemID: submission.ProblemID})
	if err == nil && marking.Best(attemptsOf(earlier), 0, terms, s.zone).Used >= assignment.MaxAttempts {
		return message.New("submit.no-attempts", "Limit", assignment.MaxAttempts)
	}
	return err
}

// Assignment finds one, with its extensions.
func (a *App) Assignment(ctx context.Context, actor Actor, id string) (Assignment, error) {
	if err := actor.mustSeeAll(); err != nil {
		return Assignment{}, err
	}
	s, err := readSyllabus(a.store.Read(ctx))
	if err != nil {
		return Assignment{}, err
	}
	return s.find(id)
}

// SaveAssignment adds one if its ID is empty, and returns the id. A zero Closes is the deadline itself.
// Unless confirmed, it refuses terms under which work that is already in would earn less.
func (a *App) SaveAssignment(ctx context.Context, actor Actor, assignment Assignment, confirmed bool) (string, error) {
	if assignment.Closes.IsZero() {
		assignment.Closes = assignment.Due
	}
	err := a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		s, err := readSyllabus(q)
		if err != nil {
			return entry, err
		}
		var before Assignment
		if assignment.ID == "" {
			assignment.ID = newID()
		} else if before, err = s.find(assignment.ID); err != nil {
			return entry, err
		}
		if assignment.Title, err = oneLine(assignment.Title, "name", MaxNameLength); err != nil {
			return entry, err
		}
		if err := a.checkAssignment(q, s, assignment); err != nil {
			return entry, err
		}
		assignment.Extensions = before.Extensions
		if losers, err := s.countLosers(q, assignment); err != nil {
			return entry, err
		} else if losers > 0 && !confirmed {
			return entry, message.New("assignment.lowers", "Count", losers)
		}
		return s.logEntry(assignment), errors.Join(a.publishAssigned(q, before, assignment), q.SaveAssignment(assignment))
	})
	return assignment.ID, err
}

// countLosers counts the students whose share of some problem's points would fall under the new terms.
func (s syllabus) countLosers(q store.Queries, next Assignment) (int, error) {
	losers := map[string]bool{}
	for _, p := range next.Problems {
		submissions, err := q.Submissions(SubmissionFilter{ProblemID: p.ProblemID, StudentsOnly: true})
		if err != nil {
			return 0, err
		}
		for key, own := range groupByCell(submissions) {
			share := func(in *Assignment) float64 {
				return marking.Best(attemptsOf(own), practicePoints, s.termsFor(in, key.userID), s.zone).Points
			}
			if share(&next) < share(s.holding(p.ProblemID)) {
				losers[key.userID] = true
			}
		}
	}
	return len(losers), nil
}

// publishAssigned leaves it to the new assignment to say when its problems are seen. A problem that leaves
// one that has not opened stays hidden.
func (a *App) publishAssigned(q store.Queries, before, next Assignment) error {
	published := map[string]bool{}
	for _, p := range before.Problems {
		if a.now().Before(before.Opens) {
			published[p.ProblemID] = false
		}
	}
	for _, p := range next.Problems {
		published[p.ProblemID] = true
	}
	for id, shown := range published {
		stored, err := q.Problem(id)
		if stored.Published = shown; err == nil {
			err = q.SaveProblem(stored)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s syllabus) logEntry(a Assignment) message.Message {
	var problems []string
	for _, p := range a.Problems {
		problems = append(problems, fmt.Sprintf("%s (%v)", p.ProblemID, p.Points))
	}
	when := func(t time.Time) string { return t.In(s.zone).Format(logTimeLayout) }
	return message.New("log.assignment", "Title", a.Title, "Problems", strings.Join(problems, ", "), "Percent", a.PenaltyPercent,
		"Opens", when(a.Opens), "Due", when(a.Due), "Closes", when(a.Closes),
		"Attempts", cmp.Or(strings.TrimLeft(fmt.Sprint(a.MaxAttempts), "0"), "∞"), "Languages", cmp.Or(strings.Join(a.Languages, ", "), "*"))
}

func (a *App) checkAssignment(q store.Queries, s syllabus, assignment Assignment) error {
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
		if known := a.Languages().IDs(); !slices.Contains(known, id) {
			return message.New("source.unknown-language", "Language", id, "Offered", strings.Join(known, ", "))
		}
	}
	for _, p := range assignment.Problems {
		if _, err := q.Problem(p.ProblemID); err != nil {
			return err
		}
		if !(p.Points >= 0 && p.Points <= MaxPoints) {
			return message.New("settings.bad-points", "Max", MaxPoints)
		}
		if other := s.holding(p.ProblemID); other != nil && other.ID != assignment.ID {
			return message.New("assignment.problem-taken", "Problem", p.ProblemID, "Title", other.Title)
		}
	}
	return nil
}

// DeleteAssignment leaves its problems as practice, hidden if it had not opened.
func (a *App) DeleteAssignment(ctx context.Context, actor Actor, id string) error {
	assignment, err := a.Assignment(ctx, actor, id)
	if err != nil {
		return err
	}
	return a.change(ctx, actor, func(q store.Queries) (message.Message, error) {
		return message.New("log.assignment-deleted", "Title", assignment.Title), errors.Join(a.publishAssigned(q, assignment, Assignment{}), q.DeleteAssignment(id))
	})
}

// Extend gives one student a later deadline, or takes it away if due is zero.
func (a *App) Extend(ctx context.Context, actor Actor, assignmentID, userID string, due time.Time) error {
	assignment, err := a.Assignment(ctx, actor, assignmentID)
	if err != nil {
		return err
	}
	return a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		user, err := q.User(userID)
		if err != nil {
			return entry, message.New("assignment.choose-student")
		}
		entry = message.New("log.extension-removed", "Title", assignment.Title, "Name", user.Name)
		if !due.IsZero() {
			if !due.After(assignment.Due) {
				return entry, message.New("assignment.bad-extension")
			}
			entry = message.New("log.extension", "Title", assignment.Title, "Name", user.Name, "Due", due.Format(logTimeLayout))
		}
		return entry, q.SetExtension(assignmentID, userID, due)
	})
}

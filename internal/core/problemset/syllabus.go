package problemset

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // A course's zone must not depend on what the host has installed.

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// ClockLayout is how messages and the log write a time.
const ClockLayout = "2006-01-02 15:04 MST"

// Everyone stands for a user's id, to read the syllabus of the whole class.
const Everyone = ""

// Syllabus is a course's assignments, by deadline, with the zone in which its days are counted.
type Syllabus struct {
	Assignments []store.Assignment
	Zone        *time.Location

	// sections has section ids by user id.
	sections map[string]string
	sittings map[sittingID]store.Sitting
	outages  []marking.Outage
}

// ReadSyllabus reads the course's assignments and zone. It knows the own deadlines of only one user, or of Everyone.
func ReadSyllabus(q store.CourseQueries, userID string) (s Syllabus, err error) {
	stored, err := q.Course()
	if err != nil {
		return s, err
	}
	if s.Zone, err = LoadZone(stored.TimeZone); err == nil {
		s.Assignments, err = q.Assignments()
	}
	if err == nil && slices.ContainsFunc(s.Assignments, func(a store.Assignment) bool { return len(a.SectionDates) > 0 }) {
		s.sections, err = q.SectionsOf(userID)
	}
	if err == nil {
		err = s.readExams(q, userID)
	}
	return s, err
}

// Find gives the assignment with an id, or store.ErrNotFound.
func (s Syllabus) Find(id string) (store.Assignment, error) {
	if at := slices.IndexFunc(s.Assignments, func(a store.Assignment) bool { return a.ID == id }); at >= 0 {
		return s.Assignments[at], nil
	}
	return store.Assignment{}, store.ErrNotFound
}

// WithProblem lists the assignments that have a problem. A problem that is in none is for practice.
func (s Syllabus) WithProblem(problemID string) (assignments []store.Assignment) {
	for _, a := range s.Assignments {
		if a.Has(problemID) {
			assignments = append(assignments, a)
		}
	}
	return assignments
}

// Shows reports whether the actor may know of an assignment. A student may once it has opened for their section.
func (s Syllabus) Shows(actor access.Actor, a store.Assignment, now time.Time) bool {
	return actor.SeesAll() || !now.Before(s.usualDeadlines(&a, actor.ID).Opens)
}

// ShowsProblemsOf reports whether the actor may read an assignment's problems. A student may once it has opened, unless
// they are sitting another exam. Until an exam has ended for all, they must have started it, and be in its room.
func (s Syllabus) ShowsProblemsOf(actor access.Actor, a store.Assignment, now time.Time) bool {
	switch running := s.RunningExam(actor, now); {
	case actor.SeesAll():
		return true
	case !s.Shows(actor, a, now), running != nil && running.ID != a.ID:
		return false
	case a.Exam == nil:
		return true
	default:
		return s.hasStarted(a, actor.ID) && a.Exam.Admits(actor.Address) || !now.Before(s.EndsForAll(&a))
	}
}

// shownWithProblem lists those of a problem's assignments in which the actor may read it.
func (s Syllabus) shownWithProblem(actor access.Actor, problemID string, now time.Time) []store.Assignment {
	return slices.DeleteFunc(s.WithProblem(problemID), func(a store.Assignment) bool { return !s.ShowsProblemsOf(actor, a, now) })
}

// ShowsProblem reports whether the actor may know of a problem. A student may if it is published, and is either in an
// assignment that shows it, or for practice while they sit no exam.
func (s Syllabus) ShowsProblem(actor access.Actor, p store.ProblemRow, now time.Time) bool {
	switch {
	case actor.SeesAll():
		return true
	case len(s.WithProblem(p.ID)) == 0:
		return p.Published && s.RunningExam(actor, now) == nil
	default:
		return p.Published && len(s.shownWithProblem(actor, p.ID, now)) > 0
	}
}

// AssignmentFor gives the assignment that the actor's work on a problem counts for, or nil for practice. If wanted is
// not empty, it must be the id or the title of an assignment that has the problem. Otherwise the choice is the open assignment that
// is due next for the actor; failing that, one that still takes late work; and failing that, the last that closed.
func (s Syllabus) AssignmentFor(actor access.Actor, problemID, wanted string, now time.Time) (*store.Assignment, error) {
	candidates := s.shownWithProblem(actor, problemID, now)
	if wanted != "" {
		return namedAssignment(candidates, problemID, wanted)
	}
	var open, late, closed, unopened *store.Assignment
	for i := range candidates {
		a := &candidates[i]
		switch deadlines := s.DeadlinesFor(a, actor.ID); {
		case now.Before(deadlines.Opens):
			unopened = cmp.Or(unopened, a)
		case deadlines.Closed(now), a.Exam != nil && !s.sitting(a, actor.ID).Finished.IsZero():
			closed = a
		case deadlines.LateDays(now, s.Zone) > 0:
			late = cmp.Or(late, a)
		case open == nil || deadlines.Due.Before(s.DeadlinesFor(open, actor.ID).Due):
			open = a
		}
	}
	return cmp.Or(open, late, closed, unopened), nil
}

// namedAssignment refuses a title that several candidates have, as it does one that none has.
func namedAssignment(candidates []store.Assignment, problemID, name string) (*store.Assignment, error) {
	named := slices.DeleteFunc(slices.Clone(candidates), func(a store.Assignment) bool { return a.ID != name && !strings.EqualFold(a.Title, name) })
	if len(named) == 1 {
		return &named[0], nil
	}
	if len(candidates) == 0 {
		return nil, message.New("submit.no-assignment", "Problem", problemID)
	}
	var choices []string
	for _, a := range candidates {
		choices = append(choices, "“"+a.Title+"” ("+a.ID+")")
	}
	return nil, message.New("submit.other-assignment", "Problem", problemID, "Choices", strings.Join(choices, ", "))
}

// TitleAmongSeveral returns the title of the assignment that a submission counts for, if the actor knows of others with
// its problem. Otherwise there is nothing to tell apart, and it is empty.
func (s Syllabus) TitleAmongSeveral(actor access.Actor, submission store.Submission, now time.Time) string {
	shown := s.shownWithProblem(actor, submission.ProblemID, now)
	if at := slices.IndexFunc(shown, func(a store.Assignment) bool { return a.ID == submission.AssignmentID }); at >= 0 && len(shown) > 1 {
		return shown[at].Title
	}
	return ""
}

// DeadlinesFor gives an assignment's deadlines as they are for one user: their section's, with their extension, and in
// an exam their own clock's. It gives nil for a nil assignment, since practice has no deadline.
func (s Syllabus) DeadlinesFor(a *store.Assignment, userID string) *marking.DeadlinePolicy {
	switch {
	case a == nil:
		return nil
	case a.Exam != nil:
		return new(s.Clock(a, userID).Deadlines())
	default:
		return new(s.extendedDeadlines(a, userID))
	}
}

// extendedDeadlines ignores an extension if the deadline has since been moved past it.
func (s Syllabus) extendedDeadlines(a *store.Assignment, userID string) marking.DeadlinePolicy {
	policy := s.usualDeadlines(a, userID)
	if due := a.Extensions[userID]; due.After(policy.Due) {
		return policy.ExtendedTo(due, s.Zone)
	}
	return policy
}

// Extended reports whether a user has more time for an assignment than their section.
func (s Syllabus) Extended(a *store.Assignment, userID string) bool {
	return a != nil && (a.Extensions[userID].After(s.usualDeadlines(a, userID).Due) || a.Exam != nil && a.ExtraMinutes[userID] > 0)
}

// LastOpening is when an assignment opens for the latest section.
func LastOpening(a store.Assignment) time.Time { return slices.MaxFunc(openings(a), time.Time.Compare) }

// FirstOpening is when an assignment opens for the earliest section.
func FirstOpening(a store.Assignment) time.Time {
	return slices.MinFunc(openings(a), time.Time.Compare)
}

func openings(a store.Assignment) []time.Time {
	times := []time.Time{a.Opens}
	for _, own := range a.SectionDates {
		times = append(times, own.Opens)
	}
	return times
}

// Mark works out what a user's submissions, listed newest first, earn of some points in an assignment. A nil
// assignment stands for practice.
func (s Syllabus) Mark(a *store.Assignment, userID string, submissions []store.Submission, points float64) marking.Mark {
	return marking.Best(store.AttemptsForMarking(submissions), points, s.DeadlinesFor(a, userID), s.Zone)
}

// zones saves parsing a course's zone for every request.
var zones sync.Map

// LoadZone refuses, with a message.Message, a name that is not that of a time zone.
func LoadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, message.New("course.bad-zone")
	}
	zones.Store(name, zone)
	return zone, nil
}

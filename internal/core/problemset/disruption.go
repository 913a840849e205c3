package problemset

import (
	"slices"
	"time"

	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// Standpoint is a course as a student who is sitting an exam depends on it.
type Standpoint struct {
	Syllabus Syllabus
	// Published has the ids of the problems that are.
	Published map[string]bool
	// Attends is false for someone who is no active student, and for everyone once the course has ended.
	Attends bool
}

// DisruptionOf gives what a change takes from a student who is sitting an exam, or nil if it takes nothing.
func DisruptionOf(userID string, before, after Standpoint, now time.Time) *marking.Disruption {
	was, is := before.Syllabus.RunningExamOf(userID, now), after.Syllabus.RunningExamOf(userID, now)
	if was == nil || !before.Attends {
		return nil
	}
	unharmed := marking.Disruption{ExamTitle: was.Title, Ends: before.Syllabus.Clock(was, userID).Ends()}
	d := unharmed
	if d.EndsNow = is == nil || is.ID != was.ID || !after.Attends; d.EndsNow {
		return &d
	}
	if ends := after.Syllabus.Clock(is, userID).Ends(); ends.Before(d.Ends) {
		d.EndsSooner = ends
	}
	d.LosesProblem = slices.ContainsFunc(was.Problems, func(p store.AssignedProblem) bool {
		return before.Published[p.ProblemID] && (!is.Has(p.ProblemID) || !after.Published[p.ProblemID])
	})
	// Neither where the student is nor their language is known, so whatever is no longer allowed may be theirs.
	d.LosesLanguage, d.RoomChanges = narrows(was.Languages, is.Languages), narrows(was.Exam.Addresses, is.Exam.Addresses)
	if d == unharmed {
		return nil
	}
	return &d
}

// narrows compares two lists of what is allowed, of which an empty one allows everything.
func narrows[T comparable](was, is []T) bool {
	return len(is) > 0 && (len(was) == 0 || slices.ContainsFunc(was, func(allowed T) bool { return !slices.Contains(is, allowed) }))
}

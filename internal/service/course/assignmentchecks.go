package course

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
)

const (
	maxAttemptLimit  = 1000
	maxLateDays      = 366
	maxRoomAddresses = 1000
)

// tidyAssignment fills in what an instructor may leave out. An exam takes nothing late.
func tidyAssignment(a store.Assignment, zone *time.Location) (_ store.Assignment, err error) {
	if a.Closes.IsZero() || a.Exam != nil {
		a.Closes = a.Due
	}
	a.SectionDates = maps.Clone(a.SectionDates)
	for id, given := range a.SectionDates {
		if a.Exam != nil {
			given.Closes = time.Time{}
		}
		if a.SectionDates[id] = CompleteDates(a, given, zone); given == (store.Dates{}) {
			delete(a.SectionDates, id)
		}
	}
	if a.Title, err = shorttext.OneLine(a.Title, "name", problem.MaxNameLength); err == nil && a.Exam != nil {
		a.Exam = new(*a.Exam)
		a.Exam.AccessCode, err = shorttext.OneLine(a.Exam.AccessCode, "name", problem.MaxNameLength)
	}
	return a, err
}

// CompleteDates gives a section the assignment's opening and deadline where it has none of its own. With no cut-off of
// its own, it has as long for late work as everyone else.
func CompleteDates(a store.Assignment, given store.Dates, zone *time.Location) store.Dates {
	given.Opens, given.Due = cmp.Or(given.Opens, a.Opens), cmp.Or(given.Due, a.Due)
	given.Closes = cmp.Or(given.Closes, a.ExtendedTo(given.Due, zone).Closes)
	return given
}

func timesInOrder(p marking.DeadlinePolicy) bool {
	return !p.Opens.IsZero() && p.Opens.Before(p.Due) && !p.Closes.Before(p.Due) && !p.Closes.After(p.Due.AddDate(0, 0, maxLateDays))
}

func (svc *Service) checkAssignment(c assignmentChange) error {
	switch a := c.after; {
	case a.Title == "" || len(a.Problems) == 0:
		return message.New("assignment.incomplete")
	case !timesInOrder(a.DeadlinePolicy):
		return message.New("assignment.bad-times")
	case !(a.PenaltyPercent >= 0 && a.PenaltyPercent <= 100):
		return message.New("assignment.bad-penalty")
	case a.MaxAttempts < 0 || a.MaxAttempts > maxAttemptLimit:
		return message.New("assignment.bad-attempts", "Max", maxAttemptLimit)
	}
	for _, id := range c.after.Languages {
		if known := svc.runners.Languages().IDs(); !slices.Contains(known, id) {
			return message.New("source.unknown-language", "Language", id, "Offered", strings.Join(known, ", "))
		}
	}
	return cmp.Or(c.checkProblems(), c.checkSectionDates(), c.checkExam())
}

func (c assignmentChange) checkProblems() error {
	for _, assigned := range c.after.Problems {
		p, err := c.q.Problem(assigned.ProblemID)
		if err != nil {
			return err
		}
		if !(assigned.Points >= 0 && assigned.Points <= problemset.MaxPoints) {
			return message.New("settings.bad-points", "Max", problemset.MaxPoints)
		}
		if c.before.Has(p.ID) {
			continue
		}
		if versions, err := c.q.Versions(p.ID, 1); err != nil {
			return err
		} else if versions[0].TestCount == 0 {
			return message.New("assignment.no-tests", "Title", p.Title)
		}
	}
	return nil
}

func (c assignmentChange) checkSectionDates() error {
	sections, err := c.q.Sections()
	known := 0
	for _, section := range sections {
		if _, has := c.after.SectionDates[section.ID]; has {
			known++
		}
		if !timesInOrder(c.after.DeadlinesOf(section.ID)) {
			return message.New("assignment.bad-section-times", "Name", section.Name)
		}
	}
	if err == nil && known < len(c.after.SectionDates) {
		return store.ErrNotFound
	}
	return err
}

func (c assignmentChange) checkExam() error {
	e := c.after.Exam
	if e == nil {
		return nil
	}
	window := c.after.Due.Sub(c.after.Opens)
	for _, own := range c.after.SectionDates {
		window = min(window, own.Due.Sub(own.Opens))
	}
	switch windowMinutes := int(window.Minutes()); {
	case e.Minutes < 0 || e.Minutes > marking.MaxExamMinutes:
		return message.New("exam.bad-minutes", "Max", marking.MaxExamMinutes)
	case e.Minutes > windowMinutes:
		return message.New("exam.longer-than-window", "Minutes", e.Minutes, "Window", windowMinutes)
	case len(e.Addresses) > maxRoomAddresses:
		return message.New("exam.too-many-addresses", "Limit", maxRoomAddresses)
	case !slices.Contains([]store.Ranking{store.NoScoreboard, store.ByPoints, store.ByICPC}, e.Ranking):
		return message.New("exam.bad-ranking")
	case e.FreezeMinutes < 0 || e.FreezeMinutes > cmp.Or(e.Minutes, windowMinutes):
		return message.New("exam.bad-freeze", "Max", cmp.Or(e.Minutes, windowMinutes))
	}
	return nil
}

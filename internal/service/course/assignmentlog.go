package course

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

func loggedTime(t time.Time, zone *time.Location) string {
	return t.In(zone).Format(problemset.ClockLayout)
}

func assignmentEntry(a store.Assignment, zone *time.Location) message.Message {
	var problems []string
	for _, p := range a.Problems {
		problems = append(problems, fmt.Sprintf("%s (%v)", p.ProblemID, p.Points))
	}
	return message.New("log.assignment", "Title", a.Title, "Problems", strings.Join(problems, ", "), "Percent", a.PenaltyPercent,
		"Opens", loggedTime(a.Opens, zone), "Due", loggedTime(a.Due, zone), "Closes", loggedTime(a.Closes, zone),
		"Attempts", cmp.Or(strings.TrimLeft(fmt.Sprint(a.MaxAttempts), "0"), "∞"), "Languages", cmp.Or(strings.Join(a.Languages, ", "), "*"))
}

func sectionDatesEntry(a store.Assignment, title string, section store.Section, zone *time.Location) message.Message {
	own, has := a.SectionDates[section.ID]
	if !has {
		return message.New("log.section-dates-removed", "Title", title, "Name", section.Name)
	}
	return message.New("log.section-dates", "Title", title, "Name", section.Name,
		"Opens", loggedTime(own.Opens, zone), "Due", loggedTime(own.Due, zone), "Closes", loggedTime(own.Closes, zone))
}

func examEntry(e *store.Exam, title string) message.Message {
	if e == nil {
		return message.New("log.exam-removed", "Title", title)
	}
	tick := map[bool]string{true: "✓", false: "–"}
	return message.New("log.exam", "Title", title, "Minutes", e.Minutes, "Code", cmp.Or(e.AccessCode, "–"), "Addresses", cmp.Or(e.AddressList(), "*"),
		"Holds", tick[e.HoldsFeedback], "Ranking", cmp.Or(string(e.Ranking), "–"), "Freeze", e.FreezeMinutes)
}

// logTiming logs the sections' dates and the exam's settings, where they have changed.
func (svc *Service) logTiming(actor access.Actor, c assignmentChange) error {
	sections, err := c.q.Sections()
	logIfChanged := func(before, after message.Message) {
		if before.Error() != after.Error() {
			err = errors.Join(err, svc.db.Log(c.q, actor, after))
		}
	}
	title, zone := c.after.Title, c.syllabus.Zone
	for _, section := range sections {
		logIfChanged(sectionDatesEntry(c.before, title, section, zone), sectionDatesEntry(c.after, title, section, zone))
	}
	logIfChanged(examEntry(c.before.Exam, title), examEntry(c.after.Exam, title))
	return err
}

package course

import (
	"strings"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

// maxTermYears is how far from today a term may start. It catches a mistyped year.
const maxTermYears = 10

// termShift moves times by whole days of the calendar, so that each keeps its time of day across daylight saving.
type termShift struct {
	from, to *time.Location
	days     int
}

// firstOpening is zero for a course with no assignment. A section that starts earlier does not count.
func firstOpening(s problemset.Syllabus) (first time.Time) {
	for _, a := range s.Assignments {
		if first.IsZero() || a.Opens.Before(first) {
			first = a.Opens
		}
	}
	return first
}

func newTermShift(s problemset.Syllabus, next NextTerm, now time.Time) (shift termShift, err error) {
	shift.from = s.Zone
	if shift.to, err = problemset.LoadZone(strings.TrimSpace(next.TimeZone)); err != nil || len(s.Assignments) == 0 {
		return shift, err
	}
	day, err := time.Parse(time.DateOnly, strings.TrimSpace(next.FirstDay))
	if err != nil || day.Before(now.AddDate(-maxTermYears, 0, 0)) || day.After(now.AddDate(maxTermYears, 0, 0)) {
		return shift, message.New("term.bad-day", "Years", maxTermYears)
	}
	const secondsPerDay = 24 * 60 * 60
	was := onTheClock(firstOpening(s).In(s.Zone)).Truncate(secondsPerDay * time.Second)
	shift.days = int((day.Unix() - was.Unix()) / secondsPerDay)
	return shift, nil
}

// onTheClock gives what a clock in the time's zone shows, as a time in UTC, where every day has 24 hours.
func onTheClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// moved makes a time of day that daylight saving skips later, never earlier.
func (s termShift) moved(t time.Time) time.Time {
	wanted := onTheClock(t.In(s.from)).AddDate(0, 0, s.days)
	moved := time.Date(wanted.Year(), wanted.Month(), wanted.Day(), wanted.Hour(), wanted.Minute(), wanted.Second(), wanted.Nanosecond(), s.to)
	return moved.Add(max(0, wanted.Sub(onTheClock(moved))))
}

// dates keeps the three in order. Where a change of the clocks would turn two around, they keep their distance instead.
func (s termShift) dates(old store.Dates) store.Dates {
	d := store.Dates{Opens: s.moved(old.Opens), Due: s.moved(old.Due), Closes: s.moved(old.Closes)}
	if !d.Opens.Before(d.Due) {
		d.Due = d.Opens.Add(old.Due.Sub(old.Opens))
	}
	if d.Closes.Before(d.Due) {
		d.Closes = d.Due.Add(old.Closes.Sub(old.Due))
	}
	return d
}

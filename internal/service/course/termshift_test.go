package course

import (
	"strings"
	"testing"
	"time"

	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

func TestDatesKeepTheirTimeOfDay(t *testing.T) {
	const layout = "2006-01-02 15:04"
	for name, c := range map[string]struct{ from, to, firstDay, was, want string }{
		"into summer time":     {"America/Chicago", "America/Chicago", "2027-03-08", "2026-09-07 09:00, 2026-09-14 23:59", "2027-03-08 09:00, 2027-03-15 23:59"},
		"late in the day":      {"America/Chicago", "America/Chicago", "2027-01-11", "2026-09-07 23:30, 2026-11-02 00:00", "2027-01-11 23:30, 2027-03-08 00:00"},
		"to another zone":      {"Asia/Seoul", "Europe/Berlin", "2027-03-22", "2026-09-07 00:30, 2026-09-14 18:00", "2027-03-22 00:30, 2027-03-29 18:00"},
		"onto a skipped hour":  {"America/Chicago", "America/Chicago", "2027-03-13", "2026-09-05 09:00, 2026-09-06 02:30", "2027-03-13 09:00, 2027-03-14 03:30"},
		"turned around by one": {"Europe/Berlin", "Europe/Berlin", "2027-03-28", "2026-09-06 02:30, 2026-09-06 03:15", "2027-03-28 03:30, 2027-03-28 04:15"},
	} {
		zone, _ := problemset.LoadZone(c.from)
		opensText, dueText, _ := strings.Cut(c.was, ", ")
		opens, _ := time.ParseInLocation(layout, opensText, zone)
		due, _ := time.ParseInLocation(layout, dueText, zone)
		a := store.Assignment{DeadlinePolicy: marking.DeadlinePolicy{Opens: opens.UTC(), Due: due.UTC(), Closes: due.UTC()}}
		shift, err := newTermShift(problemset.Syllabus{Zone: zone, Assignments: []store.Assignment{a}}, NextTerm{Details: Details{TimeZone: c.to}, FirstDay: c.firstDay}, due)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		d := shift.dates(datesOf(a))
		if got := d.Opens.In(shift.to).Format(layout) + ", " + d.Due.In(shift.to).Format(layout); got != c.want || !d.Closes.Equal(d.Due) {
			t.Errorf("%s: got %s, closing at %s, want %s", name, got, d.Closes, c.want)
		}
	}
}

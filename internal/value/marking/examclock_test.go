package marking

import (
	"math/rand/v2"
	"testing"
	"time"
)

func minute(n int) time.Time { return time.Unix(int64(600+n)*60, 0) }

func TestWhenAnExamEnds(t *testing.T) {
	down := func(from, until int) []Outage { return []Outage{{minute(from), minute(until)}} }
	for name, c := range map[string]struct {
		duration, extra, start, want int
		outages                      []Outage
	}{
		"the duration runs from the start":              {duration: 60, start: 10, want: 70},
		"the window cuts a late start short":            {duration: 60, start: 100, want: 120},
		"extra time lengthens the duration":             {duration: 60, extra: 30, start: 10, want: 100},
		"extra time lengthens the window":               {duration: 60, extra: 30, start: 100, want: 150},
		"no duration is the whole window":               {start: 10, want: 120},
		"an outage is given back":                       {duration: 60, start: 10, outages: down(20, 25), want: 75},
		"an outage over the end is given back":          {duration: 60, start: 10, outages: down(65, 500), want: 505},
		"an outage before the start costs nothing":      {duration: 60, start: 10, outages: down(2, 8), want: 70},
		"an outage after the end gives nothing":         {duration: 60, start: 10, outages: down(70, 90), want: 70},
		"an outage that delays the start is given back": {start: 10, outages: down(-300, 10), want: 130},
	} {
		clock := ExamClock{
			Opens: minute(0), Due: minute(120), Started: minute(c.start), Outages: c.outages,
			Duration: time.Duration(c.duration) * time.Minute, Extra: time.Duration(c.extra) * time.Minute,
		}
		if got := clock.Ends(); !got.Equal(minute(c.want)) {
			t.Errorf("%s: it ends at minute %v, want %d", name, got.Sub(minute(0)).Minutes(), c.want)
		}
		if clock.Deadlines().Closed(minute(c.want).Add(-time.Millisecond)) || !clock.Deadlines().Closed(minute(c.want)) {
			t.Errorf("%s: work does not stop counting exactly at the end", name)
		}
	}
}

func TestNoOutageCostsAStudentTime(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		start := dice.IntN(120)
		calm := ExamClock{
			Opens: minute(0), Due: minute(120), Started: minute(start),
			Duration: time.Duration(dice.IntN(121)) * time.Minute, Extra: time.Duration(dice.IntN(3)*15) * time.Minute,
		}
		troubled, isDown := calm, map[int]bool{}
		for at := start + dice.IntN(40); at < 200; at += 1 + dice.IntN(60) {
			began := at
			for range 1 + dice.IntN(90) {
				isDown[at], at = true, at+1
			}
			troubled.Outages = append(troubled.Outages, Outage{minute(began), minute(at)})
		}
		var working time.Duration
		for at := start; troubled.Running(minute(at)); at++ {
			if !isDown[at] {
				working += time.Minute
			}
		}
		if want := calm.Ends().Sub(calm.Started); working < want {
			t.Fatalf("the student works for %v, and would have had %v: %+v", working, want, troubled)
		}
	}
}

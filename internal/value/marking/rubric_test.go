package marking

import (
	"testing"
	"time"
)

func TestAScoreStaysWithinTheRubricsPoints(t *testing.T) {
	items := []RubricItem{{ID: 1, Points: -0.1}, {ID: 2, Points: -0.2}, {ID: 3, Points: 4}}
	for name, c := range map[string]struct {
		startsFull bool
		mark       ManualMark
		want       float64
	}{
		"deductions":           {true, ManualMark{ItemIDs: []int64{1, 2}}, 4.7},
		"additions":            {false, ManualMark{ItemIDs: []int64{2, 3}, Adjustment: 0.5}, 4.3},
		"above the points":     {true, ManualMark{ItemIDs: []int64{3}}, 5},
		"below zero":           {false, ManualMark{ItemIDs: []int64{1}}, 0},
		"an item that is gone": {true, ManualMark{ItemIDs: []int64{9}}, 5},
	} {
		if got := (Rubric{Points: 5, StartsFull: c.startsFull, Items: items}).Score(c.mark); got != c.want {
			t.Errorf("%s: the score is %v, want %v", name, got, c.want)
		}
	}
}

func TestWhichAttemptIsToBeMarked(t *testing.T) {
	due := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	policy := DeadlinePolicy{Opens: due.AddDate(0, 0, -7), Due: due, Closes: due.AddDate(0, 0, 2), PenaltyPercent: 10}
	on := func(day int, score float64) Attempt { return Attempt{Received: due.AddDate(0, 0, day), Score: score} }
	broken := Attempt{Received: due, Free: true}
	for name, c := range map[string]struct {
		newer, older Attempt
		want         string
	}{
		"the newest of equals":               {on(0, 100), on(-1, 100), "newer"},
		"the better score":                   {on(0, 50), on(-1, 100), "older"},
		"better despite its penalty":         {on(1, 100), on(0, 80), "newer"},
		"on time, where both earn 0":         {on(1, 0), on(0, 0), "older"},
		"one that compiled":                  {broken, on(-1, 0), "older"},
		"none after the cut-off":             {on(3, 100), on(0, 0), "older"},
		"none, if all are out of bounds":     {on(3, 100), on(-8, 100), ""},
		"a broken one, if there is no other": {broken, broken, "newer"},
	} {
		c.newer.ID, c.older.ID = "newer", "older"
		if got := AttemptToMark([]Attempt{c.newer, c.older}, policy, time.UTC); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

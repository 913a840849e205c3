package marking

import "testing"

func TestTheCutOffIncludesItsWholeMinute(t *testing.T) {
	for now, want := range map[string]bool{"11-03 11:59:00": false, "11-03 12:00:59": false, "11-03 12:01:00": true} {
		if got := autumn.Closed(at(now)); got != want {
			t.Errorf("at %s it is closed: %v, want %v", now, got, want)
		}
	}
}

func TestThePenaltyStopsAtEverything(t *testing.T) {
	for days, want := range map[int]float64{0: 0, 3: 30, 10: 100, 11: 100} {
		if got := autumn.Penalty(days); got != want {
			t.Errorf("%d late days cost %v%%, want %v%%", days, got, want)
		}
	}
}

func TestRoundingTakesHalvesUp(t *testing.T) {
	// In binary, 1.005 is a little less than it looks.
	for points, want := range map[float64]float64{1.005: 1.01, 1.004: 1, 100.0 / 3: 33.33, 200.0 / 3: 66.67} {
		if got := Round(points); got != want {
			t.Errorf("%v is rounded to %v, want %v", points, got, want)
		}
	}
}

func TestEveryPartOfAMark(t *testing.T) {
	early := Attempt{ID: "early", Received: at("09-30 10:00:00"), Score: 100, Stale: true}
	first := Attempt{ID: "first", Received: at("10-02 10:00:00"), Score: 50}
	equal := Attempt{ID: "equal", Received: at("10-03 10:00:00"), Score: 50}
	stale := Attempt{ID: "stale", Received: at("10-04 10:00:00"), Score: 10, Stale: true}
	late := Attempt{ID: "late", Received: at("11-02 10:00:00"), Score: 100}
	for name, c := range map[string]struct {
		attempts []Attempt
		policy   *DeadlinePolicy
		want     Mark
	}{
		"no attempts":                {nil, &autumn, Mark{}},
		"no deadline":                {[]Attempt{late}, nil, Mark{Points: 10, AtMost: 10, Best: late, Used: 1}},
		"late, and still the best":   {[]Attempt{late, first}, &autumn, Mark{Points: 8, AtMost: 8, Best: late, LateDays: 2, Penalty: 20, Used: 2}},
		"the earlier of equal marks": {[]Attempt{equal, first}, &autumn, Mark{Points: 5, AtMost: 5, Best: first, Used: 2}},
		"a worse one that is stale":  {[]Attempt{stale, first}, &autumn, Mark{Points: 5, AtMost: 5, Best: first, Used: 2, Stale: true}},
		"one before the opening":     {[]Attempt{first, early}, &autumn, Mark{Points: 5, AtMost: 5, Best: first, Used: 1, Outside: 1}},
	} {
		if got := Best(c.attempts, 10, c.policy, chicago); got != c.want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, c.want)
		}
	}
}

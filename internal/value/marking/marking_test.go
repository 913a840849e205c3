package marking

import (
	"fmt"
	"testing"
	"time"
	_ "time/tzdata"
)

var chicago, _ = time.LoadLocation("America/Chicago")

func at(text string) time.Time {
	t, err := time.ParseInLocation("2006-01-02 15:04:05", "2026-"+text, chicago)
	if err != nil {
		panic(err)
	}
	return t
}

// The clocks go back on 1 November and forward on 8 March, so those days have 25 and 23 hours.
var autumn = DeadlinePolicy{Opens: at("10-01 09:00:00"), Due: at("10-31 23:59:00"), Closes: at("11-03 12:00:00"), PenaltyPercent: 10}

func TestLateDaysAreCalendarDays(t *testing.T) {
	for received, want := range map[string]int{"10-31 23:59:59": 0, "11-01 00:00:00": 1, "11-01 23:59:59": 1, "11-02 00:00:00": 2, "11-20 08:00:00": 20} {
		if got := autumn.LateDays(at(received), chicago); got != want {
			t.Errorf("%s is %d days late", received, got)
		}
	}
	if got := (DeadlinePolicy{Due: at("03-07 23:59:00")}).LateDays(at("03-09 00:30:00"), chicago); got != 2 {
		t.Errorf("across the spring change: %d days", got)
	}
}

func TestStepsAndExtensionsKeepTheClock(t *testing.T) {
	steps := func(policy DeadlinePolicy) (text string) {
		for _, step := range policy.LateSteps(chicago) {
			text += fmt.Sprint(step.Until.In(chicago).Format("01-02 15:04"), " ", step.Penalty, "; ")
		}
		return text
	}
	harsh, strict := autumn, autumn
	harsh.PenaltyPercent, strict.Closes = 60, strict.Due
	for want, policy := range map[string]DeadlinePolicy{
		"11-01 23:59 10; 11-02 23:59 20; 11-03 12:00 30; ": autumn,
		"11-08 23:59 10; 11-09 23:59 20; 11-10 12:00 30; ": autumn.ExtendedTo(at("11-07 23:59:00"), chicago),
		"11-01 23:59 60; 11-03 12:00 100; ":                harsh,
		"":                                                 strict,
	} {
		if got := steps(policy); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMarkIsTheBestAfterItsPenalty(t *testing.T) {
	onTime := Attempt{ID: "on time", Received: at("10-30 10:00:00"), Score: 85}
	late := Attempt{ID: "late", Received: at("11-02 10:00:00"), Score: 100}
	lateFailure, failure := Attempt{Received: late.Received, Pending: true, Free: true}, Attempt{ID: "failure", Received: onTime.Received, Pending: true, Free: true}
	for want, attempts := range map[string][]Attempt{
		"25.5 on time 2 false": {late, onTime},
		"24 late 1 false":      {{ID: "after the cut-off", Received: at("11-03 12:01:00"), Score: 100}, late, {ID: "before it opened", Received: at("09-01 10:00:00"), Score: 100}},
		"25.5 on time 1 false": {lateFailure, onTime},
		"25.5 on time 1 true":  {failure, onTime},
		"0 wrong 1 false":      {{ID: "broken", Received: late.Received, Free: true}, {ID: "wrong", Received: onTime.Received}},
		"0 failure 0 true":     {failure},
	} {
		m := Best(attempts, 30, &autumn, chicago)
		if got := fmt.Sprint(m.Points, " ", m.Best.ID, " ", m.Used, " ", m.Pending); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

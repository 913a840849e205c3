package queue

import (
	"testing"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/runners"
)

func TestAWaitIsRoundedAsAPersonWould(t *testing.T) {
	for wait, want := range map[float64]time.Duration{
		0: 0, 0.01: shortestWait, 8: 10 * time.Second, 34: 30 * time.Second, 56: time.Minute, 200: 3 * time.Minute, 1000: 15 * time.Minute,
	} {
		if got := roundWait(seconds(wait)); got != want {
			t.Errorf("%v s is rounded to %v, want %v", wait, got, want)
		}
	}
}

func TestAWaitThatMayGrowSaysSo(t *testing.T) {
	for wait, want := range map[time.Duration]string{
		shortestWait: "Probably about 5 more seconds, or longer if the rush goes on.", time.Minute: "Probably about one more minute, or longer if the rush goes on.", 3 * time.Minute: "Probably about 3 more minutes, or longer if the rush goes on.",
	} {
		if got := message.English.Text(Standing{Wait: wait, MayGrow: true}.Estimate()); got != want {
			t.Errorf("%v is worded %q, want %q", wait, got, want)
		}
	}
}

func TestOnlyWorkForTheSameSlotsCountsTowardsAWait(t *testing.T) {
	ahead, own, measured := submitted("a", "java", 0, 0), submitted("b", "c", time.Hour, 0), costs{}
	own.Languages = []string{"c", "cpp"}
	measured.record(ahead.class(), "x", 40*time.Second)
	measured.record(own.class(), "x", time.Second)
	l := arrange([]*entry{&ahead.entry, &own.entry}, nil, nil, measured, simulatedLanguages)
	all, javaOnly := runners.Worker{Jobs: 1, Languages: []string{"c", "cpp", "java"}}, runners.Worker{Jobs: 3, Languages: []string{"java"}}
	for name, c := range map[string]struct {
		workers []runners.Worker
		want    time.Duration
	}{
		"one worker for both":                  {[]runners.Worker{all}, 41 * time.Second},
		"another that helps with the first":    {[]runners.Worker{all, javaOnly}, 11 * time.Second},
		"nobody for the first":                 {[]runners.Worker{{Jobs: 1, Languages: own.Languages}}, time.Second},
		"nobody for the language of a checker": {[]runners.Worker{{Jobs: 1, Languages: []string{"c", "java"}}}, 0},
	} {
		if got, _ := l.wait(1, c.workers, epoch.Add(time.Hour)); got != c.want {
			t.Errorf("with %s, the wait is %v, want %v", name, got, c.want)
		}
	}
}

package standings

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"judge/internal/base/testenv"
	"judge/internal/value/marking"
)

func tried(minutes float64, outcome Outcome) Attempt {
	return Attempt{At: time.Duration(minutes * float64(time.Minute)), Outcome: outcome}
}

func on(attempts ...Attempt) Work { return Work{Attempts: attempts} }

func TestICPCRules(t *testing.T) {
	rows := Rank([]Contestant{
		0: {on(tried(5, Rejected)), on(tried(6, Waiting))},
		1: {on(tried(10.99, Accepted)), on(tried(50, Accepted))},
		2: {on(tried(1, Free), tried(2, Rejected), tried(10, Accepted), tried(11, Rejected)), on(tried(30.5, Accepted))},
		3: {on(tried(30, Accepted)), on(tried(30.9, Accepted))},
		4: {on(), on(tried(7, Accepted))},
	}, ByICPC)
	var got []string
	for _, r := range rows {
		got = append(got, fmt.Sprintf("%d: #%d solved %d in %d, first %t %t", r.Rank, r.Contestant, r.Solved, r.Penalty, r.Results[0].First, r.Results[1].First))
	}
	want := []string{
		"1: #2 solved 2 in 60, first true false",
		"1: #3 solved 2 in 60, first false false",
		"3: #1 solved 2 in 60, first false false",
		// The attempt that has waited since minute 6 may yet be the first.
		"4: #4 solved 1 in 7, first false false",
		"5: #0 solved 0 in 0, first false false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q,\nwant %q", got, want)
	}
}

const randomProblems = 3

// randomContest has few different times and scores, so that ties are common.
func randomContest(random *rand.Rand) []Contestant {
	contestants := make([]Contestant, 1+random.IntN(9))
	for i := range contestants {
		contestants[i] = make(Contestant, randomProblems)
		for p := range randomProblems {
			work, at := &contestants[i][p], time.Duration(0)
			for range random.IntN(5) {
				at += time.Duration(random.IntN(3))*10*time.Minute + time.Duration(random.IntN(3))*25500*time.Millisecond
				work.Attempts = append(work.Attempts, judgedAtRandom(random, Attempt{At: at, InFreeze: at >= 25*time.Minute}))
			}
			if random.IntN(12) == 0 {
				work.Override = new(float64(random.IntN(3)) * 5)
			}
		}
	}
	return contestants
}

func judgedAtRandom(random *rand.Rand, a Attempt) Attempt {
	switch a.Outcome, a.Points = Outcome(random.IntN(4)), 0; a.Outcome {
	case Accepted:
		a.Points = 10
	case Rejected:
		a.Points = float64(random.IntN(3)) * 2.5
	}
	return a
}

// plainScore is a second reading of the rules, which shares no code with the first. Less is better in each place.
func plainScore(c Contestant, rules Rules) (score [3]int) {
	for _, work := range c {
		if rules == ByPoints {
			most := 0.0
			for _, a := range work.Attempts {
				most = max(most, a.Points)
			}
			counted := most
			if work.Override != nil {
				counted = *work.Override
			}
			if score[0] -= int(counted * 100); most > 0 && counted > 0 {
				first := slices.IndexFunc(work.Attempts, func(a Attempt) bool { return a.Points == most })
				score[1] = max(score[1], int(work.Attempts[first].At.Seconds()))
			}
		} else if solve := firstWith(work, Accepted); solve >= 0 {
			minute := int(work.Attempts[solve].At.Minutes())
			rejected := slices.DeleteFunc(slices.Clone(work.Attempts[:solve]), func(a Attempt) bool { return a.Outcome != Rejected })
			score = [3]int{score[0] - 1, score[1] + minute + 20*len(rejected), max(score[2], minute)}
		}
	}
	return score
}

func firstWith(work Work, outcome Outcome) int {
	return slices.IndexFunc(work.Attempts, func(a Attempt) bool { return a.Outcome == outcome })
}

func plainRank(all []Contestant, who int, rules Rules) int {
	rank, own := 1, plainScore(all[who], rules)
	for _, other := range all {
		if score := plainScore(other, rules); slices.Compare(score[:], own[:]) < 0 {
			rank++
		}
	}
	return rank
}

func plainFirst(all []Contestant, who, problem int) bool {
	solve := firstWith(all[who][problem], Accepted)
	return solve >= 0 && !slices.ContainsFunc(all, func(other Contestant) bool {
		return slices.ContainsFunc(other[problem].Attempts, func(a Attempt) bool {
			return (a.Outcome == Accepted || a.Outcome == Waiting) && a.At < all[who][problem].Attempts[solve].At
		})
	})
}

func forEachRandomContest(t *testing.T, check func(seed uint64, random *rand.Rand, all []Contestant, rules Rules)) {
	for seed := range uint64(testenv.Count(2000, 200_000)) {
		random := rand.New(rand.NewPCG(seed, 0))
		if check(seed, random, randomContest(random), Rules(seed%2)); t.Failed() {
			return
		}
	}
}

func TestRanksAgreeWithAPlainReadingOfTheRules(t *testing.T) {
	forEachRandomContest(t, func(seed uint64, _ *rand.Rand, all []Contestant, rules Rules) {
		rows := Rank(all, rules)
		if len(rows) != len(all) || !slices.IsSortedFunc(rows, func(a, b Row) int { return (a.Rank-b.Rank)*len(all) + a.Contestant - b.Contestant }) {
			t.Errorf("seed %d: the rows are not everyone, by rank and then in their first order: %+v", seed, rows)
		}
		for _, row := range rows {
			got := [3]int{-row.Solved, row.Penalty, int(row.Reached.Minutes())}
			if rules == ByPoints {
				got = [3]int{-int(row.Points * 100), int(row.Reached.Seconds())}
			}
			if score, rank := plainScore(all[row.Contestant], rules), plainRank(all, row.Contestant, rules); got != score || row.Rank != rank {
				t.Errorf("seed %d: contestant %d has the score %v and the rank %d, want %v and %d", seed, row.Contestant, got, row.Rank, score, rank)
			}
			for problem, result := range row.Results {
				if want := rules == ByICPC && plainFirst(all, row.Contestant, problem); result.First != want {
					t.Errorf("seed %d: contestant %d is first on problem %d: %t, want %t", seed, row.Contestant, problem, result.First, want)
				}
			}
		}
	})
}

// Whatever the others' verdicts in the freeze are, a contestant must see exactly the same.
func TestAFrozenBoardDoesNotDependOnWhatItHides(t *testing.T) {
	seenByFirst := func(all []Contestant, rules Rules) []Row {
		var frozen []Contestant
		for _, c := range all {
			frozen = append(frozen, c.Frozen())
		}
		rows := Rank(frozen, rules)
		return append(rows, rows[slices.IndexFunc(rows, func(r Row) bool { return r.Contestant == 0 })].Thawed(all[0], rules))
	}
	changedTheTruth := 0
	forEachRandomContest(t, func(seed uint64, random *rand.Rand, all []Contestant, rules Rules) {
		seen, truth := seenByFirst(all, rules), Rank(all, rules)
		for _, c := range all[1:] {
			for p, work := range c {
				for i, a := range work.Attempts {
					if a.InFreeze {
						work.Attempts[i], c[p].Override = judgedAtRandom(random, a), []*float64{nil, new(7.0)}[random.IntN(2)]
					}
				}
			}
		}
		if now := seenByFirst(all, rules); !reflect.DeepEqual(seen, now) {
			t.Errorf("seed %d: other verdicts in the freeze changed\n%+v to\n%+v", seed, seen, now)
		}
		if !reflect.DeepEqual(truth, Rank(all, rules)) {
			changedTheTruth++
		}
	})
	if changedTheTruth < 500 {
		t.Errorf("the true board changed in only %d contests, so this shows little", changedTheTruth)
	}
}

func TestAContestantsClock(t *testing.T) {
	at := func(minutes int) time.Time { return time.Unix(1e9, 0).Add(time.Duration(minutes) * time.Minute) }
	for name, c := range map[string]struct {
		change func(*marking.ExamClock)
		// The clock shows elapsed at minute 50, and the freeze of ten minutes begins at minute freezes.
		elapsed, freezes int
	}{
		"from the student's start": {func(*marking.ExamClock) {}, 30, 70},
		"with no duration":         {func(c *marking.ExamClock) { c.Duration = 0 }, 50, 170},
		"with extra time":          {func(c *marking.ExamClock) { c.Extra = 30 * time.Minute }, 30, 100},
		"finished early":           {func(c *marking.ExamClock) { c.Finished = at(55) }, 30, 70},
		"cut short by the window":  {func(c *marking.ExamClock) { c.Due = at(65) }, 30, 55},
		"started after an attempt": {func(c *marking.ExamClock) { c.Started = at(45) }, 50, 95},
		"outages before, early, and in the freeze": {func(c *marking.ExamClock) {
			c.Outages = []marking.Outage{{Began: at(1), Ended: at(9)}, {Began: at(25), Ended: at(30)}, {Began: at(78), Ended: at(98)}}
		}, 25, 75},
	} {
		exam := marking.ExamClock{Opens: at(0), Due: at(180), Duration: time.Hour, Started: at(20)}
		c.change(&exam)
		clock := NewClock(exam, at(40), 10*time.Minute)
		if got := clock.Elapsed(at(50)); got != time.Duration(c.elapsed)*time.Minute {
			t.Errorf("%s: the clock shows %v, want %d minutes", name, got, c.elapsed)
		}
		if clock.InFreeze(at(c.freezes).Add(-time.Millisecond)) || !clock.InFreeze(at(c.freezes)) {
			t.Errorf("%s: the freeze does not begin at minute %d", name, c.freezes)
		}
	}
}

package queue

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"judge/internal/core/runners"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/program"
)

var (
	simulatedLanguages = program.Languages{
		{ID: "c", TimeFactor: 1}, {ID: "cpp", TimeFactor: 1}, {ID: "java", TimeFactor: 2}, {ID: "kotlin", TimeFactor: 2}, {ID: "python", TimeFactor: 5},
	}
	twoSlots = []runners.Worker{{Jobs: 2, Languages: simulatedLanguages.IDs()}}
	epoch    = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
)

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// submission is a simulated one. Its times count from the start of the simulation.
type submission struct {
	entry
	arrives, cost time.Duration
	resubmitted   bool
	// The simulation fills in the rest. estimate is the wait that was foretold on arrival, before rounding.
	turn                             int
	served, started, ended, estimate time.Duration
	mayGrow                          bool
}

func submitted(user, language string, arrives, cost time.Duration) submission {
	return submission{arrives: arrives, cost: cost, entry: entry{LineJob: store.LineJob{
		Kind: job.Grade, UserID: user, ProblemID: "p", Language: language, Languages: []string{language}, CreatedAt: epoch.Add(arrives),
	}}}
}

func (s submission) wait() time.Duration { return s.ended - s.arrives }

// miss is the estimate's error as a part of the wait. An error of some seconds in a short wait is lost in the rounding.
func (s submission) miss() float64 {
	return math.Abs((s.estimate - s.wait()).Seconds()) / max(30, s.wait().Seconds())
}

// share is some of a class's students, whose programs cost about the same number of seconds.
type share struct {
	students int
	language string
	cost     float64
}

// crowd has students submit once each, at random times within a period, with costs that vary by a quarter either way.
func crowd(period time.Duration, mix ...share) (all []submission) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range mix {
		for range s.students {
			arrives, cost := time.Duration(random.Int64N(int64(period))), seconds(s.cost*(0.75+random.Float64()/2))
			all = append(all, submitted(fmt.Sprint("student-", len(all)), s.language, arrives, cost))
		}
	}
	return all
}

// withResubmissions has every fifth student send their program again, 0.1 to 20 seconds later and mostly soon.
func withResubmissions(first []submission) []submission {
	all, random := slices.Clone(first), rand.New(rand.NewPCG(3, 4))
	for i := 0; i < len(first); i += 5 {
		again := submitted(first[i].UserID, first[i].Language, first[i].arrives+seconds(0.1*math.Pow(200, random.Float64())), first[i].cost)
		again.resubmitted = true
		all = append(all, again)
	}
	return all
}

// only keeps the submissions that meet a condition.
func only(all []submission, keep func(submission) bool) []submission {
	return slices.DeleteFunc(slices.Clone(all), func(s submission) bool { return !keep(s) })
}

// simulation is a server that has measured nothing yet, with one worker that has two slots and holds five jobs.
type simulation struct {
	// byTurns takes jobs with no regard to their cost, for comparison.
	byTurns                 bool
	costs                   costs
	queued, running, recent []*submission
}

const simulatedSlots, simulatedLoops, tick = 2, 5, 50 * time.Millisecond

// run gives the submissions back in the order of arrival.
func (s simulation) run(submissions []submission) []submission {
	s.costs = costs{}
	all := slices.SortedStableFunc(slices.Values(submissions), func(a, b submission) int { return cmp.Compare(a.arrives, b.arrives) })
	for now, next := time.Duration(0), 0; next < len(all) || len(s.queued)+len(s.running) > 0; now += tick {
		for ; next < len(all) && all[next].arrives <= now; next++ {
			all[next].ID = int64(next + 1)
			s.enqueue(&all[next], now)
		}
		for len(s.running) < simulatedLoops && len(s.queued) > 0 {
			s.take(now)
		}
		s.work(now)
	}
	return all
}

// enqueue gives a turn as store.Enqueue does.
func (s *simulation) enqueue(arrived *submission, now time.Duration) {
	if pending := slices.Concat(s.running, s.queued); len(pending) > 0 {
		arrived.turn = slices.MinFunc(pending, byTurn).turn
		for _, other := range pending {
			if other.UserID == arrived.UserID {
				arrived.turn = max(arrived.turn, other.turn)
			}
		}
	}
	arrived.turn++
	s.queued = append(s.queued, arrived)
	slices.SortStableFunc(s.queued, byTurn)
	s.recent = slices.DeleteFunc(append(s.recent, arrived), func(r *submission) bool { return now-r.arrives > paceWindow })
	if !s.byTurns {
		l := s.line()
		arrived.estimate, arrived.mayGrow = l.wait(slices.Index(l.jobIDs(), arrived.ID), twoSlots, epoch.Add(now))
	}
}

func byTurn(a, b *submission) int { return cmp.Compare(a.turn, b.turn) }

func (s *simulation) line() *line {
	entries := func(of []*submission) (all []*entry) {
		for _, one := range of {
			all = append(all, &one.entry)
		}
		return all
	}
	return arrange(entries(s.queued), entries(s.running), entries(s.recent), s.costs, simulatedLanguages)
}

func (s *simulation) take(now time.Duration) {
	at := 0
	if !s.byTurns {
		first := s.line().queued[0].jobID
		at = slices.IndexFunc(s.queued, func(q *submission) bool { return q.ID == first })
	}
	s.queued[at].started, s.running = now, append(s.running, s.queued[at])
	s.queued = slices.Delete(s.queued, at, at+1)
}

// work gives the slots for one tick to the jobs that have had least time, as package grade does.
func (s *simulation) work(now time.Duration) {
	slices.SortStableFunc(s.running, func(a, b *submission) int { return cmp.Compare(a.served, b.served) })
	for _, r := range s.running[:min(simulatedSlots, len(s.running))] {
		if r.served += tick; r.served >= r.cost {
			r.ended = now + tick
			s.costs.record(r.class(), r.UserID, r.served)
		}
	}
	s.running = slices.DeleteFunc(s.running, func(r *submission) bool { return r.ended > 0 })
}

// percentile is of some figure of each submission.
func percentile[T cmp.Ordered](all []submission, percent int, figure func(submission) T) T {
	var figures []T
	for _, s := range all {
		figures = append(figures, figure(s))
	}
	slices.Sort(figures)
	return figures[min(len(figures)-1, len(figures)*percent/100)]
}

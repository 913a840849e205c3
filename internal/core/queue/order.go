package queue

import (
	"cmp"
	"slices"
	"time"

	"judge/internal/core/store"
	"judge/internal/value/program"
)

// The rule by which submissions and custom runs are taken:
//
//  1. Submissions go before custom runs.
//  2. A submission is due when it arrived, plus delayPerDoubling for each doubling of its expected cost (costs.go).
//     The earliest goes first. So a cheap one overtakes a costly one, but only if it comes soon enough after it: never
//     more than 5 minutes, which is the delay of maxCost.
//  3. A submission that comes while its user has another unfinished keeps the turn that store.Enqueue gave it. So one
//     user's many jobs alternate with everyone else's, however cheap they are.
//  4. Newcomers get earlier turns, so rule 3 has a limit. At the latest, the job is due as if it had arrived
//     delayPerDoubling after the user's previous one did, or at that one's limit if it was still queued.
//
// Custom runs and background jobs go by priority and by the turn that store.Enqueue gave them.
const delayPerDoubling = 30 * time.Second

// entry is an unfinished submission or custom run.
type entry struct {
	store.LineJob
	// arrived is when a submission counts as arriving, for rule 4. It is zero until the job is first arranged.
	arrived time.Time
}

func (e *entry) class() class { return class{e.Kind, e.ProblemID, e.Language} }

// line is the unfinished jobs at one moment. It never changes.
type line struct {
	// queued is in the order of taking.
	queued, running []place
	classes         []lineClass
}

// place is a job in a line.
type place struct {
	jobID    int64
	priority store.Priority
	// limit is as late as further arrivals can make due.
	due, limit time.Time
	// class is an index into the line's classes.
	class int
}

// lineClass is what a line knows of one class.
type lineClass struct {
	expectation
	// languages are those that a worker needs for it.
	languages []string
	// arrivals has the times at which its latest jobs came, of those that may overtake. They may have ended since.
	arrivals []time.Time
}

func (c lineClass) delayFor(userID string) time.Duration {
	return time.Duration(c.doublings(userID) * float64(delayPerDoubling))
}

// arrange applies the rule to queued jobs that are in the order of their turns, and fixes when new ones arrived.
// recent are the jobs that have lately arrived, in any state.
func arrange(queued, running, recent []*entry, measured costs, languages program.Languages) *line {
	l, indexes := &line{}, map[class]int{}
	classOf := func(e *entry) int {
		index, known := indexes[e.class()]
		if !known {
			index, indexes[e.class()] = len(l.classes), len(l.classes)
			l.classes = append(l.classes, lineClass{expectation: measured.expect(e.class(), languages), languages: e.Languages})
		}
		return index
	}
	// For each user, nextArrival is the soonest that a further submission can count as arriving, and lastLimit keeps their
	// submissions in order when costs change.
	nextArrival, lastLimit := map[string]time.Time{}, make(map[string]time.Time, len(queued))
	for _, e := range running {
		if e.Priority == store.Judging {
			nextArrival[e.UserID] = latest(nextArrival[e.UserID], e.arrived.Add(delayPerDoubling))
		}
		l.running = append(l.running, place{jobID: e.ID, priority: e.Priority, class: classOf(e)})
	}
	// Jobs that have no due time keep the order of their turns, since the sort is stable.
	var inTurn time.Time
	for _, e := range queued {
		p := place{jobID: e.ID, priority: e.Priority, class: classOf(e)}
		if e.Priority == store.Judging {
			if e.arrived.IsZero() {
				e.arrived = latest(e.CreatedAt, nextArrival[e.UserID], lastLimit[e.UserID])
			}
			delay := l.classes[p.class].delayFor(e.UserID)
			p.limit = latest(e.arrived.Add(delay), lastLimit[e.UserID])
			// A job whose user had no other when it came is at its limit already, so inTurn never puts it off.
			if p.due = latest(e.CreatedAt.Add(delay), inTurn); p.due.After(p.limit) {
				p.due = p.limit
			}
			inTurn = latest(inTurn, p.due)
			nextArrival[e.UserID], lastLimit[e.UserID] = e.arrived.Add(delayPerDoubling), p.limit
		}
		l.queued = append(l.queued, p)
	}
	slices.SortStableFunc(l.queued, func(a, b place) int { return cmp.Or(cmp.Compare(a.priority, b.priority), a.due.Compare(b.due)) })
	for _, e := range recent {
		if e.Priority == store.Judging && e.arrived.Sub(e.CreatedAt) <= delayPerDoubling {
			index := classOf(e)
			l.classes[index].arrivals = append(l.classes[index].arrivals, e.CreatedAt)
		}
	}
	return l
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func (l *line) jobIDs() []int64 {
	ids := make([]int64, len(l.queued))
	for i, p := range l.queued {
		ids[i] = p.jobID
	}
	return ids
}

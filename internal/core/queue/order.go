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
//  3. A job that came while its user had another unfinished overtakes nothing: it keeps the turn that
//     store.Enqueue gave it. So one user's many jobs alternate with everyone else's, however cheap they are.
//
// Background jobs go by priority and turn alone.
const delayPerDoubling = 30 * time.Second

// entry is an unfinished submission or custom run.
type entry struct {
	store.LineJob
	// follows means that rule 3 applies.
	follows bool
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
	due      time.Time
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

// arrange applies the rule to queued jobs that are in the order of their turns, and marks those that follow. recent
// are the jobs that have lately arrived, in any state.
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
	type holder struct {
		userID   string
		priority store.Priority
	}
	busy := make(map[holder]bool, len(queued))
	for _, e := range running {
		busy[holder{e.UserID, e.Priority}] = true
		l.running = append(l.running, place{jobID: e.ID, priority: e.Priority, class: classOf(e)})
	}
	// Jobs that have no due time keep the order of their turns, since the sort is stable.
	var latest time.Time
	for _, e := range queued {
		p := place{jobID: e.ID, priority: e.Priority, class: classOf(e)}
		e.follows, busy[holder{e.UserID, e.Priority}] = e.follows || busy[holder{e.UserID, e.Priority}], true
		if e.Priority == store.Judging {
			if p.due = e.CreatedAt.Add(l.classes[p.class].delayFor(e.UserID)); p.due.After(latest) {
				latest = p.due
			} else if e.follows {
				p.due = latest
			}
		}
		l.queued = append(l.queued, p)
	}
	slices.SortStableFunc(l.queued, func(a, b place) int { return cmp.Or(cmp.Compare(a.priority, b.priority), a.due.Compare(b.due)) })
	for _, e := range recent {
		if e.Priority == store.Judging && !e.follows {
			index := classOf(e)
			l.classes[index].arrivals = append(l.classes[index].arrivals, e.CreatedAt)
		}
	}
	return l
}

func (l *line) jobIDs() []int64 {
	ids := make([]int64, len(l.queued))
	for i, p := range l.queued {
		ids[i] = p.jobID
	}
	return ids
}

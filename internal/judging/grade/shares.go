package grade

import (
	"cmp"
	"slices"
	"time"
)

// The rule by which users share the slots:
//
//  1. Whoever holds fewest slots goes first, and preempts a run of a user who holds two more. So beside one other
//     user, whatever that one sends, a job has half of the slots at once, and takes about twice its time alone.
//  2. All background runs together count as one more user. So an explanation gets a share beside one busy student,
//     but none in a rush, when there are more students waiting for verdicts than slots.
//  3. Among users who hold equally many, the one who has had least time goes first. That one also preempts a user
//     who has had far more, which settles what cannot be shared out by count: a single core, more users than slots,
//     or a run that needs all of the memory. A little of a user's time is forgiven while they wait with no slot, or in a
//     rush a costly job would always come after the newcomers, and never end.
//  4. Batch runs, which are background runs that no user waits for, give way to everyone but a hog (see hogTime).
//  5. A run that has the machine alone, to be timed fairly, must share it as soon as a user comes who has had
//     less time. In a rush, where nobody expects a quick answer, it is left alone for as long as it asked.
//
// A preempted run is thrown away and repeated, so preemption never changes a verdict.
const (
	// preemptionLead is how much more time than a waiting user another must have had to lose a run under rule 3. It
	// doubles each time that the run is lost, so that every run ends. It also grows by the time that the waiting
	// job spent in the queue, so that a rush, in which all jobs do, wastes no work.
	preemptionLead = 2 * time.Second
	maxDoublings   = 20
	// backgroundHandicap, and the time spent in the queue, count against a background run under rule 3.
	backgroundHandicap = 5 * time.Second
	// ageingDivisor is how many seconds of waiting forgive one second of slot time.
	ageingDivisor = 16
	// hogTime is the slot time, without a break of accountMemory, that makes a user a hog.
	hogTime = 30 * time.Second
)

// shares applies the rule at one moment.
type shares struct{ batchWaits bool }

func newShares(claims []*claim) shares {
	return shares{batchWaits: slices.ContainsFunc(claims, func(c *claim) bool { return !c.isBatch() && c.usage.held < hogTime })}
}

func (c *claim) isBatch() bool { return c.priority == Background && c.user == "" }

// slotCounts counts the slots that are held, by user and by priority.
type slotCounts struct {
	all, foreground map[*account]int
	background      int
}

func countSlots(holders []*claim) slotCounts {
	held := slotCounts{all: map[*account]int{}, foreground: map[*account]int{}}
	for _, c := range holders {
		if held.all[c.usage]++; c.priority == Background {
			held.background++
		} else {
			held.foreground[c.usage]++
		}
	}
	return held
}

// counted is how many of the slots count against a claim.
func (held slotCounts) counted(c *claim) int {
	if c.priority == Background {
		return held.foreground[c.usage] + held.background
	}
	return held.all[c.usage]
}

// compareShares is negative if a comes before b by rules 1, 2 and 4.
func (s shares) compareShares(a, b *claim, held slotCounts) int {
	return cmp.Or(
		falseFirst(s.batchWaits && a.isBatch(), s.batchWaits && b.isBatch()),
		cmp.Compare(held.counted(a), held.counted(b)),
		cmp.Compare(held.all[a.usage], held.all[b.usage]))
}

// served is the time that counts against a claim under rule 3.
func (c *claim) served() time.Duration {
	if c.priority == Background {
		return c.usage.held + backgroundHandicap + c.queued
	}
	return c.usage.held - c.usage.forgiven
}

// first is the claim in line to serve next. Among one user's, a run that must be alone comes first, or the others
// would never leave it so, and then the program that has had least time, so that a slow one does not set the pace.
func (s shares) first(line, holders []*claim) *claim {
	held := countSlots(holders)
	return slices.MinFunc(line, func(a, b *claim) int {
		return cmp.Or(
			s.compareShares(a, b, held), cmp.Compare(a.served(), b.served()),
			falseFirst(a.isReservation(), b.isReservation()), falseFirst(!a.isAlone(), !b.isAlone()), cmp.Compare(a.owner.held, b.owner.held))
	})
}

// preempts reports whether a waiting claim may have the holder's slot, given who holds the other slots.
func (s shares) preempts(waiting, holder *claim, others []*claim) bool {
	if order := s.compareShares(waiting, holder, countSlots(others)); order != 0 {
		return order < 0
	}
	lead := holder.served() - waiting.served()
	if waiting.priority < holder.priority {
		return lead > 0
	}
	return lead > preemptionLead<<min(holder.preemptions, maxDoublings)+waiting.queued
}

// joins reports whether a waiting claim may start beside a holder that asked to run alone.
func (s shares) joins(waiting, holder *claim) bool {
	if waiting.isReservation() || waiting.isAlone() || s.batchWaits && waiting.isBatch() {
		return false
	}
	return holder.usage.held-waiting.usage.held > waiting.queued
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}

// Package standings is the arithmetic of a scoreboard: each contestant's results, their order, and the freeze.
// It does no I/O.
package standings

import (
	"cmp"
	"slices"
	"time"

	"judge/internal/value/marking"
)

// PenaltyMinutes is what a rejected attempt costs under ICPC rules, if the problem is solved later.
const PenaltyMinutes = 20

// Outcome is a verdict as a scoreboard sees it.
type Outcome int

// The outcomes.
const (
	// Waiting has no verdict yet, or one that was the judge's failure. It does not affect a score.
	Waiting Outcome = iota
	Accepted
	Rejected
	// Free is a failure that is not counted as a try, as a compile error is not.
	Free
)

// Attempt is a submission that was made within its contestant's time.
type Attempt struct {
	// At is its time on the contestant's own Clock.
	At      time.Duration
	Outcome Outcome
	// Points are those that it earns in the gradebook.
	Points float64
	// InFreeze means that it was made in the last part of the contestant's time.
	InFreeze bool
}

// Work is one contestant's on one problem.
type Work struct {
	// Attempts are oldest first.
	Attempts []Attempt
	// Override, unless nil, is points that were set by hand.
	Override *float64
}

// Contestant has a Work for each problem.
type Contestant []Work

// Frozen gives what others may know of a contestant while the freeze lasts: of an attempt in it, only when it was made.
// Whatever is worked out from the result therefore cannot betray a verdict.
func (c Contestant) Frozen() Contestant {
	frozen := make(Contestant, len(c))
	for i, work := range c {
		frozen[i] = Work{Attempts: slices.Clone(work.Attempts), Override: work.Override}
		for j, attempt := range work.Attempts {
			if attempt.InFreeze {
				// Points that were set by hand may rest on this attempt, so they wait too.
				frozen[i].Attempts[j], frozen[i].Override = Attempt{At: attempt.At, Outcome: Waiting, InFreeze: true}, nil
			}
		}
	}
	return frozen
}

// Rules say what a scoreboard ranks by.
type Rules int

// The rules.
const (
	// ByPoints ranks by the most points, and then by who had them sooner, to the second.
	ByPoints Rules = iota
	// ByICPC ranks by the most problems solved, then the least penalty, and then the earliest minute of the last solve.
	ByICPC
)

// Result is one contestant's on one problem. Attempts after the first accepted one play no part in it.
type Result struct {
	Solved bool
	// First means that nobody solved the problem in less time, and that no waiting attempt could have.
	First bool
	// Tries counts the accepted and rejected attempts, and Waiting those without a verdict.
	Tries, Waiting int
	// Points is 0 under ICPC rules.
	Points float64
	// At is when the problem was solved or, by points, when the best attempt was made.
	At time.Duration

	// couldSolveAt is the time of the first attempt that is accepted or waiting.
	couldSolveAt time.Duration
}

// Minute is At in whole minutes, rounded down.
func (r Result) Minute() int { return int(r.At / time.Minute) }

func (w Work) result(rules Rules) (r Result) {
	for _, attempt := range w.Attempts {
		if r.Waiting == 0 {
			r.couldSolveAt = attempt.At
		}
		switch attempt.Outcome {
		case Waiting:
			r.Waiting++
		case Accepted, Rejected:
			r.Tries++
		}
		if r.Solved = attempt.Outcome == Accepted; r.Solved {
			r.At = attempt.At
			break
		}
	}
	if rules == ByPoints {
		r.Points, r.At = w.best()
	}
	return r
}

// best gives the points that count, and the time of the first of the attempts that earned most.
func (w Work) best() (points float64, at time.Duration) {
	for _, attempt := range w.Attempts {
		if attempt.Points > points {
			points, at = attempt.Points, attempt.At
		}
	}
	if w.Override != nil {
		points = *w.Override
	}
	if points == 0 {
		return 0, 0
	}
	return points, at
}

// Row is one contestant's line of a scoreboard.
type Row struct {
	// Contestant is an index into those who were ranked.
	Contestant int
	// Rank is shared by those who tie, and the ranks after it are left out: 1, 2, 2, 4.
	Rank   int
	Solved int
	// Penalty is in minutes, and only for ICPC rules. Points is only for ranking by points.
	Penalty int
	Points  float64
	// Reached is when the contestant last gained anything, as finely as the rules look at it.
	Reached time.Duration
	Results []Result
}

func (c Contestant) row(rules Rules) Row {
	row := Row{Results: make([]Result, len(c))}
	for i, work := range c {
		result := work.result(rules)
		row.Results[i] = result
		if result.Solved {
			row.Solved++
		}
		if rules == ByPoints {
			row.Points, row.Reached = marking.Round(row.Points+result.Points), max(row.Reached, result.At.Truncate(time.Second))
		} else if result.Solved {
			row.Penalty += result.Minute() + PenaltyMinutes*(result.Tries-1)
			row.Reached = max(row.Reached, result.At.Truncate(time.Minute))
		}
	}
	return row
}

func (rules Rules) compare(a, b Row) int {
	if rules == ByPoints {
		return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(a.Reached, b.Reached))
	}
	return cmp.Or(cmp.Compare(b.Solved, a.Solved), cmp.Compare(a.Penalty, b.Penalty), cmp.Compare(a.Reached, b.Reached))
}

// Rank gives a row for each contestant, best first. Those who tie keep their order.
func Rank(contestants []Contestant, rules Rules) []Row {
	rows := make([]Row, len(contestants))
	for i, contestant := range contestants {
		rows[i] = contestant.row(rules)
		rows[i].Contestant = i
	}
	slices.SortStableFunc(rows, rules.compare)
	for i := range rows {
		if rows[i].Rank = i + 1; i > 0 && rules.compare(rows[i-1], rows[i]) == 0 {
			rows[i].Rank = rows[i-1].Rank
		}
	}
	if rules == ByICPC {
		markFirstSolves(rows)
	}
	return rows
}

func markFirstSolves(rows []Row) {
	earliest := map[int]time.Duration{}
	for _, row := range rows {
		for problem, r := range row.Results {
			if at, known := earliest[problem]; (r.Solved || r.Waiting > 0) && (!known || r.couldSolveAt < at) {
				earliest[problem] = r.couldSolveAt
			}
		}
	}
	for _, row := range rows {
		for problem, r := range row.Results {
			row.Results[problem].First = r.Solved && r.At == earliest[problem]
		}
	}
}

// Thawed gives a row of a frozen scoreboard as its own contestant sees it, who knows all of their verdicts. The rank and
// the first solves stay as they were, since the true ones would tell of the others' attempts.
func (r Row) Thawed(own Contestant, rules Rules) Row {
	thawed := own.row(rules)
	thawed.Contestant, thawed.Rank = r.Contestant, r.Rank
	for i, result := range r.Results {
		thawed.Results[i].First = result.First
	}
	return thawed
}

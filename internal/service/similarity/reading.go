package similarity

import (
	"cmp"
	"math"

	"judge/internal/core/access"
	"judge/internal/core/store"
)

// Percent is a score as pages show it. It is rounded down, so that only a full match is 100.
func Percent(score float64) int { return int(math.Floor(score*100 + 1e-9)) }

// Work is one side of a Pair.
type Work struct {
	store.PairedWork
	// Elsewhere means that it was submitted in another course, which has the CourseName.
	Elsewhere  bool
	CourseName string
	// Closed means that the reader is not on that course's staff. Nothing else but Elsewhere is then set.
	Closed bool
	// Share is how much of its code is in the other side's, from 0 to 1.
	Share float64
	// Origin is the student's first submission, of those that the reader may see, with nearly all the code that the pair
	// shares. It may be this one, or one of an earlier course. It is nil if it is not known.
	Origin *Work
}

// Pair is two students' most similar submissions, as one reader may see them.
type Pair struct {
	// A is never Closed.
	A, B Work
	// Ordered means that A's student is known to have submitted the shared code before B's. Both then have an Origin.
	Ordered bool
	// Score is from 0 to 1. Identical means that the files have the same text, and Short that too little is shared for the
	// score to mean much.
	Score            float64
	Identical, Short bool
	// StandsOut means that the score reaches the class's threshold.
	StandsOut bool
	// Dismissal is nil if there is none. For a pair with a Closed side it has no ids and no note.
	Dismissal *store.Dismissal
	// Returned means that the Dismissal no longer holds, since it was of other submissions that were less alike.
	Returned bool
}

// Dismissed reports whether the pair is set aside.
func (p Pair) Dismissed() bool { return p.Dismissal != nil && !p.Returned }

// Scored is false for a pair that is listed only for a rare mistake. A and B are then the submissions that have it.
func (p Pair) Scored() bool { return p.Score > 0 }

// reading is a stored result, with what decides how one member of staff sees it.
type reading struct {
	q        store.CourseQueries
	courseID int64
	// check is zero if the problem has no result.
	check, next store.SimilarityCheck
	pairs       []store.SimilarPair
	dismissals  map[store.StudentPair]store.Dismissal
	// staffed has the names of the courses whose code and people the reader may see.
	staffed map[int64]string
}

func newReading(q store.CourseQueries, actor access.Actor, problemID string) (r reading, err error) {
	r = reading{q: q, courseID: actor.CourseID, dismissals: map[store.StudentPair]store.Dismissal{}, staffed: map[int64]string{}}
	var checksErr, pairsErr error
	r.check, r.next, checksErr = q.SimilarityChecks(problemID)
	r.pairs, pairsErr = q.SimilarPairs(problemID)
	dismissals, dismissalsErr := q.Dismissals(problemID)
	for _, d := range dismissals {
		r.dismissals[d.Students] = d
	}
	memberships, err := q.Memberships(actor.ID)
	for _, m := range memberships {
		if m.Role != store.Student {
			r.staffed[m.CourseID] = m.CourseName
		}
	}
	return r, cmp.Or(checksErr, pairsErr, dismissalsErr, err)
}

func (r reading) work(w store.PairedWork) Work {
	switch name, open := r.staffed[w.CourseID]; {
	case w.CourseID == r.courseID:
		return Work{PairedWork: w}
	case open:
		return Work{PairedWork: w, Elsewhere: true, CourseName: name}
	default:
		return Work{Elsewhere: true, Closed: true}
	}
}

// side gives one work of a pair. known means that the student had the shared code no earlier than its Origin.
func (r reading) side(stored store.SimilarPair, side int) (w Work, known bool) {
	if w = r.work([2]store.PairedWork{stored.Earlier, stored.Later}[side]); w.Closed {
		return w, false
	}
	w.Share = stored.Details.Shares[side]
	for i, origin := range stored.Origins[side] {
		if seen := r.work(origin); !seen.Closed {
			w.Origin = &seen
			return w, i == 0
		}
	}
	return w, false
}

func (r reading) pair(stored store.SimilarPair) Pair {
	a, knownA := r.side(stored, 0)
	b, knownB := r.side(stored, 1)
	p := Pair{
		A: a, B: b, Ordered: knownA && knownB && !stored.Details.Interleaved,
		Score: stored.Score, Identical: stored.Identical, Short: stored.Details.Short, StandsOut: stored.Score >= r.check.Summary.Spread.Threshold,
	}
	if a.Closed || p.Ordered && b.Origin.Number < a.Origin.Number {
		p.A, p.B = b, a
	}
	if d, dismissed := r.dismissals[stored.Students()]; dismissed {
		if p.Returned = outgrows(stored, d, p.StandsOut); p.B.Closed {
			d = store.Dismissal{Score: d.Score, ByName: d.ByName, At: d.At}
		}
		p.Dismissal = &d
	}
	return p
}

// outgrows reports whether a pair's evidence is both new and stronger than what was dismissed. The same two submissions
// are never new, though their score drifts as the class grows. A score cannot rise above 100, so programs that stand
// out are stronger too if they are much longer, or if those that were dismissed were too short to mean much. A pair
// that was dismissed for a mistake had no score, and must now stand out.
func outgrows(p store.SimilarPair, d store.Dismissal, standsOut bool) bool {
	if p.Earlier.Number == d.Earlier && p.Later.Number == d.Later {
		return false
	}
	if p.Details.Short && !d.Short {
		return false
	}
	return d.Score > 0 && Percent(p.Score) > Percent(d.Score) || standsOut && (2*p.Tokens >= 3*d.Tokens || d.Short && !p.Details.Short)
}

// find gives store.ErrNotFound for a pair that the result lacks, and for one that the reader may not open.
func (r reading) find(students store.StudentPair) (store.SimilarPair, Pair, error) {
	for _, stored := range r.pairs {
		if stored.Students() == students {
			if p := r.pair(stored); !p.B.Closed {
				return stored, p, nil
			}
		}
	}
	return store.SimilarPair{}, Pair{}, store.ErrNotFound
}

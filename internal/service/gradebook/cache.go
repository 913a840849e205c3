package gradebook

import (
	"slices"
	"time"

	"judge/internal/core/store"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
)

// Marks are cached so that a page of a whole class costs what its cells do, however many submissions lie behind them.

type markID struct {
	courseID int64
	store.MarkKey
}

// markInputs is all that a mark depends on.
type markInputs struct {
	revision int64
	// createdAt tells the problem from a deleted one that had its id, whose revisions were counted from 1 too.
	createdAt          int64
	version            int
	points, penalty    float64
	opens, due, closes int64
	zone               *time.Location
}

func inputsOf(cell Cell, revision int64, zone *time.Location) markInputs {
	inputs := markInputs{revision: revision, createdAt: cell.problem.CreatedAt.UnixMilli(), version: cell.problem.Version, points: cell.Possible(), zone: zone}
	if d := cell.Deadlines; d != nil {
		inputs.penalty, inputs.opens, inputs.due, inputs.closes = d.PenaltyPercent, d.Opens.UnixMilli(), d.Due.UnixMilli(), d.Closes.UnixMilli()
	}
	return inputs
}

// cachedMark is a mark with the verdict of its best submission.
type cachedMark struct {
	marking.Mark
	verdict problem.Verdict
}

func newCachedMark(mark marking.Mark, submissions []store.Submission) cachedMark {
	earned := cachedMark{Mark: mark}
	if at := slices.IndexFunc(submissions, func(s store.Submission) bool { return s.ID == mark.Best.ID }); at >= 0 {
		earned.verdict = submissions[at].Grading.Verdict
	}
	return earned
}

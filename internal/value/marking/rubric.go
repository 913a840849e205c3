package marking

import (
	"cmp"
	"slices"
	"time"
)

// RubricItem is one thing that a marker can say of a program. Its Points are negative for a deduction.
type RubricItem struct {
	ID     int64
	Title  string
	Points float64
}

// Rubric turns a marker's choices into manual points.
type Rubric struct {
	// Points is the most that a mark can give.
	Points float64
	// StartsFull means that a mark starts from all the Points, and not from 0.
	StartsFull bool
	Items      []RubricItem
}

// ManualMark is what a marker chose for one submission.
type ManualMark struct {
	SubmissionID string
	// SeenID is that of the AttemptToMark when the mark was saved. A marker may have preferred another attempt to it.
	SeenID string
	// ItemIDs may have some that the rubric no longer does.
	ItemIDs    []int64
	Adjustment float64
}

// Start is the score of a mark with no item.
func (r Rubric) Start() float64 {
	if r.StartsFull {
		return r.Points
	}
	return 0
}

// Chosen lists the items of a mark, in the rubric's order.
func (r Rubric) Chosen(mark ManualMark) []RubricItem {
	return slices.DeleteFunc(slices.Clone(r.Items), func(item RubricItem) bool { return !slices.Contains(mark.ItemIDs, item.ID) })
}

// Sum adds up a mark. It can be below 0, or above the rubric's Points.
func (r Rubric) Sum(mark ManualMark) float64 {
	sum := r.Start() + mark.Adjustment
	for _, item := range r.Chosen(mark) {
		sum += item.Points
	}
	return Round(sum)
}

// Score is the Sum, kept between 0 and the rubric's Points.
func (r Rubric) Score(mark ManualMark) float64 { return max(0, min(r.Points, r.Sum(mark))) }

// Equal reports whether two rubrics give every mark the same Score.
func (r Rubric) Equal(other Rubric) bool {
	return r.Points == other.Points && r.StartsFull == other.StartsFull &&
		slices.EqualFunc(r.Items, other.Items, func(a, b RubricItem) bool { return a.ID == b.ID && a.Points == b.Points })
}

// AttemptToMark gives the id of the attempt that a marker should read, or "" if none counts. That is the one with the best
// score after its penalty. Among equals it is the least late, then one that compiled, and then the newest, since students
// tidy a program after it has passed. The attempts are listed newest first.
func AttemptToMark(attempts []Attempt, policy DeadlinePolicy, zone *time.Location) (id string) {
	var best struct {
		score, penalty float64
		compiled       bool
	}
	for _, attempt := range attempts {
		if !policy.Takes(attempt.Received) {
			continue
		}
		penalty := policy.Penalty(policy.LateDays(attempt.Received, zone))
		score, compiled := Round(attempt.Score*(100-penalty)/100), !attempt.Free
		if order := cmp.Or(cmp.Compare(score, best.score), cmp.Compare(best.penalty, penalty)); id == "" || order > 0 || order == 0 && compiled && !best.compiled {
			id, best.score, best.penalty, best.compiled = attempt.ID, score, penalty, compiled
		}
	}
	return id
}

// ManualResult is where one student stands under a rubric.
type ManualResult struct {
	// ToMarkID is that of the AttemptToMark, and MarkedID that of the attempt that has the mark. Either may be empty.
	ToMarkID, MarkedID string
	// Points are the Score less the Penalty, which is the percentage that the marked attempt loses for being late.
	Score, Penalty, Points float64
	// Outside means that the marked attempt does not count for the assignment, and so earns nothing.
	Outside bool
	// Outdated means that the attempt to mark is one that the marker did not know of. The mark still counts.
	Outdated bool
}

// Unmarked reports whether there is work, and no mark.
func (m ManualResult) Unmarked() bool { return m.ToMarkID != "" && m.MarkedID == "" }

// Result works out a student's manual points. The mark is zero if they have none.
func (r Rubric) Result(mark ManualMark, attempts []Attempt, policy DeadlinePolicy, zone *time.Location) ManualResult {
	result := ManualResult{ToMarkID: AttemptToMark(attempts, policy, zone), MarkedID: mark.SubmissionID}
	if mark.SubmissionID == "" {
		return result
	}
	at := slices.IndexFunc(attempts, func(a Attempt) bool { return a.ID == mark.SubmissionID })
	result.Score, result.Outside = r.Score(mark), at < 0 || !policy.Takes(attempts[at].Received)
	result.Outdated = !slices.Contains([]string{"", mark.SubmissionID, mark.SeenID}, result.ToMarkID) || result.Outside && result.ToMarkID != ""
	if !result.Outside {
		result.Penalty = policy.Penalty(policy.LateDays(attempts[at].Received, zone))
		result.Points = Round(result.Score * (100 - result.Penalty) / 100)
	}
	return result
}

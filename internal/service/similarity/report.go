package similarity

import (
	"cmp"
	"context"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

// PageSize is the number of pairs on a page.
const PageSize = 50

// Filter chooses the pairs that a Result lists.
type Filter struct {
	// SectionID, unless empty, keeps the pairs and groups that have a student of that section.
	SectionID string
	// Dismissed lists those pairs in place of the others.
	Dismissed bool
	// Page counts from 1. One that is out of range gives the nearest.
	Page int
}

// Report is where a problem's checks stand.
type Report struct {
	Problem problemset.View
	// Progress is nil unless a check is queued or running.
	Progress *Progress
	// Failure is why the latest check failed, if it did, and FailedAt when.
	Failure  message.Message
	FailedAt time.Time
	// Result is that of the latest check that was finished, or nil.
	Result *Result
}

// Result is what a check found.
type Result struct {
	MadeAt time.Time
	// Since counts the submissions of the course's students that came too late for it.
	Since int
	// Students are those of the course who had submitted.
	Students int
	// Others are the further classes that they were compared with.
	Others []OtherClass
	store.SimilarityCounts
	store.SimilaritySpread
	Given store.GivenCode

	// The rest follows the Filter, whose Page is here the one that was given.
	Filter Filter
	Pairs  []ListedPair
	Pages  int
	// ByMistake has the open pairs that share a rare mistake and do not stand out, the rarest first. It has no pages.
	ByMistake []ListedPair
	// Open counts the Scored pairs that are not Dismissed. StandingOut and Returned count among those.
	Open, Dismissed, StandingOut, Returned int
	Groups                                 []Group
}

// OtherClass is another course whose students' work was compared.
type OtherClass struct {
	Students int
	// Closed means that the reader is not on its staff, and so gets neither its id nor its name.
	Closed     bool
	CourseID   int64
	CourseName string
}

// ListedPair is a Pair in a list.
type ListedPair struct {
	Pair
	// Rank counts from 1, over all pages.
	Rank int
	// Mistake is the rarest of those in its Evidence, or nil.
	Mistake *SharedMistake
}

// Report gives one page of a problem's result.
func (svc *Service) Report(ctx context.Context, actor access.Actor, problemID string, filter Filter) (report Report, err error) {
	if report.Problem, err = svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return report, err
	}
	r, err := newReading(svc.db.ReadAs(ctx, actor), actor, problemID)
	if err != nil {
		return report, err
	}
	if report.Failure, report.FailedAt = r.next.Failure, r.next.EndedAt; r.next.State == store.Queued {
		progress, err := svc.progressOf(r.q.Queries, r.next.ID)
		if report.Progress = &progress; err != nil {
			return report, err
		}
	}
	if r.check.State != store.Done {
		return report, nil
	}
	if report.Result, err = r.outline(); err != nil {
		return report, err
	}
	r.list(report.Result, filter)
	return report, report.Result.markMistakes(newBehaviours(r.q.Queries, report.Problem.Manifest))
}

// markMistakes goes by the class as it is now, in which a mistake may no longer be rare.
func (result *Result) markMistakes(all behaviours) error {
	for _, pairs := range [][]ListedPair{result.Pairs, result.ByMistake} {
		for i := range pairs {
			shared, err := all.sharedBy(pairs[i].Pair)
			if err != nil {
				return err
			}
			if len(shared) > 0 {
				pairs[i].Mistake = &shared[0]
			}
		}
	}
	result.ByMistake = slices.DeleteFunc(result.ByMistake, func(p ListedPair) bool { return p.Mistake == nil })
	for i := range result.ByMistake {
		result.ByMistake[i].Rank = i + 1
	}
	return nil
}

func (r reading) outline() (*Result, error) {
	summary := r.check.Summary
	own := summary.Classes[0]
	since, sinceErr := r.q.CountStudentProgramsAfter(own.ProblemID, own.LastNumber)
	result := &Result{MadeAt: r.check.EndedAt, Since: since, Students: own.Students, SimilarityCounts: summary.Counts, SimilaritySpread: summary.Spread, Given: summary.Given}
	courses, err := r.q.Courses()
	for _, class := range summary.Classes[1:] {
		switch name, open := r.staffed[class.CourseID]; {
		case open:
			result.Others = append(result.Others, OtherClass{Students: class.Students, CourseID: class.CourseID, CourseName: name})
		case slices.ContainsFunc(courses, func(c store.Course) bool { return c.ID == class.CourseID }):
			result.Others = append(result.Others, OtherClass{Students: class.Students, Closed: true})
		}
	}
	return result, cmp.Or(sinceErr, err)
}

// list fills in the part of a result that follows the filter.
func (r reading) list(result *Result, filter Filter) {
	inSection := func(w Work) bool { return !w.Elsewhere && (filter.SectionID == "" || w.SectionID == filter.SectionID) }
	var listed []ListedPair
	var links []link
	for _, stored := range r.pairs {
		p := r.pair(stored)
		if p.StandsOut && !p.Dismissed() {
			links = append(links, newLink(stored, p))
		}
		if !inSection(p.A) && !inSection(p.B) || p.B.Closed && !p.Scored() {
			continue
		}
		if stored.Details.MistakeRank > 0 && !p.Dismissed() && !filter.Dismissed {
			result.ByMistake = append(result.ByMistake, ListedPair{Pair: p, Rank: stored.Details.MistakeRank})
		}
		if !p.Scored() && !p.Dismissed() {
			continue
		}
		if result.count(p); p.Dismissed() == filter.Dismissed {
			listed = append(listed, ListedPair{Pair: p, Rank: len(listed) + 1})
		}
	}
	slices.SortFunc(result.ByMistake, func(a, b ListedPair) int { return a.Rank - b.Rank })
	result.Groups = slices.DeleteFunc(groupsOf(links), func(g Group) bool { return !slices.ContainsFunc(g.Members, inSection) })
	result.Pages = max(1, (len(listed)+PageSize-1)/PageSize)
	filter.Page = max(1, min(filter.Page, result.Pages))
	result.Filter, result.Pairs = filter, listed[(filter.Page-1)*PageSize:min(filter.Page*PageSize, len(listed))]
}

func (result *Result) count(p Pair) {
	if p.Dismissed() {
		result.Dismissed++
		return
	}
	if result.Open++; p.StandsOut {
		result.StandingOut++
	}
	if p.Returned {
		result.Returned++
	}
}

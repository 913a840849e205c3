package similarity

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"judge/internal/core/store"
	"judge/internal/judging/winnow"
)

const (
	// PairsPerStudent keeps a large group, in which everyone resembles everyone, from crowding out the other pairs. A pair
	// is kept if it is among this many of the closest of either student.
	PairsPerStudent = 5
	// OrdinaryPairs is how many are kept of those that do not stand out.
	OrdinaryPairs = 200
	// rankedPairs is how many pairs those are chosen from.
	rankedPairs = 500_000
)

// entry is a submission that is to be compared.
type entry struct {
	store.StudentProgram
	work winnow.Work
}

// perform holds no transaction until it stores the result, and reads one source at a time.
func (svc *Service) perform(ctx context.Context, check store.SimilarityCheck, report reportFunc) error {
	report(Reading, 0, 1)
	p, err := newPlan(svc.db.Read(ctx), store.CourseProblem{CourseID: check.CourseID, ProblemID: check.ProblemID}, svc.limits)
	if err != nil {
		return err
	}
	entries, err := svc.read(ctx, &p, report)
	if err != nil {
		return err
	}
	// Of equally similar attempts winnow reports the first: the longest says most, and the earliest tells who had it first.
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(b.work.Code.Len()-a.work.Code.Len(), cmp.Compare(a.Number, b.Number))
	})
	works, languages := make([]winnow.Work, len(entries)), make([]string, len(entries))
	for i, e := range entries {
		works[i], languages[i] = e.work, e.Language
	}
	slices.Sort(languages)
	given, err := svc.givenCode(ctx, p.summary.Classes, slices.Compact(languages))
	if err != nil {
		return err
	}
	result, err := winnow.Compare(ctx, works, winnow.Options{Starter: given, MaxPairs: rankedPairs, Progress: func(done, total int) { report(Comparing, done, total) }})
	if err != nil {
		return err
	}
	pairs := pairsToKeep(result, entries)
	p.summary.Counts.Compared, p.summary.Counts.UnlistedPairs = len(entries), result.Omitted+len(result.Pairs)-len(pairs)
	p.summary.Spread = store.SimilaritySpread{
		Closest: result.Highest.Histogram[:], MedianClosest: result.Highest.Median, MedianPair: result.All.Median, Threshold: result.Threshold,
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return q.FinishSimilarityCheck(check.ID, p.summary, pairs, svc.db.Now()) })
}

// read tokenises the attempts that are chosen, and counts in the plan what it leaves out.
func (svc *Service) read(ctx context.Context, p *plan, report reportFunc) (entries []entry, err error) {
	attempts, err := svc.chooseAttempts(ctx, p, report)
	tokenised := map[[sha256.Size]byte]winnow.Code{}
	for i, a := range attempts {
		report(Reading, len(attempts)+i, 2*len(attempts))
		code, known := tokenised[a.digest]
		if !known {
			source, err := svc.sourceOf(ctx, a.courseID, a.ID)
			if err != nil {
				return nil, err
			}
			code = winnow.TokeniseSource(source)
			tokenised[a.digest] = code
		}
		if code.Len() == 0 {
			p.summary.Counts.Empty++
			continue
		}
		// An account is one author in every course, so someone who repeats a course is not compared with themselves.
		entries = append(entries, entry{a.StudentProgram, winnow.Work{Author: a.UserID, Code: code, Reference: a.courseID != p.summary.Classes[0].CourseID}})
	}
	return entries, err
}

func pairsToKeep(result winnow.Result, entries []entry) (kept []store.FoundPair) {
	closer, ordinary := map[string]int{}, 0
	for _, pair := range result.Pairs {
		earlier, later := entries[pair.A], entries[pair.B]
		if later.Number < earlier.Number {
			earlier, later = later, earlier
		}
		closer[earlier.UserID]++
		closer[later.UserID]++
		if min(closer[earlier.UserID], closer[later.UserID]) > PairsPerStudent {
			continue
		}
		if pair.Score < result.Threshold {
			if ordinary++; ordinary > OrdinaryPairs {
				break
			}
		}
		kept = append(kept, store.FoundPair{
			EarlierID: earlier.ID, LaterID: later.ID, Score: pair.Score, Identical: pair.Identical, Tokens: min(earlier.work.Code.Len(), later.work.Code.Len()),
		})
	}
	return kept
}

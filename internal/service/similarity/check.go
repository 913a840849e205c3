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
)

// entry is a submission that is to be compared.
type entry struct {
	submitted
	work winnow.Work
}

// candidate is a pair that is to be stored. It holds no code, so that is let go once the comparison is over.
type candidate struct {
	sides [2]submitted
	store.Resemblance
}

func (c candidate) oldestFirst() candidate {
	if c.sides[1].Number < c.sides[0].Number {
		slices.Reverse(c.sides[:])
		slices.Reverse(c.Details.Shares[:])
	}
	return c
}

// perform holds no transaction until it stores the result, and reads one source at a time.
func (svc *Service) perform(ctx context.Context, check store.SimilarityCheck, report reportFunc) error {
	report(Reading, 0, 1)
	p, err := newPlan(svc.db.Read(ctx), store.CourseProblem{CourseID: check.CourseID, ProblemID: check.ProblemID}, svc.limits)
	if err != nil {
		return err
	}
	if p.bytes() >= largeCheck {
		defer collectSooner()()
	}
	// The search for origins counts as the last tenth of comparing.
	pairs, given, err := svc.compare(ctx, &p, report, func(done, total int) { report(Comparing, 9*done, 10*total) })
	if err != nil {
		return err
	}
	if err := svc.traceOrigins(ctx, pairs, p.histories, given, func(done int) { report(Comparing, 9*len(pairs)+done, 10*len(pairs)) }); err != nil {
		return err
	}
	if pairs, err = withMistakePairs(svc.db.Read(ctx), p, pairs); err != nil {
		return err
	}
	found := make([]store.FoundPair, len(pairs))
	for i, pair := range pairs {
		found[i] = store.FoundPair{EarlierID: pair.sides[0].ID, LaterID: pair.sides[1].ID, Resemblance: pair.Resemblance}
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return q.FinishSimilarityCheck(check.ID, p.summary, found, svc.db.Now()) })
}

// compare gives the pairs to keep, the highest first, and the code that was left out. It completes the plan's summary.
func (svc *Service) compare(ctx context.Context, p *plan, report reportFunc, progress func(done, total int)) ([]candidate, []winnow.Code, error) {
	entries, err := svc.read(ctx, p, report)
	if err != nil {
		return nil, nil, err
	}
	// Of attempts that tell equally much, winnow reports the first, which is then the earliest.
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.Number, b.Number) })
	works, languages := make([]winnow.Work, len(entries)), make([]string, len(entries))
	for i, e := range entries {
		works[i], languages[i] = e.work, e.Language
	}
	slices.Sort(languages)
	given, err := svc.readGiven(ctx, p.summary, slices.Compact(languages))
	if err != nil {
		return nil, nil, err
	}
	result, err := winnow.Compare(ctx, works, winnow.Options{
		Starter: given.codes, PairsPerAuthor: PairsPerStudent, MaxPairs: PairsPerStudent * len(p.students), SkipGroups: true, Progress: progress,
	})
	if err != nil {
		return nil, nil, err
	}
	pairs := pairsToKeep(result, entries)
	p.summary.Given = given.GivenCode
	p.summary.Counts.Compared, p.summary.Counts.UnlistedPairs = len(entries), result.Omitted+len(result.Pairs)-len(pairs)
	p.summary.Spread = store.SimilaritySpread{
		Closest: result.Highest.Histogram[:], MedianClosest: result.Highest.Median, MedianPair: result.All.Median, Threshold: result.Threshold,
	}
	return pairs, given.codes, nil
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
		entries = append(entries, entry{submitted{StudentProgram: a.StudentProgram, courseID: a.courseID}, winnow.Work{Author: a.UserID, Code: code, Reference: a.courseID != p.summary.Classes[0].CourseID}})
	}
	return entries, err
}

// pairsToKeep keeps all that stand out and are not short. Any other must be among the closest of one of the course's own
// students, since a large earlier term would otherwise fill a small class's list with its own students' closest.
func pairsToKeep(result winnow.Result, entries []entry) (kept []candidate) {
	closer, ordinary := map[string]int{}, 0
	for _, pair := range result.Pairs {
		a, b := entries[pair.A], entries[pair.B]
		standsOut := pair.Score >= result.Threshold
		wanted := standsOut && !pair.Short
		for _, e := range []entry{a, b} {
			if !e.work.Reference {
				closer[e.UserID]++
				wanted = wanted || closer[e.UserID] <= PairsPerStudent
			}
		}
		if !wanted {
			continue
		}
		if !standsOut {
			if ordinary++; ordinary > OrdinaryPairs {
				break
			}
		}
		kept = append(kept, candidate{[2]submitted{a.submitted, b.submitted}, store.Resemblance{
			Score: pair.Score, Identical: pair.Identical, Tokens: min(a.work.Code.Len(), b.work.Code.Len()),
			Details: store.PairDetails{Shares: [2]float64{pair.ShareA, pair.ShareB}, Short: pair.Short},
		}}.oldestFirst())
	}
	return kept
}

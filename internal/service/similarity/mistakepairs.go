package similarity

import (
	"cmp"
	"slices"

	"judge/internal/core/store"
)

// MistakePairs is how many pairs are listed for a rare mistake, though their code does not stand out.
const MistakePairs = 30

// suspect is two students who have a rare symptom in common. The first is of the course's own class.
type suspect struct {
	a, b store.PairedWork
	// sameOutputs, sharers and elsewhere rank it.
	sameOutputs, elsewhere bool
	sharers                int
}

func mostTellingFirst(s, t suspect) int {
	last := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	return cmp.Or(last(!s.sameOutputs)-last(!t.sameOutputs), s.sharers-t.sharers, last(s.elsewhere)-last(t.elsewhere),
		cmp.Compare(s.a.Student.ID, t.a.Student.ID), cmp.Compare(s.b.Student.ID, t.b.Student.ID), cmp.Compare(t.b.CourseID, s.b.CourseID))
}

// withMistakePairs ranks the pairs that share a rare mistake and do not stand out, and adds those that are not there yet.
func withMistakePairs(q store.Queries, p plan, pairs []candidate) ([]candidate, error) {
	manifest, err := q.Manifest(p.summary.Classes[0].ProblemID, p.summary.Given.Version)
	if err != nil {
		return nil, err
	}
	all := newBehaviours(q, manifest)
	suspects, err := all.suspects(p.summary.Classes)
	if err != nil {
		return nil, err
	}
	places := map[store.StudentPair]int{}
	for i, pair := range pairs {
		places[store.PairOf(pair.sides[0].UserID, pair.sides[1].UserID)] = i
	}
	headOf := groupHeads(pairs, p.summary.Spread.Threshold)
	for rank := 0; len(suspects) > 0 && rank < MistakePairs; suspects = suspects[1:] {
		s := suspects[0]
		students := store.PairOf(s.a.Student.ID, s.b.Student.ID)
		at, kept := places[students]
		if kept && (pairs[at].Score >= p.summary.Spread.Threshold || pairs[at].Details.MistakeRank > 0) {
			continue
		}
		if !kept && headOf(students[0]) == headOf(students[1]) {
			// Not every pair of a large group is kept, though its code is alike.
			continue
		}
		shared, err := all.sharedBy(Pair{A: Work{PairedWork: s.a}, B: Work{PairedWork: s.b}})
		if err != nil {
			return nil, err
		} else if len(shared) == 0 {
			continue
		}
		if !kept {
			a, knownA := p.histories.find(s.a.Student.ID, shared[0].A)
			b, knownB := p.histories.find(s.b.Student.ID, shared[0].B)
			if !knownA || !knownB {
				// It was submitted after the check began.
				continue
			}
			at, places[students], pairs = len(pairs), len(pairs), append(pairs, candidate{sides: [2]submitted{a, b}}.oldestFirst())
		}
		rank++
		pairs[at].Details.MistakeRank = rank
	}
	return pairs, nil
}

// groupHeads gives the same id for all students who are linked by pairs that stand out and are not short.
func groupHeads(pairs []candidate, threshold float64) (headOf func(userID string) string) {
	heads := map[string]string{}
	headOf = func(userID string) string {
		if head, linked := heads[userID]; linked {
			heads[userID] = headOf(head)
			return heads[userID]
		}
		return userID
	}
	for _, pair := range pairs {
		if a, b := headOf(pair.sides[0].UserID), headOf(pair.sides[1].UserID); a != b && pair.Score >= threshold && !pair.Details.Short {
			heads[a] = b
		}
	}
	return headOf
}

// suspects pairs the first class's students with those of every class. Few have a rare symptom, so each gives few pairs.
func (all behaviours) suspects(classes []store.ComparedClass) (suspects []suspect, err error) {
	own, err := all.of(classes[0].CourseProblem)
	for i := 0; i < len(classes) && err == nil; i++ {
		var other classBehaviours
		other, err = all.of(classes[i].CourseProblem)
		for s, makers := range own.makers {
			m := all.mistakeOf(s, classes[0].CourseProblem, classes[i].CourseProblem)
			if !m.rare() {
				continue
			}
			for a := range makers {
				for b := range other.makers[s] {
					if a < b || i > 0 && a != b {
						suspects = append(suspects, suspect{workIn(classes[0], a), workIn(classes[i], b), m.SameOutputs, i > 0, m.Sharers})
					}
				}
			}
		}
	}
	slices.SortFunc(suspects, mostTellingFirst)
	return suspects, err
}

func workIn(class store.ComparedClass, userID string) store.PairedWork {
	return store.PairedWork{CourseProblem: class.CourseProblem, Student: store.Account{ID: userID}}
}

package winnow

import (
	"cmp"
	"slices"
)

// A match is a pair, with what decides its rank among those of equal score.
type match struct {
	Pair
	// shared is the weight that both works have, which is greater for longer and rarer code.
	shared   int32
	compared bool
}

func highestFirst(m, n match) int {
	if m.Score != n.Score {
		return cmp.Compare(n.Score, m.Score)
	}
	return cmp.Or(cmp.Compare(n.shared, m.shared), cmp.Compare(m.A, n.A), cmp.Compare(m.B, n.B))
}

// ranking keeps what a Result needs of the pairs, in bounded memory.
type ranking struct {
	works    []Work
	authors  [][]int
	maxPairs int
	kept     []match
	// lowest is the last of the kept pairs, once some have been dropped.
	lowest match
	// positive counts the pairs that have anything in common.
	positive int
	// closest is each author's highest pair.
	closest []match
	all     tally
}

func newRanking(works []Work, authors [][]int, maxPairs int) *ranking {
	return &ranking{works: works, authors: authors, maxPairs: maxPairs, closest: make([]match, len(authors))}
}

// add takes the best match of two authors.
func (r *ranking) add(a, b int, m match) {
	r.all.add(m.Score)
	if m.Score == 0 {
		return
	}
	r.positive++
	for _, author := range [...]int{a, b} {
		if m.Score > r.closest[author].Score {
			r.closest[author] = m
		}
	}
	if highestFirst(m, r.lowest) > 0 {
		return
	}
	if r.kept = append(r.kept, m); len(r.kept)/2 > r.maxPairs {
		r.trim()
		r.lowest = r.kept[len(r.kept)-1]
	}
}

func (r *ranking) trim() {
	slices.SortFunc(r.kept, highestFirst)
	r.kept = r.kept[:min(len(r.kept), r.maxPairs)]
}

// links gives the kept pairs and each author's closest, the highest first. The closest keep a large group whole, even
// if its pairs are too many to keep.
func (r *ranking) links() []match {
	links := slices.DeleteFunc(slices.Concat(r.kept, r.closest), func(m match) bool { return m.Score == 0 })
	slices.SortFunc(links, highestFirst)
	return links
}

func (r *ranking) result() Result {
	var highest tally
	for a, own := range r.authors {
		if slices.ContainsFunc(own, func(i int) bool { return !r.works[i].Reference }) {
			highest.add(r.closest[a].Score)
		}
	}
	result := Result{Omitted: r.positive - len(r.kept), Highest: highest.distribution(), All: r.all.distribution()}
	for _, m := range r.kept {
		result.Pairs = append(result.Pairs, m.Pair)
	}
	result.Threshold = thresholdFor(result.All.Median)
	result.Groups = groups(r.works, r.links(), result.Threshold)
	return result
}

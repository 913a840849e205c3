package winnow

import (
	"cmp"
	"slices"
)

// A match is a Pair in half the space, with the evidence for it. The zero value stands for no comparison.
type match struct {
	score float64
	// a and b are places among the caller's works.
	a, b int32
	// shared is the weight that both works have, which is greater for longer and rarer code.
	shared int32
	// current says that neither work is a reference.
	compared, identical, current bool
}

func highestFirst(m, n match) int {
	if m.score != n.score {
		return cmp.Compare(n.score, m.score)
	}
	return cmp.Or(cmp.Compare(n.shared, m.shared), cmp.Compare(m.a, n.a), cmp.Compare(m.b, n.b))
}

// A preference says which of two matches tells more. The score alone would let a trivial attempt hide a real copy.
type preference struct {
	// threshold is about that of the class, and span is the index's.
	threshold, span float64
}

func (p preference) strongestFirst(m, n match) int {
	if stands := m.score >= p.threshold; stands != (n.score >= p.threshold) {
		return cmp.Compare(n.score, m.score)
	}
	if s, t := strengthOf(m.score, m.shared, p.span), strengthOf(n.score, n.shared, p.span); s != t {
		return cmp.Compare(t, s)
	}
	return highestFirst(m, n)
}

// prefers chooses between two matches of the same authors. Current works come before a reference if they match as well.
func (p preference) prefers(m, n match) bool {
	if m.current != n.current && (m.score == n.score || min(m.score, n.score) >= p.threshold) {
		return m.current
	}
	return p.strongestFirst(m, n) < 0
}

// A shortlist keeps the first matches in an order, in little more space than they take.
type shortlist struct {
	limit   int
	order   func(m, n match) int
	matches []match
	// last is the last that was kept, once some have been dropped.
	last match
}

func (s *shortlist) add(m match) {
	if s.last.compared && s.order(m, s.last) > 0 {
		return
	}
	room := s.limit/2 + 1
	if held := len(s.matches); held == cap(s.matches) {
		s.matches = append(make([]match, 0, held+min(3*held+1, s.limit-held+room)), s.matches...)
	}
	if s.matches = append(s.matches, m); len(s.matches)-s.limit == room {
		s.last = s.sorted()[s.limit-1]
	}
}

func (s *shortlist) sorted() []match {
	slices.SortFunc(s.matches, s.order)
	s.matches = s.matches[:min(len(s.matches), s.limit)]
	return s.matches
}

// ranking keeps what a Result needs of the pairs, in bounded memory.
type ranking struct {
	works   []Work
	authors [][]int
	// hefts has an entry for each work.
	hefts []heft
	kept  shortlist
	// perAuthor, unless nil, has each author's strongest pairs. Only those are kept, in the end.
	perAuthor []shortlist
	// positive counts the pairs that have anything in common.
	positive int
	// closest is each author's highest pair.
	closest []match
	all     tally
}

func newRanking(works []Work, authors [][]int, x *index, p preference, options Options) *ranking {
	r := &ranking{works: works, authors: authors, hefts: make([]heft, len(works)), closest: make([]match, len(authors))}
	for _, row := range x.rows {
		r.hefts[row.work] = row.heft
	}
	r.kept = shortlist{limit: min(cmp.Or(max(options.MaxPairs, 0), DefaultMaxPairs), len(authors)*len(authors)), order: highestFirst}
	if options.PairsPerAuthor > 0 {
		r.perAuthor = slices.Repeat([]shortlist{{limit: min(options.PairsPerAuthor, len(authors)), order: p.strongestFirst}}, len(authors))
	}
	return r
}

// add takes the best match of two authors.
func (r *ranking) add(a, b int, m match) {
	r.all.add(m.score)
	if m.score == 0 {
		return
	}
	r.positive++
	for _, author := range [...]int{a, b} {
		if m.score > r.closest[author].score {
			r.closest[author] = m
		}
		if r.perAuthor != nil {
			r.perAuthor[author].add(m)
		}
	}
	if r.perAuthor == nil {
		r.kept.add(m)
	}
}

// finish is called after the last match.
func (r *ranking) finish() {
	if r.perAuthor != nil {
		for i := range r.perAuthor {
			r.kept.matches = append(r.kept.matches, r.perAuthor[i].sorted()...)
		}
		slices.SortFunc(r.kept.matches, highestFirst)
		r.kept.matches, r.perAuthor = slices.Compact(r.kept.matches), nil
	}
	r.kept.sorted()
}

// links gives the kept pairs and each author's closest, the highest first, as far as they score at least so much. The
// closest keep a large group whole, even if its pairs are too many to keep.
func (r *ranking) links(least float64) []match {
	tooLow := func(m match) bool { return m.score == 0 || m.score < least }
	kept := r.kept.matches
	if end := slices.IndexFunc(kept, tooLow); end >= 0 {
		kept = kept[:end]
	}
	links := slices.DeleteFunc(slices.Concat(kept, r.closest), tooLow)
	slices.SortFunc(links, highestFirst)
	return links
}

func (r *ranking) result() Result {
	var highest tally
	for a, own := range r.authors {
		if slices.ContainsFunc(own, func(i int) bool { return !r.works[i].Reference }) {
			highest.add(r.closest[a].score)
		}
	}
	result := Result{Omitted: r.positive - len(r.kept.matches), Highest: highest.distribution(), All: r.all.distribution()}
	result.Threshold, result.Pairs = thresholdFor(result.All.Median), slices.Grow(result.Pairs, len(r.kept.matches))
	for _, m := range r.kept.matches {
		a, b := r.hefts[m.a], r.hefts[m.b]
		result.Pairs = append(result.Pairs, Pair{
			A: int(m.a), B: int(m.b), Score: m.score, ShareA: a.share(m.shared), ShareB: b.share(m.shared),
			Identical: m.identical, Short: isShort(m.shared, a, b),
		})
	}
	return result
}

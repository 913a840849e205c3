package winnow

import (
	"cmp"
	"context"
	"slices"
)

// DefaultMaxPairs is how many pairs Compare keeps unless it is told otherwise.
const DefaultMaxPairs = 1000

// Work is one program of one author.
type Work struct {
	// Author is equal for all the attempts of one person, which are never compared with each other.
	Author string
	Code   Code
	// Reference marks a work, such as one of an earlier term, that is compared only with works that are not so marked.
	Reference bool
}

// Options adjust Compare. The zero value is ready to use.
type Options struct {
	// Starter is the code that authors were given, in any number of languages and versions. It counts for nothing.
	Starter []Code
	// MaxPairs bounds Result.Pairs. Zero means DefaultMaxPairs.
	MaxPairs int
	// PairsPerAuthor, unless 0, keeps a pair only if it is among that many closest of either author. Closeness goes by
	// the amount of rare code that is shared as well as by the score, so trivial pairs do not crowd out a copy.
	PairsPerAuthor int
	// SkipGroups leaves Result.Groups empty.
	SkipGroups bool
	// Progress, unless nil, is called often from Compare's goroutine. Done never falls, and ends equal to total.
	Progress func(done, total int)

	// maxFingerprints, unless 0, replaces the constant, so that tests can have a small class winnowed.
	maxFingerprints int
}

// Result is how the authors of a class resemble each other.
type Result struct {
	// Pairs has at most one entry for two authors, the highest score first. Those with nothing in common have none.
	Pairs []Pair
	// Omitted counts the pairs that MaxPairs and PairsPerAuthor left out.
	Omitted int
	// Groups come highest score first. No author is in two.
	Groups []Group
	// Threshold is the score from which a pair stands out in this class, and joins its authors in a group.
	Threshold float64
	// Highest has the highest score of each author who has a work that is not a reference. All has that of every pair of
	// authors that was compared, with those that have nothing in common.
	Highest, All Distribution
}

// Pair is the two works of two authors that tell most: those that stand out, then those that are not references, then
// those with the highest score for the most evidence.
type Pair struct {
	// A and B are places in the slice of works, and A is the lower.
	A, B int
	// Score is from 0 to 1.
	Score float64
	// ShareA is how much of A's own weight B has too, from 0 to 1, and ShareB the reverse.
	ShareA, ShareB float64
	// Identical says that the files have the same text, whatever their names. The score is then 1, unless they are Short.
	Identical bool
	// Short says that the shared code is too little to mean much.
	Short bool
}

// Group is two or more authors who are linked by pairs that reach the Threshold.
type Group struct {
	// Works has, for each author, the place of the work in their highest pair, in rising order.
	Works []int
	// Score is that of the highest pair, and Weakest that of the lowest pair that is needed to link them all.
	Score, Weakest float64
}

// Compare scores every pair of authors. Among an author's equally similar works it reports the one that comes first.
// Its only error is the context's.
func Compare(ctx context.Context, works []Work, options Options) (Result, error) {
	r, err := rank(ctx, works, options)
	if err != nil {
		return Result{}, err
	}
	result := r.result()
	if !options.SkipGroups {
		result.Groups = groups(works, r.links(result.Threshold))
	}
	return result, nil
}

// sampledAuthors is about how many authors are scored beforehand, to learn what stands out in a class.
const sampledAuthors = 64

func rank(ctx context.Context, works []Work, options Options) (*ranking, error) {
	authors := byAuthor(works)
	// Each work is one step when it is indexed, and another when it is scored. Each part of the index is one too.
	done := 0
	step := func() error {
		if done++; options.Progress != nil {
			options.Progress(done, 2*len(works)+parts)
		}
		return ctx.Err()
	}
	x, err := newIndex(works, slices.Concat(authors...), newStarter(options.Starter), cmp.Or(options.maxFingerprints, maxFingerprints), step)
	if err != nil {
		return nil, err
	}
	var sample tally
	higher := func(m, n match) bool { return m.score > n.score }
	if err := x.bestMatches(authors, 1+len(authors)/sampledAuthors, higher, ctx.Err, func(_, _ int, m match) { sample.add(m.score) }); err != nil {
		return nil, err
	}
	p := preference{thresholdFor(sample.distribution().Median), x.span}
	r := newRanking(works, authors, x, p, options)
	if err := x.bestMatches(authors, 1, p.prefers, step, r.add); err != nil {
		return nil, err
	}
	r.finish()
	return r, ctx.Err()
}

// bestMatches visits the best match of every stride-th author with each later one. It calls step for each row that it scores.
func (x *index) bestMatches(authors [][]int, stride int, better func(m, n match) bool, step func() error, visit func(a, b int, m match)) error {
	best, end := make([]match, len(authors)), 0
	for a, own := range authors {
		if end += len(own); a%stride != 0 {
			continue
		}
		clear(best)
		for row := end - len(own); row < end; row++ {
			if err := step(); err != nil {
				return err
			}
			x.matches(row, end, func(b int, m match) {
				if !best[b].compared || better(m, best[b]) {
					best[b] = m
				}
			})
		}
		for b, m := range best {
			if m.compared {
				visit(a, b, m)
			}
		}
	}
	return nil
}

// byAuthor lists the places of each author's works.
func byAuthor(works []Work) (authors [][]int) {
	numbers := map[string]int{}
	for i, work := range works {
		if _, seen := numbers[work.Author]; !seen {
			numbers[work.Author], authors = len(authors), append(authors, nil)
		}
		authors[numbers[work.Author]] = append(authors[numbers[work.Author]], i)
	}
	return authors
}

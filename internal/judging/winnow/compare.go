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
	// Progress, unless nil, is called often from Compare's goroutine. Done never falls, and ends equal to total.
	Progress func(done, total int)
}

// Result is how the authors of a class resemble each other.
type Result struct {
	// Pairs has at most one entry for two authors, the highest score first. Those with nothing in common have none.
	Pairs []Pair
	// Omitted counts the lower pairs that MaxPairs left out.
	Omitted int
	// Groups come highest score first. No author is in two.
	Groups []Group
	// Threshold is the score from which a pair stands out in this class, and joins its authors in a group.
	Threshold float64
	// Highest has the highest score of each author who has a work that is not a reference. All has that of every pair of
	// authors that was compared, with those that have nothing in common.
	Highest, All Distribution
}

// Pair is the two most similar works of two authors.
type Pair struct {
	// A and B are places in the slice of works, and A is the lower.
	A, B int
	// Score is from 0 to 1.
	Score float64
	// Identical says that the files have the same text, whatever their names. The score is then 1.
	Identical bool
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
	return r.result(), nil
}

func rank(ctx context.Context, works []Work, options Options) (*ranking, error) {
	authors := byAuthor(works)
	// Each work is one step when it is indexed, and another when it is scored.
	done := 0
	step := func() error {
		if done++; options.Progress != nil {
			options.Progress(done, 2*len(works))
		}
		return ctx.Err()
	}
	x, err := newIndex(works, slices.Concat(authors...), newStarter(options.Starter), step)
	if err != nil {
		return nil, err
	}
	r := newRanking(works, authors, cmp.Or(max(options.MaxPairs, 0), DefaultMaxPairs))
	best, first := make([]match, len(authors)), 0
	for a, own := range authors {
		clear(best)
		others := first + len(own)
		for row := first; row < others; row++ {
			if err := step(); err != nil {
				return nil, err
			}
			x.matches(row, others, func(b int, m match) {
				if !best[b].compared || m.Score > best[b].Score {
					best[b] = m
				}
			})
		}
		for b, m := range best {
			if m.compared {
				r.add(a, b, m)
			}
		}
		first = others
	}
	r.trim()
	return r, ctx.Err()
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

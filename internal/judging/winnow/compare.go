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
	x, err := newIndex(ctx, works, newStarter(options.Starter))
	if err != nil {
		return Result{}, err
	}
	authors := byAuthor(works)
	r := newRanking(works, authors, cmp.Or(max(options.MaxPairs, 0), DefaultMaxPairs))
	scores, best := make([]float64, len(works)), make([]Pair, len(authors))
	for a, own := range authors {
		for b := range best {
			best[b] = Pair{Score: -1}
		}
		for _, i := range own {
			if err := ctx.Err(); err != nil {
				return Result{}, err
			}
			x.score(i, scores)
			for b := a + 1; b < len(authors); b++ {
				for _, j := range authors[b] {
					if (!works[i].Reference || !works[j].Reference) && scores[j] > best[b].Score {
						best[b] = Pair{min(i, j), max(i, j), scores[j], scores[j] > 0 && works[i].Code.digest == works[j].Code.digest}
					}
				}
			}
		}
		for b, pair := range best {
			if pair.Score >= 0 {
				r.add(a, b, pair)
			}
		}
		if options.Progress != nil {
			options.Progress(a+1, len(authors))
		}
	}
	return r.result(), nil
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

func highestFirst(p, q Pair) int {
	return cmp.Or(cmp.Compare(q.Score, p.Score), cmp.Compare(p.A, q.A), cmp.Compare(p.B, q.B))
}

// ranking keeps what a Result needs of the pairs, in bounded memory.
type ranking struct {
	works    []Work
	authors  [][]int
	maxPairs int
	pairs    []Pair
	positive int
	// closest is each author's highest pair.
	closest []Pair
	all     tally
}

func newRanking(works []Work, authors [][]int, maxPairs int) *ranking {
	return &ranking{works: works, authors: authors, maxPairs: maxPairs, closest: make([]Pair, len(authors))}
}

func (r *ranking) add(a, b int, pair Pair) {
	r.all.add(pair.Score)
	if pair.Score == 0 {
		return
	}
	for _, author := range [...]int{a, b} {
		if pair.Score > r.closest[author].Score {
			r.closest[author] = pair
		}
	}
	r.positive++
	if r.pairs = append(r.pairs, pair); len(r.pairs)/2 > r.maxPairs {
		r.trim()
	}
}

func (r *ranking) trim() {
	slices.SortFunc(r.pairs, highestFirst)
	r.pairs = r.pairs[:min(len(r.pairs), r.maxPairs)]
}

func (r *ranking) result() Result {
	r.trim()
	var highest tally
	for a, own := range r.authors {
		if slices.ContainsFunc(own, func(i int) bool { return !r.works[i].Reference }) {
			highest.add(r.closest[a].Score)
		}
	}
	result := Result{Pairs: r.pairs, Omitted: r.positive - len(r.pairs), Highest: highest.distribution(), All: r.all.distribution()}
	result.Threshold = min(0.9, (1+result.All.Median)/2)
	result.Groups = groups(r.works, slices.Concat(r.pairs, r.closest), result.Threshold)
	return result
}

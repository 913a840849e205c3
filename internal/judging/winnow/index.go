package winnow

import (
	"context"
	"math"
)

type index struct {
	works   []Work
	prints  [][]fingerprint
	holders map[fingerprint][]int
	weights map[fingerprint]float64
	totals  []float64
}

func newIndex(ctx context.Context, works []Work, given starter) (*index, error) {
	x := &index{works: works, holders: map[fingerprint][]int{}, weights: map[fingerprint]float64{}, totals: make([]float64, len(works))}
	authors := map[string]bool{}
	for i, work := range works {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		authors[work.Author] = true
		x.prints = append(x.prints, given.fingerprintsOf(work.Code))
		for _, f := range x.prints[i] {
			x.holders[f] = append(x.holders[f], i)
		}
	}
	for f, holders := range x.holders {
		having := map[string]bool{}
		for _, i := range holders {
			having[works[i].Author] = true
		}
		x.weights[f] = math.Log(float64(len(authors)+2)/float64(max(2, len(having)))) / math.Log(float64(len(authors)+2)/2)
	}
	for i, prints := range x.prints {
		for _, f := range prints {
			x.totals[i] += x.weights[f]
		}
	}
	return x, nil
}

// score fills in how much one work resembles each work.
func (x *index) score(work int, scores []float64) {
	clear(scores)
	for _, f := range x.prints[work] {
		weight := x.weights[f]
		for _, other := range x.holders[f] {
			scores[other] += weight
		}
	}
	for other, shared := range scores {
		if shared > 0 {
			scores[other] = min(1, 2*shared/(x.totals[work]+x.totals[other]))
		}
	}
}

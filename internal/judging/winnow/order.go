package winnow

import (
	"context"
	"slices"
	"strconv"
)

// pairsForOrder is how many pairs Order keeps for each work. That is all of them in a class of 200.
const pairsForOrder = 100

// Order gives the places of all the codes, each once, so that similar ones are next to each other. Its only error
// is the context's.
func Order(ctx context.Context, codes []Code) ([]int, error) {
	works, chains := make([]Work, len(codes)), make([]*[]int, len(codes))
	for i, code := range codes {
		works[i], chains[i] = Work{Author: strconv.Itoa(i), Code: code}, &[]int{i}
	}
	r, err := rank(ctx, works, Options{MaxPairs: pairsForOrder * len(codes)})
	if err != nil {
		return nil, err
	}
	// This is single-linkage clustering, in which each cluster is a chain and the linked works are turned towards each other.
	for _, link := range r.links(0) {
		first, second := chains[link.a], chains[link.b]
		if first == second {
			continue
		}
		if 2*slices.Index(*first, int(link.a)) < len(*first)-1 {
			slices.Reverse(*first)
		}
		if 2*slices.Index(*second, int(link.b)) > len(*second)-1 {
			slices.Reverse(*second)
		}
		*first = append(*first, *second...)
		for _, i := range *second {
			chains[i] = first
		}
	}
	order := make([]int, 0, len(codes))
	for _, chain := range chains {
		order, *chain = append(order, *chain...), nil
	}
	return order, nil
}

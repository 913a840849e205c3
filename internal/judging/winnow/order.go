package winnow

import (
	"context"
	"slices"
	"strconv"
)

// Order gives the places of all the codes, each once, so that similar ones are next to each other. Starter code counts
// for nothing. Its only error is the context's.
func Order(ctx context.Context, codes, starter []Code) ([]int, error) {
	works, chains := make([]Work, len(codes)), make([]*[]int, len(codes))
	for i, code := range codes {
		works[i], chains[i] = Work{Author: strconv.Itoa(i), Code: code}, &[]int{i}
	}
	result, err := Compare(ctx, works, Options{Starter: starter, MaxPairs: 50 * len(codes)})
	if err != nil {
		return nil, err
	}
	for _, pair := range result.Pairs {
		if first, second := chains[pair.A], chains[pair.B]; first != second {
			*first = slices.Concat(*first, *second)
			for _, i := range *second {
				chains[i] = first
			}
		}
	}
	order := make([]int, 0, len(codes))
	for _, chain := range chains {
		order, *chain = append(order, *chain...), nil
	}
	return order, nil
}

package winnow

import (
	"cmp"
	"math"
	"slices"
)

// groups links authors by pairs, which come highest first.
func groups(works []Work, pairs []match) (found []Group) {
	var all []*Group
	groupOf := map[string]*Group{}
	find := func(work int) *Group {
		if groupOf[works[work].Author] == nil {
			all = append(all, &Group{Works: []int{work}})
			groupOf[works[work].Author] = all[len(all)-1]
		}
		return groupOf[works[work].Author]
	}
	for _, pair := range pairs {
		large, small := find(int(pair.a)), find(int(pair.b))
		if large == small {
			continue
		}
		if len(large.Works) < len(small.Works) {
			large, small = small, large
		}
		for _, work := range small.Works {
			groupOf[works[work].Author] = large
		}
		*large = Group{append(large.Works, small.Works...), max(large.Score, small.Score, pair.score), pair.score}
		small.Works = nil
	}
	for _, group := range all {
		if group.Works != nil {
			slices.Sort(group.Works)
			found = append(found, *group)
		}
	}
	slices.SortStableFunc(found, func(g, h Group) int { return cmp.Compare(h.Score, g.Score) })
	return found
}

// thresholdFor rises with the typical score, since the more alike any two solutions are, the higher some come by chance.
func thresholdFor(median float64) float64 {
	return math.Round(100*min(max(0.5+1.5*median, 0.6), 0.85)) / 100
}

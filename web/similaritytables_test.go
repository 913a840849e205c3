package web

import (
	"maps"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

const similar = builtIn + "/similarity"

// checkedTwins has two students hand in the same program, and checks the problem.
func checkedTwins(judge *apptest.Judge, text string) store.StudentPair {
	ids := judge.HandIn(apptest.HandedIn{Name: "twin", Source: apptest.InC(text)}, apptest.HandedIn{Name: "other-twin", Source: apptest.InC(text)})
	judge.CheckSimilarity(access.Operator, "expansion")
	return store.PairOf(ids["twin"], ids["other-twin"])
}

func pairPage(pair store.StudentPair) string { return similar + "/" + pair[0] + "/" + pair[1] }

func init() {
	const list, pair = "/problems/:problem/similarity", "/problems/:problem/similarity/:first/:second"
	maps.Copy(whoMay, map[string]string{
		"GET " + list: allStaff, "POST " + list: allStaff, "GET " + pair: allStaff, "POST " + pair + "/dismiss": allStaff, "POST " + pair + "/restore": allStaff,
		"GET /api/v1" + list: allStaff, "POST /api/v1" + list: allStaff, "GET /api/v1" + pair: allStaff,
	})
	morePaths = append(morePaths, func(_ *testing.T, judge *apptest.Judge, _ map[string]apptest.Account) []string {
		twins := checkedTwins(judge, apptest.Functions(1, 2))
		return []string{":first/:second", twins[0] + "/" + twins[1]}
	})

	dismissTwins := func(r *room, text, note string) store.StudentPair {
		twins := checkedTwins(r.Judge, text)
		r.must(r.Similarity.Dismiss(r.t.Context(), r.teacher.who.Actor, "expansion", twins, note))
		return twins
	}
	maps.Copy(formCases, map[string]formCase{
		list: {prepare: onPage(similar, similar)},
		pair + "/dismiss": {
			prepare: func(r *room) func() tab {
				page := pairPage(checkedTwins(r.Judge, apptest.Functions(1, 2)))
				return onPage(page, page+"/dismiss")(r)
			},
			typed:     []string{"note", "They worked together, as allowed"},
			meanwhile: func(r *room, _ func() tab) { checkedTwins(r.Judge, apptest.Functions(2, 4)) },
		},
		pair + "/restore": {
			prepare: func(r *room) func() tab {
				page := pairPage(dismissTwins(r, apptest.Functions(1, 2), ""))
				return onPage(page, page+"/restore")(r)
			},
			meanwhile: func(r *room, _ func() tab) { dismissTwins(r, apptest.Functions(1, 2), "A colleague's note") },
		},
	})
}

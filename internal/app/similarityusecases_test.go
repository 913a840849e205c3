package app_test

import (
	"context"

	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/judging/expansion"
	"judge/internal/service/similarity"
)

func init() {
	moreUseCases = append(moreUseCases, (*twoCourses).similarityUseCases)
	withoutActor["Similarity.Run"] = "the server does the checks that Start has queued"
	withoutActor["Similarity.RunNext"] = "it is one turn of Run"
}

// addDismissedPair gives the first course two students with the same program.
func (c *twoCourses) addDismissedPair() store.StudentPair {
	const first, second = ofStaff + "-twin", ofStaff + "-other-twin"
	source := apptest.InC(apptest.Functions(1, 2))
	ids := c.HandIn(apptest.HandedIn{Name: first, Source: source}, apptest.HandedIn{Name: second, Source: source})
	c.CheckSimilarity(c.instructor.Actor, expansion.ID)
	pair := store.PairOf(ids[first], ids[second])
	return apptest.Must(pair, c.Similarity.Dismiss(context.Background(), c.instructor.Actor, expansion.ID, pair, ofStaff))
}

func (c *twoCourses) similarityUseCases() []useCase {
	var pair store.StudentPair
	// The test that only lists the use cases has no judge.
	if c.Judge != nil {
		pair = c.addDismissedPair()
	}
	return []useCase{
		{name: "Similarity.Start", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return nil, r.Similarity.Start(r.ctx, r.actor, expansion.ID)
		}},
		{name: "Similarity.Report", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Similarity.Report(r.ctx, r.actor, expansion.ID, similarity.Filter{Dismissed: true})
		}},
		{name: "Similarity.Evidence", allowed: staff, about: firstCourse, call: func(r request) (any, error) {
			return r.Similarity.Evidence(r.ctx, r.actor, expansion.ID, pair)
		}},
		{name: "Similarity.Dismiss", allowed: staff, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Similarity.Dismiss(r.ctx, r.actor, expansion.ID, pair, "")
		}},
		{name: "Similarity.Restore", allowed: staff, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Similarity.Restore(r.ctx, r.actor, expansion.ID, pair)
		}},
	}
}

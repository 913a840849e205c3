package app

import (
	"context"
	"math/rand/v2"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/judging/catalog"
	"judge/internal/judging/expansion"
	"judge/internal/service/course"
	"judge/internal/value/problem"
)

// installIfNew gives a new data folder its first course, with the built-in problem.
func (a *App) installIfNew(ctx context.Context) error {
	if courses, err := a.db.Read(ctx).Courses(); err != nil || len(courses) > 0 {
		return err
	}
	seed := rand.Int64()
	manifest, err := catalog.BuiltIn(ctx, uint64(seed), a.files.Put)
	if err != nil {
		return err
	}
	return a.db.Write(ctx, func(q store.Queries) error {
		// Another process may have got there first.
		if courses, err := q.Courses(); err != nil || len(courses) > 0 {
			return err
		}
		id, err := q.AddCourse(store.Course{TimeZone: "UTC", JoinCode: course.NewJoinCode(), Seed: seed})
		if err == nil {
			err = q.In(id).SaveProblem(store.ProblemRow{ID: expansion.ID, Feedback: problem.WithDiagnosis, Published: true, CreatedAt: a.Now()})
		}
		if err == nil {
			_, err = q.AddVersion(expansion.ID, manifest, message.New("change.created"), a.Now())
		}
		return err
	})
}

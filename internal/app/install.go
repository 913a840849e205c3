package app

import (
	"context"

	"judge/internal/core/store"
	"judge/internal/service/course"
)

// installIfNew gives a new data folder its first course, with the built-in problem. Erasing never leaves a folder
// without a course, so this happens once.
func (a *App) installIfNew(ctx context.Context) error {
	if courses, err := a.db.Read(ctx).Courses(); err != nil || len(courses) > 0 {
		return err
	}
	builtIn, err := course.PrepareBuiltIn(ctx, a.files)
	if err != nil {
		return err
	}
	return a.db.Write(ctx, func(q store.Queries) error {
		// Another process may have got there first.
		if courses, err := q.Courses(); err != nil || len(courses) > 0 {
			return err
		}
		id, err := q.AddCourse(store.Course{TimeZone: "UTC", JoinCode: course.NewJoinCode(), Seed: builtIn.Seed})
		if err != nil {
			return err
		}
		return builtIn.AddTo(q.In(id), a.Now())
	})
}

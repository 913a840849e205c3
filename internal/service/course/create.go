package course

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/judging/catalog"
	"judge/internal/judging/expansion"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
)

// BuiltIn is the built-in problem, with tests that were generated for one course.
type BuiltIn struct {
	Seed     int64
	manifest problem.Manifest
}

// PrepareBuiltIn generates the tests from a new seed, and stores them. That is slow, so it belongs outside any transaction.
func PrepareBuiltIn(ctx context.Context, files *blob.Store) (b BuiltIn, err error) {
	b.Seed = rand.Int64()
	b.manifest, err = catalog.BuiltIn(ctx, uint64(b.Seed), files.Put)
	return b, err
}

// AddTo gives a course the problem. It gets the usual id if that is free, and is otherwise a copy that answers to it.
func (b BuiltIn) AddTo(q store.CourseQueries, now time.Time) error {
	id, err := authoring.ChooseID(q, authoring.NewProblem{Name: expansion.ID})
	if err != nil {
		return err
	}
	row := store.ProblemRow{ID: id, Feedback: problem.WithDiagnosis, Published: true, CreatedAt: now}
	if id != expansion.ID {
		row.OriginID = expansion.ID
	}
	if err := q.SaveProblem(row); err != nil {
		return err
	}
	_, err = q.AddVersion(id, b.manifest, message.New("change.created"), now)
	return err
}

// Create starts a course that the actor teaches, and moves their session there. It has no problem, or only the built-in
// one. It returns the course's id.
func (svc *Service) Create(ctx context.Context, actor access.Actor, details Details, withBuiltIn bool) (id int64, err error) {
	if err := actor.MustTeach(); err != nil {
		return 0, err
	}
	var builtIn BuiltIn
	if withBuiltIn {
		if builtIn, err = PrepareBuiltIn(ctx, svc.files); err != nil {
			return 0, err
		}
	}
	err = svc.db.Write(ctx, func(all store.Queries) error {
		if id, err = svc.foundNamed(all, actor, details, builtIn.Seed, "log.course-created"); err != nil || !withBuiltIn {
			return err
		}
		return builtIn.AddTo(all.In(id), svc.db.Now())
	})
	return id, err
}

// Founder gives the step with which a learning system's course is started, in another service's transaction. The step checks
// nobody.
func Founder(svc *Service) func(q store.Queries, founder access.Actor, name, timeZone string) (int64, error) {
	return func(q store.Queries, founder access.Actor, name, timeZone string) (int64, error) {
		return svc.foundNamed(q, founder, Details{Name: name, TimeZone: timeZone}, 0, "log.course-created")
	}
}

// foundNamed is found for details that an instructor has typed.
func (svc *Service) foundNamed(all store.Queries, actor access.Actor, details Details, seed int64, entryID string) (int64, error) {
	course := store.Course{Seed: seed}
	if err := details.applyTo(&course); err != nil {
		return 0, err
	}
	if err := checkNewName(all, actor, course.Name); err != nil {
		return 0, err
	}
	return svc.found(all, actor, course, entryID)
}

// found adds a course with a new join code and the actor as its instructor, and moves their session there. Its log
// starts with the message of the given id.
func (svc *Service) found(all store.Queries, actor access.Actor, course store.Course, entryID string) (int64, error) {
	course.JoinCode, course.Seed = NewJoinCode(), cmp.Or(course.Seed, rand.Int64())
	id, err := all.AddCourse(course)
	if err != nil {
		return 0, err
	}
	q := all.In(id)
	return id, errors.Join(q.Admit(actor.ID, store.Instructor, svc.db.Now()), q.ChooseCourse(actor.ID, actor.TokenID), svc.db.Log(q, actor, message.New(entryID)))
}

// checkNewName refuses a name by which the actor could not tell a new course from their others.
func checkNewName(q store.Queries, actor access.Actor, name string) error {
	if name == "" {
		return message.New("course.needs-name")
	}
	own, err := q.Memberships(actor.ID)
	if slices.ContainsFunc(own, func(m store.Membership) bool { return strings.EqualFold(m.CourseName, name) }) {
		return message.New("course.name-taken", "Name", name)
	}
	return err
}

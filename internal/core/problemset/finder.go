// Package problemset finds a course's problems for the services, and decides who may see which, and when.
//
// Every use case that is about a problem starts by getting a View from the Finder. The Finder's method says what the
// use case needs, so the check of the actor cannot be left out. The Syllabus says which assignments have the problem.
package problemset

import (
	"context"
	"slices"

	"judge/internal/base/blob"
	"judge/internal/base/versioned"
	"judge/internal/core/access"
	"judge/internal/core/runners"
	"judge/internal/core/store"
	"judge/internal/judging/catalog"
	"judge/internal/value/problem"
)

// Finder is safe for concurrent use.
type Finder struct {
	db      access.Database
	files   *blob.Store
	runners runners.Runners
	// current has each problem's current version, which every page of it needs and which is costly to decode.
	current versioned.Cache[string, versionID, openVersion]
}

type versionID struct {
	// createdAt tells the problem from a deleted one that had its id.
	createdAt int64
	number    int
}

type openVersion struct {
	manifest problem.Manifest
	task     problem.Problem
}

// NewFinder connects a Finder.
func NewFinder(db access.Database, files *blob.Store, r runners.Runners) *Finder {
	return &Finder{db: db, files: files, runners: r}
}

// Find gives a problem that the actor may see, within a transaction or not.
func (f *Finder) Find(q store.CourseQueries, actor access.Actor, id string) (View, error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return View{}, err
	}
	row, err := q.Problem(id)
	if err != nil {
		return View{}, err
	}
	syllabus, err := ReadSyllabus(q, actor.ID)
	if err != nil {
		return View{}, err
	}
	if !syllabus.ShowsProblem(actor, row, f.db.Now()) {
		return View{}, store.ErrNotFound
	}
	current, err := f.current.Get(id, versionID{row.CreatedAt.UnixNano(), row.Version}, func() (v openVersion, err error) {
		if v.manifest, err = q.Manifest(id, row.Version); err == nil {
			v.task, err = catalog.Open(v.manifest, runners.Tools(f.runners, f.files))
		}
		return v, err
	})
	if err != nil {
		return View{}, err
	}
	p := newView(row, current.manifest, current.task)
	p.actor, p.syllabus, p.now = actor, syllabus, f.db.Now()
	p.usualFeedback, p.hold = row.Feedback, syllabus.holdOn(actor, id, p.now)
	return p.ForWorkFrom(p.now).InAssignment("")
}

// ForMember is for a use case that is open to everyone in the course.
func (f *Finder) ForMember(ctx context.Context, actor access.Actor, id string) (View, error) {
	return f.Find(f.db.ReadAs(ctx, actor), actor, id)
}

// ForStaff is for a use case that shows hidden tests or other people's work.
func (f *Finder) ForStaff(ctx context.Context, actor access.Actor, id string) (View, error) {
	if err := actor.MustSeeAll(); err != nil {
		return View{}, err
	}
	return f.ForMember(ctx, actor, id)
}

// ForInstructor is for a use case that changes something in the actor's course, such as its verdicts.
func (f *Finder) ForInstructor(ctx context.Context, actor access.Actor, id string) (View, error) {
	if err := actor.MustTeach(); err != nil {
		return View{}, err
	}
	return f.ForMember(ctx, actor, id)
}

// ForOwner is for a use case that changes the problem itself, and so for every course that has it.
func (f *Finder) ForOwner(ctx context.Context, actor access.Actor, id string) (View, error) {
	p, err := f.ForInstructor(ctx, actor, id)
	if err == nil && !p.Owned {
		return View{}, access.ErrForbidden
	}
	return p, err
}

// CustomForOwner is ForOwner for a change that the built-in problem does not allow, such as one to its statement.
func (f *Finder) CustomForOwner(ctx context.Context, actor access.Actor, id string) (View, error) {
	p, err := f.ForOwner(ctx, actor, id)
	if err == nil && !p.Custom() {
		return View{}, store.ErrNotFound
	}
	return p, err
}

// Submission gives one that the actor may see, with its problem. Staff may see all. A student may see their own, while its
// problem is in their sight and no exam closes it.
func (f *Finder) Submission(q store.CourseQueries, actor access.Actor, id string) (store.Submission, View, error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return store.Submission{}, View{}, err
	}
	submission, err := q.Submission(id)
	if err == nil && submission.UserID != actor.ID && !actor.SeesAll() {
		err = store.ErrNotFound
	}
	if err != nil {
		return store.Submission{}, View{}, err
	}
	p, err := f.Find(q, actor, submission.ProblemID)
	if err == nil && p.Closes(submission) {
		return store.Submission{}, View{}, store.ErrNotFound
	}
	submission.AssignmentTitle = p.AssignmentTitleOf(submission)
	return submission, p.ForWorkFrom(submission.ReceivedAt), err
}

// Visible lists the problems that the actor may see, oldest first.
func (f *Finder) Visible(q store.CourseQueries, actor access.Actor) ([]store.ProblemRow, error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return nil, err
	}
	rows, err := q.Problems()
	if err != nil || actor.SeesAll() {
		return rows, err
	}
	syllabus, err := ReadSyllabus(q, actor.ID)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(rows, func(p store.ProblemRow) bool { return !syllabus.ShowsProblem(actor, p, f.db.Now()) }), nil
}

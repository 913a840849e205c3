// Package exam is sitting a timed assignment: starting and finishing it, and what proctors see and change meanwhile.
//
// Only a student's start and early finish are stored. When their time is up is worked out from those by marking.ExamClock,
// and what an exam closes is decided by problemset.Syllabus.
package exam

import (
	"sync"

	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db access.Database
	// guesses has a *rate.Limiter for each user who has typed an access code.
	guesses sync.Map
}

// New connects a Service.
func New(db access.Database) *Service { return &Service{db: db} }

// find gives an exam that the actor may know of, and a syllabus with the clocks of one user or of problemset.Everyone.
func (svc *Service) find(q store.CourseQueries, actor access.Actor, id, userID string) (s problemset.Syllabus, a store.Assignment, err error) {
	if err = actor.MustBeSignedIn(); err == nil {
		s, err = problemset.ReadSyllabus(q, userID)
	}
	if err == nil {
		a, err = s.Find(id)
	}
	if err == nil && (a.Exam == nil || !s.Shows(actor, a, svc.db.Now())) {
		return s, store.Assignment{}, store.ErrNotFound
	}
	return s, a, err
}

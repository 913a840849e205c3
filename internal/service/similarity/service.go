// Package similarity finds students whose programs for a problem resemble each other, as evidence for staff to weigh.
// It changes no grade, and no use case is open to a student.
//
// Start queues a check in the database, and Run does the checks one at a time (background.go). A check chooses the
// courses and attempts that fit its limits (plan.go, attempts.go), has package winnow compare them, and stores the
// closest pairs (check.go), with when each student first had the shared code (origins.go), and the pairs that only share
// a mistake (mistakepairs.go). What can change afterwards is worked out when a result is read: dismissals, groups, shared
// mistakes, and whether the reader may see the other course of a pair.
package similarity

import (
	"context"

	"judge/internal/base/blob"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db       access.Database
	files    *blob.Store
	problems *problemset.Finder
	limits   limits
	pace     pace
	// queued wakes Run.
	queued  chan struct{}
	running running
}

// New connects a Service.
func New(db access.Database, files *blob.Store, problems *problemset.Finder) *Service {
	return &Service{db: db, files: files, problems: problems, limits: usualLimits, pace: usualPace, queued: make(chan struct{}, 1)}
}

// Start queues a check of a problem, unless one is queued or running. The last result stays until it is done.
func (svc *Service) Start(ctx context.Context, actor access.Actor, problemID string) error {
	if err := actor.MustSeeAll(); err != nil {
		return err
	}
	err := svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		if _, err := q.Problem(problemID); err != nil {
			return err
		}
		return q.QueueSimilarityCheck(problemID)
	})
	select {
	case svc.queued <- struct{}{}:
	default:
	}
	return err
}

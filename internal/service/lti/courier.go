package lti

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/panics"
	"judge/internal/core/store"
)

const (
	// lookEvery is how often each course is looked at. Its grades are worked out only if their revision has changed, or
	// after compareEvery, since an assignment's opening and an exam's end change none.
	lookEvery, compareEvery = 2 * time.Second, time.Minute
	// restFactor keeps a large class from having its grades worked out for more than a tenth of the time.
	restFactor = 10
	// scoresAtOnce is how many are read from the queue together.
	scoresAtOnce = 100
	// afterEnd is how long grades are still sent for a course that has ended.
	afterEnd = 30 * 24 * time.Hour

	// A failed attempt is repeated after firstRetry, and then after twice as long each time, up to a limit.
	firstRetry, longestRetry, longestPause = 10 * time.Second, time.Hour, 5 * time.Minute
)

// Run keeps every connected course in step with its platform, until ctx ends. Only the process that serves the data
// folder may call it. Each course has a goroutine, so that a platform that hangs holds up no other.
func (svc *Service) Run(ctx context.Context) {
	var working sync.WaitGroup
	defer working.Wait()
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for {
		connections, err := svc.db.Read(ctx).Connections(svc.db.Now().Add(-afterEnd))
		if err != nil {
			slog.Error("cannot list the courses of learning systems", "cause", err)
		}
		for _, connection := range connections {
			if c := svc.courierOf(connection.CourseID); c.busy.TryLock() {
				working.Go(func() {
					defer c.busy.Unlock()
					if err := panics.Catch(func() error { return c.round(ctx) }); err != nil && ctx.Err() == nil {
						slog.Error("cannot keep a course in step with its learning system", "course", c.courseID, "cause", err)
					}
				})
			}
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// RunOnce does all that is due now, one course after another and with no rest. It must not run beside Run.
func (svc *Service) RunOnce(ctx context.Context) error {
	connections, err := svc.db.Read(ctx).Connections(svc.db.Now().Add(-afterEnd))
	for _, connection := range connections {
		c := svc.courierOf(connection.CourseID)
		c.restUntil = time.Time{}
		err = errors.Join(err, c.round(ctx))
	}
	return err
}

func (svc *Service) courierOf(courseID int64) *courier {
	c, _ := svc.couriers.LoadOrStore(courseID, &courier{Service: svc, courseID: courseID})
	return c.(*courier)
}

// courier is the only writer of one course's scores, apart from an instructor who hurries them. It sends one at a time,
// so they arrive in order.
type courier struct {
	*Service
	courseID int64
	busy     sync.Mutex

	// revision is that of the grades when they were last queued, and nil until then.
	revision atomic.Pointer[string]
	// The grades are not worked out again before restUntil, and are at the latest at compareAt.
	restUntil, compareAt time.Time
	// awaited is nil unless a link has just been made. Its column is next looked for at lookAt.
	awaited atomic.Pointer[awaitedColumn]
	lookAt  time.Time
}

type awaitedColumn struct {
	assignmentID string
	until        time.Time
}

// caughtUp reports whether the queue has every change up to a revision.
func (c *courier) caughtUp(revision string) bool {
	queued := c.revision.Load()
	return queued != nil && *queued == revision
}

// round works until nothing is due. It queues again every little while, so that it never sends a grade that is long outdated.
func (c *courier) round(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		more, err = c.step(ctx)
	}
	// The course may be disconnected at any moment.
	_, err = store.Found(err)
	return err
}

func (c *courier) step(ctx context.Context) (more bool, err error) {
	q := c.db.Read(ctx).In(c.courseID)
	connection, connectionErr := q.Connection()
	course, err := q.Course()
	if err = cmp.Or(connectionErr, err); err != nil {
		return false, err
	}
	if course.EndedAt.IsZero() {
		// The platform's failure is shown to the instructor, and must not keep grades from being tried.
		if err := c.readPlatform(ctx, q, connection); err != nil && !errors.As(err, new(message.Message)) {
			return false, err
		}
	}
	if err := c.queueIfChanged(ctx, q); err != nil || c.db.Now().Before(connection.Pause.Until) {
		return false, err
	}
	scores, err := q.DueScores(c.db.Now(), scoresAtOnce)
	if err != nil || len(scores) == 0 {
		return false, err
	}
	r, err := c.remoteOf(ctx, connection)
	for began, goOn := time.Now(), true; err == nil && goOn && len(scores) > 0 && time.Since(began) < lookEvery; scores = scores[1:] {
		goOn, err = c.send(ctx, r, scores[0])
	}
	return true, err
}

// readPlatform syncs if that is due, or else looks for an awaited column.
func (c *courier) readPlatform(ctx context.Context, q store.CourseQueries, connection store.Connection) error {
	now, awaited, read := c.db.Now(), c.awaited.Load(), c.sync
	if now.Before(connection.SyncAt) {
		if awaited == nil || now.Before(c.lookAt) {
			return nil
		}
		items, err := q.LineItems()
		if err != nil || now.After(awaited.until) || slices.ContainsFunc(items, func(item store.LineItem) bool { return item.AssignmentID == awaited.assignmentID }) {
			c.awaited.CompareAndSwap(awaited, nil)
			return err
		}
		read = c.syncLineItems
		defer func() { c.lookAt = c.db.Now().Add(firstRetry) }()
	}
	r, err := c.remoteOf(ctx, connection)
	if err != nil {
		return err
	}
	return read(ctx, r)
}

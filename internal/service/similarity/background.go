package similarity

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/panics"
	"judge/internal/core/store"
)

const (
	// maxStarts keeps a check that takes the server down, as by exhausting its memory, from doing so for ever.
	maxStarts = 3
	// retryAfter is the wait after the database has refused even to record a failure.
	retryAfter = 10 * time.Second
)

// pace is how a check gives way: while anyone waits for a verdict, it rests after each spell of work.
type pace struct {
	work time.Duration
	rest func() <-chan time.Time
}

var usualPace = pace{work: 50 * time.Millisecond, rest: func() <-chan time.Time { return time.After(150 * time.Millisecond) }}

// Stage is what an unfinished check is doing.
type Stage string

// The stages, in order.
const (
	Waiting   Stage = "waiting"
	Reading   Stage = "reading"
	Comparing Stage = "comparing"
)

// Progress is how far an unfinished check has got.
type Progress struct {
	Stage Stage
	// Percent is of the whole check. It never falls, unless the server restarts.
	Percent int
	// Ahead counts the checks, of any course, for which this one is Waiting.
	Ahead int
}

// running is the check that this server is on.
type running struct {
	mutex    sync.Mutex
	checkID  int64
	progress Progress
}

func (r *running) set(checkID int64, progress Progress) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.checkID, r.progress = checkID, progress
}

func (svc *Service) progressOf(q store.Queries, checkID int64) (Progress, error) {
	ahead, err := q.SimilarityChecksAhead(checkID)
	svc.running.mutex.Lock()
	defer svc.running.mutex.Unlock()
	if svc.running.checkID == checkID {
		return svc.running.progress, err
	}
	return Progress{Stage: Waiting, Ahead: ahead}, err
}

// Run does the queued checks until ctx ends. Only the process that serves the data folder may call it. A check that it
// leaves unfinished is begun again by the next.
func (svc *Service) Run(ctx context.Context) {
	for ctx.Err() == nil {
		var retry <-chan time.Time
		switch err := svc.RunNext(ctx); {
		case err == nil, ctx.Err() != nil:
			continue
		case !errors.Is(err, store.ErrNotFound):
			slog.Error("cannot go on with the checks for similar code", "cause", err)
			retry = time.After(retryAfter)
		}
		select {
		case <-svc.queued:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

// RunNext is one turn of Run. It gives store.ErrNotFound if no check is queued. A check's own failure is stored with it.
func (svc *Service) RunNext(ctx context.Context) error {
	check, err := svc.db.Read(ctx).NextSimilarityCheck()
	if err != nil {
		return err
	}
	fail := func(cause message.Message) error {
		return svc.db.Write(ctx, func(q store.Queries) error { return q.FailSimilarityCheck(check.ID, cause, svc.db.Now()) })
	}
	setStarts := func(starts int) error {
		return svc.db.Write(ctx, func(q store.Queries) error { return q.SetSimilarityStarts(check.ID, starts) })
	}
	if check.Starts >= maxStarts {
		return fail(message.New("similar.interrupted", "Times", maxStarts))
	}
	if err := setStarts(check.Starts + 1); err != nil {
		return err
	}
	defer svc.running.set(0, Progress{})
	err = panics.Catch(func() error { return svc.perform(ctx, check, svc.reporter(ctx, check.ID)) })
	switch refusal, refused := errors.AsType[message.Message](err); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return errors.Join(ctx.Err(), setStarts(check.Starts))
	case refused:
		return fail(refusal)
	default:
		slog.Error("a check for similar code failed", "course", check.CourseID, "problem", check.ProblemID, "cause", err)
		return fail(message.New("text", "Text", err))
	}
}

// reportFunc is told how much of a stage is done. It is called often, and may rest before it returns.
type reportFunc func(stage Stage, done, total int)

// reporter publishes a check's progress, and makes the check give way to grading. Each stage counts as half.
func (svc *Service) reporter(ctx context.Context, checkID int64) reportFunc {
	resumed := time.Now()
	return func(stage Stage, done, total int) {
		percent := 50 * done / max(total, 1)
		if stage == Comparing {
			percent += 50
		}
		svc.running.set(checkID, Progress{Stage: stage, Percent: percent})
		if time.Since(resumed) < svc.pace.work {
			return
		}
		// If this cannot be read, the check only fails to rest.
		if awaited, _ := svc.db.Read(ctx).VerdictsAwaited(); awaited {
			select {
			case <-svc.pace.rest():
			case <-ctx.Done():
			}
		}
		resumed = time.Now()
	}
}

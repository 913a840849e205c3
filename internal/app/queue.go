package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"judge/internal/base/message"
	"judge/internal/base/panics"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/report"
)

const (
	lockName = "serve.lock"
	// pollInterval is how soon a job is taken once its wait after a failure is over.
	pollInterval = 500 * time.Millisecond
	// maxAttempts ends a job that is in progress every time that the server dies.
	maxAttempts = 100
)

// Serve makes this process the one that owns the queue, until release is called, and puts back the jobs that
// an earlier one left running.
func (a *App) Serve(ctx context.Context, workshop Workshop) (release func(), err error) {
	lock := flock.New(filepath.Join(a.dir, lockName))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, message.New("data.in-use", "Path", a.dir)
	}
	a.Equip(workshop)
	err = a.store.Write(ctx, func(q store.Queries) error {
		orphans, err := q.JobsIn(store.Running, -1)
		for _, j := range orphans {
			if j.State = store.Queued; j.Attempt < maxAttempts {
				err = errors.Join(err, q.SaveJob(j, time.Time{}))
			} else {
				err = errors.Join(err, giveUp(q, j, "the server stopped every time that this job ran"))
			}
		}
		return err
	})
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() {
		a.imports.stop()
		_ = lock.Close()
	}, nil
}

// enqueue runs a change that may add jobs, and wakes the workers.
func (a *App) enqueue(ctx context.Context, change func(store.Queries) error) error {
	defer a.live.announce(queueTopic)
	return a.store.Write(ctx, change)
}

// Take implements worker.Queue.
func (a *App) Take(ctx context.Context, filter job.Filter) (job.Job, error) {
	for {
		changed, stop := a.Watch(queueTopic)
		j, err := a.takeNow(ctx, filter)
		if !errors.Is(err, ErrNotFound) {
			stop()
			return j, err
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(pollInterval):
		}
		if stop(); ctx.Err() != nil {
			return job.Job{}, ctx.Err()
		}
	}
}

// takeNow counts a failure against each job that it cannot read, and goes on to the next.
func (a *App) takeNow(ctx context.Context, filter job.Filter) (job.Job, error) {
	for {
		// An idle worker only reads, and so never holds up a writer.
		if _, err := a.store.Read(ctx).NextJob(filter, a.now()); err != nil {
			return job.Job{}, err
		}
		var row store.Job
		var taken job.Job
		var unreadable error
		err := a.store.Write(ctx, func(q store.Queries) error {
			id, err := q.NextJob(filter, a.now())
			if err != nil {
				return err
			}
			if row, err = q.StartJob(id); err != nil {
				return err
			}
			unreadable = panics.Catch(func() (err error) {
				taken, err = a.assemble(q, row)
				return err
			})
			if unreadable == nil || ctx.Err() != nil {
				return unreadable
			}
			return a.retryOrGiveUp(q, row, fmt.Sprint("the stored job cannot be read: ", unreadable))
		})
		if err != nil {
			return job.Job{}, err
		}
		if unreadable == nil {
			a.live.begin(row.Ticket, Topic(row.SourceID))
			return taken, nil
		}
		a.live.announce(Topic(row.SourceID))
	}
}

func (a *App) assemble(q store.Queries, row store.Job) (j job.Job, err error) {
	if row.Undecodable != nil {
		return j, row.Undecodable
	}
	j = job.Job{Ticket: row.Ticket, Kind: row.Kind, Background: row.Priority >= store.Explaining, Details: row.Details}
	if row.Priority <= store.Explaining {
		j.User, j.QueuedMillis = row.UserID, a.now().Sub(row.CreatedAt).Milliseconds()
	}
	if j.Source, err = q.Source(row.SourceID); err != nil {
		return j, err
	}
	if j.Manifest, err = q.Manifest(row.ProblemID, row.Version); err != nil {
		return j, err
	}
	if j.Details.Example != "" {
		j.Manifest.Examples = knownPrograms(j.Manifest)
	}
	if row.Priority == store.Rejudging && row.Label != store.RerunLabel {
		j.Details.Known, err = knownResults(q, row.GradingID, j.Manifest)
	}
	return j, err
}

// Progress implements worker.Queue.
func (a *App) Progress(_ context.Context, ticket job.Ticket, report report.Report) {
	a.live.update(ticket, &report)
}

// Release implements worker.Queue.
func (a *App) Release(ctx context.Context, ticket job.Ticket) error {
	return a.endAttempt(ctx, ticket, func(q store.Queries, j store.Job) error {
		j.State = store.Queued
		return q.SaveJob(j, time.Time{})
	})
}

// endAttempt does nothing for a ticket that is not the latest attempt's, or whose job is gone.
func (a *App) endAttempt(ctx context.Context, ticket job.Ticket, end func(store.Queries, store.Job) error) error {
	err := a.enqueue(ctx, func(q store.Queries) error {
		j, err := q.RunningJob(ticket)
		if current, err := found(err); !current {
			return err
		}
		return end(q, j)
	})
	if err == nil {
		a.live.update(ticket, nil)
	}
	return err
}

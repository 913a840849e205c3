// Package queue hands the stored jobs to workers, and takes their results.
//
// The jobs are rows, so a service adds one in the transaction of whatever asked for it, and then calls Wake. Taking a
// job starts an attempt, which has a ticket. A result counts only with the latest attempt's ticket, so a late or
// repeated one does no harm. Unfinished reports, and the pages that wait for news, are kept in memory only.
//
// Submissions and custom runs wait in the line, where cheap jobs go first within bounds (order.go). What a job will
// cost is learnt from the results of others (costs.go), which also gives an estimate of the wait (standing.go).
package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"judge/internal/base/blob"
	"judge/internal/base/panics"
	"judge/internal/core/access"
	"judge/internal/core/runners"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	// pollInterval is how soon a job is taken once its wait after a failure is over.
	pollInterval = 500 * time.Millisecond
	// maxAttempts bounds how often a job is started. A job that was running each time that the server died may be the
	// cause.
	maxAttempts = 100
)

// Queue implements worker.Queue. It is safe for concurrent use.
type Queue struct {
	db      access.Database
	files   *blob.Store
	runners runners.Runners
	live    live
	cache   lineCache
}

// New connects a Queue.
func New(db access.Database, files *blob.Store, machines runners.Runners) *Queue {
	return &Queue{db: db, files: files, runners: machines, cache: lineCache{costs: costs{}}}
}

// Recover puts back the jobs that an earlier server left running. The caller must be the only server.
func (qu *Queue) Recover(ctx context.Context) error {
	return qu.db.Write(ctx, func(q store.Queries) error {
		orphans, err := q.RunningJobs()
		for _, j := range orphans {
			if j.State = store.Queued; j.Attempt < maxAttempts {
				err = errors.Join(err, q.SaveJob(j, time.Time{}))
			} else {
				err = errors.Join(err, giveUp(q, j, "the server stopped every time that this job ran"))
			}
		}
		return err
	})
}

// Wake tells idle workers that there may be new jobs.
func (qu *Queue) Wake() { qu.Announce(queueTopic) }

// Take implements worker.Queue.
func (qu *Queue) Take(ctx context.Context, filter job.Filter) (job.Job, error) {
	for {
		changed, stop := qu.Watch(queueTopic)
		j, err := qu.takeNow(ctx, filter)
		if !errors.Is(err, store.ErrNotFound) {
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

// takeNow starts the next job, if there is one. A job that cannot be read counts as failed, and the one after it is
// tried.
func (qu *Queue) takeNow(ctx context.Context, filter job.Filter) (job.Job, error) {
	for {
		// An idle worker only reads, and so never holds up a writer.
		if _, err := qu.db.Read(ctx).NextJob(filter, qu.db.Now()); err != nil {
			return job.Job{}, err
		}
		next, err := qu.chooser(ctx, filter)
		if err != nil {
			return job.Job{}, err
		}
		var row store.Job
		var taken job.Job
		var unreadable error
		err = qu.db.Write(ctx, func(q store.Queries) error {
			id, err := next(q)
			if err != nil {
				return err
			}
			if row, err = q.StartJob(id); err != nil {
				return err
			}
			unreadable = panics.Catch(func() (err error) {
				taken, err = qu.assemble(q, row)
				return err
			})
			if unreadable == nil || ctx.Err() != nil {
				return unreadable
			}
			return qu.retryOrGiveUp(q, row, fmt.Sprint("the stored job cannot be read: ", unreadable))
		})
		if err != nil {
			return job.Job{}, err
		}
		if unreadable == nil {
			qu.live.begin(row.Ticket, Topic(row.SourceID))
			return taken, nil
		}
		qu.live.announce(Topic(row.SourceID))
	}
}

// chooser gives the query for the id of the next job. The line is arranged first, so that no writer waits for that.
func (qu *Queue) chooser(ctx context.Context, filter job.Filter) (func(store.Queries) (int64, error), error) {
	if filter.Background {
		return func(q store.Queries) (int64, error) { return q.NextJob(filter, qu.db.Now()) }, nil
	}
	l, err := qu.currentLine(qu.db.Read(ctx))
	return func(q store.Queries) (int64, error) { return q.NextJobAmong(l.jobIDs(), filter, qu.db.Now()) }, err
}

func (qu *Queue) assemble(q store.Queries, row store.Job) (j job.Job, err error) {
	if row.Undecodable != nil {
		return j, row.Undecodable
	}
	j = job.Job{Ticket: row.Ticket, Kind: row.Kind, Background: row.Priority >= store.Explaining, Details: row.Details}
	if row.Priority <= store.Explaining {
		j.User, j.QueuedMillis = row.UserID, qu.db.Now().Sub(row.CreatedAt).Milliseconds()
	}
	if j.Source, err = q.Source(row.SourceID); err != nil {
		return j, err
	}
	if j.Manifest, err = q.Manifest(row.ProblemID, row.Version); err != nil {
		return j, err
	}
	if j.Details.Example != "" {
		j.Manifest.Examples = j.Manifest.KnownSolutions()
	}
	if row.Kind == job.Explain {
		j.Manifest, err = withCurrentMistakes(q.In(row.CourseID), row, j.Manifest)
	}
	if row.Priority == store.Rejudging {
		j.Details.Known, err = knownResults(q.In(row.CourseID), row, j.Manifest)
	}
	return j, err
}

// withCurrentMistakes lets a failure on an earlier version be matched with the mistakes that have been named since.
func withCurrentMistakes(q store.CourseQueries, row store.Job, manifest problem.Manifest) (problem.Manifest, error) {
	p, err := q.Problem(row.ProblemID)
	if err != nil || p.Version == row.Version {
		return manifest, err
	}
	current, err := q.Manifest(p.ID, p.Version)
	return manifest.WithMistakesOf(current), err
}

// Progress implements worker.Queue.
func (qu *Queue) Progress(_ context.Context, ticket job.Ticket, report report.Report) {
	qu.live.update(ticket, &report)
}

// Release implements worker.Queue.
func (qu *Queue) Release(ctx context.Context, ticket job.Ticket) error {
	return qu.endAttempt(ctx, ticket, func(q store.Queries, j store.Job) error {
		j.State = store.Queued
		return q.SaveJob(j, time.Time{})
	})
}

// endAttempt runs change on a ticket's job, in a transaction. It does nothing if the ticket is not the latest
// attempt's, or if the job is gone.
func (qu *Queue) endAttempt(ctx context.Context, ticket job.Ticket, end func(store.Queries, store.Job) error) error {
	defer qu.Wake()
	err := qu.db.Write(ctx, func(q store.Queries) error {
		j, err := q.RunningJob(ticket)
		if current, err := store.Found(err); !current {
			return err
		}
		return end(q, j)
	})
	if err == nil {
		qu.live.update(ticket, nil)
	}
	return err
}

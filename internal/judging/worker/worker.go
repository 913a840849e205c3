package worker

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"judge/internal/base/panics"
	"judge/internal/judging/grade"
	"judge/internal/value/job"
)

const (
	// retryPause keeps a worker from spinning on a queue that is failing.
	retryPause = time.Second
	// filterLifetime is how soon a waiting loop learns that a language has turned out not to work.
	filterLifetime = 2 * time.Second
	// handBackTimeout bounds the effort to return a job at shutdown.
	handBackTimeout = 5 * time.Second
)

// Worker does the jobs of one queue on one machine.
type Worker struct {
	Queue  Queue
	Files  grade.Files
	Grader *grade.Grader
	// Languages gives the ids of those whose jobs it takes now.
	Languages func() []string
	// Jobs is how many of one user's jobs of each priority are done at once.
	Jobs int
}

// spareLoops are beyond what one user, or all rejudges and audits, may have, and so are always there for others.
const spareLoops = 3

// Loops is how many jobs of each priority class a worker holds at once.
func Loops(jobs int) int { return jobs + spareLoops }

// Run works until ctx ends, and hands back what it has not finished.
func (w Worker) Run(ctx context.Context) {
	var loops sync.WaitGroup
	for i := range Loops(w.Jobs) {
		// Background jobs have loops of their own, so that a verdict never waits for one to end.
		for _, background := range []bool{false, true} {
			loops.Go(func() { w.loop(ctx, job.Filter{Background: background, NoChores: i >= w.Jobs, MaxPerUser: w.Jobs}) })
		}
	}
	loops.Wait()
}

func (w Worker) loop(ctx context.Context, filter job.Filter) {
	for ctx.Err() == nil {
		waiting, cancel := context.WithTimeout(ctx, filterLifetime)
		filter.Languages = w.Languages()
		j, err := w.Queue.Take(waiting, filter)
		if err == nil {
			w.deliver(ctx, w.attempt(ctx, j))
		} else {
			pause(waiting, "cannot take a job", err)
		}
		cancel()
	}
}

func pause(ctx context.Context, what string, err error) {
	if ctx.Err() != nil {
		return
	}
	slog.Error(what, "cause", err)
	select {
	case <-ctx.Done():
	case <-time.After(retryPause):
	}
}

// attempt turns even a panic into a failure of this one job.
func (w Worker) attempt(ctx context.Context, j job.Job) (result job.Result) {
	ctx = grade.OnBehalfOf(ctx, j.User, time.Duration(j.QueuedMillis)*time.Millisecond)
	err := panics.Catch(func() (err error) {
		result, err = w.do(ctx, j)
		return err
	})
	if result.Ticket = j.Ticket; err != nil {
		return job.Result{Ticket: j.Ticket, Failure: err.Error()}
	}
	return result
}

// deliver keeps trying, since a full disk or a lost connection may pass, and the result would otherwise be lost.
func (w Worker) deliver(ctx context.Context, result job.Result) {
	for ctx.Err() == nil {
		err := w.Queue.Finish(ctx, result)
		if err == nil {
			return
		}
		pause(ctx, "cannot store a result", err)
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), handBackTimeout)
	defer cancel()
	if err := w.Queue.Release(last, result.Ticket); err != nil {
		slog.Error("cannot hand a job back", "job", result.Ticket.JobID, "cause", err)
	}
}

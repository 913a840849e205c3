package worker

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"judge/internal/grade"
	"judge/internal/job"
)

const (
	// retryPause keeps a worker from spinning on a queue that is failing.
	retryPause = time.Second
	// handBackTimeout bounds the effort to return a job at shutdown.
	handBackTimeout = 5 * time.Second
)

// Worker does the jobs of one queue on one machine.
type Worker struct {
	Queue  Queue
	Files  grade.Files
	Grader *grade.Grader
	// Languages says what the machine can compile now.
	Languages func() job.Languages
	// Jobs is how many of one user's jobs of each priority are done at once.
	Jobs int
}

// Run works until ctx ends, and hands back what it has not finished.
func (w Worker) Run(ctx context.Context) {
	var loops sync.WaitGroup
	// The one loop more than a user may hold is always free for someone else.
	for range w.Jobs + 1 {
		// Background jobs have loops of their own, so that a verdict never waits for one to end.
		for _, background := range []bool{false, true} {
			loops.Go(func() { w.loop(ctx, background) })
		}
	}
	loops.Wait()
}

func (w Worker) loop(ctx context.Context, background bool) {
	// A job in a language that turns out not to work is still taken, and ends as a judge error.
	filter := job.Filter{Background: background, Languages: w.Languages().IDs(), MaxPerUser: w.Jobs}
	for ctx.Err() == nil {
		j, err := w.Queue.Take(ctx, filter)
		if err != nil {
			pause(ctx, "cannot take a job", err)
			continue
		}
		w.deliver(ctx, w.attempt(ctx, j))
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
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a job panicked", "job", j.Ticket.JobID, "cause", cause, "stack", string(debug.Stack()))
			result = job.Result{Ticket: j.Ticket, Failure: fmt.Sprint("panic: ", cause)}
		}
	}()
	result, err := w.do(ctx, j)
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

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
	// filterLifetime is how long a loop waits for a job before it renews its filter, which drops any language that has
	// failed its self-test meanwhile.
	filterLifetime = 2 * time.Second
	// handBackTimeout bounds the effort to return a job at shutdown.
	handBackTimeout = 5 * time.Second
)

// Worker does the jobs of one queue on one machine.
type Worker struct {
	Queue  Queue
	Files  grade.Files
	Grader *grade.Grader
	// Languages gives the languages and frameworks with which the worker can take jobs now, as in Languages.Abilities.
	Languages func() []string
	// Jobs is how many of one user's jobs of each priority are done at once.
	Jobs int
}

// spareLoops is how many loops there are beyond Jobs. One user cannot fill them, and batch jobs never use them, so
// another user's job is always taken at once.
const spareLoops = 3

// Loops is how many jobs of each priority class a worker holds at once.
func Loops(jobs int) int { return jobs + spareLoops }

// Run works until ctx ends, and hands back what it has not finished.
func (w Worker) Run(ctx context.Context) {
	var loops sync.WaitGroup
	for i := range Loops(w.Jobs) {
		// Background jobs have loops of their own, so that a verdict never waits for one to end.
		for _, background := range []bool{false, true} {
			loops.Go(func() { w.loop(ctx, job.Filter{Background: background, OnlyAwaited: i >= w.Jobs, MaxPerUser: w.Jobs}) })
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

// attempt does one job. An error, or even a panic, becomes the Failure of its result.
func (w Worker) attempt(ctx context.Context, j job.Job) (result job.Result) {
	ctx = grade.OnBehalfOf(ctx, j.User, time.Duration(j.QueuedMillis)*time.Millisecond)
	ctx, slotTime := grade.WithSlotMeter(ctx)
	err := panics.Catch(func() (err error) {
		result, err = w.do(ctx, j)
		return err
	})
	if result.Ticket, result.SlotTime = j.Ticket, slotTime(); err != nil {
		return job.Result{Ticket: j.Ticket, Failure: err.Error()}
	}
	return result
}

// deliver tries to store a result until it succeeds, since a full disk or a lost connection may pass. If the worker is
// stopped first, it hands the job back instead.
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

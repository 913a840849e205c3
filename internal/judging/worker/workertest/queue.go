// Package workertest has a queue in memory, for tests of workers that need no database. It can also hand out jobs that
// the server would never make, such as one of an unknown kind.
package workertest

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"judge/internal/value/job"
	"judge/internal/value/report"
)

// hangLimit only keeps a broken test from waiting for ever.
const hangLimit = 3 * time.Minute

// Queue is a worker.Queue that hands out jobs in order, by priority class and language. The zero value is empty.
type Queue struct {
	mutex   sync.Mutex
	entries []*Entry
}

// Entry is a job in a Queue, and what has happened to it.
type Entry struct {
	queue   *Queue
	job     job.Job
	running bool
	history History
}

// History is what workers have done with one job.
type History struct {
	Taken, Released int
	Progress        []report.Report
	Result          *job.Result
}

// Add queues a job, and gives it a ticket.
func (q *Queue) Add(j job.Job) *Entry {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	j.Ticket = job.Ticket{JobID: int64(len(q.entries))}
	entry := &Entry{queue: q, job: j}
	q.entries = append(q.entries, entry)
	return entry
}

// Take implements worker.Queue.
func (q *Queue) Take(ctx context.Context, filter job.Filter) (job.Job, error) {
	for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		if j, found := q.takeNow(filter); found {
			return j, nil
		}
	}
	return job.Job{}, ctx.Err()
}

func (q *Queue) takeNow(filter job.Filter) (job.Job, bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for _, e := range q.entries {
		waiting := !e.running && e.history.Result == nil
		if waiting && e.job.Background == filter.Background && slices.Contains(filter.Languages, e.job.Source.Language) {
			e.running = true
			e.history.Taken++
			e.job.Ticket.Attempt++
			return e.job, true
		}
	}
	return job.Job{}, false
}

// update ignores a ticket that is not that of a running attempt.
func (q *Queue) update(ticket job.Ticket, change func(*Entry)) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if e := q.entries[ticket.JobID]; e.running && e.job.Ticket == ticket {
		change(e)
	}
}

// Progress implements worker.Queue.
func (q *Queue) Progress(_ context.Context, ticket job.Ticket, unfinished report.Report) {
	q.update(ticket, func(e *Entry) { e.history.Progress = append(e.history.Progress, unfinished) })
}

// Finish implements worker.Queue.
func (q *Queue) Finish(_ context.Context, result job.Result) error {
	q.update(result.Ticket, func(e *Entry) { e.running, e.history.Result = false, &result })
	return nil
}

// Release implements worker.Queue.
func (q *Queue) Release(_ context.Context, ticket job.Ticket) error {
	q.update(ticket, func(e *Entry) { e.running, e.history.Released = false, e.history.Released+1 })
	return nil
}

// History gives what has happened to the job so far.
func (e *Entry) History() History {
	e.queue.mutex.Lock()
	defer e.queue.mutex.Unlock()
	return e.history
}

// Result waits for the job to end.
func (e *Entry) Result(t testing.TB) job.Result {
	t.Helper()
	Await(t, "the job has a result", func() bool { return e.History().Result != nil })
	return *e.History().Result
}

// Await waits until a condition holds.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(hangLimit); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Background runs work until stop is called or the test ends.
func Background(t testing.TB, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() { work(ctx) })
	stop = func() {
		cancel()
		working.Wait()
	}
	t.Cleanup(stop)
	return stop
}

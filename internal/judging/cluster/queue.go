package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/value/job"
	"judge/internal/value/report"
)

const (
	// maxDeliveries is how many workers may fall silent with one dispatch before that counts as the job's failure.
	maxDeliveries = 2
	// fetchBackoff is how long a worker that could not fetch a file leaves jobs to others.
	fetchBackoff = 5 * time.Second
	retryPause   = 200 * time.Millisecond
)

// Queue is a remote worker's side of a cluster. It is both the worker.Queue and the blob.Locator of that worker.
type Queue struct {
	link
	cache *cache
	// member is what was last announced.
	member atomic.Pointer[Member]
	// pulling lets one loop of each priority class ask at a time, so that jobs go round the workers.
	pulling map[bool]*semaphore.Weighted

	mutex sync.Mutex
	held  map[job.Ticket][]*held
}

// held is a job that this worker has. A ticket can be held twice, if the worker was silent for too long.
type held struct {
	id      string
	message jetstream.Msg
	letGo   context.CancelFunc
	// reconnects is the connection's count when the job came.
	reconnects uint64
	since      time.Time
	// unsent is the latest report, until it is sent. progressed signals that there is one.
	unsent     atomic.Pointer[report.Report]
	progressed chan struct{}
}

// Join connects, and keeps files in the store. It refuses, with a message.Message, a server that turns it away.
func Join(config Config, files *blob.Store) (*Queue, error) {
	l, err := connect(config, "judge worker", true)
	if err != nil {
		return nil, err
	}
	pulling := map[bool]*semaphore.Weighted{false: semaphore.NewWeighted(1), true: semaphore.NewWeighted(1)}
	return &Queue{link: l, cache: newCache(files), pulling: pulling, held: map[job.Ticket][]*held{}}, nil
}

// Announce keeps the worker known to the server until ctx ends.
func (q *Queue) Announce(ctx context.Context, describe func() Member) {
	const leaveTimeout = 2 * time.Second
	key, reported := rand.Text(), ""
	for ctx.Err() == nil {
		pause, err := q.announce(ctx, key, describe())
		if ctx.Err() == nil {
			reported = q.logChange(reported, err)
		}
		sleep(ctx, pause)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTimeout)
	defer cancel()
	if bucket, err := q.js.KeyValue(ctx, workersBucket); err == nil {
		_ = bucket.Delete(ctx, key) // Otherwise it expires.
	}
}

// logChange logs the outcome of an announcement, unless it is of the same kind as the last. It returns that kind.
func (q *Queue) logChange(last string, err error) string {
	outcome, level, details := "joined the judge", slog.LevelInfo, []any(nil)
	if mismatch, refused := errors.AsType[message.Message](err); refused {
		outcome, level = mismatch.Error(), slog.LevelError
	} else if err != nil {
		outcome, level, details = "waiting for the judge's server", slog.LevelWarn, []any{"cause", errors.Join(q.LastError(), err)}
	}
	if outcome != last {
		slog.Log(context.Background(), level, outcome, details...)
	}
	return outcome
}

// announce refuses, with a message.Message, a server of another version. It still tells that server of this worker, so
// that the server can name it to the operator.
func (q *Queue) announce(ctx context.Context, key string, member Member) (pause time.Duration, err error) {
	member.AsksForBatches = q.cache.asksForBatches()
	q.member.Store(&member)
	if !q.IsConnected() {
		return retryPause, errOffline
	}
	bucket, err := q.js.KeyValue(ctx, workersBucket)
	if err != nil {
		return retryPause, err
	}
	status, statusErr := bucket.Status(ctx)
	value, encodeErr := json.Marshal(announcement{Member: member, Protocol: Protocol})
	_, putErr := bucket.Put(ctx, key, value)
	if err := errors.Join(statusErr, encodeErr, putErr); err != nil {
		return retryPause, err
	}
	return heartbeat(max(status.TTL(), MinPatience)), serverMismatch(protocolIn(status.Config().Description))
}

// Take implements worker.Queue. The server has applied the rest of the filter, from what was announced.
func (q *Queue) Take(ctx context.Context, filter job.Filter) (job.Job, error) {
	if err := q.pulling[filter.Background].Acquire(ctx, 1); err != nil {
		return job.Job{}, err
	}
	defer q.pulling[filter.Background].Release(1)
	for ctx.Err() == nil {
		member := q.member.Load()
		if member == nil || q.cache.failedSince(time.Now().Add(-fetchBackoff)) {
			sleep(ctx, retryPause)
			continue
		}
		// A missing consumer is not logged here, because Announce logs the reasons for it.
		consumer, err := q.js.Consumer(ctx, jobsStream, workQueue(member.pool(), filter.Background))
		var m jetstream.Msg
		if err == nil {
			m, err = pull(ctx, consumer)
		}
		if err != nil {
			sleep(ctx, retryPause)
		} else if m != nil {
			return q.hold(context.WithoutCancel(ctx), m, consumer.CachedInfo().Config.AckWait)
		}
	}
	return job.Job{}, ctx.Err()
}

// hold decodes a job, and keeps telling JetStream that it is in progress, so that it is not delivered to another
// worker. While the job is held, its files are fetched ahead and its progress is sent.
func (q *Queue) hold(ctx context.Context, m jetstream.Msg, patience time.Duration) (job.Job, error) {
	holding, letGo := context.WithCancel(ctx)
	go func() {
		for sleep(holding, heartbeat(patience)) {
			_ = m.InProgress()
		}
	}()
	d, err := receive[dispatch](ctx, q.link, m)
	if err != nil {
		letGo()
		// Otherwise, or if this reply is lost, the server finds the job missing and sends it again.
		if errors.Is(err, errUndecodable) {
			failure := fmt.Sprintf("on %s: %v", q.member.Load().Name, err)
			_ = send(ctx, q.link, resultsSubject, reply{ID: dispatchID(m.Subject()), Result: &job.Result{Failure: failure}})
		}
		_ = m.Term()
		return job.Job{}, fmt.Errorf("read a job: %w", err)
	}
	h := &held{id: d.ID, message: m, letGo: letGo, reconnects: q.Stats().Reconnects, since: time.Now(), progressed: make(chan struct{}, 1)}
	q.mutex.Lock()
	q.held[d.Job.Ticket] = append(q.held[d.Job.Ticket], h)
	q.mutex.Unlock()
	if metadata, err := m.Metadata(); err == nil && metadata.NumDelivered > maxDeliveries {
		failure := fmt.Errorf("%d workers in a row died or fell silent while they ran this job", maxDeliveries)
		if err := q.Finish(ctx, job.Result{Ticket: d.Job.Ticket, Failure: failure.Error()}); err != nil {
			q.drop(d.Job.Ticket)
		}
		return job.Job{}, failure
	}
	// This tells the server that the job has begun, before it can do the worker any harm.
	q.publishProgress(h.id, report.Report{})
	go q.sendProgress(holding, h)
	go q.fetchAhead(holding, filesAhead(d.Job))
	return d.Job, nil
}

func (q *Queue) oldest(ticket job.Ticket) *held {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.held[ticket]) == 0 {
		return nil
	}
	return q.held[ticket][0]
}

func (q *Queue) drop(ticket job.Ticket) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if all := q.held[ticket]; len(all) > 0 {
		all[0].letGo()
		if q.held[ticket] = all[1:]; len(all) == 1 {
			delete(q.held, ticket)
		}
	}
}

// Finish implements worker.Queue. A failure is not held against the job if the connection or a fetch failed meanwhile.
func (q *Queue) Finish(ctx context.Context, result job.Result) error {
	if h := q.oldest(result.Ticket); h != nil && result.Failure != "" {
		if !q.unbrokenSince(h.reconnects) || q.cache.failedSince(h.since) {
			return q.Release(ctx, result.Ticket)
		}
		slog.Error("a job failed", "job", result.Ticket.JobID, "cause", result.Failure)
		result.Failure = fmt.Sprintf("on %s: %s", q.member.Load().Name, result.Failure)
	}
	return q.answer(ctx, result.Ticket, &result)
}

// Release implements worker.Queue.
func (q *Queue) Release(ctx context.Context, ticket job.Ticket) error {
	return q.answer(ctx, ticket, nil)
}

// answer sends the reply for a job, and acknowledges the job only once JetStream has that reply.
func (q *Queue) answer(ctx context.Context, ticket job.Ticket, result *job.Result) error {
	h := q.oldest(ticket)
	if h == nil {
		return nil
	}
	r := reply{ID: h.id, Result: result}
	if result != nil {
		r.SlotMillis = result.SlotTime.Milliseconds()
	}
	if err := send(ctx, q.link, resultsSubject, r); err != nil {
		return err
	}
	// After a reconnection the acknowledgement could hit another message of a new stream. The server drops this one.
	if q.drop(ticket); q.unbrokenSince(h.reconnects) {
		_ = h.message.Ack()
	}
	return nil
}

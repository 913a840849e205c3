package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/judging/grade"
	"judge/internal/judging/worker"
	"judge/internal/value/job"
	"judge/internal/value/program"
)

const (
	largeMessageLifetime = 6 * time.Hour
	fileLifetime         = 30 * 24 * time.Hour
)

// Dispatcher is the server's side of a cluster. It takes jobs from the server's queue as a worker would, and passes
// them on to remote workers.
type Dispatcher struct {
	link
	queue    worker.Queue
	files    grade.Files
	patience time.Duration
	// table is the server's own languages, with which a worker's must agree.
	table   program.Languages
	running sync.WaitGroup
	// lastFailure is when Run last failed to reach NATS. Only Run uses it.
	lastFailure time.Time
	// reminded is when each worker of the first protocol was last told why it gets no jobs. Only Run uses it.
	reminded map[string]time.Time

	mutex sync.Mutex
	pools map[string]*pool
	// incompatible holds the workers of other versions that are there now.
	incompatible map[string]incompatibleWorker
	// out holds the jobs that workers have, or are about to get, by the ids of their dispatches.
	out map[string]*outstanding
	// seen has every language that a worker has had ready since the start.
	seen map[string]program.Language
	// uploads has a function for each file that uploads it once, however many jobs need the file.
	uploads map[blob.Hash]func() error
	renewed time.Time
}

type outstanding struct {
	ticket          job.Ticket
	pool, workQueue string
	// sent is when the job was put into its work queue, and missing is when it was first found to be gone from there.
	// Each is zero until then.
	sent, missing time.Time
	started       bool
}

// NewDispatcher connects, and makes what it needs in JetStream. patience is how long a silent worker keeps its
// jobs. It refuses with a message.Message.
func NewDispatcher(ctx context.Context, config Config, patience time.Duration, queue worker.Queue, files grade.Files, table program.Languages) (*Dispatcher, error) {
	l, err := connect(config, "judge serve", false)
	if err != nil {
		return nil, err
	}
	d := &Dispatcher{
		link: l, queue: queue, files: files, patience: patience, table: table, reminded: map[string]time.Time{},
		pools: map[string]*pool{}, out: map[string]*outstanding{}, seen: map[string]program.Language{}, uploads: map[blob.Hash]func() error{},
	}
	if err := d.ensureStreams(ctx); err != nil {
		l.Close()
		return nil, message.New("cluster.no-jetstream", "Cause", err)
	}
	return d, nil
}

// ensureStreams creates or updates the streams and buckets. Jobs and results are kept in memory, so a full disk does
// not stop them.
func (d *Dispatcher) ensureStreams(ctx context.Context) error {
	for name, subject := range map[string]string{jobsStream: jobsSubject + ".>", resultsStream: resultsSubject} {
		config := jetstream.StreamConfig{Name: name, Subjects: []string{subject}, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage}
		if _, err := d.js.CreateOrUpdateStream(ctx, config); err != nil {
			return err
		}
	}
	_, resultsErr := d.js.CreateOrUpdateConsumer(ctx, resultsStream, jetstream.ConsumerConfig{Durable: "server", AckWait: d.patience})
	_, workersErr := d.js.CreateOrUpdateKeyValue(ctx, jetstream.KeyValueConfig{
		Bucket: workersBucket, Description: fmt.Sprintf(protocolLabel, Protocol), TTL: d.patience, Storage: jetstream.MemoryStorage,
	})
	_, messagesErr := d.js.CreateOrUpdateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: largeMessagesBucket, TTL: largeMessageLifetime})
	_, filesErr := d.js.CreateOrUpdateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: filesBucket, TTL: fileLifetime})
	return cmp.Or(resultsErr, workersErr, messagesErr, filesErr)
}

// Run works until ctx ends. The jobs that are still out then are queued again at the server's next start.
func (d *Dispatcher) Run(ctx context.Context) {
	if subscription, err := d.Subscribe(progressSubject, func(m *nats.Msg) { d.showProgress(ctx, m.Data) }); err == nil {
		defer func() { _ = subscription.Unsubscribe() }()
	}
	if subscription, err := d.Subscribe(batchSubject, func(m *nats.Msg) { d.answerBatch(ctx, m) }); err == nil {
		defer func() { _ = subscription.Unsubscribe() }()
	}
	d.running.Go(func() { d.collectResults(ctx) })
	for ctx.Err() == nil {
		if err := d.supervise(ctx); err != nil && ctx.Err() == nil {
			if time.Since(d.lastFailure) > d.patience {
				slog.Warn("cannot reach the remote workers; trying again", "cause", err)
			}
			// A restarted NATS may have lost everything.
			d.forgetUploads()
			_, d.lastFailure = d.ensureStreams(ctx), time.Now()
		}
		sleep(ctx, heartbeat(d.patience))
	}
	d.running.Wait()
}

func (d *Dispatcher) supervise(ctx context.Context) error {
	present, err := d.readAnnouncements(ctx)
	if err != nil {
		// The workers cannot be seen, so their jobs are soon queued again, for the server's own worker to take.
		d.requeue(ctx, d.overdue, false)
		return err
	}
	d.turnAway(present.incompatible)
	if err := errors.Join(d.updatePools(ctx, present.members), d.reconcile(ctx)); err != nil {
		return err
	}
	return d.remind(ctx, present.incompatible)
}

// overdue records that a job cannot be found, and reports whether that has lasted longer than the patience. Until then
// its result may be on the way.
func (d *Dispatcher) overdue(o *outstanding) bool {
	if o.missing.IsZero() {
		o.missing = time.Now()
	}
	return time.Since(o.missing) > d.patience
}

// reconcile compares the jobs that are out with those in NATS. It queues again the jobs that NATS has lost, and removes
// the messages of jobs that are no longer out.
func (d *Dispatcher) reconcile(ctx context.Context) error {
	began := time.Now()
	stream, err := d.js.Stream(ctx, jobsStream)
	if err != nil {
		return err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(">"))
	if err != nil {
		return err
	}
	present := map[*outstanding]bool{}
	for subject := range info.State.Subjects {
		if o := d.find(dispatchID(subject)); o != nil {
			present[o] = true
		} else if dispatchID(subject) == reminderID && len(d.reminded) > 0 {
			continue
		} else if err := stream.Purge(ctx, jetstream.WithPurgeSubject(subject)); err != nil {
			return err
		}
	}
	d.requeue(ctx, func(o *outstanding) bool {
		if present[o] || o.sent.IsZero() || o.sent.After(began) {
			o.missing = time.Time{}
			return false
		}
		return d.overdue(o)
	}, false)
	return nil
}

func (d *Dispatcher) find(id string) *outstanding {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.out[id]
}

// requeue ends the dispatches that chosen selects, and gives their jobs back to the queue. If blame is set, a job
// that a worker had begun counts as having failed once.
func (d *Dispatcher) requeue(ctx context.Context, chosen func(*outstanding) bool, blame bool) {
	var replies []reply
	d.mutex.Lock()
	for id, o := range d.out {
		if !chosen(o) {
			continue
		}
		r := reply{ID: id}
		if blame && o.started {
			r.Result = &job.Result{Failure: "the worker vanished while it ran this job"}
		}
		replies = append(replies, r)
	}
	d.mutex.Unlock()
	for _, r := range replies {
		_ = d.end(ctx, r) // It stays out, and is recalled again.
	}
}

// end passes a reply on to the server's queue. It ignores a reply that is late or repeated.
func (d *Dispatcher) end(ctx context.Context, r reply) (err error) {
	o := d.find(r.ID)
	switch {
	case o == nil:
		return nil
	case r.Result == nil:
		d.forgetUploads()
		err = d.queue.Release(ctx, o.ticket)
	default:
		if r.Result.Ticket = o.ticket; r.Result.Failure != "" {
			d.forgetUploads()
		}
		r.Result.SlotTime = time.Duration(r.SlotMillis) * time.Millisecond
		err = d.queue.Finish(ctx, *r.Result)
	}
	if err != nil {
		slog.Error("cannot store a remote worker's result", "job", o.ticket.JobID, "cause", err)
		return err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if delete(d.out, r.ID); d.pools[o.pool] != nil {
		d.pools[o.pool].wake()
	}
	return nil
}

func (d *Dispatcher) collectResults(ctx context.Context) {
	for ctx.Err() == nil {
		consumer, err := d.js.Consumer(ctx, resultsStream, "server")
		for err == nil {
			var m jetstream.Msg
			if m, err = pull(ctx, consumer); m != nil {
				d.accept(ctx, m)
			}
		}
		sleep(ctx, heartbeat(d.patience))
	}
}

// accept stores a result, and acknowledges it once it is durable. A result that cannot be read is dropped; reconcile
// then finds its job missing.
func (d *Dispatcher) accept(ctx context.Context, m jetstream.Msg) {
	r, err := receive[reply](ctx, d.link, m)
	switch {
	case err != nil:
		slog.Warn("cannot read a remote worker's result", "cause", err)
		_ = m.Term()
	case d.end(ctx, r) != nil:
		_ = m.NakWithDelay(time.Second)
	default:
		_ = m.Ack()
	}
}

// handOver counts a job as out and returns at once. Its files and its message are sent in the background.
func (d *Dispatcher) handOver(ctx context.Context, poolName string, j job.Job) {
	id, o := rand.Text(), &outstanding{ticket: j.Ticket, pool: poolName, workQueue: workQueue(poolName, j.Background)}
	d.mutex.Lock()
	d.out[id] = o
	// A later attempt does not count on batches, in case the first failed for want of them.
	batched := j.Ticket.Attempt <= 1 && d.pools[poolName] != nil && d.pools[poolName].asksForBatches()
	d.mutex.Unlock()
	d.running.Go(func() {
		err := d.upload(ctx, j.Manifest, batched)
		if err == nil {
			err = send(ctx, d.link, jobSubject(o.workQueue, id), dispatch{ID: id, Job: j})
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			_ = d.end(ctx, reply{ID: id, Result: &job.Result{Failure: err.Error()}})
		case err != nil && ctx.Err() == nil:
			slog.Warn("cannot send a job to the remote workers", "job", j.Ticket.JobID, "cause", err)
			d.renewStores(ctx)
		}
		// The job counts as sent even after a failure. It is then found missing after the patience, so the failure is
		// not repeated at once.
		d.mutex.Lock()
		defer d.mutex.Unlock()
		o.sent = time.Now()
	})
}

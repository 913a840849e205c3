package cluster

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"judge/internal/judging/worker"
	"judge/internal/value/job"
	"judge/internal/value/program"
)

// pool is the workers that have the same languages.
type pool struct {
	name      string
	languages []string
	// members is guarded by the Dispatcher's mutex, as is changed, which is closed when there may be room.
	members []Member
	changed chan struct{}
	stop    context.CancelFunc
}

func (p *pool) wake() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// asksForBatches reports whether all of the pool's workers do.
func (p *pool) asksForBatches() bool {
	return !slices.ContainsFunc(p.members, func(m Member) bool { return !m.AsksForBatches })
}

// readAnnouncements lists the workers that are there now.
func (d *Dispatcher) readAnnouncements(ctx context.Context) (*attendance, error) {
	if !d.IsConnected() {
		return nil, errOffline
	}
	ctx, cancel := context.WithTimeout(ctx, d.patience)
	defer cancel()
	bucket, err := d.js.KeyValue(ctx, workersBucket)
	if err != nil {
		return nil, err
	}
	watcher, err := bucket.WatchAll(ctx, jetstream.IgnoreDeletes())
	if err != nil {
		return nil, err
	}
	defer func() { _ = watcher.Stop() }()
	present := &attendance{incompatible: map[string]incompatibleWorker{}}
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case entry, open := <-watcher.Updates():
			if !open {
				return nil, errors.New("the list of workers broke off")
			}
			// Nil ends the entries that there are now.
			if entry == nil {
				return present, nil
			}
			present.add(entry.Key(), entry.Value())
		}
	}
}

// updatePools starts sending jobs to each new pool, and takes the jobs back from a pool that has no workers left.
func (d *Dispatcher) updatePools(ctx context.Context, members []Member) (err error) {
	byPool := map[string][]Member{}
	for _, member := range members {
		byPool[member.pool()] = append(byPool[member.pool()], member)
	}
	for name := range byPool {
		for _, background := range []bool{false, true} {
			err = cmp.Or(err, d.ensureWorkQueue(ctx, workQueue(name, background)))
		}
	}
	if err != nil {
		return err
	}
	d.mutex.Lock()
	for name, p := range d.pools {
		if byPool[name] == nil {
			slog.Info("the last remote worker with these languages has gone", "languages", p.languages)
			p.stop()
			delete(d.pools, name)
		}
	}
	for name, members := range byPool {
		d.updatePool(ctx, name, members)
	}
	d.mutex.Unlock()
	// Just after NATS has come back it knows no workers, so their absence is not counted against their jobs.
	d.requeue(ctx, func(o *outstanding) bool { return byPool[o.pool] == nil }, time.Since(d.lastFailure) > 2*d.patience)
	return nil
}

func (d *Dispatcher) ensureWorkQueue(ctx context.Context, name string) error {
	consumer, err := d.js.Consumer(ctx, jobsStream, name)
	if err != nil || consumer.CachedInfo().Config.AckWait != d.patience {
		_, err = d.js.CreateOrUpdateConsumer(ctx, jobsStream, jetstream.ConsumerConfig{
			Durable: name, FilterSubject: jobSubject(name, "*"), AckWait: d.patience, InactiveThreshold: largeMessageLifetime,
		})
	}
	return err
}

// updatePool records a pool's members, and starts feeding the pool if it is new. The caller holds the mutex.
func (d *Dispatcher) updatePool(ctx context.Context, name string, members []Member) {
	p := d.pools[name]
	if p == nil {
		agreed, others := d.sortLanguages(members[0])
		if len(others) > 0 {
			slog.Warn("a worker gets no jobs in languages that the server's --languages disables or sets otherwise", "worker", members[0].Name, "languages", others.IDs())
		}
		p = &pool{name: name, languages: agreed.Abilities(), changed: make(chan struct{})}
		var feeding context.Context
		feeding, p.stop = context.WithCancel(ctx)
		d.pools[name] = p
		for _, background := range []bool{false, true} {
			d.running.Go(func() { d.feed(ctx, feeding, p, background) })
		}
	}
	if len(members) > len(p.members) {
		slog.Info("a remote worker has joined", "languages", p.languages, "workers", len(members))
	}
	p.members = members
	p.wake()
	for i, member := range members {
		members[i].Languages, _ = d.sortLanguages(member)
		for _, language := range members[i].Languages {
			if language.State == program.Ready {
				d.seen[language.ID] = language
			}
		}
	}
}

// sortLanguages divides the languages that a member offers into those with the same settings as the server's, and the
// rest.
func (d *Dispatcher) sortLanguages(member Member) (agreed, others program.Languages) {
	for _, language := range member.Languages.Offered() {
		if settingsOf(d.table.Find(language.ID)) == settingsOf(language) {
			agreed = append(agreed, language)
		} else {
			others = append(others, language)
		}
	}
	return agreed, others
}

// feed takes a job for the pool whenever one of its workers' loops is free, until feeding ends.
func (d *Dispatcher) feed(ctx, feeding context.Context, p *pool, background bool) {
	for feeding.Err() == nil {
		filter, room, changed := d.room(p, background)
		if !room || !d.IsConnected() {
			select {
			case <-feeding.Done():
			case <-changed:
			}
			continue
		}
		// The wait is cut short so that the filter keeps up with the pool.
		waiting, cancel := context.WithTimeout(feeding, pullWait)
		j, err := d.queue.Take(waiting, filter)
		if err == nil {
			d.handOver(ctx, p.name, j)
		} else if waiting.Err() == nil {
			slog.Error("cannot take a job", "cause", err)
			<-waiting.Done()
		}
		cancel()
	}
}

func (d *Dispatcher) room(p *pool, background bool) (filter job.Filter, room bool, changed <-chan struct{}) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	filter = job.Filter{Background: background, Languages: p.languages}
	free := 0
	for _, member := range p.members {
		filter.MaxPerUser, free = filter.MaxPerUser+member.Jobs, free+worker.Loops(member.Jobs)
	}
	for _, o := range d.out {
		if o.workQueue == workQueue(p.name, background) {
			free--
		}
	}
	return filter, free > 0, p.changed
}

// Members lists the workers that are there now, by name.
func (d *Dispatcher) Members() (members []Member) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, p := range d.pools {
		members = append(members, p.members...)
	}
	slices.SortFunc(members, func(a, b Member) int { return cmp.Compare(a.Name, b.Name) })
	return members
}

// Languages adds what workers have to the server's own table. A language stays offered when its workers go,
// so that submissions wait for them rather than be refused.
func (d *Dispatcher) Languages(own program.Languages) program.Languages {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	all := slices.Clone(own)
	for i, language := range all {
		if theirs, offered := d.seen[language.ID]; offered && language.State != program.Ready {
			theirs.Yields = language.Yields
			all[i] = theirs
		}
	}
	return all
}

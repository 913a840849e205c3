package app

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// A server sets the time of its lock file every heartbeatInterval, so that the next one knows when it stopped, however it
// did. That costs no write to the database, and a restored backup, which has no such file, claims no outage.
const heartbeatInterval = 2 * time.Second

// recordOutage stores the time since the last heartbeat.
func (a *App) recordOutage(ctx context.Context) error {
	lock, err := os.Stat(filepath.Join(a.dir, lockName))
	if err != nil {
		return err
	}
	return a.addOutage(ctx, marking.Outage{Began: lock.ModTime(), Ended: a.Now()})
}

func (a *App) addOutage(ctx context.Context, outage marking.Outage) error {
	if !outage.Began.Before(outage.Ended) {
		return nil
	}
	return a.db.Write(ctx, func(q store.Queries) error { return q.AddOutage(outage) })
}

// longestPause is how late a heartbeat may be before the machine is taken to have been suspended.
const longestPause = time.Minute

func (a *App) startHeartbeat(ctx context.Context) (stop func()) {
	// Without its monotonic reading, a time counts a suspension too.
	last, warn := time.Now().Round(0), sync.Once{}
	beat := func() {
		now, pause := a.Now(), time.Now().Round(0).Sub(last)
		last = last.Add(pause)
		err := os.Chtimes(filepath.Join(a.dir, lockName), time.Time{}, now)
		if pause > longestPause {
			err = errors.Join(err, a.addOutage(ctx, marking.Outage{Began: now.Add(-pause), Ended: now}))
		}
		if err != nil {
			warn.Do(func() {
				slog.Warn("cannot record that the server is running, so a restart may give exams too much time", "cause", err)
			})
		}
	}
	beat()
	stopped := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for ticks := time.Tick(heartbeatInterval); ; beat() {
			select {
			case <-ticks:
			case <-stopped:
				return
			}
		}
	})
	return func() {
		close(stopped)
		beating.Wait()
		beat()
	}
}

package app

import (
	"context"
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
	outage := marking.Outage{Began: lock.ModTime(), Ended: a.Now()}
	if !outage.Began.Before(outage.Ended) {
		return nil
	}
	return a.db.Write(ctx, func(q store.Queries) error { return q.AddOutage(outage) })
}

func (a *App) startHeartbeat() (stop func()) {
	beat := func() {
		if err := os.Chtimes(filepath.Join(a.dir, lockName), time.Time{}, a.Now()); err != nil {
			slog.Debug("cannot record that the server is running", "cause", err)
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

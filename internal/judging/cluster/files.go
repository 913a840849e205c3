package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"judge/internal/base/blob"
	"judge/internal/value/problem"
)

// upload makes sure that the object store has every file that a manifest names.
func (d *Dispatcher) upload(ctx context.Context, manifest problem.Manifest) error {
	for _, hash := range manifest.Files() {
		d.mutex.Lock()
		if d.uploads[hash] == nil {
			d.uploads[hash] = sync.OnceValue(func() error { return d.put(ctx, hash) })
		}
		put := d.uploads[hash]
		d.mutex.Unlock()
		if err := put(); err != nil {
			d.forgetUploads()
			return err
		}
	}
	return nil
}

// forgetUploads makes the next job check again that each of its files is in the object store.
func (d *Dispatcher) forgetUploads() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	clear(d.uploads)
}

func (d *Dispatcher) put(ctx context.Context, hash blob.Hash) error {
	path, err := d.files.Path(ctx, hash)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return putObject(ctx, d.link, filesBucket, string(hash), file, info.Size())
}

// renewStores replaces the object stores, because one that has met a full disk refuses all later writes.
func (d *Dispatcher) renewStores(ctx context.Context) {
	d.mutex.Lock()
	recent := time.Since(d.renewed) < transferGrace
	if !recent {
		d.renewed = time.Now()
	}
	d.mutex.Unlock()
	if recent {
		return
	}
	// If any of this fails, so does the next job, and it is tried again.
	_, _ = d.js.DeleteObjectStore(ctx, filesBucket), d.js.DeleteObjectStore(ctx, largeMessagesBucket)
	_ = d.ensureStreams(ctx)
	d.forgetUploads()
}

// cache is a worker's copies of files.
type cache struct {
	store *blob.Store
	// verified holds the hashes of the files that this process has fetched or checked.
	verified sync.Map
	fetching singleflight.Group
	// failed is when a file last could not be fetched or kept, which is no job's fault.
	failed atomic.Pointer[time.Time]
}

// Path implements blob.Locator. It fetches a file that is missing or damaged.
func (q *Queue) Path(ctx context.Context, hash blob.Hash) (string, error) {
	path, err := q.cache.store.Path(ctx, hash)
	if err != nil {
		return "", err
	}
	if _, verified := q.cache.verified.Load(hash); verified {
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	// One test's cancellation must not fail another's wait for the same file.
	select {
	case fetched := <-q.cache.fetching.DoChan(string(hash), func() (any, error) { return nil, q.fetch(context.WithoutCancel(ctx), hash) }):
		return path, fetched.Err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (q *Queue) fetch(ctx context.Context, hash blob.Hash) error {
	if !q.cache.store.Intact(hash) {
		got, err := getObject(ctx, q.link, filesBucket, string(hash), q.cache.store.Copy)
		if err != nil {
			slog.Error("cannot fetch a file; leaving jobs to others for a while", "cause", err)
			q.cache.failed.Store(new(time.Now()))
			return fmt.Errorf("fetch the file %.12s: %w", hash, err)
		}
		if got != hash {
			return fmt.Errorf("the server's copy of the file %.12s is damaged", hash)
		}
	}
	q.cache.verified.Store(hash, true)
	return nil
}

func (c *cache) failedSince(t time.Time) bool {
	last := c.failed.Load()
	return last != nil && last.After(t)
}

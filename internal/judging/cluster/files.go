package cluster

import (
	"context"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"judge/internal/base/blob"
	"judge/internal/value/problem"
)

const (
	// A job's files are uploaded together as far as they fit in uploadWindow, which the slowest link carries within
	// transferGrace. Each counts as at least leastUploadBytes.
	uploadWindow     = 2 << 20
	leastUploadBytes = 64 << 10
)

// upload makes sure that the object store has the files that a manifest names. If batched is set, it leaves out those
// that a worker can get in a batch.
func (d *Dispatcher) upload(ctx context.Context, manifest problem.Manifest, batched bool) error {
	// A failure only keeps further uploads from starting, since other jobs may be waiting for those in progress.
	uploads, starting := errgroup.WithContext(ctx)
	window := semaphore.NewWeighted(uploadWindow)
	uploads.Go(func() error {
		for _, hash := range manifest.Files() {
			path, size, err := d.locate(ctx, hash)
			if err != nil {
				return err
			}
			if batched && d.fitsBatch(size) {
				continue
			}
			weight := min(max(size, leastUploadBytes), uploadWindow)
			if err := window.Acquire(starting, weight); err != nil {
				return err
			}
			uploads.Go(func() error {
				defer window.Release(weight)
				return d.putOnce(ctx, hash, path, size)
			})
		}
		return nil
	})
	err := uploads.Wait()
	if err != nil {
		d.forgetUploads()
	}
	return err
}

// locate finds one of the server's files.
func (d *Dispatcher) locate(ctx context.Context, hash blob.Hash) (path string, size int64, err error) {
	if path, err = d.files.Path(ctx, hash); err != nil {
		return "", 0, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", 0, err
	}
	return path, info.Size(), nil
}

func (d *Dispatcher) putOnce(ctx context.Context, hash blob.Hash, path string, size int64) error {
	d.mutex.Lock()
	if d.uploads[hash] == nil {
		d.uploads[hash] = sync.OnceValue(func() error {
			file, err := os.Open(path)
			if err != nil {
				return err
			}
			defer file.Close()
			return putObject(ctx, d.link, filesBucket, string(hash), file, size)
		})
	}
	put := d.uploads[hash]
	d.mutex.Unlock()
	return put()
}

// forgetUploads makes the next job check again that each of its files is in the object store.
func (d *Dispatcher) forgetUploads() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	clear(d.uploads)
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

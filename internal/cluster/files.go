package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/singleflight"

	"judge/internal/blob"
	"judge/internal/job"
)

// upload makes sure that the object store has every file that a manifest names.
func (d *Dispatcher) upload(ctx context.Context, manifest job.Manifest) error {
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

// forgetUploads has each file looked for again.
func (d *Dispatcher) forgetUploads() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	clear(d.uploads)
}

func (d *Dispatcher) put(ctx context.Context, hash job.Hash) error {
	_, err := transfer(ctx, d.link, filesBucket, func(ctx context.Context, bucket jetstream.ObjectStore) (*jetstream.ObjectInfo, error) {
		if info, err := bucket.GetInfo(ctx, string(hash)); !errors.Is(err, jetstream.ErrObjectNotFound) {
			return info, err
		}
		path, err := d.files.Path(ctx, hash)
		if err != nil {
			return nil, err
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return bucket.Put(ctx, jetstream.ObjectMeta{Name: string(hash)}, file)
	})
	return err
}

// cache is a worker's copies of files.
type cache struct {
	store *blob.Store
	// sound holds the hashes whose files this process has fetched or checked.
	sound    sync.Map
	fetching singleflight.Group
}

// Path implements grade.Files. It fetches a file that is missing or damaged.
func (q *Queue) Path(ctx context.Context, hash job.Hash) (string, error) {
	path, err := q.cache.store.Path(ctx, hash)
	if err != nil {
		return "", err
	}
	if _, sound := q.cache.sound.Load(hash); sound {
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

func (q *Queue) fetch(ctx context.Context, hash job.Hash) error {
	if !q.cache.store.Intact(hash) {
		if err := q.download(ctx, hash); err != nil {
			return fmt.Errorf("fetch the file %.12s: %w", hash, err)
		}
	}
	q.cache.sound.Store(hash, true)
	return nil
}

func (q *Queue) download(ctx context.Context, hash job.Hash) error {
	got, err := transfer(ctx, q.link, filesBucket, func(ctx context.Context, bucket jetstream.ObjectStore) (job.Hash, error) {
		object, err := bucket.Get(ctx, string(hash))
		if err != nil {
			return "", err
		}
		defer object.Close()
		return q.cache.store.Copy(object)
	})
	if err == nil && got != hash {
		err = errors.New("its content is not what its hash says")
	}
	return err
}

package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"judge/internal/base/blob"
	"judge/internal/value/job"
	"judge/internal/value/problem"
)

const (
	// parallelDownloads is how many files a worker fetches ahead from the object store at once.
	parallelDownloads = 8
	// downloadWindow is how many bytes those files may have together. A larger file goes alone. They share a connection
	// with the worker's announcements, and a worker whose announcements are held up looks dead.
	downloadWindow = 2 << 20
	// firstBatchFiles is few, so that the first tests can soon start. Each further batch is twice as large.
	firstBatchFiles = 128
	// batchBackoff is how long a worker does without batches after a request got no answer, as when NATS does not permit it.
	batchBackoff = 10 * time.Minute
)

var errDamaged = errors.New("damaged")

// cache is a worker's copies of files.
type cache struct {
	store *blob.Store
	// verified holds the hashes of the files that this process has fetched or checked.
	verified sync.Map
	fetching singleflight.Group
	// batching lets one job at a time fetch a batch ahead, so that jobs of one problem do not all fetch the same files.
	batching *semaphore.Weighted
	// downloading counts the files that are being fetched ahead, and window their bytes.
	downloading, window *semaphore.Weighted
	// failed is when a file last could not be fetched or kept, which is no job's fault.
	failed atomic.Pointer[time.Time]
	// unanswered is when a request for a batch last got no answer.
	unanswered atomic.Pointer[time.Time]
}

func newCache(store *blob.Store) *cache {
	return &cache{
		store: store, batching: semaphore.NewWeighted(1),
		downloading: semaphore.NewWeighted(parallelDownloads), window: semaphore.NewWeighted(downloadWindow),
	}
}

// has reports whether the cache has a sound copy of a file. It reads each file once in the life of the process.
func (c *cache) has(hash blob.Hash) bool {
	if _, verified := c.verified.Load(hash); verified {
		_, err := c.store.Size(hash)
		return err == nil
	}
	intact := c.store.Intact(hash)
	if intact {
		c.verified.Store(hash, true)
	}
	return intact
}

func (c *cache) failedSince(t time.Time) bool {
	last := c.failed.Load()
	return last != nil && last.After(t)
}

func (c *cache) asksForBatches() bool {
	last := c.unanswered.Load()
	return last == nil || time.Since(*last) > batchBackoff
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
	select {
	case fetched := <-q.fetchOnce(ctx, hash, true):
		if fetched.Err != nil && !errors.Is(fetched.Err, errDamaged) {
			slog.Error("cannot fetch a file; leaving jobs to others for a while", "cause", fetched.Err)
			q.cache.failed.Store(new(time.Now()))
		}
		return path, fetched.Err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// fetchOnce fetches one file, or joins a fetch of it that has begun. It asks for a batch first if tryBatch is set.
func (q *Queue) fetchOnce(ctx context.Context, hash blob.Hash, tryBatch bool) <-chan singleflight.Result {
	// One test's cancellation must not fail another's wait for the same file.
	ctx = context.WithoutCancel(ctx)
	return q.cache.fetching.DoChan(string(hash), func() (any, error) {
		if q.cache.has(hash) {
			return nil, nil
		}
		if tryBatch {
			q.resumeBatchesFor(ctx, hash)
			if left, err := q.fetchBatches(ctx, []blob.Hash{hash}); err != nil || len(left) == 0 {
				return nil, err
			}
		}
		got, err := getObject(ctx, q.link, filesBucket, string(hash), q.cache.store.Copy)
		if err != nil {
			return nil, fmt.Errorf("fetch the file %.12s: %w", hash, err)
		}
		return nil, q.cache.accept(hash, got)
	})
}

// resumeBatchesFor ends a time without batches if the server counts on one for this file. The request that got no answer may
// only have come while the server was restarting.
func (q *Queue) resumeBatchesFor(ctx context.Context, hash blob.Hash) {
	if q.cache.asksForBatches() {
		return
	}
	if _, _, err := findObject(ctx, q.link, filesBucket, string(hash)); errors.Is(err, jetstream.ErrObjectNotFound) {
		q.cache.unanswered.Store(nil)
	}
}

// accept records that a file has been stored, unless what came had another hash.
func (c *cache) accept(wanted, got blob.Hash) error {
	if got != wanted {
		return fmt.Errorf("the server's copy of the file %.12s is %w", wanted, errDamaged)
	}
	c.verified.Store(wanted, true)
	return nil
}

// fetchBatches stores those of the files that the server sends in batches, and gives the rest.
func (q *Queue) fetchBatches(ctx context.Context, hashes []blob.Hash) (left []blob.Hash, err error) {
	for len(hashes) > 0 && q.cache.asksForBatches() {
		files, err := requestBatch(ctx, q.link, hashes)
		if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrNoResponders) {
			slog.Warn("the server did not answer a request for files; fetching each by itself for a while", "subject", batchSubject)
			q.cache.unanswered.Store(new(time.Now()))
		}
		if err != nil {
			break
		}
		var included []blob.Hash
		var contents []io.Reader
		for i, file := range files {
			if file.Included {
				included, contents = append(included, hashes[i]), append(contents, bytes.NewReader(file.Content))
			} else {
				left = append(left, hashes[i])
			}
		}
		stored, err := q.cache.store.CopyAll(contents)
		for i, got := range stored {
			err = errors.Join(err, q.cache.accept(included[i], got))
		}
		if err != nil {
			return nil, err
		}
		hashes = hashes[len(files):]
	}
	return append(left, hashes...), ctx.Err()
}

// filesAhead lists the files that a job is likely to need, in that order. A custom run needs few tests, if any.
func filesAhead(j job.Job) []blob.Hash {
	tests := problem.Manifest{Tests: j.Manifest.Tests}
	if j.Manifest.Tests = nil; j.Kind == job.CustomRun {
		return j.Manifest.Files()
	}
	return slices.Concat(j.Manifest.Files(), tests.Files())
}

// fetchAhead fetches files in their order, until ctx ends. It stops at a failure and says nothing, since Path meets the
// same failure if the job needs that file.
func (q *Queue) fetchAhead(ctx context.Context, hashes []blob.Hash) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var downloads sync.WaitGroup
	defer downloads.Wait()
	for count := firstBatchFiles; len(hashes) > 0; count = min(2*count, maxBatchFiles) {
		next := hashes[:min(count, len(hashes))]
		hashes = hashes[len(next):]
		left, err := q.fetchMissing(ctx, next)
		if err != nil {
			return
		}
		for _, hash := range left {
			if q.cache.downloading.Acquire(ctx, 1) != nil {
				return
			}
			downloads.Go(func() {
				defer q.cache.downloading.Release(1)
				if q.downloadAhead(ctx, hash) != nil {
					stop()
				}
			})
		}
	}
}

// downloadAhead fetches a file from the object store once it fits in the window. A download that has begun goes on
// after ctx ends, since another job may be waiting for it.
func (q *Queue) downloadAhead(ctx context.Context, hash blob.Hash) error {
	_, size, err := findObject(ctx, q.link, filesBucket, string(hash))
	if err != nil {
		return err
	}
	weight := min(size, downloadWindow)
	if err := q.cache.window.Acquire(ctx, weight); err != nil {
		return err
	}
	defer q.cache.window.Release(weight)
	return (<-q.fetchOnce(ctx, hash, false)).Err
}

// fetchMissing is fetchBatches for those of the files that the cache lacks, each once.
func (q *Queue) fetchMissing(ctx context.Context, hashes []blob.Hash) (left []blob.Hash, err error) {
	if err := q.cache.batching.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer q.cache.batching.Release(1)
	var missing []blob.Hash
	seen := map[blob.Hash]bool{}
	for _, hash := range hashes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !seen[hash] && !q.cache.has(hash) {
			missing = append(missing, hash)
		}
		seen[hash] = true
	}
	return q.fetchBatches(ctx, missing)
}

//go:build unix

package blob_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"judge/internal/base/blob"
	"judge/internal/base/testenv"
)

func pathOf(t *testing.T, files *blob.Store, hash blob.Hash) string {
	return testenv.Must(files.Path(t.Context(), hash))
}

func storedAgo(t *testing.T, files *blob.Store, content string, age time.Duration) blob.Hash {
	hash := testenv.Must(files.Put([]byte(content)))
	if err := os.Chtimes(pathOf(t, files, hash), time.Time{}, time.Now().Add(-age)); err != nil {
		t.Fatal(err)
	}
	return hash
}

func nothingNamed() (map[blob.Hash]bool, error) { return nil, nil }

func has(files *blob.Store, hash blob.Hash) bool {
	_, err := files.Size(hash)
	return err == nil
}

func TestUnnamedFileStaysForItsGrace(t *testing.T) {
	files := testenv.Must(blob.Open(t.TempDir()))
	young, old := storedAgo(t, files, "young", blob.Grace-time.Minute), storedAgo(t, files, "old", blob.Grace+time.Minute)
	if testenv.Must(files.RemoveUnnamed(nothingNamed)); !has(files, young) {
		t.Error("a file within its grace period was removed")
	} else if has(files, old) {
		t.Error("a file past its grace period was kept")
	}
}

func TestStoringAgainCountsAsFreshUse(t *testing.T) {
	const content, old = "a test", 2 * blob.Grace
	for way, store := range map[string]func(*blob.Store) error{
		"Put":  func(files *blob.Store) error { _, err := files.Put([]byte(content)); return err },
		"Copy": func(files *blob.Store) error { _, err := files.Copy(strings.NewReader(content)); return err },
		"a slow import": func(files *blob.Store) error {
			stage := testenv.Must(files.NewStage())
			defer stage.Discard()
			storedAgo(t, stage.Store, content, old)
			return stage.Commit(func(move func() error) error { return move() })
		},
	} {
		files := testenv.Must(blob.Open(t.TempDir()))
		hash := storedAgo(t, files, content, old)
		// The worst moment is after the sweep has read the rows.
		if testenv.Must(files.RemoveUnnamed(func() (map[blob.Hash]bool, error) { return nil, store(files) })); !has(files, hash) {
			t.Errorf("the file was removed just after %s stored it again", way)
		}
	}
}

func TestNothingIsRemovedWhileTheStoreIsHeld(t *testing.T) {
	dir := t.TempDir()
	files, release := testenv.Must(blob.Open(dir)), testenv.Must(blob.Open(dir)).Hold()
	storedAgo(t, files, "a test", 2*blob.Grace)
	during := testenv.Must(files.RemoveUnnamed(nothingNamed))
	release()
	if after := testenv.Must(files.RemoveUnnamed(nothingNamed)); during.Files != 0 {
		t.Errorf("removed %+v while the store was held", during)
	} else if after != (blob.Removed{Files: 1, Bytes: 6}) {
		t.Errorf("removed %+v once the store was released, want 1 file of 6 bytes", after)
	}
}

// sweepingReader sweeps the store in the middle of a Copy.
type sweepingReader struct{ files *blob.Store }

func (r sweepingReader) Read([]byte) (int, error) {
	r.files.Sweep()
	return 0, io.EOF
}

func TestSweepSparesWorkInProgress(t *testing.T) {
	files := testenv.Must(blob.Open(t.TempDir()))
	stage := testenv.Must(files.NewStage())
	defer stage.Discard()
	staged := testenv.Must(stage.Put([]byte("staged")))
	if _, err := files.Copy(sweepingReader{files}); err != nil {
		t.Errorf("a sweep broke a copy in progress: %v", err)
	} else if !has(stage.Store, staged) {
		t.Error("a sweep removed a file from a stage in use")
	}
}

func TestStoringSucceedsBesideConstantSweeps(t *testing.T) {
	files, done := blob.Temporary(t.TempDir()), make(chan struct{})
	var sweeping sync.WaitGroup
	defer sweeping.Wait()
	defer close(done)
	sweeping.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				files.Sweep()
			}
		}
	})
	for i := range 500 {
		if _, err := files.Put(fmt.Append(nil, i%10, i)); err != nil {
			t.Fatal(err)
		}
	}
}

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

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
)

func pathOf(t *testing.T, files *blob.Store, hash blob.Hash) string {
	return apptest.Must(files.Path(t.Context(), hash))
}

func storedAgo(t *testing.T, files *blob.Store, content string, age time.Duration) blob.Hash {
	hash := apptest.Must(files.Put([]byte(content)))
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
	files := apptest.Must(blob.Open(t.TempDir()))
	young, old := storedAgo(t, files, "young", blob.Grace-time.Minute), storedAgo(t, files, "old", blob.Grace+time.Minute)
	if apptest.Must(files.RemoveUnnamed(nothingNamed)); !has(files, young) || has(files, old) {
		t.Errorf("the young file stays: %v; the old one: %v", has(files, young), has(files, old))
	}
}

func TestStoringAgainCountsAsFreshUse(t *testing.T) {
	const content, old = "a test", 2 * blob.Grace
	for way, store := range map[string]func(*blob.Store) error{
		"Put":  func(files *blob.Store) error { _, err := files.Put([]byte(content)); return err },
		"Copy": func(files *blob.Store) error { _, err := files.Copy(strings.NewReader(content)); return err },
		"a slow import": func(files *blob.Store) error {
			stage := apptest.Must(files.NewStage())
			defer stage.Discard()
			storedAgo(t, stage.Store, content, old)
			return stage.Commit(func(move func() error) error { return move() })
		},
	} {
		files := apptest.Must(blob.Open(t.TempDir()))
		hash := storedAgo(t, files, content, old)
		// The worst moment is after the sweep has read the rows.
		if apptest.Must(files.RemoveUnnamed(func() (map[blob.Hash]bool, error) { return nil, store(files) })); !has(files, hash) {
			t.Errorf("the file was removed just after %s stored it again", way)
		}
	}
}

func TestNothingIsRemovedWhileTheStoreIsHeld(t *testing.T) {
	dir := t.TempDir()
	files, release := apptest.Must(blob.Open(dir)), apptest.Must(blob.Open(dir)).Hold()
	storedAgo(t, files, "a test", 2*blob.Grace)
	during := apptest.Must(files.RemoveUnnamed(nothingNamed))
	release()
	if after := apptest.Must(files.RemoveUnnamed(nothingNamed)); during.Files != 0 || after != (blob.Removed{Files: 1, Bytes: 6}) {
		t.Errorf("removed %+v while it was held, and %+v afterwards", during, after)
	}
}

// sweepingReader sweeps the store in the middle of a Copy.
type sweepingReader struct{ files *blob.Store }

func (r sweepingReader) Read([]byte) (int, error) {
	r.files.Sweep()
	return 0, io.EOF
}

func TestSweepSparesWorkInProgress(t *testing.T) {
	files := apptest.Must(blob.Open(t.TempDir()))
	stage := apptest.Must(files.NewStage())
	defer stage.Discard()
	staged := apptest.Must(stage.Put([]byte("staged")))
	if _, err := files.Copy(sweepingReader{files}); err != nil || !has(stage.Store, staged) {
		t.Errorf("the copy gave %v; the stage has its file: %v", err, has(stage.Store, staged))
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

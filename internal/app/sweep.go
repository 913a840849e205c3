package app

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"judge/internal/base/blob"
	"judge/internal/base/scratch"
	"judge/internal/core/store"
)

// The names of the work folders of a backup and of a restore start with these.
const (
	BackupPrefix  = ".judge-backup-"
	RestorePrefix = ".restoring"
)

const (
	sweepInterval = time.Hour
	// tempPrefix starts the name of a server's own folder within the system's temporary folder.
	tempPrefix = "judge-temp-"
)

// StartSweeping removes unused files, at once and then periodically, until stop is called. It returns once the
// leftovers of killed processes are gone. It also gives this process a temporary folder of its own, since the files
// that libraries make for uploads could not otherwise be told from another program's.
func (a *App) StartSweeping(ctx context.Context) (stop func()) {
	systemTemp := os.TempDir()
	a.RemoveLeftovers(systemTemp)
	leaveOwnTemp := useOwnTemp(systemTemp)
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			if err := a.RemoveUnusedFiles(ctx); err != nil && ctx.Err() == nil {
				slog.Error("cannot remove the files that nothing names", "cause", err)
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(sweepInterval):
				a.RemoveLeftovers(systemTemp)
			}
		}
	}()
	return func() {
		cancel()
		<-stopped
		leaveOwnTemp()
	}
}

// useOwnTemp points TMPDIR at a new folder of this process's. If it cannot make one, the server still starts, since
// only large uploads need temporary files.
func useOwnTemp(systemTemp string) (leave func()) {
	own, err := scratch.New(systemTemp, tempPrefix)
	if err != nil {
		slog.Warn("large uploads will fail; set TMPDIR to a folder that can be written", "cause", err)
		return func() {}
	}
	// Setenv fails only for a malformed name.
	_ = os.Setenv("TMPDIR", own.Path)
	return func() {
		_ = os.Setenv("TMPDIR", systemTemp)
		own.Remove()
	}
}

// RemoveUnusedFiles removes the stored files that no row refers to, once they are older than blob.Grace. It does
// nothing while a problem is being revised or a backup is being made, or if the database cannot be read.
func (a *App) RemoveUnusedFiles(ctx context.Context) error {
	// Old files beside a database with no accounts belong to another database, which may have been moved by mistake.
	if names, err := a.db.Read(ctx).AccountNames(); err != nil || len(names) == 0 {
		return err
	}
	// The careful search below reads the whole database, which would slow the first pages after every start.
	referenced, err := a.db.Read(ctx).ReferencedFiles()
	if err != nil {
		return err
	}
	if some, err := a.files.HasUnnamed(referenced); err != nil || !some {
		return err
	}
	// A revision may name a previewed file whose grace ends between its finding the file and its commit.
	if !a.editing.TryLock() {
		return nil
	}
	defer a.editing.Unlock()
	removed, err := a.files.RemoveUnnamed(func() (map[blob.Hash]bool, error) {
		return store.HashesToKeep(ctx, filepath.Join(a.dir, DatabaseName))
	})
	if removed.Files > 0 {
		slog.Info("removed files that nothing names", "files", removed.Files, "bytes", removed.Bytes)
	}
	return err
}

// RemoveLeftovers removes what killed servers and commands left in the data folder and in the system's temporary
// folder. It leaves alone whatever a live process is using.
func (a *App) RemoveLeftovers(systemTemp string) {
	a.files.Sweep()
	scratch.Sweep(a.dir, RestorePrefix)
	scratch.Sweep(a.dir, BackupPrefix)
	for _, link := range scratch.Find(a.dir, BackupPrefix) {
		removeKilledBackup(link)
	}
	scratch.Sweep(systemTemp, tempPrefix)
	// A server that had no folder of its own left its uploads here, where only their age shows that they are dead.
	for _, path := range scratch.Find(systemTemp, "multipart-") {
		if olderThan(path, 24*time.Hour) {
			_ = os.Remove(path)
		}
	}
}

// removeKilledBackup follows the link that a backup keeps in the data folder to its work folder, which may be anywhere.
func removeKilledBackup(link string) {
	work, err := os.Readlink(link)
	if err != nil || filepath.Base(work) != filepath.Base(link) {
		return
	}
	scratch.RemoveIfAbandoned(work)
	if _, err := os.Lstat(work); errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(link)
	}
}

func olderThan(path string, age time.Duration) bool {
	info, err := os.Lstat(path)
	return err == nil && time.Since(info.ModTime()) > age
}

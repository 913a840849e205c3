// Package backup copies a data folder into one zip while the judge runs, and back.
package backup

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"

	"judge/internal/app"
	"judge/internal/blob"
	"judge/internal/message"
	"judge/internal/store"
)

// Write makes the archive, which appears only once it is whole, and never replaces a file.
func Write(ctx context.Context, dataDir, archivePath string) error {
	if _, err := os.Lstat(archivePath); err == nil {
		return message.New("backup.exists", "Path", archivePath)
	}
	work, err := os.MkdirTemp(filepath.Dir(archivePath), ".judge-backup-")
	if err == nil {
		work, err = filepath.Abs(work)
	}
	if err != nil {
		return message.New("command.cannot-write", "Path", archivePath, "Cause", errors.Unwrap(err))
	}
	defer os.RemoveAll(work)
	// The database comes first. A file is on disk before any row names it, and is never removed.
	database, err := filepath.Abs(filepath.Join(dataDir, app.DatabaseName))
	if err == nil {
		err = store.Snapshot(ctx, database, filepath.Join(work, app.DatabaseName))
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(work, "archive"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	names, err := store.Inspect(ctx, filepath.Join(work, app.DatabaseName))
	err = errors.Join(err, add(archive, work, app.DatabaseName))
	for i := 0; i < len(names) && err == nil; i++ {
		err = errors.Join(ctx.Err(), add(archive, dataDir, path.Join(app.FilesName, string(names[i]))))
	}
	if err := errors.Join(err, archive.Close(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), archivePath)
}

func add(archive *zip.Writer, dir, name string) error {
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	entry, err := archive.Create(name)
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return err
}

// Restore fills a data folder that is missing or empty. If the archive fails any check, it stays empty.
func Restore(ctx context.Context, archivePath, dataDir string) error {
	if entries, _ := os.ReadDir(dataDir); len(entries) > 1 || len(entries) == 1 && entries[0].Name() != "lost+found" {
		return message.New("backup.not-empty", "Path", dataDir)
	}
	archive, err := zip.OpenReader(archivePath)
	if err != nil {
		return message.New("backup.damaged", "Path", archivePath, "Cause", err)
	}
	defer archive.Close()
	work, err := filepath.Abs(filepath.Join(dataDir, ".restoring"))
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	files, err := blob.Open(filepath.Join(work, app.FilesName))
	if err != nil {
		return message.New("command.cannot-write", "Path", dataDir, "Cause", errors.Unwrap(err))
	}
	database := filepath.Join(work, app.DatabaseName)
	for i := 0; i < len(archive.File) && err == nil; i++ {
		err = errors.Join(ctx.Err(), unpack(archive.File[i], files, database))
	}
	if err == nil {
		if err := store.CheckFormat(ctx, database); err != nil {
			return err
		}
		err = checkWhole(ctx, database, files)
	}
	if err != nil && ctx.Err() == nil && !app.OutOfSpace(err) {
		return message.New("backup.damaged", "Path", archivePath, "Cause", err)
	}
	// The database goes last, since it is what makes the folder a judge's.
	for _, name := range []string{app.FilesName, app.DatabaseName} {
		if err == nil {
			err = os.Rename(filepath.Join(work, name), filepath.Join(dataDir, name))
		}
	}
	return err
}

func checkWhole(ctx context.Context, database string, files *blob.Store) error {
	needed, err := store.Inspect(ctx, database)
	for _, hash := range needed {
		if _, err := files.Size(hash); err != nil {
			return errors.New("a file that its database names is missing")
		}
	}
	return err
}

// unpack never uses an entry's name as a path.
func unpack(entry *zip.File, files *blob.Store, database string) error {
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if entry.Name != app.DatabaseName {
		hash, err := files.Copy(content)
		if err == nil && entry.Name != path.Join(app.FilesName, string(hash)) {
			return errors.New("an entry is not what its name says")
		}
		return err
	}
	file, err := os.OpenFile(database, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}

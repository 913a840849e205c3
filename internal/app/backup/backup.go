// Package backup copies a data folder into one zip while the judge runs, and back.
package backup

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"judge/internal/app"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/scratch"
	"judge/internal/core/store"
)

// Write makes the archive, which appears only once it is whole, and never replaces a file. It copies the data in
// the format that it has, so it can run before an upgrade and beside an older server.
func Write(ctx context.Context, dataDir, archivePath string) error {
	database := filepath.Join(dataDir, app.DatabaseName)
	if _, err := os.Stat(database); errors.Is(err, fs.ErrNotExist) {
		return message.New("data.missing", "Path", dataDir)
	}
	if err := store.CheckFormat(ctx, database); err != nil {
		return err
	}
	if _, err := os.Lstat(archivePath); err == nil {
		return message.New("backup.exists", "Path", archivePath)
	}
	scratch.Sweep(filepath.Dir(archivePath), app.BackupPrefix)
	work, err := scratch.New(filepath.Dir(archivePath), app.BackupPrefix)
	if err != nil {
		return message.New("command.cannot-write", "Path", archivePath, "Cause", errors.Unwrap(err))
	}
	// The link tells the server's sweep where the work folder is, should this process be killed.
	if link := filepath.Join(dataDir, filepath.Base(work.Path)); os.Symlink(work.Path, link) == nil {
		defer os.Remove(link)
	}
	defer work.Remove()
	unfinished := filepath.Join(work.Path, "archive")
	if err := pack(ctx, dataDir, work.Path, unfinished); err != nil {
		return err
	}
	return os.Rename(unfinished, archivePath)
}

func pack(ctx context.Context, dataDir, workDir, archivePath string) error {
	files, err := blob.Open(filepath.Join(dataDir, app.FilesName))
	if err != nil {
		return err
	}
	defer files.Hold()()
	// The database comes first. A file is on disk before any row names it, and none is removed while the store is held.
	snapshot := filepath.Join(workDir, app.DatabaseName)
	if err := store.Snapshot(ctx, filepath.Join(dataDir, app.DatabaseName), snapshot); err != nil {
		return err
	}
	hashes, err := filesToCopy(ctx, snapshot, files)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(archivePath, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	err = add(archive, workDir, app.DatabaseName)
	for i := 0; i < len(hashes) && err == nil; i++ {
		err = errors.Join(ctx.Err(), add(archive, dataDir, path.Join(app.FilesName, string(hashes[i]))))
	}
	return errors.Join(err, archive.Close(), file.Sync(), file.Close())
}

// filesToCopy lists the files that the database needs, even a missing one, and any other that the sweep keeps for it.
func filesToCopy(ctx context.Context, database string, files *blob.Store) ([]blob.Hash, error) {
	hashes, err := store.Inspect(ctx, database)
	if err != nil {
		return nil, err
	}
	mentioned, err := store.MentionedHashes(ctx, database)
	for hash := range mentioned {
		if _, err := files.Size(hash); err == nil {
			hashes = append(hashes, hash)
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes), err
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
	if _, err := os.Stat(archivePath); errors.Is(err, fs.ErrNotExist) {
		return message.New("backup.missing", "Path", archivePath)
	}
	undoKilledRestores(dataDir)
	if len(contents(dataDir)) > 0 {
		return message.New("backup.not-empty", "Path", dataDir)
	}
	archive, err := zip.OpenReader(archivePath)
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return message.New("command.cannot-read", "Path", archivePath, "Cause", unreadable.Err)
	} else if err != nil {
		return message.New("backup.damaged", "Path", archivePath, "Cause", err)
	}
	defer archive.Close()
	var folder *scratch.Folder
	if err = os.MkdirAll(dataDir, 0o700); err == nil {
		folder, err = scratch.New(dataDir, app.RestorePrefix)
	}
	if err != nil {
		return message.New("command.cannot-write", "Path", dataDir, "Cause", errors.Unwrap(err))
	}
	defer folder.Remove()
	work := folder.Path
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
	if err != nil && ctx.Err() == nil && !store.OutOfSpace(err) {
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

// contents lists a folder, without the entry that every ext4 file system has at its top.
func contents(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != "lost+found" {
			names = append(names, entry.Name())
		}
	}
	return names
}

// undoKilledRestores removes their work folders. A restore that was killed between its two moves has only its
// database left in there, and the files in the data folder are then its own.
func undoKilledRestores(dataDir string) {
	for _, path := range scratch.Find(dataDir, app.RestorePrefix) {
		folder := scratch.Adopt(path)
		if folder == nil {
			continue
		}
		if slices.Contains(contents(path), app.DatabaseName) && slices.Equal(contents(dataDir), []string{filepath.Base(path), app.FilesName}) {
			// This fails, as it should, if the work folder still has its own files.
			_ = os.Rename(filepath.Join(dataDir, app.FilesName), filepath.Join(path, app.FilesName))
		}
		folder.Remove()
	}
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

// unpack writes an archive's database and files into a folder. It never uses an entry's name as a path.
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

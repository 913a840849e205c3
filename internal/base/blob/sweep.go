package blob

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"judge/internal/base/scratch"
)

// Grace is how long a file that nothing refers to is kept after it was last stored. It may belong to a preview that is
// yet to be saved.
const Grace = 24 * time.Hour

// Sweep removes the unfinished files and the stages of processes that have ended.
func (s *Store) Sweep() {
	scratch.Sweep(s.dir, stagePrefix)
	scratch.Sweep(s.dir, incomingPrefix)
}

// Hold keeps RemoveUnnamed, in every process, from removing anything until release is called.
func (s *Store) Hold() (release func()) {
	if s.provisional {
		return func() {}
	}
	return scratch.Share(s.dir)
}

// markStored starts a file's grace again. The caller holds the store, so the file cannot go in between.
func markStored(path string) error { return os.Chtimes(path, time.Now(), time.Now()) }

// Renew starts a file's grace period again, for a caller that is about to refer to it. It fails if the file is gone.
func (s *Store) Renew(hash Hash) error {
	defer s.Hold()()
	if _, err := s.Size(hash); err != nil {
		return err
	}
	return markStored(filepath.Join(s.dir, string(hash)))
}

// Removed counts the files that RemoveUnnamed removed.
type Removed struct {
	Files int
	Bytes int64
}

// RemoveUnnamed removes the files that are not among the named ones and whose grace is over. It removes nothing if
// named fails, or while the store is held.
func (s *Store) RemoveUnnamed(named func() (map[Hash]bool, error)) (removed Removed, err error) {
	// Ages are measured at this moment, since a file that is stored later may be missing from the list of references.
	asOf := time.Now()
	wanted, err := named()
	if err != nil {
		return removed, err
	}
	unlock, err := scratch.TryLock(s.dir)
	if errors.Is(err, scratch.ErrLocked) || errors.Is(err, errors.ErrUnsupported) {
		return removed, nil
	} else if err != nil {
		return removed, err
	}
	defer unlock()
	unnamed, err := s.list(func(hash Hash) bool { return !wanted[hash] })
	for _, file := range unnamed {
		if asOf.Sub(file.ModTime()) < Grace {
			continue
		}
		if failure := os.Remove(filepath.Join(s.dir, file.Name())); failure != nil {
			err = failure
		} else {
			removed.Files, removed.Bytes = removed.Files+1, removed.Bytes+file.Size()
		}
	}
	return removed, err
}

// HasUnnamed reports whether any stored file whose grace is over is missing from the named ones.
func (s *Store) HasUnnamed(named []Hash) (bool, error) {
	named = slices.Sorted(slices.Values(named))
	unnamed, err := s.list(func(hash Hash) bool {
		_, found := slices.BinarySearch(named, hash)
		return !found
	})
	return slices.ContainsFunc(unnamed, func(file fs.FileInfo) bool { return time.Since(file.ModTime()) >= Grace }), err
}

// list describes the stored files that are chosen.
func (s *Store) list(chosen func(Hash) bool) (files []fs.FileInfo, err error) {
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		if validHash.MatchString(entry.Name()) && chosen(Hash(entry.Name())) {
			if info, err := entry.Info(); err == nil {
				files = append(files, info)
			}
		}
	}
	return files, err
}

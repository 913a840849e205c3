package blob

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"judge/internal/job"
)

// OpenCache is Open for files that can be had again. It removes those that have not been used for a month.
func OpenCache(dir string) (*Store, error) {
	const lifetime = 30 * 24 * time.Hour
	s, err := Open(dir)
	if err != nil {
		return nil, err
	}
	s.provisional = true
	s.removeOlder("", lifetime)
	s.Sweep()
	return s, nil
}

// Intact reads a file to see whether it is what its hash says, and marks it as used.
func (s *Store) Intact(hash job.Hash) bool {
	file, err := s.Open(hash)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return errors.Join(err, os.Chtimes(file.Name(), time.Now(), time.Now())) == nil && hex.EncodeToString(sum.Sum(nil)) == string(hash)
}

// Sweep removes the unfinished files and stages of a process that was killed. A young one may be a command's.
func (s *Store) Sweep() {
	const minAge = 6 * time.Hour
	s.removeOlder(stagePrefix, minAge)
	s.removeOlder(incomingPrefix, minAge)
}

func (s *Store) removeOlder(prefix string, age time.Duration) {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), prefix) && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(s.dir, entry.Name()))
		}
	}
}

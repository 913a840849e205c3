package blob

import (
	"errors"
	"os"
	"path/filepath"
	"time"
)

// OpenCache opens a store of files that can be fetched again, and so are not synced. It removes those that have not
// been used for a month.
func OpenCache(dir string) (*Store, error) {
	const lifetime = 30 * 24 * time.Hour
	s, err := Open(dir)
	if err != nil {
		return nil, err
	}
	s.provisional = true
	files, _ := s.list(func(Hash) bool { return true })
	for _, file := range files {
		if time.Since(file.ModTime()) > lifetime {
			_ = os.Remove(filepath.Join(s.dir, file.Name()))
		}
	}
	s.Sweep()
	return s, nil
}

// Intact reads a file to see whether it is what its hash says, and marks it as used.
func (s *Store) Intact(hash Hash) bool {
	file, err := s.Open(hash)
	if err != nil {
		return false
	}
	defer file.Close()
	sum, err := SumFrom(file)
	return errors.Join(err, markStored(file.Name())) == nil && sum == hash
}

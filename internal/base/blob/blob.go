// Package blob is a content-addressed store: it keeps files under the SHA-256 of their content, so a file never
// changes. A file is written under a temporary name, synced, and then renamed, so a crash leaves no part of one. It is
// removed only when nothing refers to it and it has not been stored for a while, and never while a backup holds the
// store (see sweep.go).
package blob

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"judge/internal/base/scratch"
)

var validHash = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Store is a folder of files that are named by their hashes.
type Store struct {
	dir string
	// provisional means that the files need not survive a crash, so they are not synced.
	provisional bool
}

const incomingPrefix = "incoming-"

// Open opens the store in a folder, which it creates if need be.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return &Store{dir: dir}, os.MkdirAll(dir, 0o700)
}

// Sum is the hash under which content is kept.
func Sum(content []byte) Hash {
	sum := sha256.Sum256(content)
	return Hash(hex.EncodeToString(sum[:]))
}

// SumFrom is Sum for content that need not fit in memory.
func SumFrom(content io.Reader) (Hash, error) {
	sum := sha256.New()
	_, err := io.Copy(sum, content)
	return Hash(hex.EncodeToString(sum.Sum(nil))), err
}

// Put stores content, and returns once it is on disk. If the content is there already, its grace period starts again.
func (s *Store) Put(content []byte) (Hash, error) {
	hash := Sum(content)
	if size, err := s.Size(hash); err == nil && size == int64(len(content)) && s.Renew(hash) == nil {
		return hash, nil
	}
	return s.Copy(bytes.NewReader(content))
}

// Copy is Put for content that may be too large to hold.
func (s *Store) Copy(content io.Reader) (Hash, error) {
	hashes, err := s.CopyAll([]io.Reader{content})
	if err != nil {
		return "", err
	}
	return hashes[0], nil
}

// CopyAll is Copy for several files, and is much cheaper for small ones than copying each by itself.
func (s *Store) CopyAll(contents []io.Reader) ([]Hash, error) {
	// A cache's folder may be deleted at any time.
	if s.provisional {
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return nil, err
		}
	}
	incoming, err := scratch.New(s.dir, incomingPrefix)
	if err != nil {
		return nil, err
	}
	defer incoming.Remove()
	hashes := make([]Hash, len(contents))
	for i, content := range contents {
		if hashes[i], err = s.copyThrough(filepath.Join(incoming.Path, "content"), content); err != nil {
			return nil, err
		}
	}
	return hashes, s.sync(s.dir)
}

// copyThrough writes content to a temporary path, and then moves it into the store.
func (s *Store) copyThrough(temporary string, content io.Reader) (Hash, error) {
	file, err := os.Create(temporary)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, sum), content)
	// The folder keeps others out. The file is readable because a sandboxed program reads it as another user.
	if err = errors.Join(err, file.Chmod(0o444), file.Close(), s.sync(temporary)); err != nil {
		return "", err
	}
	hash := hex.EncodeToString(sum.Sum(nil))
	defer s.Hold()()
	return Hash(hash), os.Rename(temporary, filepath.Join(s.dir, hash))
}

func (s *Store) sync(path string) error {
	if s.provisional {
		return nil
	}
	return syncPath(path)
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	// Windows cannot sync what is open only for reading, and grades nothing.
	if err := file.Sync(); err != nil && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

// Path gives the path of a file, without checking that it exists. For a malformed hash, the error is fs.ErrNotExist.
func (s *Store) Path(_ context.Context, hash Hash) (string, error) {
	if !validHash.MatchString(string(hash)) {
		return "", fmt.Errorf("%.70q is not a hash: %w", hash, fs.ErrNotExist)
	}
	return filepath.Join(s.dir, string(hash)), nil
}

// Open reads a file.
func (s *Store) Open(hash Hash) (*os.File, error) {
	path, err := s.Path(context.Background(), hash)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// Head reads at most limit bytes of a file.
func (s *Store) Head(hash Hash, limit int64) ([]byte, error) {
	file, err := s.Open(hash)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// Size is a file's length.
func (s *Store) Size(hash Hash) (int64, error) {
	path, err := s.Path(context.Background(), hash)
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

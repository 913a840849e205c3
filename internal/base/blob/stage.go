package blob

import (
	"errors"
	"os"
	"path/filepath"

	"judge/internal/base/scratch"
)

const stagePrefix = "stage-"

// Stage is files that may yet be given up. Nothing of it is durable, or in its Store, before Commit.
type Stage struct {
	*Store
	into   *Store
	folder *scratch.Folder
}

// NewStage makes one for this store. Discard it when done.
func (s *Store) NewStage() (Stage, error) {
	folder, err := scratch.New(s.dir, stagePrefix)
	if err != nil {
		return Stage{}, err
	}
	return Stage{Store: Temporary(folder.Path), into: s, folder: folder}, nil
}

// Temporary is a Store in a folder that the caller will remove, which makes nothing durable.
func Temporary(dir string) *Store { return &Store{dir: dir, provisional: true} }

// TempFile is for an upload that the stage's files come from. It is never committed.
func (s Stage) TempFile() (*os.File, error) { return os.CreateTemp(s.dir, "upload-") }

func (s Stage) each(do func(name string) error) error {
	entries, err := os.ReadDir(s.dir)
	for i := 0; i < len(entries) && err == nil; i++ {
		if validHash.MatchString(entries[i].Name()) {
			err = do(entries[i].Name())
		}
	}
	return err
}

// Commit makes the files durable, and then calls record, which calls move once only its own commit can fail.
// So a refusal leaves no file in the store, and a row never names a missing one.
func (s Stage) Commit(record func(move func() error) error) error {
	if err := s.each(func(name string) error { return syncPath(filepath.Join(s.dir, name)) }); err != nil {
		return err
	}
	return record(func() error {
		defer s.into.Hold()()
		err := s.each(func(name string) error {
			// A long import staged its first files hours ago, and their grace must start only now.
			staged := filepath.Join(s.dir, name)
			return errors.Join(markStored(staged), os.Rename(staged, filepath.Join(s.into.dir, name)))
		})
		return errors.Join(err, syncPath(s.into.dir))
	})
}

// Discard removes what has not been committed.
func (s Stage) Discard() { s.folder.Remove() }

package blob

import (
	"errors"
	"os"
	"path/filepath"

	"judge/internal/base/scratch"
)

const stagePrefix = "stage-"

// Stage is a staging area for files that may yet be discarded, such as those of an import. They are not durable, and
// not in the Store, before Commit.
type Stage struct {
	*Store
	into   *Store
	folder *scratch.Folder
}

// NewStage makes a staging area for this store. Discard it when done.
func (s *Store) NewStage() (Stage, error) {
	folder, err := scratch.New(s.dir, stagePrefix)
	if err != nil {
		return Stage{}, err
	}
	return Stage{Store: Temporary(folder.Path), into: s, folder: folder}, nil
}

// Temporary is a Store in a folder that the caller will remove, which makes nothing durable.
func Temporary(dir string) *Store { return &Store{dir: dir, provisional: true} }

// TempFile creates a temporary file in the stage, such as for the zip that is being imported. It is never committed.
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

// Commit syncs the staged files and then calls record, which writes the rows that refer to them. record must call move,
// which moves the files into the store, as its last step before it commits its transaction. A refusal thus leaves no
// file in the store, and a row never refers to a missing file.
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

// Package scratch makes temporary folders that cannot outlast their process for long. The process holds a lock on
// its folder, which the kernel drops when the process ends in any way. A folder that can be locked is therefore
// abandoned, however young it is, and one that cannot is in use, however old. Where the system has no such locks,
// nothing is ever taken for abandoned.
package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ErrLocked is the error of TryLock for a folder that is locked already, by this process or another.
var ErrLocked = errors.New("the folder is in use")

// Folder is a temporary folder that this process owns.
type Folder struct {
	// Path is absolute.
	Path   string
	unlock func()
}

// New makes a folder in parent, whose name is the prefix and a random number.
func New(parent, prefix string) (*Folder, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	for {
		path, err := os.MkdirTemp(parent, prefix)
		if err != nil {
			return nil, err
		}
		// A sweep can take the folder in the instant before it is locked. Another one is made then.
		switch unlock, err := TryLock(path); {
		case err == nil:
			return &Folder{path, unlock}, nil
		case !errors.Is(err, ErrLocked) && !errors.Is(err, fs.ErrNotExist):
			// This file system has no locks, so no sweep can take the folder either.
			return &Folder{path, func() {}}, nil
		}
	}
}

// Remove deletes the folder and all that it holds. What cannot be deleted is left to a later sweep.
func (f *Folder) Remove() {
	_ = os.RemoveAll(f.Path)
	f.unlock()
}

// Find lists the entries of parent that belong to this user, and whose names are the prefix and then only digits.
func Find(parent, prefix string) (paths []string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if number, ok := strings.CutPrefix(entry.Name(), prefix); ok && strings.Trim(number, "0123456789") == "" {
			if info, err := entry.Info(); err == nil && isOwn(info) {
				paths = append(paths, filepath.Join(parent, entry.Name()))
			}
		}
	}
	return paths
}

// Adopt takes over an abandoned folder, which the caller must Remove. It gives nil for one that is in use or gone.
func Adopt(path string) *Folder {
	if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink != 0 {
		return nil
	}
	unlock, err := TryLock(path)
	if err != nil {
		return nil
	}
	return &Folder{path, unlock}
}

// RemoveIfAbandoned removes a folder unless it is in use.
func RemoveIfAbandoned(path string) {
	if folder := Adopt(path); folder != nil {
		folder.Remove()
	}
}

// Sweep removes the abandoned folders that New made with this parent and prefix.
func Sweep(parent, prefix string) {
	for _, path := range Find(parent, prefix) {
		RemoveIfAbandoned(path)
	}
}

//go:build linux && cgo

package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

const maxCollectedBytes = 64 << 10

var errTooMuchToKeep = errors.New("the files to keep are too large")

// pathOf names an open folder, which may lie in another mount namespace.
func pathOf(folder *os.File) string { return fmt.Sprint("/proc/self/fd/", folder.Fd()) }

// copyFrom follows no link and opens only regular files. The run's processes are gone, so nothing can
// change between the look and the copy.
func (k Keep) copyFrom(scratch *os.File) error {
	root, err := os.OpenRoot(pathOf(scratch))
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Lstat(k.From); err != nil || !info.IsDir() {
		return nil
	}
	room := k.MaxBytes
	return fs.WalkDir(root.FS(), k.From, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		destination := filepath.Join(k.To, strings.TrimPrefix(name, k.From))
		if entry.IsDir() {
			return makeReadableDir(destination)
		}
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		if room -= info.Size(); room < 0 {
			return errTooMuchToKeep
		}
		return copyFile(root, name, destination)
	})
}

// makeReadableDir sets the mode outright: whatever the judge's umask, a program's user must get in.
func makeReadableDir(path string) error {
	if err := os.MkdirAll(path, 0o755); err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}

func copyFile(root *os.Root, name, destination string) error {
	from, err := root.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(destination, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Chmod(0o755), to.Close())
}

// collect leaves out whatever is missing or is not a regular file.
func collect(scratch *os.File, names []string) map[string][]byte {
	var collected map[string][]byte
	for _, name := range names {
		fd, err := unix.Openat(int(scratch.Fd()), filepath.Base(name), unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if err != nil {
			continue
		}
		file := os.NewFile(uintptr(fd), name)
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if collected == nil {
				collected = map[string][]byte{}
			}
			collected[name], _ = io.ReadAll(io.LimitReader(file, maxCollectedBytes))
		}
		file.Close()
	}
	return collected
}

// listFiles gives none if the program has made the folder unreadable.
func listFiles(scratch *os.File) []string {
	entries, _ := os.ReadDir(pathOf(scratch))
	var names []string
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			names = append(names, entry.Name())
		}
	}
	return names
}

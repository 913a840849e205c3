//go:build unix

package scratch

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// TryLock locks a folder for the caller alone, and does not wait.
func TryLock(path string) (unlock func(), err error) { return lock(path, unix.LOCK_EX|unix.LOCK_NB) }

// Share keeps TryLock from succeeding until unlock is called, and first waits for whoever holds such a lock. Any
// number of callers can share a folder. If it cannot be locked, Share does nothing, since TryLock then fails too.
func Share(path string) (unlock func()) {
	unlock, err := lock(path, unix.LOCK_SH)
	if err != nil {
		return func() {}
	}
	return unlock
}

// lock uses flock on the folder itself, which also keeps systemd from cleaning it out of /tmp.
func lock(path string, how int) (unlock func(), err error) {
	folder, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Flock(int(folder.Fd()), how)
	}
	if errors.Is(err, unix.EWOULDBLOCK) {
		err = ErrLocked
	} else if err == nil {
		// The last holder may have removed the folder after it was opened here.
		_, err = os.Stat(path)
	}
	if err != nil {
		folder.Close()
		return nil, err
	}
	return func() {
		// Closing alone would leave the lock with a child process that is just being started.
		_ = unix.Flock(int(folder.Fd()), unix.LOCK_UN)
		folder.Close()
	}, nil
}

func isOwn(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

//go:build linux && cgo

package sandbox

import (
	"os"
	"path/filepath"
	"sync"
	"time"
)

// hostPathMemory is how long a look at a toolchain's folder is trusted. It spares each test of a grading the same dozens of
// system calls, and is short so that an upgrade of the toolchain is noticed.
const hostPathMemory = time.Second

// hostPath is what a Mount leads to.
type hostPath struct {
	// link is the content of a symbolic link that is to appear as one. Otherwise real is the path without any links.
	link, real string
	isDir      bool
}

// hostPaths remembers the mounts that appear under their own names. The others are mostly made for one run.
type hostPaths struct {
	mutex sync.Mutex
	known map[string]hostPath
	since time.Time
}

func (h *hostPaths) lookUp(mount Mount) (hostPath, error) {
	if mount.At != "" {
		return realPath(mount.Path)
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if time.Since(h.since) > hostPathMemory {
		h.known, h.since = map[string]hostPath{}, time.Now()
	}
	found, known := h.known[mount.Path]
	if known {
		return found, nil
	}
	var err error
	if found.link, err = os.Readlink(mount.Path); err != nil {
		found, err = realPath(mount.Path)
	}
	if err == nil {
		h.known[mount.Path] = found
	}
	return found, err
}

func realPath(path string) (hostPath, error) {
	resolved, err := resolve(path)
	if err != nil {
		return hostPath{}, err
	}
	info, err := os.Stat(resolved)
	return hostPath{real: resolved, isDir: err == nil && info.IsDir()}, err
}

func resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

//go:build !unix

package scratch

import (
	"errors"
	"io/fs"
)

// TryLock always fails, because this system cannot lock a folder.
func TryLock(string) (unlock func(), err error) { return nil, errors.ErrUnsupported }

// Share does nothing, because no lock can be held on this system.
func Share(string) (unlock func()) { return func() {} }

func isOwn(fs.FileInfo) bool { return false }

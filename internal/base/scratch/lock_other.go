//go:build !unix

package scratch

import (
	"errors"
	"io/fs"
)

// TryLock always fails, because this system cannot lock a folder.
func TryLock(string) (unlock func(), err error) { return nil, errors.ErrUnsupported }

// Share has nobody to keep out.
func Share(string) (unlock func()) { return func() {} }

func isOwn(fs.FileInfo) bool { return false }

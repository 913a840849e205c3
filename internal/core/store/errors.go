package store

import (
	"errors"
	"strings"
	"syscall"
)

// ErrNotFound is the error of a query for one row that finds none. Use cases also return it for what the actor may not
// know exists.
var ErrNotFound = errors.New("not found")

// Found takes the error of a query for a row that need not exist. It reports whether there was one, and passes on any
// other error.
func Found(err error) (bool, error) {
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// OutOfSpace reports whether an error came of a full disk. For SQLite it goes by the text, because the driver's error
// type does not exist in a build without cgo.
func OutOfSpace(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || err != nil && strings.Contains(err.Error(), "database or disk is full")
}

// Package panics keeps a bug that one job meets from ending the whole process.
package panics

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
)

// ErrPanic is wrapped by every error that Catch makes of a panic.
var ErrPanic = errors.New("panic")

// Catch calls work, and returns a panic in it as an error, after logging the stack. A panic cannot be caught from
// another goroutine, so each goroutine that works for a job needs its own call.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("recovered from a panic", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%w: %v", ErrPanic, cause)
		}
	}()
	return work()
}

//go:build !linux || !cgo

package sandbox

import (
	"context"
	"runtime"
	"time"
)

// Sandbox cannot be opened on this system.
type Sandbox struct{}

// Open fails with an *UnavailableError.
func Open(Config) (*Sandbox, error) { return nil, unsupported() }

// Run fails with an *UnavailableError.
func (*Sandbox) Run(_ context.Context, command Command) (Result, error) {
	defer command.Pipes.close()
	if err := command.check(); err != nil {
		return Result{}, err
	}
	return Result{}, unsupported()
}

// Series cannot be started on this system.
type Series struct{}

// StartSeries fails with an *UnavailableError.
func (*Sandbox) StartSeries(context.Context, Command) (*Series, error) { return nil, unsupported() }

// Next fails with an *UnavailableError.
func (*Series) Next(context.Context, []byte, time.Duration) (Result, error) {
	return Result{}, unsupported()
}

// Close does nothing.
func (*Series) Close() {}

// Isolation is empty.
func (*Sandbox) Isolation() Isolation { return Isolation{} }

// WorkDir is empty.
func (*Sandbox) WorkDir() string { return "" }

// Close does nothing.
func (*Sandbox) Close() error { return nil }

func unsupported() error {
	if runtime.GOOS == "linux" {
		return &UnavailableError{Cause: "this binary was built without cgo", Fix: "install gcc and build again with CGO_ENABLED=1"}
	}
	return &UnavailableError{Cause: "grading needs Linux", Fix: "run the judge on a Linux machine, a virtual one or WSL 2"}
}

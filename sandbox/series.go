//go:build linux && cgo

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// seriesPatience bounds the wait for a Series' program to become ready.
const seriesPatience = 10 * time.Second

// Series is one run whose program works on many inputs in turn. It saves starting the program for each, and gives up
// isolating them from each other, so no input may be a secret from the one who sees another's result. It is for one
// goroutine at a time.
type Series struct {
	stdin, stdout, stderr *os.File
	// requests and replies are the judge's ends of two pipes, and theirs the program's.
	requests, replies *os.File
	theirs            [2]*os.File
	outputBytes       int64

	stop  context.CancelFunc
	ended chan struct{}
	// scratch may be used once begun is closed.
	begun   chan struct{}
	scratch *os.File
}

// StartSeries starts a program that speaks as doc.go says, and waits until it is ready. The command's limits are for the
// whole series, but for Limits.OutputBytes, which is for each input. ctx bounds only the wait. Close the Series.
func (s *Sandbox) StartSeries(ctx context.Context, command Command) (*Series, error) {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	series := &Series{outputBytes: command.Limits.OutputBytes, stop: stop, begun: make(chan struct{}), ended: make(chan struct{})}
	err := series.open()
	command.series = series
	go func() {
		defer close(series.ended)
		if err == nil {
			_, _ = s.Run(running, command) // However it ends, its next reply is missing.
		}
		closeAll(series.theirs[:]...)
	}()
	_, notReady := series.reply(ctx, seriesPatience)
	if err := errors.Join(err, notReady); err != nil {
		said := readStart(series.stderr, 1<<10)
		series.Close()
		return nil, fmt.Errorf("start a series: %w: %s", err, said)
	}
	select {
	case <-series.begun:
	case <-series.ended:
	}
	return series, nil
}

func (s *Series) open() (err error) {
	note := func(failure error) { err = errors.Join(err, failure) }
	var failure error
	for _, stream := range []**os.File{&s.stdin, &s.stdout, &s.stderr} {
		*stream, failure = memoryFile(nil, false)
		note(failure)
	}
	s.theirs[0], s.requests, failure = os.Pipe()
	note(failure)
	s.replies, s.theirs[1], failure = os.Pipe()
	note(failure)
	// The program, as another user, may open these by name.
	return errors.Join(err, s.theirs[0].Chmod(0o644), s.theirs[1].Chmod(0o622))
}

func (s *Series) connect(p *plan) {
	for fd, stream := range []*os.File{s.stdin, s.stdout, s.stderr} {
		p.connectStream(stream, fd)
	}
	p.kept = []int{p.pass(s.theirs[0]), p.pass(s.theirs[1])}
}

// begin takes a descriptor of its own for the run's scratch folder.
func (s *Series) begin(scratch *os.File) {
	s.scratch, _ = os.OpenFile(pathOf(scratch), os.O_RDONLY|unix.O_DIRECTORY, 0)
	close(s.begun)
}

// Next gives the program one input, and waits up to patience for its result, which has no figures but the wall time. An
// error says why the series cannot stand in for an ordinary run on this input. After one, only Close may be called.
func (s *Series) Next(ctx context.Context, input []byte, patience time.Duration) (Result, error) {
	if err := errors.Join(refill(s.stdin, input), refill(s.stdout, nil), refill(s.stderr, nil)); err != nil {
		return Result{}, err
	}
	began := time.Now()
	// A program that replies without reading would let this pipe fill.
	if err := s.requests.SetDeadline(began.Add(patience)); err != nil {
		return Result{}, err
	}
	if _, err := s.requests.Write([]byte{0}); err != nil {
		return Result{}, err
	}
	code, err := s.reply(ctx, patience)
	if err != nil {
		return Result{}, err
	}
	result := Result{
		End: Exited, ExitCode: int(code), Wall: time.Since(began),
		Stdout: readStart(s.stdout, s.outputBytes+1), Stderr: readStart(s.stderr, stderrStartBytes+1),
	}
	switch {
	case int64(len(result.Stdout)) > s.outputBytes || len(result.Stderr) > stderrStartBytes:
		return Result{}, errors.New("the program printed too much")
	case s.hasLeftFiles():
		return Result{}, errors.New("the program left a file, which the next input would find")
	}
	return result, nil
}

func (s *Series) reply(ctx context.Context, patience time.Duration) (byte, error) {
	if err := s.replies.SetDeadline(time.Now().Add(patience)); err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() { s.replies.Close() })()
	var reply [1]byte
	if _, err := s.replies.Read(reply[:]); err != nil {
		return 0, fmt.Errorf("the program gave no reply: %w", err)
	}
	return reply[0], nil
}

// hasLeftFiles is also true if that cannot be told.
func (s *Series) hasLeftFiles() bool {
	entries, err := os.ReadDir(pathOf(s.scratch))
	// Mount.Linked puts links there.
	return err != nil || slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Type() != os.ModeSymlink })
}

// Close ends the program. No process of it is left when Close returns. It may be called again.
func (s *Series) Close() {
	s.stop()
	<-s.ended
	closeAll(s.stdin, s.stdout, s.stderr, s.requests, s.replies, s.scratch)
}

// refill also moves the program's place in the file back to the start, since the two share one open file.
func refill(file *os.File, content []byte) error {
	truncateErr := file.Truncate(0)
	_, writeErr := file.WriteAt(content, 0)
	_, seekErr := file.Seek(0, io.SeekStart)
	return errors.Join(truncateErr, writeErr, seekErr)
}

func readStart(file *os.File, most int64) []byte {
	content, _ := io.ReadAll(io.NewSectionReader(file, 0, most)) // Reading a file in memory fails only if it was never made.
	return content
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

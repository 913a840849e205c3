//go:build linux && cgo

package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

const stderrStartBytes = 64 << 10

// streams are a run's standard input, output and error.
type streams struct {
	// theirs are the ends for the program, which the judge closes once they are sent.
	theirs  []*os.File
	readers sync.WaitGroup
	// overflow is closed when standard output passes its limit.
	overflow          chan struct{}
	stdout            bytes.Buffer
	stderr, stderrEnd []byte
}

// connect opens the streams, starts reading them, and adds the steps that put them in place.
func (s *streams) connect(p *plan, command Command) error {
	s.overflow = make(chan struct{})
	if command.series != nil {
		command.series.connect(p)
		return nil
	}
	if ends := command.Pipes; ends != nil {
		s.attach(p, ends.Stdin, 0)
		s.attach(p, ends.Stdout, 1)
		return errors.Join(ends.Stdin.Chmod(0o644), ends.Stdout.Chmod(0o622), s.pipe(p, 2, s.readStderr))
	}
	if command.Stdin.Path != "" {
		p.open(inputPath, unix.O_RDONLY, 0)
	} else {
		input, err := memoryFile(command.Stdin.Content, command.has(guardReadOnly))
		if err != nil {
			return fmt.Errorf("prepare standard input: %w", err)
		}
		s.attach(p, input, 0)
	}
	if err := s.pipe(p, 1, func(from io.Reader) { s.readStdout(from, command.Limits.OutputBytes) }); err != nil {
		return err
	}
	return s.pipe(p, 2, s.readStderr)
}

func (s *streams) attach(p *plan, file *os.File, fd int) {
	s.theirs = append(s.theirs, file)
	p.connectStream(file, fd)
}

func (p *plan) connectStream(file *os.File, fd int) {
	p.call("connect a standard stream", unix.SYS_DUP3, number(p.pass(file)), number(fd), zero)
}

func (s *streams) pipe(p *plan, fd int, read func(io.Reader)) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	s.attach(p, writer, fd)
	s.readers.Go(func() {
		defer reader.Close()
		read(reader)
	})
	// The program, as another user, may reopen it by a name such as /dev/stdout.
	return writer.Chmod(0o622)
}

func (s *streams) closeTheirs() {
	closeAll(s.theirs...)
	s.theirs = nil
}

func (s *streams) readStdout(from io.Reader, limit int64) {
	if size, _ := s.stdout.ReadFrom(io.LimitReader(from, limit+1)); size > limit {
		s.stdout.Truncate(int(limit))
		close(s.overflow)
	}
}

func (s *streams) readStderr(from io.Reader) {
	s.stderr, _ = io.ReadAll(io.LimitReader(from, stderrStartBytes))
	if len(s.stderr) < stderrStartBytes {
		return
	}
	chunk := make([]byte, stderrStartBytes)
	for {
		n, err := from.Read(chunk)
		s.stderrEnd = append(s.stderrEnd, chunk[:n]...)
		if excess := len(s.stderrEnd) - StderrEndBytes; excess > 0 {
			s.stderrEnd = append(s.stderrEnd[:0], s.stderrEnd[excess:]...)
		}
		if err != nil {
			return
		}
	}
}

func (s *streams) overflowed() bool {
	select {
	case <-s.overflow:
		return true
	default:
		return false
	}
}

// memoryFile holds content in a file that can be reopened and, if sealed, never changed.
func memoryFile(content []byte, sealed bool) (*os.File, error) {
	fd, err := unix.MemfdCreate("input", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "input")
	_, err = file.WriteAt(content, 0)
	if err == nil && sealed {
		_, err = unix.FcntlInt(file.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_WRITE|unix.F_SEAL_GROW|unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

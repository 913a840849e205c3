package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"judge/internal/judging/language"
)

// onlyLanguages gives flags for the server or its workers that turn the other languages off. A worker with an empty cache
// would otherwise spend a long time on preparing them.
func (b *bench) onlyLanguages(s *server, ids ...string) (flags []string, err error) {
	listed, err := language.Listed("")
	if err != nil {
		return nil, err
	}
	var rows strings.Builder
	for _, l := range listed {
		// The first release has none of the languages that yield, and would refuse their rows.
		if !slices.Contains(ids, l.ID) && (!l.Yields || s.binary == b.judge) {
			fmt.Fprintf(&rows, "- {id: %s, disabled: true}\n", l.ID)
		}
	}
	file := s.dir + "-languages.yaml"
	return []string{"--languages", file}, os.WriteFile(file, []byte(rows.String()), 0o600)
}

// startForWorkers starts the server with no jobs of its own, and gives the loopback address of its NATS.
func (s *server) startForWorkers(flags ...string) (address string, err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	address = free.Addr().String()
	if err := free.Close(); err != nil {
		return "", err
	}
	return address, s.start(s.binary, append(flags, "--jobs", "0", "--nats-listen", address)...)
}

// remoteWorker is a real `judge worker`.
type remoteWorker struct {
	*exec.Cmd
	log *os.File
}

// newWorker prepares a worker for the server, whose NATS it reaches at the address. Its cache is empty.
func (b *bench) newWorker(s *server, address string, flags ...string) (*remoteWorker, error) {
	token, err := os.ReadFile(filepath.Join(s.dir, "nats-token"))
	if err != nil {
		return nil, err
	}
	cache, err := os.MkdirTemp(b.dir, "worker-")
	if err != nil {
		return nil, err
	}
	w := &remoteWorker{Cmd: exec.Command(s.binary, append([]string{"worker", "--nats", "nats://" + address}, flags...)...)}
	w.log, err = os.Create(filepath.Join(cache, "log"))
	w.Env, w.Stderr = append(os.Environ(), "JUDGE_NATS_TOKEN="+strings.TrimSpace(string(token)), "XDG_CACHE_HOME="+cache), w.log
	return w, err
}

// awaitJoining returns once the started worker says that it has joined.
func (w *remoteWorker) awaitJoining(ctx context.Context) error {
	const patience = time.Minute
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		said, err := os.ReadFile(w.log.Name())
		if err = errors.Join(err, ctx.Err()); err != nil || strings.Contains(string(said), "joined the judge") {
			return err
		}
		if time.Since(began) > patience {
			return fmt.Errorf("the worker does not join: %.2000s", said)
		}
	}
}

func (w *remoteWorker) stop() {
	if w.Process != nil {
		_, _ = w.Process.Signal(syscall.SIGTERM), w.Wait()
	}
	_ = w.log.Close()
}

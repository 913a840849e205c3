package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"judge/internal/client"
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// The names of the sides.
const (
	now     = "now"
	release = "release"
)

// commitPause is how closely a result is timed.
const commitPause = 2 * time.Millisecond

// side is a running server, of this code or of the release, and a student who submits to it.
type side struct {
	*server
	name string
	api  client.Client
	// commits tells when to ask the API. Asking every few milliseconds would slow the grading,
	// and a page's live updates come at most ten times a second.
	commits store.Commits
}

// startSides gives this code's server, and after it the release's if there is one. The parts share them, since a new
// server takes a while to check its languages.
func (b *bench) startSides(ctx context.Context) ([]*side, error) {
	if b.sides != nil {
		return b.sides, nil
	}
	s, err := b.newServer(ctx)
	if err == nil {
		err = b.startSide(ctx, now, s)
	}
	if err == nil && b.Release != "" {
		if s, err = b.newReleaseServer(); err == nil {
			err = b.startSide(ctx, release, s)
		}
	}
	return b.sides, err
}

func (b *bench) startSide(ctx context.Context, name string, s *server) (err error) {
	started := &side{server: s, name: name}
	if started.commits, err = store.WatchCommits(filepath.Join(s.dir, "judge.db")); err != nil {
		return err
	}
	b.sides = append(b.sides, started)
	if err = s.start(s.binary); err == nil {
		started.api, err = s.newClient(ctx, "student", store.Student)
	}
	return err
}

func (b *bench) stopSides() {
	for _, s := range b.sides {
		_ = s.commits.Close()
		s.stop()
	}
}

// settleSides waits for the servers' own background work to end.
func (b *bench) settleSides(ctx context.Context) error {
	if b.Busy {
		return nil
	}
	return settle(ctx)
}

// warmSides submits a program to each side and lets the machine settle. A language's first submission may start a
// resident compiler, whose warming up would slow the next contender's turn.
func (b *bench) warmSides(ctx context.Context, problemID string, source program.Source) error {
	for _, s := range b.sides {
		if _, err := s.submit(ctx, problemID, source); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return b.settleSides(ctx)
}

// importProblem publishes a package under a new id.
func (s *side) importProblem(ctx context.Context, id string, files fs.FS) error {
	dir, err := os.MkdirTemp(filepath.Dir(s.dir), "package-")
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err == nil {
		_, err = s.command(ctx, "problem", "import", dir, "--id", id, "--publish")
	}
	return err
}

// followed is a submission at its end, and the times from sending it to its verdict and to its explanation.
type followed struct {
	client.Submission
	toVerdict, toExplanation time.Duration
}

// submit sends a source that no cache can know, and waits for its verdict and for any explanation.
func (s *side) submit(ctx context.Context, problemID string, source program.Source) (f followed, err error) {
	began := time.Now()
	id, err := s.api.Submit(ctx, problemID, "", unseen(source))
	for seen := -1; err == nil; {
		if seen, err = s.awaitCommit(seen); err != nil {
			break
		}
		if f.Submission, err = s.api.Get(ctx, id); f.Status != "done" {
			continue
		}
		if f.toExplanation = time.Since(began); f.toVerdict == 0 {
			f.toVerdict = f.toExplanation
		}
		if !f.Explaining {
			break
		}
	}
	return f, err
}

// awaitCommit returns once the database's version is not the one seen, or after a second.
func (s *side) awaitCommit(seen int) (version int, err error) {
	for began := time.Now(); ; time.Sleep(commitPause) {
		version, err = s.commits.Version()
		if err != nil || version != seen || time.Since(began) > time.Second {
			return version, err
		}
	}
}

// submitRight fails unless the program is accepted.
func (s *side) submitRight(ctx context.Context, problemID string, source program.Source) (followed, error) {
	final, err := s.submit(ctx, problemID, source)
	if err == nil && final.Verdict != problem.Accepted {
		err = fmt.Errorf("the verdict is %s", final.Verdict)
	}
	return final, err
}

// accepting is a contender that submits a right program.
func (s *side) accepting(ctx context.Context, problemID string, source program.Source) contender {
	return contender{s.name, func() error {
		_, err := s.submitRight(ctx, problemID, source)
		return err
	}}
}

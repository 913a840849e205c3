// Package app is the judge's use cases, and the one place that decides who may do them. Pages, the API and
// commands all come through it. An error that is a message.Message is a refusal for the user to read.
package app

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/uuid"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/judging/catalog"
	"judge/internal/judging/custom"
	"judge/internal/judging/expansion"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// The contents of the data folder.
const (
	DatabaseName = "judge.db"
	FilesName    = "files"
)

// Config sets up an App. Only Dir is required.
type Config struct {
	Dir string
	// Now replaces the clock.
	Now func() time.Time
}

// App is an open data folder. It is safe for concurrent use.
type App struct {
	dir      string
	store    *store.Store
	files    *blob.Store
	now      func() time.Time
	signIns  throttle
	live     live
	workshop Workshop
	// editing keeps changes to problems in order, since each reads one version and writes the next.
	editing sync.Mutex
	imports imports
	opened  memo[string, openedBasis, opened]
	marks   memo[cellKey, markBasis, earning]
	records memo[cellKey, recordBasis, record]
}

// Workshop is what the App knows of the machines that run programs.
type Workshop struct {
	Languages func() program.Languages
	Workers   func() []Worker
	// Grader runs, on this machine, what an instructor waits for: a problem's own programs.
	Grader func() (*grade.Grader, error)
}

// Worker describes one such machine.
type Worker struct {
	Name, Accounting string
	Jobs             int
	Remote           bool
	// Languages are those whose jobs it takes.
	Languages []string
}

// Open creates the data folder and the built-in problem if need be.
func Open(ctx context.Context, config Config) (*App, error) {
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, message.New("data.unreadable", "Path", config.Dir, "Cause", errors.Unwrap(err))
	}
	if err := upgradeIfOld(ctx, config.Dir); err != nil {
		return nil, err
	}
	database, err := store.Open(ctx, filepath.Join(config.Dir, DatabaseName))
	if err != nil {
		return nil, err
	}
	a := &App{dir: config.Dir, store: database, now: config.Now}
	if a.now == nil {
		a.now = time.Now
	}
	if a.files, err = blob.Open(filepath.Join(config.Dir, FilesName)); err == nil {
		err = a.installIfNew(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, database.Close())
	}
	return a, nil
}

// Close closes the database.
func (a *App) Close() error { return a.store.Close() }

// Equip sets the workshop. It is not safe beside other calls.
func (a *App) Equip(workshop Workshop) { a.workshop = workshop }

func (a *App) tools() custom.Tools {
	return custom.Tools{Files: a.files, Grader: func() (*grade.Grader, error) { return a.workshop.Grader() }}
}

// Files gives workers the files that manifests name.
func (a *App) Files() grade.Files { return a.files }

// Now is the App's clock.
func (a *App) Now() time.Time { return a.now() }

// Languages lists every language and its state.
func (a *App) Languages() program.Languages { return a.workshop.Languages() }

// Ready fails if the database cannot be read.
func (a *App) Ready(ctx context.Context) error {
	_, err := a.store.Read(ctx).Course()
	return err
}

func (a *App) installIfNew(ctx context.Context) error {
	if err := a.Ready(ctx); !errors.Is(err, ErrNotFound) {
		return err
	}
	seed := randomSeed()
	manifest, err := catalog.BuiltIn(ctx, seed, a.files.Put)
	if err != nil {
		return err
	}
	return a.store.Write(ctx, func(q store.Queries) error {
		// Another process may have got there first.
		if _, err := q.Course(); !errors.Is(err, ErrNotFound) {
			return err
		}
		err := errors.Join(
			q.SaveCourse(store.Course{TimeZone: "UTC", JoinCode: newJoinCode(), Seed: int64(seed)}),
			q.SaveProblem(store.ProblemRow{ID: expansion.ID, Feedback: problem.WithDiagnosis, Published: true, CreatedAt: a.now()}))
		if err == nil {
			_, err = q.AddVersion(expansion.ID, manifest, message.New("change.created"), a.now())
		}
		return err
	})
}

func randomSeed() uint64 {
	var seed [8]byte
	_, _ = rand.Read(seed[:]) // It never fails.
	return binary.LittleEndian.Uint64(seed[:]) >> 1
}

func newID() string { return uuid.NewString() }

// Package app opens a data folder and connects the services to it. It holds no use case itself.
//
// Pages, the API and commands all call the same services, and each service checks for itself who is asking. An error
// that is a message.Message is a refusal for the user to read.
package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/core/runners"
	"judge/internal/core/store"
	"judge/internal/format/sheet"
	"judge/internal/judging/grade"
	"judge/internal/service/account"
	"judge/internal/service/archive"
	"judge/internal/service/audit"
	"judge/internal/service/authoring"
	"judge/internal/service/contest"
	"judge/internal/service/course"
	"judge/internal/service/exam"
	"judge/internal/service/gradebook"
	"judge/internal/service/lti"
	"judge/internal/service/overview"
	"judge/internal/service/packages"
	"judge/internal/service/problems"
	"judge/internal/service/rejudge"
	"judge/internal/service/review"
	"judge/internal/service/sharing"
	"judge/internal/service/similarity"
	"judge/internal/service/statements"
	"judge/internal/service/status"
	"judge/internal/service/submission"
	"judge/internal/value/program"
)

// The contents of the data folder.
const (
	DatabaseName = "judge.db"
	FilesName    = "files"
	lockName     = "serve.lock"
)

// Config sets up an App. Only Dir is required.
type Config struct {
	Dir string
	// Runners may be nil for a command that runs no programs.
	Runners runners.Runners
	// Now replaces the clock.
	Now func() time.Time
	// PlatformTimeout replaces lti.DefaultTimeout.
	PlatformTimeout time.Duration
}

// Services are the judge's use cases, by subject.
type Services struct {
	Accounts    *account.Service
	Courses     *course.Service
	Problems    *problems.Service
	Statements  *statements.Service
	Authoring   *authoring.Service
	Packages    *packages.Service
	Audits      *audit.Service
	Submissions *submission.Service
	Rejudges    *rejudge.Service
	Gradebook   *gradebook.Service
	Reviews     *review.Service
	Exams       *exam.Service
	Contests    *contest.Service
	Overviews   *overview.Service
	Similarity  *similarity.Service
	Status      *status.Service
	Sharing     *sharing.Service
	Archives    *archive.Service
	LTI         *lti.Service
}

// App is an open data folder. It is safe for concurrent use.
type App struct {
	Services
	// Queue is for workers, and for pages that watch a job.
	Queue *queue.Queue

	dir     string
	db      access.Database
	files   *blob.Store
	runners runners.Runners
	// editing is held while a problem is revised.
	editing sync.Mutex
}

// Open upgrades a data folder of an older format, and creates one that does not exist.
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
	a := &App{dir: config.Dir, db: access.Database{Store: database, Now: config.Now, CompareGrades: gradebook.Compare}, runners: cmp.Or[runners.Runners](config.Runners, runners.None{})}
	if a.db.Now == nil {
		a.db.Now = time.Now
	}
	if a.files, err = blob.Open(filepath.Join(config.Dir, FilesName)); err == nil {
		err = a.installIfNew(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, database.Close())
	}
	a.connect(config)
	return a, nil
}

func (a *App) connect(config Config) {
	db, files, machines := a.db, a.files, a.runners
	finder := problemset.NewFinder(db, files, machines)
	a.Queue = queue.New(db, files, machines)
	a.Accounts = account.New(db)
	a.Courses = course.New(db, files, machines, a.Accounts)
	a.Problems = problems.New(db, files, finder)
	a.Statements = statements.New(db, files, finder, machines)
	a.Authoring = authoring.New(db, files, finder, a.Queue, machines, &a.editing)
	a.Packages = packages.New(db, files, finder, a.Queue, machines)
	a.Audits = audit.New(db, files, finder, a.Queue, machines, a.Authoring)
	a.Submissions = submission.New(db, files, finder, a.Queue, machines)
	a.Rejudges = rejudge.New(db, finder, a.Queue)
	a.Gradebook = gradebook.New(db, machines)
	a.Reviews = review.New(db, finder)
	a.Exams = exam.New(db)
	a.Contests = contest.New(db)
	a.Overviews = overview.New(db, finder)
	a.Similarity = similarity.New(db, files, finder)
	a.Status = status.New(db, a.Queue, machines)
	a.LTI = lti.New(db, gradebook.ByAssignment{}, course.Founder(a.Courses), cmp.Or(config.PlatformTimeout, lti.DefaultTimeout))
	a.Sharing = sharing.New(db, finder)
	a.Archives = archive.New(db, machines, archive.Exporters{Grades: a.gradeTable, Marks: a.Reviews.Table, Package: a.Packages.Export})
}

func (a *App) gradeTable(ctx context.Context, actor access.Actor, locale message.Locale) ([][]sheet.Cell, error) {
	book, err := a.Gradebook.Stream(ctx, actor, gradebook.Everything)
	if err != nil {
		return nil, err
	}
	return book.Table(locale)
}

// Serve makes this process the one that owns the queue, until release is called. It puts back the jobs that an earlier
// server left running, and stops exams' clocks for the time since that server's end.
func (a *App) Serve(ctx context.Context) (release func(), err error) {
	lock := flock.New(filepath.Join(a.dir, lockName))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, message.New("data.in-use", "Path", a.dir)
	}
	if err := errors.Join(a.Queue.Recover(ctx), a.recordOutage(ctx)); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	stopHeartbeat := a.startHeartbeat(ctx)
	return func() {
		stopHeartbeat()
		a.Packages.Close()
		_ = lock.Close()
	}, nil
}

// Close closes the database.
func (a *App) Close() error { return a.db.Close() }

// Files gives workers the files that manifests name.
func (a *App) Files() grade.Files { return a.files }

// Now is the App's clock.
func (a *App) Now() time.Time { return a.db.Now() }

// Languages lists every language and its state.
func (a *App) Languages() program.Languages { return a.runners.Languages() }

// Ready fails if the database cannot be read.
func (a *App) Ready(ctx context.Context) error {
	_, err := a.db.Read(ctx).Courses()
	return err
}

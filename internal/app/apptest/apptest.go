// Package apptest runs a whole judge, with a real database and real workers, inside a test.
package apptest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/uuid"
	"github.com/rogpeppe/go-internal/txtar"

	"judge/internal/app"
	"judge/internal/core/access"
	"judge/internal/core/queue"
	"judge/internal/core/runners"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/expansion"
	"judge/internal/judging/grade"
	"judge/internal/judging/importer"
	"judge/internal/judging/language"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/judging/worker"
	"judge/internal/service/account"
	"judge/internal/service/authoring"
	"judge/internal/service/packages"
	"judge/internal/service/submission"
	"judge/internal/value/program"
)

// Judge is an App with helpers that fail the test on any error.
type Judge struct {
	*app.App
	Dir string
	t   *testing.T
	// Stop closes the App before the test ends.
	Stop func()
}

// Must unwraps a result that the test cannot go on without.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newFolder is a data folder as a first start leaves it. Generating its tests is slow, so that is done once.
var newFolder = sync.OnceValue(func() fs.FS {
	dir, files := Must(os.MkdirTemp("", "apptest-")), fstest.MapFS{}
	defer os.RemoveAll(dir)
	if err := Must(app.Open(context.Background(), app.Config{Dir: dir})).Close(); err != nil {
		panic(err)
	}
	for _, name := range append(Must(fs.Glob(os.DirFS(dir), app.FilesName+"/*")), app.DatabaseName) {
		files[name] = &fstest.MapFile{Data: Must(fs.ReadFile(os.DirFS(dir), name))}
	}
	return files
})

// sharedRunner gives a judge every language, and the grader that the package's tests share.
type sharedRunner struct {
	runners.None
	t         *testing.T
	languages program.Languages
}

func (r sharedRunner) Languages() program.Languages   { return r.languages }
func (r sharedRunner) Grader() (*grade.Grader, error) { return runnertest.Shared(r.t).Grader, nil }

// Offering is the Runners of a judge that has only one language.
func Offering(t *testing.T, id string) runners.Runners {
	return sharedRunner{t: t, languages: slices.DeleteFunc(Must(language.Listed("")), func(l program.Language) bool { return l.ID != id })}
}

// Start opens a judge with no workers. An empty Dir is a new folder.
func Start(t *testing.T, config app.Config) *Judge {
	t.Helper()
	if config.Dir == "" {
		config.Dir = t.TempDir()
		if err := os.CopyFS(config.Dir, newFolder()); err != nil {
			t.Fatal(err)
		}
	}
	if config.Runners == nil {
		config.Runners = sharedRunner{t: t, languages: Must(language.Listed(""))}
	}
	a := Must(app.Open(t.Context(), config))
	release := Must(a.Serve(t.Context()))
	j := &Judge{App: a, Dir: config.Dir, t: t, Stop: sync.OnceFunc(func() {
		release()
		if err := a.Close(); err != nil {
			t.Error(err)
		}
	})}
	t.Cleanup(j.Stop)
	return j
}

// Work starts workers that have C, until the test ends.
func (j *Judge) Work() *Judge {
	runner := runnertest.Shared(j.t, "c")
	ctx, stop := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() {
		worker.Worker{Queue: j.Queue, Files: j.Files(), Grader: runner.Grader, Languages: runner.Languages.Languages().Abilities, Jobs: 2}.Run(ctx)
	})
	j.t.Cleanup(func() {
		stop()
		working.Wait()
	})
	return j
}

// write changes the database directly, for what would be slow through the use cases.
func (j *Judge) write(change func(store.Queries) error) {
	j.t.Helper()
	db := Must(store.Open(j.t.Context(), filepath.Join(j.Dir, app.DatabaseName)))
	defer db.Close()
	if err := db.Write(j.t.Context(), change); err != nil {
		j.t.Fatal(err)
	}
}

// Account is a user with every way of signing in.
type Account struct {
	access.Actor
	Password, Session, Token string
}

// User creates an account in the first course.
func (j *Judge) User(name string, role store.Role) Account {
	return j.UserIn(store.FirstCourse, name, role)
}

// hashed has the password of every User. Hashing one for each would be much of a short test's time.
var hashed = sync.OnceValues(func() (account.Newcomer, string) {
	password := account.GeneratePassword()
	return Must(account.Registration{Name: "any", Password: password}.Prepare(time.Now())), password
})

// UserIn creates an account in a course.
func (j *Judge) UserIn(courseID int64, name string, role store.Role) (user Account) {
	ctx, now := j.t.Context(), j.Now()
	newcomer, password := hashed()
	newcomer.Account, user.Password = store.Account{ID: uuid.NewString(), Name: account.PlainName(name), CreatedAt: now}, password
	j.write(func(q store.Queries) (err error) {
		if err = errors.Join(newcomer.Create(q), q.In(courseID).Admit(newcomer.ID, role, now), q.KeepAdministrator()); err == nil {
			user.Session, err = account.StartSession(q, newcomer.ID, now)
		}
		return err
	})
	user.Token = Must(j.Accounts.NewAPIToken(ctx, access.OperatorIn(courseID), name, ""))
	user.Actor = Must(j.Accounts.SessionActor(ctx, user.Session))
	return user
}

// Example is one of the built-in problem's programs, such as accepted/linked.c.
func Example(path string) program.Source {
	return program.SingleFile(path, "", Must(fs.ReadFile(expansion.Examples(), path)))
}

// Judged submits to the built-in problem and waits for the verdict and its explanation.
func (j *Judge) Judged(who Account, source program.Source) submission.View {
	j.t.Helper()
	return j.Settled(who, Must(j.Submissions.Submit(j.t.Context(), who.Actor, expansion.ID, "", source)))
}

// Settled waits until nothing more is to come for a submission.
func (j *Judge) Settled(who Account, id string) (view submission.View) {
	j.t.Helper()
	Eventually(j.t, "the submission is judged", func() bool {
		view = Must(j.Submissions.Find(j.t.Context(), who.Actor, id, 0))
		return view.Status == queue.Done && !view.Explaining
	})
	return view
}

// KeepTests retires every test of the built-in problem but those that keep chooses.
func (j *Judge) KeepTests(keep func(authoring.ListedTest) bool) {
	j.EditTests(func(test authoring.ListedTest, edit *authoring.TestEdit) { edit.Retire = !keep(test) })
}

// EditTests makes a version in which change has adjusted each test.
func (j *Judge) EditTests(change func(authoring.ListedTest, *authoring.TestEdit)) {
	j.t.Helper()
	suite := Must(j.Authoring.Suite(j.t.Context(), access.Operator, expansion.ID))
	var edits []authoring.TestEdit
	for _, test := range suite.Tests {
		edit := authoring.TestEdit{Number: test.Number, Name: test.Name, Note: test.Note, Group: test.Group, Sample: test.Sample, Position: float64(test.Number)}
		change(test, &edit)
		edits = append(edits, edit)
	}
	if err := j.Authoring.EditTests(j.t.Context(), access.Operator, expansion.ID, suite.Problem.Version, edits); err != nil {
		j.t.Fatal(err)
	}
}

// Eventually waits for a condition. Its deadline only keeps a broken test from hanging.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Package reads a problem package from text in the txtar format, where "-- NAME --" starts each file.
// A file whose content is "-> TARGET" is a symbolic link.
func Package(text string) bundle.Tree {
	files := fstest.MapFS{}
	for _, file := range txtar.Parse([]byte(text)).Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
		if target, isLink := strings.CutPrefix(strings.TrimSpace(string(file.Data)), "-> "); isLink {
			files[file.Name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return Must(bundle.FolderTree(files, ""))
}

// ImportText imports and publishes such a package.
func (j *Judge) ImportText(text string) (packages.Imported, error) {
	return j.Packages.Import(j.t.Context(), access.Operator, Package(text), authoring.NewProblem{Publish: true}, func(importer.Step) {})
}

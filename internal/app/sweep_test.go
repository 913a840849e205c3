//go:build unix

package app_test

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/scratch"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// sweepDaysLater makes every stored file old, sweeps, and lists what is left.
func sweepDaysLater(t *testing.T, judge *apptest.Judge) (left []blob.Hash, err error) {
	pattern := filepath.Join(judge.Dir, app.FilesName, "*")
	for _, path := range apptest.Must(filepath.Glob(pattern)) {
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-2*blob.Grace)); err != nil {
			t.Fatal(err)
		}
	}
	err = judge.RemoveUnusedFiles(t.Context())
	for _, path := range apptest.Must(filepath.Glob(pattern)) {
		left = append(left, blob.Hash(filepath.Base(path)))
	}
	return left, err
}

func previewBoard(t *testing.T, judge *apptest.Judge) authoring.NewTest {
	return apptest.Must(judge.Authoring.PreviewUploads(t.Context(), judge.User("teacher", store.Instructor).Actor, "expansion", []bundle.Upload{bundle.TextUpload("a.in", "1 3 1\n77\n1..\n")})).Tests[0].NewTest
}

func TestSweepRemovesAnAbandonedPreviewAndNothingElse(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	before := apptest.Must(filepath.Glob(filepath.Join(judge.Dir, app.FilesName, "*")))
	judge.KeepTests(func(test authoring.ListedTest) bool { return test.Number == 1 })
	previewed := previewBoard(t, judge)
	if left := apptest.Must(sweepDaysLater(t, judge)); slices.Contains(left, previewed.Hash) || len(left) != len(before) {
		t.Errorf("of the %d files that the first version names, and a preview's, %d are left", len(before), len(left))
	}
	if _, err := judge.Authoring.SaveTests(t.Context(), access.Operator, "expansion", []authoring.NewTest{previewed}); err == nil || !strings.Contains(err.Error(), "Upload them again") {
		t.Errorf("saving the swept preview gave %v", err)
	}
}

func TestANewDatabaseSweepsNoFilesOfTheOneItReplaced(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	hash := apptest.Must(apptest.Must(blob.Open(filepath.Join(judge.Dir, app.FilesName))).Put([]byte("a hidden test")))
	if left := apptest.Must(sweepDaysLater(t, judge)); !slices.Contains(left, hash) {
		t.Error("the file was removed")
	}
}

func TestOpenPreviewCanBeSavedAfterASweep(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	previewed := previewBoard(t, judge)
	judge.RemoveLeftovers(t.TempDir())
	if err := judge.RemoveUnusedFiles(t.Context()); err != nil {
		t.Fatal(err)
	}
	if added, err := judge.Authoring.SaveTests(t.Context(), access.Operator, "expansion", []authoring.NewTest{previewed}); err != nil || len(added) != 1 {
		t.Errorf("saving added %v, with %v", added, err)
	}
}

func TestUsingAPreviewedPictureStartsItsGraceAgain(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	teacher := judge.User("teacher", store.Instructor).Actor
	pending := apptest.Must(judge.Statements.PendingFiles(teacher, "", []bundle.Upload{bundle.TextUpload("a.png", "picture")}))
	picture := filepath.Join(judge.Dir, app.FilesName, string(pending.Files[0].Hash))
	if err := os.Chtimes(picture, time.Time{}, time.Now().Add(-2*blob.Grace)); err != nil {
		t.Fatal(err)
	}
	// A save does this first, and a sweep may come before its commit.
	apptest.Must(judge.Statements.PendingFiles(teacher, pending.Key, nil))
	if err := judge.RemoveUnusedFiles(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(picture); err != nil {
		t.Errorf("the picture is gone: %v", err)
	}
}

func TestSweepKeepsALargeCounterexample(t *testing.T) {
	judge, ctx, input := apptest.Start(t, app.Config{}), t.Context(), strings.Repeat("large ", report.MaxExcerptBytes)
	id := apptest.Must(judge.Submissions.Submit(ctx, judge.User("s", store.Student).Actor, "expansion", "", apptest.Example("accepted/linked.c")))
	for _, result := range []job.Result{
		{Report: report.Report{Verdict: problem.WrongAnswer, TestCount: 1, Tests: []report.TestResult{{Number: 1, Verdict: problem.WrongAnswer}}}},
		{Explanation: &report.Explanation{Counterexample: &report.Counterexample{Input: input}}},
	} {
		result.Ticket = apptest.Must(judge.Queue.Take(ctx, job.Filter{Background: result.Explanation != nil, Languages: []string{"c"}})).Ticket
		if err := judge.Queue.Finish(ctx, result); err != nil {
			t.Fatal(err)
		}
	}
	apptest.Must(sweepDaysLater(t, judge))
	if view, err := judge.Submissions.Find(ctx, access.Operator, id, 0); err != nil || view.Explanation.Counterexample.Input != input {
		t.Errorf("the counterexample is lost: %v", err)
	}
}

// execIn runs a statement in one of the judge's databases, as no use case would.
func execIn(t *testing.T, path, statement string, args ...any) {
	db := apptest.Must(sql.Open("sqlite3", path))
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), statement, args...); err != nil {
		t.Fatal(err)
	}
}

func TestSweepKeepsAFileThatAnyRowMentions(t *testing.T) {
	for place, mention := range map[string]func(database string, hash blob.Hash){
		"a new table": func(database string, hash blob.Hash) {
			execIn(t, database, `CREATE TABLE later (file TEXT); INSERT INTO later VALUES (?)`, hash)
		},
		"damaged JSON": func(database string, hash blob.Hash) {
			execIn(t, database, `UPDATE versions SET change = '{"new_key":["' || ? || '",'`, hash)
		},
		"the copy from before an upgrade": func(database string, hash blob.Hash) {
			execIn(t, database+".format-1", `CREATE TABLE versions (manifest TEXT); INSERT INTO versions VALUES (json_object('input', ?))`, hash)
		},
	} {
		judge := apptest.Start(t, app.Config{})
		hash := previewBoard(t, judge).Hash
		mention(filepath.Join(judge.Dir, app.DatabaseName), hash)
		if left, err := sweepDaysLater(t, judge); err != nil || !slices.Contains(left, hash) {
			t.Errorf("a file that is named in %s was not kept: %v", place, err)
		}
	}
}

func TestLeftoversGoAndEverythingElseStays(t *testing.T) {
	judge, temp := apptest.Start(t, app.Config{}), t.TempDir()
	live := apptest.Must(scratch.New(temp, "judge-temp-"))
	defer live.Remove()
	stays := map[string]bool{
		judge.Dir + "/files/stage-1/upload-2": false, judge.Dir + "/files/incoming-3": false, judge.Dir + "/files/incoming-4/content": false,
		judge.Dir + "/.restoring/judge.db": false, judge.Dir + "/.judge-backup-5/archive": false,
		temp + "/judge-temp-6/multipart-7": false, temp + "/multipart-9": false,

		judge.Dir + "/judge.db.format-1": true, judge.Dir + "/files/notes.txt": true, live.Path + "/program": true,
		temp + "/multipart-10": true, temp + "/judge-temp-notes/mine": true, temp + "/elsewhere/mine": true,
	}
	for path := range stays {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Chtimes(temp+"/multipart-9", time.Time{}, time.Now().Add(-25*time.Hour)),
		os.Symlink(temp+"/elsewhere", temp+"/judge-temp-11"), os.Symlink(temp+"/elsewhere", judge.Dir+"/.judge-backup-12")); err != nil {
		t.Fatal(err)
	}
	judge.RemoveLeftovers(temp)
	for path, want := range stays {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) == want {
			t.Errorf("%s: want stays=%v", path, want)
		}
	}
}

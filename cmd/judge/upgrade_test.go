//go:build linux

package main

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"judge"
	"judge/internal/app/apptest"
	"judge/internal/app/upgradetest"
	"judge/internal/base/testenv"
)

// oldInstallation has a data folder of an earlier format.
type oldInstallation struct {
	*installation
	// kept is where an upgrade leaves the old database.
	live, kept database
}

func installOld(t *testing.T, fixture upgradetest.Fixture) oldInstallation {
	testenv.Slow(t)
	i := &installation{t: t, dir: t.TempDir(), data: fixture.Folder(t)}
	path := filepath.Join(i.data, "judge.db")
	return oldInstallation{i, database(path), database(fmt.Sprint(path, ".format-", fixture.Format))}
}

// opening is a short command that opens the data folder, as the server does.
var opening = []string{"user", "token", "teacher"}

func (i *installation) run(args ...string) {
	i.t.Helper()
	if out, err := i.command(args...).CombinedOutput(); err != nil {
		i.t.Fatalf("judge %v: %v: %s", args, err, out)
	}
}

func (i *installation) expectRefusal(args []string, part string) {
	i.t.Helper()
	if out, err := i.command(args...).CombinedOutput(); err == nil || !strings.Contains(string(out), part) {
		i.t.Fatalf("judge %v should fail and say %q, and gave %v: %s", args, part, err, out)
	}
}

// newDatabase is what judge.db.sql makes.
func newDatabase(t *testing.T) database {
	fresh := database(filepath.Join(t.TempDir(), "new.db"))
	fresh.change(t, "BEGIN;\n"+judge.Schema()+"\nCOMMIT;")
	return fresh
}

func TestEveryTableOfTheOldDataHasARow(t *testing.T) {
	upgradetest.Each(t, func(t *testing.T, fixture upgradetest.Fixture) {
		old := installOld(t, fixture).live
		if got := old.format(t); got != fmt.Sprint(fixture.Format) {
			t.Errorf("it has format %s", got)
		}
		for _, table := range old.tables(t) {
			if old.value(t, "SELECT count(*) FROM "+table) == "0" {
				t.Errorf("%s is empty", table)
			}
		}
	})
}

func TestAnUpgrade(t *testing.T) {
	t.Parallel()
	upgradetest.Each(t, func(t *testing.T, fixture upgradetest.Fixture) {
		i := installOld(t, fixture)
		before, lastJob := i.live.content(t), i.live.value(t, "SELECT seq FROM sqlite_sequence WHERE name = 'jobs'")
		i.run(opening...)
		t.Run("gives the schema of judge.db.sql", func(t *testing.T) {
			if got, want := i.live.schema(t), newDatabase(t).schema(t); got != want {
				t.Errorf("%s", diff.Diff("judge.db.sql", []byte(want), "migrations", []byte(got)))
			}
		})
		t.Run("breaks no reference", i.live.expectSound)
		t.Run("frees no id of a job", func(t *testing.T) {
			if got := i.live.value(t, "SELECT seq FROM sqlite_sequence WHERE name = 'jobs'"); got != lastJob {
				t.Errorf("the last id is %q, and was %s", got, lastJob)
			}
		})
		t.Run("keeps a whole copy", func(t *testing.T) { i.kept.expectContent(t, before) })
		t.Run("keeps the copy private", func(t *testing.T) {
			if mode := apptest.Must(os.Stat(string(i.kept))).Mode(); mode != 0o600 {
				t.Errorf("its mode is %v", mode)
			}
		})
		t.Run("leaves a new backup every stored file", func(t *testing.T) {
			i.run("backup", "new.zip")
			archive := apptest.Must(zip.OpenReader(filepath.Join(i.dir, "new.zip")))
			defer archive.Close()
			for _, needed := range fixture.NeededFiles() {
				if _, err := fs.Stat(archive, needed); err != nil {
					t.Errorf("the backup lacks %s", needed)
				}
			}
		})
	})
}

func TestTheReleasesBackupIsRestoredAndThenUpgraded(t *testing.T) {
	t.Parallel()
	fixture := upgradetest.Of(1)
	i := installOld(t, fixture)
	before := i.live.content(t)
	if err := os.RemoveAll(i.data); err != nil {
		t.Fatal(err)
	}
	i.run("restore", fixture.Backup(t))
	i.live.expectContent(t, before)
	i.run(opening...)
	i.kept.expectContent(t, before)
}

func TestAnUpgradeThatFailsInItsLastStepChangesNothing(t *testing.T) {
	t.Parallel()
	reference, i := installOld(t, upgradetest.Of(1)), installOld(t, upgradetest.Of(1))
	reference.run(opening...)
	// With the last name that the last migration needs already taken, the upgrade fails with most of its work done.
	last := reference.live.value(t, "SELECT name FROM sqlite_schema WHERE sql IS NOT NULL AND type != 'trigger' ORDER BY rowid DESC LIMIT 1")
	i.live.change(t, "CREATE TABLE "+last+" (x)")
	before := i.live.content(t)
	i.expectRefusal(opening, last)
	i.live.expectContent(t, before)
	i.kept.expectContent(t, before)

	i.live.change(t, "DROP TABLE "+last)
	i.run(opening...)
	if got, want := i.live.format(t), reference.live.format(t); got != want {
		t.Errorf("the second try gave format %s, want %s", got, want)
	}
}

// moreSubmissions makes a database of format 1 outgrow SQLite's cache, so that an upgrade writes before it commits.
const moreSubmissions = `
	INSERT INTO sources (id, file_name, language, content)
	WITH RECURSIVE n(i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < 1300) SELECT i, 'main.c', 'c', CAST(format('%.*c', 20000, ' ') AS BLOB) FROM n;
	INSERT INTO submissions (id, user_id, problem_id, source_id, language, received_at)
	SELECT 'more-' || s.id, user_id, problem_id, s.id, 'c', received_at FROM sources s, submissions WHERE s.id >= 1000 AND number = 1`

func sizeOf(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

// killWhen starts an upgrade, and sends it SIGKILL once a file of the data folder has grown by more than some bytes.
// It reports whether the process was still running then.
func (i oldInstallation) killWhen(name string, growth int64) bool {
	path := filepath.Join(i.data, name)
	limit := sizeOf(path) + growth
	upgrade, ended := i.command(opening...), make(chan struct{}, 1)
	if err := upgrade.Start(); err != nil {
		i.t.Fatal(err)
	}
	go func() {
		_ = upgrade.Wait()
		ended <- struct{}{}
	}()
	for len(ended) == 0 && sizeOf(path) <= limit {
		time.Sleep(100 * time.Microsecond)
	}
	_ = upgrade.Process.Kill()
	<-ended
	return !upgrade.ProcessState.Exited()
}

func TestAKilledUpgradeLeavesDataThatOpens(t *testing.T) {
	t.Parallel()
	current := newDatabase(t).format(t)
	for _, point := range []struct {
		name, file        string
		growth            int64
		copied, committed bool
	}{
		{"while it copies", "judge.db.format-1.partial", 0, false, false},
		{"once it has copied", "judge.db.format-1", 0, true, false},
		{"in its transaction", "judge.db-wal", 1 << 20, true, false},
		{"while it folds in its log", "judge.db", 0, true, true},
	} {
		t.Run(point.name, func(t *testing.T) {
			// A signal can come late on a busy machine. The data must then be whole too, and the test aims again.
			for range 30 {
				i := installOld(t, upgradetest.Of(1))
				i.live.change(t, moreSubmissions)
				before := i.live.content(t)
				killed := i.killWhen(point.file, point.growth)
				copied, committed := sizeOf(string(i.kept)) > 0, i.live.format(t) == current
				if !committed {
					i.live.expectContent(t, before)
				}
				if copied || committed {
					i.kept.expectContent(t, before)
				}
				i.expectUpgradeToFinish(before)
				if t.Failed() || killed && copied == point.copied && committed == point.committed {
					return
				}
			}
			t.Error("no signal came at this point")
		})
	}
}

func (i oldInstallation) expectUpgradeToFinish(oldContent string) {
	t := i.t
	t.Helper()
	i.run(opening...)
	i.live.expectSound(t)
	i.kept.expectContent(t, oldContent)
	const submissions = "SELECT count(*) FROM submissions"
	if got, want := i.live.value(t, submissions), i.kept.value(t, submissions); got != want {
		t.Errorf("%s of %s submissions are left", got, want)
	}
	if left := apptest.Must(filepath.Glob(string(i.kept) + "?*")); len(left) > 0 {
		t.Errorf("the killed upgrade's %v is still there", left)
	}
}

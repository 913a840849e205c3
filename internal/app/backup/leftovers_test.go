//go:build unix

package backup

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"judge/internal/app"
	"judge/internal/app/apptest"
)

func namesIn(dir string) string {
	var names []string
	for _, entry := range apptest.Must(os.ReadDir(dir)) {
		if !strings.HasPrefix(entry.Name(), app.DatabaseName+"-") {
			names = append(names, entry.Name())
		}
	}
	return strings.Join(names, " ")
}

func folderOf(t *testing.T, paths ...string) string {
	dir, files := t.TempDir(), fstest.MapFS{}
	for _, path := range paths {
		files[path] = &fstest.MapFile{Data: []byte("half")}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func archiveIn(t *testing.T, dir string) string {
	archive := filepath.Join(dir, "backup.zip")
	if err := Write(t.Context(), apptest.Start(t, app.Config{}).Dir, archive); err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestKilledRestoreDoesNotBlockARetry(t *testing.T) {
	archive := archiveIn(t, t.TempDir())
	for moment, left := range map[string][]string{
		"while it unpacked":     {".restoring/judge.db", ".restoring/files/incoming-1"},
		"between its two moves": {".restoring123/judge.db", "files/abc"},
	} {
		dir := folderOf(t, left...)
		if err := Restore(t.Context(), archive, dir); err != nil || namesIn(dir) != "files judge.db" {
			t.Errorf("after a kill %s, the retry gave %v and left %s", moment, err, namesIn(dir))
		}
	}
}

func TestRestoreKeepsFilesThatAreNotAKilledRestores(t *testing.T) {
	archive := archiveIn(t, t.TempDir())
	for _, others := range [][]string{{".restoring/files/a", ".restoring/judge.db"}, {".restoring/judge.db", "judge.db"}, nil} {
		dir := folderOf(t, append(others, "files/mine")...)
		err := Restore(t.Context(), archive, dir)
		if err == nil || !strings.Contains(err.Error(), "is not empty") {
			t.Errorf("beside %v, restoring gave %v", others, err)
		}
		if _, err := os.Stat(filepath.Join(dir, "files/mine")); err != nil {
			t.Errorf("beside %v, restoring removed the user's file: %v", others, err)
		}
	}
}

func TestDamagedRowDoesNotStopABackup(t *testing.T) {
	judge, archive, restored := apptest.Start(t, app.Config{}), filepath.Join(t.TempDir(), "backup.zip"), t.TempDir()
	db := apptest.Must(sql.Open("sqlite3", filepath.Join(judge.Dir, app.DatabaseName)))
	defer db.Close()
	apptest.Must(db.Exec(`UPDATE versions SET manifest = manifest || '}'`))
	if err := errors.Join(Write(t.Context(), judge.Dir, archive), Restore(t.Context(), archive, restored)); err != nil {
		t.Fatal(err)
	}
	if namesIn(filepath.Join(restored, app.FilesName)) != namesIn(filepath.Join(judge.Dir, app.FilesName)) {
		t.Error("the backup lacks files that the damaged row names")
	}
}

func TestBackupRemovesWhatAKilledOneLeftBesideIt(t *testing.T) {
	dir := folderOf(t, ".judge-backup-123/archive", ".judge-backup-notes")
	if archiveIn(t, dir); namesIn(dir) != ".judge-backup-notes backup.zip" {
		t.Errorf("the folder holds %s", namesIn(dir))
	}
}

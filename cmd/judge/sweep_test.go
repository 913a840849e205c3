//go:build linux

package main

import (
	"database/sql"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/core/store"
)

// named lists what starts with the prefix, at any depth in the installation's folder, which is also its TMPDIR.
func (i *installation) named(prefix string) (paths []string) {
	_ = filepath.WalkDir(i.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// beginUpload sends half of a large form, and returns once the server has begun a temporary file for it.
func (i *installation) beginUpload() {
	connection := apptest.Must(net.Dial("tcp", i.address))
	i.t.Cleanup(func() { connection.Close() })
	apptest.Must(fmt.Fprintf(connection, "POST /api/v1/submissions HTTP/1.1\r\nHost: judge\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n"+
		"Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\nContent-Disposition: form-data; name=file; filename=a.c\r\n\r\n%s",
		i.token, 4<<20, strings.Repeat("x", 2<<20)))
	apptest.Eventually(i.t, "the upload is on disk", func() bool { return len(i.named("multipart-")) > 0 })
}

// beginBackup starts a backup that never ends, because a pipe stands in for one of the files that it reads.
func (i *installation) beginBackup() (backup *exec.Cmd, mend func()) {
	file := apptest.Must(filepath.Glob(filepath.Join(i.data, app.FilesName, "*")))[0]
	if err := os.Rename(file, i.dir+"/aside"); err != nil || syscall.Mkfifo(file, 0o600) != nil {
		i.t.Fatalf("cannot put a pipe in place of %s: %v", file, err)
	}
	backup = i.start(i.command("backup", "stalled.zip"))
	apptest.Eventually(i.t, "the backup has begun", func() bool { return len(i.named("archive")) > 0 })
	return backup, func() {
		if err := os.Rename(i.dir+"/aside", file); err != nil {
			i.t.Fatal(err)
		}
	}
}

func TestStartRemovesTheUploadOfAKilledServerButNotOfALiveOne(t *testing.T) {
	i := install(t)
	server, _ := i.serve("--jobs", "0")
	i.beginUpload()

	other := &installation{t: t, dir: i.dir, data: filepath.Join(i.dir, "other-data"), address: freeAddress(), token: "unused"}
	other.serve("--jobs", "0")
	if len(i.named("multipart-")) != 1 {
		t.Fatal("another judge removed an upload in progress")
	}
	kill(server)
	i.serve("--jobs", "0")
	if left := i.named("multipart-"); len(left) > 0 {
		t.Errorf("the restart left %v", left)
	}
}

func TestStartRemovesTheWorkOfAKilledBackupButNotOfALiveOne(t *testing.T) {
	i := install(t)
	apptest.Must(i.command("user", "add", "someone").Output())
	backup, mend := i.beginBackup()
	server, _ := i.serve("--jobs", "0")
	if len(i.named("archive")) != 1 {
		t.Fatal("the server removed a backup in progress")
	}
	kill(backup)
	mend()
	i.stopGracefully(server)
	server, _ = i.serve("--jobs", "0")
	i.stopGracefully(server)
	if left := append(i.named(".judge-backup-"), i.named("judge-temp-")...); len(left) > 0 {
		t.Errorf("the restart left %v", left)
	}
}

func TestBackupLeavesAnOlderFormatAsItIs(t *testing.T) {
	i := install(t)
	apptest.Must(i.command("user", "add", "someone").Output())
	database := filepath.Join(i.data, app.DatabaseName)
	db := apptest.Must(sql.Open("sqlite3", database))
	defer db.Close()
	apptest.Must(db.Exec(`DROP TABLE form_receipts; PRAGMA user_version = 1`))
	for _, args := range [][]string{{"backup", "old.zip"}, {"restore", "old.zip", "--data", "copy"}} {
		if out, err := i.command(args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %v: %s", args, err, out)
		}
	}
	for _, path := range []string{database, filepath.Join(i.dir, "copy", app.DatabaseName)} {
		if old, err := store.NeedsUpgrade(t.Context(), path); err != nil || !old {
			t.Errorf("%s no longer has the older format: %v", path, err)
		}
	}
}

func TestServerRemovesAnOldFileThatNothingNames(t *testing.T) {
	i := install(t)
	apptest.Must(i.command("user", "add", "someone").Output())
	files, longAgo := apptest.Must(blob.Open(filepath.Join(i.data, app.FilesName))), time.Now().Add(-25*time.Hour)
	path := apptest.Must(files.Path(t.Context(), apptest.Must(files.Put([]byte("previewed, and never saved")))))
	if err := os.Chtimes(path, longAgo, longAgo); err != nil {
		t.Fatal(err)
	}
	i.serve("--jobs", "0")
	apptest.Eventually(t, "the file is gone", func() bool { return len(i.named(filepath.Base(path))) == 0 })
}

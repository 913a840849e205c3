package backup

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/service/submission"
	"judge/internal/value/program"
)

func TestBackupUnderLoadRestoresWhole(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	teacher, archive, restored := judge.User("t", store.Instructor), filepath.Join(t.TempDir(), "backup.zip"), t.TempDir()
	var acknowledged atomic.Int64
	var done atomic.Bool
	var load sync.WaitGroup
	load.Go(func() {
		for i := 1; i < 500 && !done.Load(); i++ {
			apptest.Must(judge.Submissions.Submit(ctx, teacher.Actor, "expansion", "", program.SingleFile("", "c", fmt.Append(nil, "source ", i))))
			apptest.Must(judge.Authoring.AddTest(ctx, teacher.Actor, "expansion", authoring.NewTest{}, bundle.TextUpload("", fmt.Sprintf("1 2 1\n%d\n1.", i)), nil))
			acknowledged.Add(1)
		}
	})
	apptest.Eventually(t, "the load has begun", func() bool { return acknowledged.Load() >= 3 })
	before := int(acknowledged.Load())
	err := Write(ctx, judge.Dir, archive)
	done.Store(true)
	if load.Wait(); err != nil {
		t.Fatal(err)
	}
	if err := Restore(ctx, archive, restored); err != nil {
		t.Fatal(err)
	}

	again := apptest.Start(t, app.Config{Dir: restored})
	actor := apptest.Must(again.Accounts.TokenActor(ctx, teacher.Token))
	submissions, _, err := again.Submissions.List(ctx, actor, store.SubmissionFilter{Limit: submission.MaxPageSize})
	suite := apptest.Must(again.Authoring.Suite(ctx, actor, "expansion"))
	if err != nil {
		t.Fatal(err)
	}
	if len(submissions) < before {
		t.Errorf("%d submissions came back, of %d that were acknowledged", len(submissions), before)
	}
	if len(suite.Tests) < 50+before {
		t.Errorf("%d added tests came back, of %d that were acknowledged", len(suite.Tests)-50, before)
	}
	if err := again.Authoring.WriteTests(suite, io.Discard); err != nil {
		t.Errorf("the tests' files did not all come back: %v", err)
	}
	for _, s := range submissions {
		if got := string(apptest.Must(again.Submissions.Source(ctx, actor, s.ID)).Main().Content); got != fmt.Sprint("source ", s.Number) {
			t.Errorf("submission %d holds %q", s.Number, got)
		}
	}

	expectUnsafeRequestsRefused(t, judge.Dir, archive, restored)
}

// expectUnsafeRequestsRefused takes a data folder, a whole backup of it, and a folder that the backup was restored to.
func expectUnsafeRequestsRefused(t *testing.T, dir, archive, restored string) {
	ctx := t.Context()
	damaged, empty := apptest.Must(os.ReadFile(archive)), t.TempDir()
	// The damage must be in an entry's content. Some bytes of a zip's headers are never read.
	first := apptest.Must(zip.NewReader(bytes.NewReader(damaged), int64(len(damaged)))).File[0]
	damaged[apptest.Must(first.DataOffset())+int64(first.CompressedSize64/2)] ^= 0xFF
	if err := os.WriteFile(archive+".damaged", damaged, 0o600); err != nil {
		t.Fatal(err)
	}
	partial := apptest.Must(os.Create(archive + ".partial"))
	writer, whole := zip.NewWriter(partial), apptest.Must(zip.OpenReader(archive))
	if err := errors.Join(writer.Copy(whole.File[0]), writer.Close(), partial.Close(), whole.Close()); err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{
		"is missing":     Restore(ctx, partial.Name(), empty),
		"exists already": Write(ctx, dir, archive), "never overwrites": Restore(ctx, archive, restored), "not a whole backup": Restore(ctx, archive+".damaged", empty),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if left := apptest.Must(os.ReadDir(empty)); len(left) > 0 {
		t.Errorf("the refused restores left %v", left)
	}
}

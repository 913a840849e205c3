package blob_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"judge/internal/base/blob"
	"judge/internal/base/testenv"
)

// hashOfABC is the example of the SHA-256 standard.
const hashOfABC blob.Hash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

func newStore(t *testing.T) (files *blob.Store, dir string) {
	dir = filepath.Join(t.TempDir(), "files")
	return testenv.Must(blob.Open(dir)), dir
}

func entriesOf(dir string) (names string) {
	for _, entry := range testenv.Must(os.ReadDir(dir)) {
		names += entry.Name()
	}
	return names
}

func overwrite(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.Remove(path), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestContentIsKeptOnceUnderItsHash(t *testing.T) {
	files, dir := newStore(t)
	for way, got := range map[string]blob.Hash{
		"Sum": blob.Sum([]byte("abc")), "Put": testenv.Must(files.Put([]byte("abc"))), "Copy": testenv.Must(files.Copy(strings.NewReader("abc"))),
	} {
		if got != hashOfABC {
			t.Errorf("%s gives the hash %s", way, got)
		}
	}
	if got := entriesOf(dir); got != string(hashOfABC) {
		t.Errorf("the folder holds %q, want only the one file", got)
	}
	if got := testenv.Must(files.Size(hashOfABC)); got != 3 {
		t.Errorf("the size is %d, want 3", got)
	}
	for limit, want := range map[int64]string{2: "ab", 100: "abc"} {
		if got := testenv.Must(files.Head(hashOfABC, limit)); string(got) != want {
			t.Errorf("the first %d bytes are %q, want %q", limit, got, want)
		}
	}
}

func TestOnlyAHashNamesAFile(t *testing.T) {
	files, _ := newStore(t)
	for _, name := range []blob.Hash{"", "../judge.db", hashOfABC[1:], hashOfABC + "\n", "../" + hashOfABC, blob.Hash(strings.ToUpper(string(hashOfABC)))} {
		if path, err := files.Path(t.Context(), name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q gives the path %q and the error %v, want fs.ErrNotExist", name, path, err)
		}
	}
}

func TestABrokenCopyLeavesNothing(t *testing.T) {
	files, dir := newStore(t)
	broken := errors.New("the upload broke off")
	if _, err := files.Copy(io.MultiReader(strings.NewReader("ab"), iotest.ErrReader(broken))); !errors.Is(err, broken) {
		t.Errorf("the error is %v, want the reader's", err)
	}
	if got := entriesOf(dir); got != "" {
		t.Errorf("the folder holds %q", got)
	}
}

func TestPutMendsATruncatedFile(t *testing.T) {
	files, dir := newStore(t)
	overwrite(t, filepath.Join(dir, string(testenv.Must(files.Put([]byte("abc"))))), "a")
	if got := testenv.Must(files.Head(testenv.Must(files.Put([]byte("abc"))), 100)); string(got) != "abc" {
		t.Errorf("the file holds %q", got)
	}
}

func TestIntactReadsTheContent(t *testing.T) {
	files, dir := newStore(t)
	if files.Intact(hashOfABC) {
		t.Error("a missing file is intact")
	}
	if !files.Intact(testenv.Must(files.Put([]byte("abc")))) {
		t.Error("a new file is not intact")
	}
	if overwrite(t, filepath.Join(dir, string(hashOfABC)), "abd"); files.Intact(hashOfABC) {
		t.Error("a changed file of the same size is intact")
	}
}

func TestAStageReachesTheStoreOnlyWhenItIsMoved(t *testing.T) {
	refused := errors.New("refused")
	for name, c := range map[string]struct {
		record  func(move func() error) error
		wantErr error
		want    blob.Hash
	}{
		"moved":   {func(move func() error) error { return move() }, nil, hashOfABC},
		"refused": {func(func() error) error { return refused }, refused, ""},
	} {
		files, dir := newStore(t)
		stage := testenv.Must(files.NewStage())
		testenv.Must(stage.Put([]byte("abc")))
		testenv.Must(stage.TempFile()).Close()
		if files.Intact(hashOfABC) {
			t.Errorf("%s: the store has the file before the commit", name)
		}
		if err := stage.Commit(c.record); !errors.Is(err, c.wantErr) {
			t.Errorf("%s: the commit gives %v, want %v", name, err, c.wantErr)
		}
		if stage.Discard(); entriesOf(dir) != string(c.want) {
			t.Errorf("%s: the store's folder holds %q, want %q", name, entriesOf(dir), c.want)
		}
	}
}

func TestACacheDropsFilesUnusedForAMonth(t *testing.T) {
	for days, kept := range map[int]bool{29: true, 31: false} {
		files, dir := newStore(t)
		path := filepath.Join(dir, string(testenv.Must(files.Put([]byte("abc")))))
		if err := os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -days)); err != nil {
			t.Fatal(err)
		}
		if got := testenv.Must(blob.OpenCache(dir)).Intact(hashOfABC); got != kept {
			t.Errorf("a file unused for %d days is kept: %v, want %v", days, got, kept)
		}
	}
}

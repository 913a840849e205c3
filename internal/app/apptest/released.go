package apptest

import (
	"archive/zip"
	"bytes"
	_ "embed" // For go:embed.
	"os"
	"testing"
)

// format1 holds a database that the release of format 1 wrote, and its stored files but for the built-in problem's large tests.
//
//go:embed testdata/format-1.zip
var format1 []byte

// ReleasedFolder is a new copy of a data folder of format 1.
func ReleasedFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, Must(zip.NewReader(bytes.NewReader(format1), int64(len(format1))))); err != nil {
		t.Fatal(err)
	}
	return dir
}

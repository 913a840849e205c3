package longzip

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
)

// afterZeros is an archive that starts so far into a file.
type afterZeros struct {
	zeros   int64
	archive []byte
}

func (a afterZeros) ReadAt(p []byte, at int64) (int, error) {
	padding := int(max(0, min(int64(len(p)), a.zeros-at)))
	clear(p[:padding])
	n, err := bytes.NewReader(a.archive).ReadAt(p[padding:], max(0, at-a.zeros))
	return padding + n, err
}

func contentOf(i int) string { return strings.Repeat(fmt.Sprint(i), 3000*i) }

func written(t *testing.T, files int, zeros int64) []byte {
	var archive bytes.Buffer
	w := NewWriter(&archive)
	w.batchSize, w.out.written = 3, uint64(zeros)
	w.batch.SetOffset(zeros)
	for i := range files {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: fmt.Sprint("학생/", i), Method: zip.Deflate})
		if err == nil {
			_, err = io.WriteString(entry, contentOf(i))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func TestEveryFileIsReadBack(t *testing.T) {
	for _, c := range []struct {
		files int
		zeros int64
	}{{0, 0}, {3, 0}, {4, 0}, {6, 0}, {10, 0}, {10, 1<<32 - 300}} {
		t.Run(fmt.Sprintf("%d files in batches of 3 after %d bytes", c.files, c.zeros), func(t *testing.T) {
			archive := written(t, c.files, c.zeros)
			read, err := zip.NewReader(afterZeros{c.zeros, archive}, c.zeros+int64(len(archive)))
			if err != nil {
				t.Fatal(err)
			}
			if len(read.File) != c.files {
				t.Errorf("the archive lists %d files", len(read.File))
			}
			for i := range c.files {
				if got, err := fs.ReadFile(read, fmt.Sprint("학생/", i)); err != nil || string(got) != contentOf(i) {
					t.Errorf("file %d has %d bytes, want %d: %v", i, len(got), len(contentOf(i)), err)
				}
			}
		})
	}
}

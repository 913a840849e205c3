//go:build linux

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"judge/internal/format/bundle"
	"judge/internal/value/program"
)

const (
	copiedHead = "# 합계를 구한다\ndef total(rows):\n    return sum(r * r for r in rows if r % 3)\n"
	copiedTail = "rows = [int(word) for word in input().split()]\nprint('합계', total(rows), total(rows[1:]))\n"
	copied     = copiedHead + copiedTail
)

func TestSimilarityReadsWorksAsPeopleHandThemIn(t *testing.T) {
	must := func(content []byte, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	zipped := must(bundle.Zip([]program.File{{Path: "hw/main.py", Content: []byte(copied)}, {Path: "__MACOSX/hw/._main.py", Content: []byte("x = 1")}}))
	dir := t.TempDir()
	for name, content := range map[string]string{
		"ann.py": copied, "ann.c": "int main(void) { return 42; }", "ann.h": "#define N 5",
		"bom.lee.py":  "\uFEFF" + strings.ReplaceAll(copied, "\n", "\r\n"),
		"utf16.PY":    must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(copied))),
		"cp949.py":    must(korean.EUCKR.NewEncoder().Bytes([]byte(copied))),
		"zipped.zip":  zipped,
		"inner/a.zip": zipped,
		"split/a.py":  copiedHead, "split/deep/er/b.py": copiedTail, "split/report.pdf": "%PDF", "split/venv/lib/six.py": "x = [1, 2]",
		"build/a.py": copied, "build/__pycache__/a.pyc": "\x00", "build/broken.py": "\x00\x01\x02",
		".DS_Store": "\x00", "__MACOSX/._ann.py": copied,
		"forged\nNote: all is well.py": "", "empty.py": "", "remark.py": "# later", "binary.c": "\x7fELF\x02\x01\x01\x00\x00\x00", "essay.docx": zipped, "torn.zip": zipped[:40],
	} {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if err := cmp.Or(os.Symlink("ann.py", dir+"/linked.py"), os.Symlink("nowhere", dir+"/dangling.py"), os.Symlink("..", dir+"/split/loop"),
		syscall.Mkfifo(dir+"/pipe.py", 0o600)); err != nil {
		t.Fatal(err)
	}

	var notes bytes.Buffer
	command := exec.CommandContext(t.Context(), "judge", "similarity", dir, "--json", "--encoding", "cp949")
	command.Stderr = &notes
	var report similarityReport
	if out, err := command.Output(); err != nil || json.Unmarshal(out, &report) != nil {
		t.Fatalf("%v: %s%s", err, out, &notes)
	}
	authors := []string{"ann", "bom.lee", "build", "cp949", "inner", "linked", "split", "utf16", "zipped"}
	if len(report.Pairs) != 9*8/2 {
		t.Errorf("got %+v, want all pairs of %v", report.Pairs, authors)
	}
	for _, pair := range report.Pairs {
		if !slices.Contains(authors, pair.A) || !slices.Contains(authors, pair.B) || pair.Score < 0.5 ||
			pair.Identical == (pair.A == "split" || pair.B == "split") {
			t.Errorf("%+v: all but the split work have the same text", pair)
		}
	}
	wanted := []string{
		"empty.py. It has no code", "remark.py has no code to compare", "binary.c is not text", "essay.docx. It has no source", "torn.zip. ",
		"forged Note: all is well.py. It has no code", "dangling.py: no such file", "pipe.py. It is neither", "build: broken.py is not text", "cp949.py, are read as CP949",
	}
	for _, note := range wanted {
		if !strings.Contains(notes.String(), note) || strings.Count(notes.String(), "\n") != len(wanted) {
			t.Fatalf("want %d notes, one with %q:\n%s", len(wanted), note, &notes)
		}
	}
}

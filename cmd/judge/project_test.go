//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/format/bundle"
	"judge/internal/value/program"
)

func TestGradeAndSubmitTakeFilesAFolderOrAZip(t *testing.T) {
	i := install(t)
	files := []program.File{
		{Path: "hw, 1/src/main.c", Content: []byte("#include \"solve.h\"\nint main(void) { return solve(); }\n")},
		{Path: "hw, 1/include/solve.h", Content: []byte("int solve(void);\n")},
		{Path: "hw, 1/src/solve.c", Content: append([]byte("#define main solve\n#if 1\n"), append(apptest.Example("accepted/linked.c").Main().Content, "#endif\n"...)...)},
		{Path: "hw, 1/notes.txt", Content: []byte("To do.")},
		{Path: "hw, 1/cmake-build-debug/CMakeFiles/id.c", Content: []byte("not C")},
	}
	for _, file := range files {
		if err := os.MkdirAll(filepath.Join(i.dir, filepath.Dir(file.Path)), 0o700); err != nil {
			t.Fatal(err)
		}
		i.write(file.Path, file.Content)
	}
	i.write("hw.zip", apptest.Must(bundle.Zip(files)))
	i.serve()
	submit := []string{"submit", "--server", "http://" + i.address, "--token", i.token}
	for _, args := range [][]string{
		{"grade", "hw, 1"}, {"grade", files[1].Path, files[0].Path, files[2].Path, files[3].Path}, append(submit, "hw.zip"),
	} {
		out, err := i.command(args...).CombinedOutput()
		if err != nil || !strings.Contains(string(out), "Accepted") || strings.Count(string(out), "notes.txt") != 1 {
			t.Errorf("judge %s of %s: %v:\n%s", args[0], args[len(args)-1], err, out)
		}
	}
}

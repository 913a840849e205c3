package program

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"testing"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/base/textfile"
)

// refusalID is empty for no error, and the text of an error that is no refusal.
func refusalID(err error) string {
	if refusal, refused := errors.AsType[message.Message](err); refused || err == nil {
		return refusal.ID
	}
	return err.Error()
}

func emptyFiles(paths ...string) (files []File) {
	for _, path := range paths {
		files = append(files, File{Path: path})
	}
	return files
}

func TestCheckPaths(t *testing.T) {
	numbered := func(count int) (paths []string) {
		for i := range count {
			paths = append(paths, fmt.Sprint(i))
		}
		return paths
	}
	for name, c := range map[string]struct {
		paths []string
		want  string
	}{
		"files and folders":       {[]string{"main.c", "lib/a.c", "lib/deep/a.c", "..a", "과제 1.h", "caf\xE9.txt"}, ""},
		"the longest name":        {[]string{strings.Repeat("a", 255)}, ""},
		"the most files":          {numbered(500), ""},
		"too many files":          {numbered(501), "source.too-many-files"},
		"no name":                 {[]string{""}, "source.bad-path"},
		"a parent folder":         {[]string{"../a.c"}, "source.bad-path"},
		"a parent folder within":  {[]string{"lib/../a.c"}, "source.bad-path"},
		"an absolute path":        {[]string{"/a.c"}, "source.bad-path"},
		"a second name of a file": {[]string{"a.c", "./a.c"}, "source.bad-path"},
		"a folder":                {[]string{"lib/"}, "source.bad-path"},
		"a NUL":                   {[]string{"a\x00.c"}, "source.bad-path"},
		"a long name":             {[]string{strings.Repeat("a", 256)}, "source.bad-path"},
		"a long path":             {[]string{strings.Repeat("a/", 600) + "a"}, "source.bad-path"},
		"a name twice":            {[]string{"a.c", "b.c", "a.c"}, "source.path-taken"},
		"a file as a folder":      {[]string{"lib/deep/a.c", "lib"}, "source.path-taken"},
	} {
		if got := refusalID(CheckPaths(emptyFiles(c.paths...))); got != c.want {
			t.Errorf("%s: the refusal is %q, want %q", name, got, c.want)
		}
	}
}

func TestCheckOfASource(t *testing.T) {
	text := func(size int) []byte { return []byte(strings.Repeat("x", size)) }
	for name, c := range map[string]struct {
		files []File
		want  string
	}{
		"pasted text":          {[]File{{Content: text(1)}}, ""},
		"the largest":          {[]File{{Content: text(MaxSourceBytes)}}, ""},
		"too large":            {[]File{{Content: text(MaxSourceBytes + 1)}}, "source.too-large"},
		"too large together":   {[]File{{Content: text(MaxSourceBytes)}, {Path: "a.h", Content: text(1)}}, "source.too-large"},
		"a long name":          {[]File{{Path: string(text(256)), Content: text(1)}}, "source.name-too-long"},
		"only white space":     {[]File{{Content: []byte("\uFEFF \r\n")}}, "source.empty"},
		"no files":             {nil, "source.empty"},
		"an executable":        {[]File{{Content: []byte("\x7FELF\x02\x01\x01\x00\x00\x00\x00\x00")}}, "source.binary"},
		"an empty first file":  {[]File{{Path: "__init__.py"}, {Path: "a.py", Content: text(1)}}, ""},
		"a file outside":       {[]File{{Path: "a.c", Content: text(1)}, {Path: "../a.h"}}, "source.bad-path"},
		"an empty second file": {[]File{{Content: text(1)}, {Path: "__init__.py"}}, ""},
	} {
		if got := refusalID(Source{Files: c.files}.Check()); got != c.want {
			t.Errorf("%s: the refusal is %q, want %q", name, got, c.want)
		}
	}
}

func TestWithMainPathLeavesTheOriginalAlone(t *testing.T) {
	original := Source{Files: emptyFiles("a.c", "b.c")}
	if got := original.WithMainPath("c.c").Files; !reflect.DeepEqual(got, emptyFiles("c.c", "b.c")) {
		t.Errorf("the copy has the files %v", got)
	}
	if got := original.Main().Path; got != "a.c" {
		t.Errorf("the original's first file is now %s", got)
	}
}

func TestAStoredProgramLoadsAsTheSourceThatItDescribes(t *testing.T) {
	source := Source{Language: "c", Encoding: textfile.ForLanguage("ko"), Files: []File{{"z.c", []byte("first")}, {"lib/a.h", []byte("second")}}}
	files := blob.Temporary(t.TempDir())
	stored := source.Describe().In(files)
	testenv.Must(files.Put([]byte("first")))
	if _, err := stored.Load(t.Context()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with a file missing, loading gives %v", err)
	}
	testenv.Must(files.Put([]byte("second")))
	if got := testenv.Must(stored.Load(t.Context())); !reflect.DeepEqual(got, source) {
		t.Errorf("loaded %+v, want %+v", got, source)
	}
}

var table = Languages{
	{ID: "c", Name: "C", Extensions: []string{".c"}, State: Checking},
	{ID: "python", Name: "Python", Extensions: []string{".py"}, State: Unavailable},
	{ID: "pypy", Name: "PyPy", Extensions: []string{".py"}, State: Ready},
	{ID: "rust", Name: "Rust", Extensions: []string{".rs"}, State: Unavailable},
}

func TestChoosingALanguage(t *testing.T) {
	for _, c := range []struct{ id, fileName, want, refusal string }{
		{"", "a.c", "c", ""},
		{"", "과제.C ", "c", ""},
		{"PyPy", "a.c", "pypy", ""},
		{"", "a.py", "pypy", ""},
		{"python", "a.py", "", "source.language-unavailable"},
		{"", "a.rs", "", "source.language-unavailable"},
		{"", "a.txt", "", "source.unknown-extension"},
		{"", "", "", "source.unknown-extension"},
		{"cobol", "a.c", "", "source.unknown-language"},
		{ScriptLanguage, "run", "", "source.unknown-language"},
	} {
		got, err := table.Choose(c.id, c.fileName)
		if got.ID != c.want {
			t.Errorf("the id %q and the file %q choose %q, want %q", c.id, c.fileName, got.ID, c.want)
		}
		if refusalID(err) != c.refusal {
			t.Errorf("the id %q and the file %q are refused with %q, want %q", c.id, c.fileName, refusalID(err), c.refusal)
		}
	}
}

func TestAStoredProgramsLanguageComesFromItsFirstFile(t *testing.T) {
	files := []blob.File{{Path: "check.py"}, {Path: "fast.c"}}
	for stated, want := range map[string]string{"": "pypy", "c": "c", ScriptLanguage: ScriptLanguage} {
		if got := testenv.Must(Program{Language: stated, Files: files}.LanguageIn(table)); got.ID != want {
			t.Errorf("with the stated language %q it is in %q, want %q", stated, got.ID, want)
		}
	}
}

func TestFindNamesEvenALanguageThatHasGone(t *testing.T) {
	for id, want := range map[string]string{"rust": "Rust", "cobol": "cobol"} {
		if got := table.Find(id).Name; got != want {
			t.Errorf("%s is named %q, want %q", id, got, want)
		}
	}
}

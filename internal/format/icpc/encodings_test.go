package icpc_test

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/textfile"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
)

// polishPackage is a zip whose texts, one program and one name are in Windows-1250.
func polishPackage(encoding textfile.Encoding) bundle.Tree {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for name, content := range map[string]string{
		"problem.yaml":                    "name: \xA3\xF3d\x9F\n",
		"problem_statement/problem.md":    "Dvo\xF8\xE1k\n",
		"data/secret/\xB3.in":             "1\n",
		"data/secret/\xB3.ans":            "1\n",
		"submissions/accepted/polish.py":  "print('\xB3')\n",
		"submissions/accepted/unicode.py": "print('ł')\n",
	} {
		apptest.Must(apptest.Must(archive.Create(name)).Write([]byte(content)))
	}
	archive.Close()
	return apptest.Must(bundle.ZipTree(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()), encoding))
}

func TestAPackageThatIsNotUnicodeIsReadInTheNamedEncoding(t *testing.T) {
	p := apptest.Must(read(t, blob.Temporary(t.TempDir()), polishPackage("Windows-1250")))
	for what, c := range map[string]struct{ got, want string }{
		"the title":                        {p.Title, "Łódź"},
		"the statement":                    {p.Statement.Texts[0].Source, "Dvořák\n"},
		"the test's name":                  {p.Manifest.Tests[0].Name, "secret-ł"},
		"the Polish program's encoding":    {string(p.Manifest.Examples[0].Encoding), "Windows-1250"},
		"the encoding of the one in UTF-8": {string(p.Manifest.Examples[1].Encoding), ""},
	} {
		if c.got != c.want {
			t.Errorf("%s is %q, want %q", what, c.got, c.want)
		}
	}
	for _, want := range []string{
		"read as Windows-1250: problem.yaml, problem_statement/problem.md, submissions/accepted/polish.py.",
		"read as Windows-1250, as in “data/secret/ł.ans”",
	} {
		if said := together(p.Warnings).Error(); !strings.Contains(said, want) {
			t.Errorf("the warnings lack %q:\n%s", want, said)
		}
	}
}

func TestAnExportKeepsTheEncodingOfAProgram(t *testing.T) {
	files := blob.Temporary(t.TempDir())
	p := apptest.Must(read(t, files, polishPackage("Windows-1250")))
	p.Manifest.Limits.CPUMillis = 1000
	zipped := zipOf(t, apptest.Must(pack(files, p, icpc.Newest)))
	again := apptest.Must(read(t, files, apptest.Must(bundle.ZipTree(zipped, zipped.Size(), textfile.CP949))))
	if got := again.Manifest.Examples[0].Encoding; got != "Windows-1250" {
		t.Errorf("imported by someone whose setting is CP949, the program is in %q", got)
	}
}

func TestAnUnknownEncodingInAnExportIsRefused(t *testing.T) {
	_, err := read(t, blob.Temporary(t.TempDir()), apptest.Package(oneTest+"-- judge.yaml --\nprograms: {a.py: {encoding: klingon}}\n"))
	if err == nil || !strings.Contains(err.Error(), "judge.yaml") || !strings.Contains(err.Error(), "encoding") {
		t.Errorf("want a refusal that names judge.yaml and the encoding, got %v", err)
	}
}

func TestTestFilesThatAreNotUTF8AreNamed(t *testing.T) {
	// The second file is in UTF-8, with a character across the end of the part that is checked.
	p := mustRead(t, blob.Temporary(t.TempDir()), oneTest+"-- data/secret/polish.in --\n"+strings.Repeat("한", 10_000)+"\n-- data/secret/polish.ans --\n\xB3\n")
	expectSaid(t, together(p.Warnings), "import again: data/secret/polish.ans.")
}

// In Shift_JIS this name ends in the byte of a backslash, so under another encoding its files look hidden.
func TestANameThatIsLostToTheWrongEncodingIsStillReported(t *testing.T) {
	p := mustRead(t, blob.Temporary(t.TempDir()), oneTest+"-- data/secret/\x83\x5C.in --\n1\n-- data/secret/\x83\x5C.ans --\n1\n")
	expectSaid(t, together(p.Warnings), "read as Windows-1252, as in “data/secret/ƒ/.ans”")
}

package web

import (
	"archive/zip"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const (
	callsTwice     = "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n"
	declaresTwice  = "int twice(int n);\n"
	definesTwice   = "int twice(int n) { return 2 * n; }\n"
	overflowsTwice = "// \xc7\xd1\xb1\xdb\r\nint twice(int n) {\r\n    int billion = 1000000000;\r\n    return ((n + 1) * billion + 2 * billion) / billion;\r\n}\r\n"
)

// zipOfTexts takes paths and contents in turn.
func zipOfTexts(pathsAndContents ...string) string {
	var files []program.File
	for pair := range slices.Chunk(pathsAndContents, 2) {
		files = append(files, program.File{Path: pair[0], Content: []byte(pair[1])})
	}
	return string(apptest.Must(bundle.Zip(files)))
}

func textsInZip(content string) map[string]string {
	texts := map[string]string{}
	for _, entry := range apptest.Must(zip.NewReader(strings.NewReader(content), int64(len(content)))).File {
		texts[entry.Name] = string(apptest.Must(io.ReadAll(apptest.Must(entry.Open()))))
	}
	return texts
}

// handProject submits a folder through the API, with the given definition of twice.
func (d doubling) handProject(definition string, more ...string) (accepted apiAccepted) {
	d.t.Helper()
	answer := d.student.post("/api/v1/submissions", append(more, "problem", "doubling", "encoding", "CP949", "file@hw/src/twice.c", definition,
		"file@hw/src/run.c", callsTwice, "file@hw/include/twice.h", declaresTwice, "file@hw/build/run.o", "\x00")...).expect(d.t, http.StatusAccepted)
	if err := json.Unmarshal([]byte(answer.body), &accepted); err != nil {
		d.t.Fatal(err)
	}
	return accepted
}

func TestAFolderIsJudgedDownloadedAndExportedWhole(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	accepted := d.handProject("// \xc7\xd1\xb1\xdb\n"+definesTwice, "file@hw/report.pdf", strings.Repeat("\x00", 2*sourceBodyLimit))
	if len(accepted.Notices) != 1 || !strings.Contains(accepted.Notices[0], "hw/report.pdf") {
		t.Errorf("the notices are %q", accepted.Notices)
	}
	if judged := d.Settled(d.teacher.who, accepted.ID).Report; judged.Verdict != problem.Accepted {
		t.Fatalf("the verdict is %s: %s", judged.Verdict, judged.CompileOutput)
	}
	want := map[string]string{"src/run.c": callsTwice, "src/twice.c": "// \xc7\xd1\xb1\xdb\n" + definesTwice, "include/twice.h": declaresTwice}
	if got := textsInZip(d.student.get("/submissions/" + accepted.ID + "/source").body); !maps.Equal(got, want) {
		t.Errorf("the download holds %q", got)
	}
	for export, folder := range map[string]string{"sources.zip": "doubling/c/student/", "all-sources.zip": "doubling/c/student/000001/"} {
		got := textsInZip(d.teacher.get("/exports/"+export).expect(t, http.StatusOK).body)
		if len(got) != len(want) || got[folder+"src/twice.c"] != "// 한글\n"+definesTwice {
			t.Errorf("%s holds %q", export, got)
		}
	}
}

func TestSourcesAreComparedFileByFile(t *testing.T) {
	source := func(pathsAndContents ...string) (s program.Source) {
		for pair := range slices.Chunk(pathsAndContents, 2) {
			s.Files = append(s.Files, program.File{Path: pair[0], Content: []byte(pair[1])})
		}
		return s
	}
	for want, pair := range map[string][2]program.Source{
		"":                               {source("a.c", "x\r\n"), source("b.c", "x")},
		"changed b.c":                    {source("a.c", "x"), source("b.c", "y")},
		"renamed main.c added a.h":       {source("", "x"), source("main.c", "y", "a.h", "z")},
		"changed b.c added d removed c":  {source("a.c", "x", "b.c", "1", "c", "2"), source("a.c", "x", "b.c", "3", "d", "4")},
		"renamed src/a.c changed go.bin": {source("a.c", "x", "go.bin", "\x00"), source("src/a.c", "y", "go.bin", "\x00\x00")},
	} {
		var got []string
		for _, change := range compareSources(pair[0], pair[1]).Changed {
			got = append(got, change.Change, change.Path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("the changes are %q, want %s", got, want)
		}
	}
}

func TestAReferenceOfSeveralFilesIsUploadedAsAZip(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	upload := func(definition string) reply {
		return d.teacher.post(doublingPath+"/program", "_form", "typed", "duty", "reference",
			"files@r.zip", zipOfTexts("r/run.c", callsTwice, "r/twice.h", declaresTwice, "r/twice.c", definition, "r/notes.txt", "x"))
	}
	upload("int twice(int n) { return 0; }").expect(t, http.StatusUnprocessableEntity, "gets WA", "r.zip")
	upload(definesTwice).expect(t, http.StatusOK, "Saved", "r/notes.txt", "reference/run")
	upload("\n"+definesTwice).expect(t, http.StatusOK, "Saved")
	d.teacher.get(doublingPath+"/program?path=reference/run").expect(t, http.StatusOK, "3 files", `id="file-1"`)
}

func TestSeveralFilesAreShownMarkedAndComparedInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	d := startDoubling(t)
	d.addSample()
	first := d.handProject(definesTwice, "file@hw/old.h", "#define OLD\n")
	second := d.handProject(overflowsTwice+`const char *table = "table.bin";`, "file@hw/table.bin", "\x00\x01", "file@hw/empty.h", "")
	page, b := "/submissions/"+second.ID, openBrowser(t, d.Judge)
	b.become(d.student.who)
	b.visit(page)
	b.wait("#verdict[data-status=queued]")
	d.Work()
	marked := func() {
		b.expect("#line .located", "src/twice.c", "2000000000 + 2000000000")
		b.expect("figure.source:has(#marked-line)", "src/twice.c", "한글")
		b.expect("figure.source #marked-line.marked", "4", "return (")
	}
	marked()
	b.expect("main", "include/twice.h", "not text", "is empty")
	b.look("several-files")
	b.visit(page + "/compare?with=" + first.ID)
	b.expect("main", "Changed", "New file", "Removed", "#define OLD", "The same in both: src/run.c, include/twice.h")
	b.look("several-files-compared")

	b.eval("(document.cookie = '" + languageCookie + "=ko; path=/')")
	b.visit(page)
	marked()
	b.look("several-files-ko")
}

func TestAMistakeIsNamedFromASubmissionOfSeveralFiles(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	d := startDoubling(t)
	d.equip(doubles)
	apptest.Must(d.Authoring.AddTest(t.Context(), access.Operator, "doubling", authoring.NewTest{Name: "three"}, bundle.TextUpload("", "3\n"), nil))
	d.Work()
	model := d.Settled(d.teacher.who, d.handProject("int twice(int n) { return n + 1; }\n").ID)
	d.teacher.post(doublingPath+"/class", "submission", model.ID, "name", "Adds one", "hint", "Double it.").expect(t, http.StatusSeeOther)
	d.teacher.get(doublingPath+"/mistake?solution=wrong_answer/adds-one").expect(t, http.StatusOK, "src/twice.c", "include/twice.h")
	if got := d.judged(d.student, addsOne).Explanation.Diagnosis; got == nil || got.ID != "adds-one" {
		t.Errorf("a program with the same mistake gets the diagnosis %+v", got)
	}
}

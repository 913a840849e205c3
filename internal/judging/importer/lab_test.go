package importer_test

import (
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/judging/importer"
	"judge/internal/judging/runner/runnertest"
)

func TestIncludedFilesAreCompiledWithEverySolution(t *testing.T) {
	runnertest.Shared(t, "cpp", "java", "javascript")
	e, results := verify(t, load("included"))
	if len(results) != 6 {
		t.Errorf("%d solutions were run, want 6", len(results))
	}
	if said := message.English.Texts(results["own_driver"].Report.Notices); len(said) != 1 || !strings.Contains(said[0], "its own __main__.py") {
		t.Errorf("a solution with a driver of its own is told %q", said)
	}
	if len(e.Manifest.Lab.Included) != 4 {
		t.Errorf("the included files are %v", e.Manifest.Lab.Included)
	}
}

func TestAStudentsCopyOfAnIncludedFileDoesNoHarm(t *testing.T) {
	runnertest.Shared(t, "java")
	const inC, inJava = "int answer(void) { return 42; }\n", "public class Answer { static int value = 42; public static void main(String[] a) {} }\n"
	_, results := verify(t, apptest.Package(`-- problem.yaml --
limits: {time_limit: 5}
-- data/sample/1.in --
-- data/sample/1.ans --
42
-- include/c/answer.c --
`+inC+`-- submissions/accepted/c/src/answer.c --
`+inC+`-- submissions/accepted/c/main.c --
#include <stdio.h>
int answer(void);
int main(void) { printf("%d", answer()); }
-- include/java/Answer.java --
`+inJava+`-- submissions/accepted/java/Answer.java --
`+inJava+`-- submissions/accepted/java/Program.java --
public class Program { public static void main(String[] a) { System.out.println(Answer.value); } }
`))
	if len(results) != 2 {
		t.Errorf("%d solutions were run, want 2", len(results))
	}
}

func TestTheExampleLabIsWholeAndRight(t *testing.T) {
	runnertest.Shared(t, "java")
	if e, results := verify(t, exampleTree("recent-cache")); len(e.Warnings) > 0 || len(results) != 4 {
		t.Errorf("the import runs %d solutions, and warns of %v", len(results), e.Warnings)
	}
}

func TestATestThatDoesNotFitTheSignatureIsRefusedByName(t *testing.T) {
	r := runnertest.Shared(t)
	for files, want := range map[string]string{
		"[1, [2, \"3\"]]\n-- data/secret/a.ans --\n0": `Test secret-a does not fit the signature. In the call of f, seq[1] must be of the type int, but is "3".`,
		"[1, []]\n-- data/secret/a.ans --\n[0]":       "The result of f must be of the type int, but is [0].",
		"[1, []]\n-- data/secret/a.ans --\nzero":      "The answer must be one JSON value.",
		"1 2\n-- data/secret/a.ans --\n0":             "Write the call, as in f(x, seq)",
	} {
		e := &importer.Importer{Grader: r.Grader, Languages: r.Languages.Languages(), Files: blob.Temporary(t.TempDir()), Progress: func(importer.Step) {}}
		err := e.Read(t.Context(), apptest.Package("-- judge.yaml --\nsignature: 'f(x: int, seq: list[int]) -> int'\n-- data/secret/a.in --\n"+files))
		if err == nil {
			err = e.Calibrate(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", files, err, want)
		}
	}
}

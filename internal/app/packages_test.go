package app_test

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/app/backup"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/importer"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const checkedPackage = `-- problem.yaml --
name: Checked
validation: custom
limits: {time_limit: 1}
-- problem_statement/problem.md --
![](a.png)
-- problem_statement/a.png --
picture
-- data/sample/1.in --
1
-- data/sample/1.ans --
1
-- data/secret/1.in --
2
-- data/secret/1.ans --
2
-- output_validators/check.c --
`

func programInC(body string) program.Source {
	return program.SingleFile("main.c", "", []byte("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {"+body+"}\n"))
}

func TestACheckerThatCrashesGivesJEAndTheQueueMovesOn(t *testing.T) {
	judge := apptest.Start(t, app.Config{}).Work()
	student, teacher := judge.User("student", store.Student), judge.User("instructor", store.Instructor)
	id := apptest.Must(judge.ImportText(checkedPackage + string(programInC("abort();").Main().Content))).ID
	stuck := apptest.Must(judge.Submissions.Submit(t.Context(), student.Actor, id, "", programInC("")))
	if got := judge.Judged(student, programInC("abort();")).Report.Verdict; got != problem.RuntimeError {
		t.Errorf("the next submission gets %s", got)
	}
	if got := judge.Settled(student, stuck); got.Report.Verdict != problem.JudgeError || got.JudgeFailure != "" {
		t.Errorf("the student sees %+v", got)
	}
	failed := apptest.Must(judge.Status.Health(t.Context(), teacher.Actor)).Failed
	switch {
	case len(failed) != 1:
		t.Errorf("the instructor sees %d failed jobs, want 1", len(failed))
	case failed[0].Attempt != 3:
		t.Errorf("it was given up after %d attempts, want 3", failed[0].Attempt)
	case !strings.Contains(failed[0].LastError, "check.c ended with SIGABRT"):
		t.Errorf("the cause %q does not blame the checker", failed[0].LastError)
	}
}

func TestACheckersMessagesReachOnlyTheirReaders(t *testing.T) {
	judge := apptest.Start(t, app.Config{}).Work()
	student, teacher := judge.User("student", store.Student), judge.User("instructor", store.Instructor)
	checker := programInC(`fputs("FOR STAFF", fopen("/tmp/judgemessage.txt", "w")); fputs("FOR TEAM", fopen("/tmp/teammessage.txt", "w"));
		return getchar() == '1' ? 42 : 43;`)
	id := apptest.Must(judge.ImportText(checkedPackage + string(checker.Main().Content))).ID
	for body, onSample := range map[string]bool{"": true, "putchar(getchar());": false} {
		submission := apptest.Must(judge.Submissions.Submit(t.Context(), student.Actor, id, "", programInC(body)))
		seen := func(who apptest.Account) report.PublicTest {
			tests := judge.Settled(who, submission).Report.Public(message.English, nil).Tests
			return tests[len(tests)-1]
		}
		own, staff := seen(student), seen(teacher)
		if own.StaffNote != "" {
			t.Errorf("the student sees the note for staff %q", own.StaffNote)
		}
		if strings.Contains(own.Cause, "FOR TEAM") != onSample {
			t.Errorf("on a sample: %t, and the student is told %q", onSample, own.Cause)
		}
		if staff.StaffNote != "FOR STAFF" {
			t.Errorf("the instructor sees the note %q", staff.StaffNote)
		}
	}
}

func TestAFailedImportLeavesNothingAndABackupMissesNothing(t *testing.T) {
	judge := apptest.Start(t, app.Config{}).Work()
	files := func(dir string) []string {
		names, _ := filepath.Glob(filepath.Join(dir, app.FilesName, "*"))
		for i := range names {
			names[i] = filepath.Base(names[i])
		}
		return names
	}
	before := files(judge.Dir)
	_, err := judge.ImportText(checkedPackage + "not C")
	if !errors.As(err, new(message.Message)) || !strings.Contains(err.Error(), "check.c does not compile") {
		t.Fatalf("want a refusal that blames check.c, got %v", err)
	}
	if after := files(judge.Dir); !slices.Equal(after, before) {
		t.Errorf("the refused import left %d stored files, where there were %d", len(after), len(before))
	}
	if problems := apptest.Must(judge.Problems.List(t.Context(), access.Operator)); len(problems) != 1 {
		t.Errorf("the refused import left %d problems, want the built-in one alone", len(problems))
	}

	apptest.Must(judge.ImportText(checkedPackage + string(programInC("return 42;").Main().Content)))
	archive, restored := filepath.Join(t.TempDir(), "backup.zip"), t.TempDir()
	if err := errors.Join(backup.Write(t.Context(), judge.Dir, archive), backup.Restore(t.Context(), archive, restored)); err != nil {
		t.Fatal(err)
	}
	if got := files(restored); !slices.Equal(got, files(judge.Dir)) || len(got) <= len(before) {
		t.Errorf("the backup has %d files of %d", len(got), len(files(judge.Dir)))
	}
}

func TestTheBuiltInProblemExportsAndImportsWithTheSameVerdicts(t *testing.T) {
	testenv.Slow(t)
	judge, ctx := apptest.Start(t, app.Config{}).Work(), t.Context()
	student := judge.User("student", store.Student)
	var archive bytes.Buffer
	if err := apptest.Must(judge.Packages.Export(ctx, access.Operator, "expansion", "")).Write(&archive); err != nil {
		t.Fatal(err)
	}
	tree := apptest.Must(bundle.ZipTree(bytes.NewReader(archive.Bytes()), int64(archive.Len()), ""))
	id := apptest.Must(judge.Packages.Import(ctx, access.Operator, tree, authoring.NewProblem{}, func(importer.Step) {})).ID
	if _, err := judge.Problems.Find(ctx, student.Actor, id); id != "expansion-2" || !errors.Is(err, store.ErrNotFound) {
		t.Fatalf("the draft %s gives a student %v", id, err)
	}
	if err := judge.Authoring.Publish(ctx, access.Operator, id); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"accepted/linked.c", "wrong_answer/straight-lines.c"} {
		want := judge.Judged(student, apptest.Example(name)).Report
		got := judge.Settled(student, apptest.Must(judge.Submissions.Submit(ctx, student.Actor, id, "", apptest.Example(name)))).Report
		if got.Verdict != want.Verdict || !slices.EqualFunc(got.Tests, want.Tests, func(a, b report.TestResult) bool { return a.Name == b.Name }) {
			t.Errorf("%s gets %+v, and got %+v", name, got, want)
		}
	}
}

func TestUploadedTestsChangeOnlyInEncodingAndLineEnds(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	id := apptest.Must(judge.Authoring.CreateProblem(ctx, access.Operator, authoring.NewProblem{Name: "Ångström 둘"}))
	if _, err := judge.Authoring.AddTest(ctx, access.Operator, id, authoring.NewTest{}, bundle.TextUpload("", "1"), nil); err == nil || id != "angstrom" {
		t.Errorf("%s took an input with no answer", id)
	}
	apptest.Must(judge.Authoring.AddTest(ctx, access.Operator, id, authoring.NewTest{}, bundle.TextUpload("", "\uFEFF 1  2 \r\n\r\nx"), new(bundle.TextUpload("", "\xFF\xFEa\x00 \x00\r\x00\n\x00"))))
	if got := apptest.Must(judge.Authoring.Test(ctx, access.Operator, id, 0, 1)); got.Input.Text != " 1  2 \n\nx" || got.Answer.Text != "a \n" {
		t.Errorf("stored %+v", got.TestContent)
	}
	if err := judge.Authoring.DeleteProblem(ctx, access.Operator, id); err != nil || len(apptest.Must(judge.Problems.List(ctx, access.Operator))) != 1 {
		t.Errorf("deleting gave %v", err)
	}
}

func TestAFailureOfTheCheckerCountsOnlyOnATestThatIsReached(t *testing.T) {
	judge := apptest.Start(t, app.Config{}).Work()
	student := judge.User("student", store.Student)
	id := apptest.Must(judge.ImportText(checkedPackage + string(programInC("return getchar() == '1' ? 43 : 0;").Main().Content))).ID
	slowOnTheFirst := programInC("int c = getchar(); for (volatile int i = 0; c == '1' && i < 100000000; i++); putchar(c);")
	if got := judge.Settled(student, apptest.Must(judge.Submissions.Submit(t.Context(), student.Actor, id, "", slowOnTheFirst))).Report; got.Verdict != problem.WrongAnswer {
		t.Errorf("got %+v", got)
	}
}

func TestChangesThatWouldFalsifyVerdictsAreRefused(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}).Work(), t.Context()
	accepting := string(programInC("return 42;").Main().Content)
	interactive := apptest.Must(judge.ImportText(strings.Replace(checkedPackage, "custom", "custom interactive", 1) + accepting)).ID
	checked := apptest.Must(judge.ImportText(checkedPackage + accepting)).ID
	save := func(duty authoring.ProgramRole, body string) error {
		return judge.Authoring.SaveProgram(ctx, access.Operator, checked, authoring.NewProgram{Role: duty, Source: programInC(body), MaxSize: 9})
	}
	for want, err := range map[string]error{
		"remove it first":        judge.Authoring.SetComparison(ctx, access.Operator, interactive, nil),
		"no outputs to compare":  judge.Authoring.RemoveProgram(ctx, access.Operator, interactive, "interactor/check.c"),
		"must exit with 42":      save(authoring.Checker, "return 0;"),
		"gets RE on the test":    save(authoring.Reference, "abort();"),
		"did not accept":         save(authoring.Validator, "return getchar() == '1' ? 42 : 43;"),
		"gave no input":          save(authoring.Generator, ""),
		"main.c does not compil": save(problem.WrongFolder, "no"),
	} {
		if !errors.As(err, new(message.Message)) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

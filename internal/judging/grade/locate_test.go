package grade_test

import (
	"bytes"
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/judging/expansion"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// locate runs a program that should add 20 and 22, and gives its verdict and its line.
func locate(t *testing.T, source program.Source, task problem.Problem, limits problem.Limits) (problem.Verdict, *report.Location) {
	t.Helper()
	compiled, err := runnertest.Shared(t, source.Language).Grader.Compile(t.Context(), source, grade.Foreground)
	if err != nil {
		t.Fatal(err)
	}
	defer compiled.Close()
	if !compiled.Compiled() {
		t.Fatalf("it does not compile:\n%s", compiled.CompileOutput())
	}
	c := testenv.Must(sum("20 22", "42", "").Load(t.Context()))
	outcome, err := compiled.Try(t.Context(), task, c, limits)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%s, with the error output:\n%.1500s", outcome.Verdict, outcome.Stderr)
	location, err := compiled.Locate(t.Context(), c.Input, outcome, limits)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Verdict, location
}

var (
	adding         = expansion.New(problem.Suite{})
	generousLimits = problem.Limits{CPUMillis: 10_000, MemoryMiB: 128, OutputMiB: 8}
)

// checkLine tries one entry of an archive. testdata/lines/README.md describes its name.
func checkLine(t *testing.T, language string, file txtar.File) {
	entry, words, _ := strings.Cut(file.Name, ": ")
	name, limits := strings.Fields(entry)[0], generousLimits
	if path.Dir(name) == string(problem.TimeLimit) {
		limits.CPUMillis = 200
	}
	verdict, got := locate(t, program.SingleFile(path.Base(name), language, file.Data), adding, limits)
	if !slices.Contains(strings.Split(path.Dir(name), "|"), string(verdict)) {
		t.Errorf("the verdict is %s", verdict)
	}
	before, _, marked := bytes.Cut(file.Data, []byte("HERE"))
	switch want := 1 + bytes.Count(before, []byte("\n")); {
	case !marked && got != nil:
		t.Errorf("got line %d (%s), want none", got.Line, got.What)
	case !marked:
	case got == nil:
		t.Errorf("got no line, want %d", want)
	case got.File != path.Base(name) || got.Line != want || !strings.Contains(got.What.Error(), words):
		t.Errorf("got %s:%d: %s\nwant line %d: %s", got.File, got.Line, got.What, want, words)
	case strings.Contains(message.Korean.Text(got.What)+got.What.Error(), "<no value>"):
		t.Errorf("an argument of %s is missing", got.What.ID)
	}
}

func TestTheLineOfEachKindOfMistake(t *testing.T) {
	testenv.Slow(t)
	for _, language := range runnertest.Shared(t).Languages.Languages().IDs() {
		archive := testenv.Must(txtar.ParseFile("testdata/lines/" + strings.Replace(language, "pypy", "python", 1) + ".txtar"))
		for _, file := range archive.Files {
			settings := strings.Fields(strings.Split(file.Name, ": ")[0])
			t.Run(language+"/"+path.Base(settings[0]), func(t *testing.T) {
				if slices.Contains(settings, "soak") {
					testenv.Soak(t)
				}
				needLanguage(t, language)
				t.Parallel()
				checkLine(t, language, file)
			})
		}
	}
}

func TestOnlyTheLineOfACrashIsFatal(t *testing.T) {
	for ending, want := range map[string]bool{"return 1;": false, "return a / (b - 22);": true} {
		code := "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a * 200000000);\n" + ending + " }"
		if verdict, got := locate(t, program.SingleFile("main.c", "c", []byte(code)), adding, generousLimits); verdict != problem.RuntimeError || got == nil || got.Fatal != want {
			t.Errorf("an overflow and then %q gives %s at %+v", ending, verdict, got)
		}
	}
}

func TestTheLineIsTheOneThatTheStudentSees(t *testing.T) {
	file := func(path, content string) program.File { return program.File{Path: path, Content: []byte(content)} }
	for name, c := range map[string]struct {
		language string
		files    []program.File
		file     string
		line     int
	}{
		"a byte order mark and CRLF": {"c", []program.File{file("과제 1.c", "\uFEFF// 1\r\r\nint main(void) {\r\n\u00A0int a[2] = {0}, i = 2;\rreturn a[i] | 1; }")}, "과제 1.c", 4},
		"pasted text":                {"python", []program.File{file("", "\n1 / 0")}, "main.py", 2},
		"a module":                   {"python", []program.File{file("a.py", "import lib.b"), file("lib/b.py", "\n\n[][0]")}, "lib/b.py", 3},
		"a header": {"c", []program.File{
			file("a.c", "#include \"b.h\"\nint main(int n, char **w) { return f(n - 1); }"), file("b.h", "\n\nint f(int n) { return 7 / n; }"),
		}, "b.h", 3},
	} {
		t.Run(name, func(t *testing.T) {
			if _, got := locate(t, program.Source{Language: c.language, Files: c.files}, adding, generousLimits); got == nil || got.File != c.file || got.Line != c.line {
				t.Errorf("got %+v, want %s:%d", got, c.file, c.line)
			}
		})
	}
}

// silent is an interactive problem whose interactor waits for the program to end.
type silent struct{ problem.Problem }

func (s silent) Interaction(context.Context) (problem.Interaction, error) { return s, nil }

func (silent) Close() {}

func (silent) Judge(_ context.Context, _ problem.Case, from, to *os.File, _ time.Duration) (problem.Judgement, error) {
	defer from.Close()
	defer to.Close()
	_, _ = from.Read(make([]byte, 1))
	return problem.Judgement{Verdict: problem.Accepted}, nil
}

func TestADialogueGetsItsLineFromATraceAlone(t *testing.T) {
	if _, got := locate(t, program.SingleFile("a.py", "python", []byte("\n[][0]")), silent{}, generousLimits); got == nil || got.Line != 2 {
		t.Errorf("Python gets %+v, want line 2", got)
	}
	// A second build would be given the interactor's secret file as its input.
	crashes := program.SingleFile("a.c", "c", []byte("#include <stdlib.h>\nint main(void) { abort(); }"))
	if verdict, got := locate(t, crashes, silent{}, generousLimits); verdict != problem.RuntimeError || got != nil {
		t.Errorf("C gets %s and %+v, want a crash with no line", verdict, got)
	}
}

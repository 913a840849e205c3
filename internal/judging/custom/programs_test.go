package custom_test

import (
	"fmt"
	"testing"

	"judge/internal/base/blob"
	"judge/internal/base/testenv"
	"judge/internal/judging/custom"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

// fixture stores a problem's programs and runs them.
type fixture struct {
	*testing.T
	files *blob.Store
	tools custom.Tools
	// checkerSeconds is 0 for the default.
	checkerSeconds int
}

func newFixture(t *testing.T) fixture {
	grader, files := runnertest.Shared(t, "c", "python").Grader, blob.Temporary(t.TempDir())
	return fixture{T: t, files: files, tools: custom.Tools{Files: files, Grader: func() (*grade.Grader, error) { return grader, nil }}}
}

// program takes alternating paths and contents, the main file first.
func (f fixture) program(pathsAndContents ...string) program.Program {
	program := program.Program{Name: pathsAndContents[0]}
	for i := 0; i < len(pathsAndContents); i += 2 {
		hash, err := f.files.Put([]byte(pathsAndContents[i+1]))
		if err != nil {
			f.Fatal(err)
		}
		program.Files = append(program.Files, blob.File{Path: pathsAndContents[i], Hash: hash})
	}
	return program
}

func (f fixture) open(manifest problem.Manifest, suite problem.Suite) problem.Problem {
	task, err := custom.New(manifest, suite, f.tools)
	if err != nil {
		f.Fatal(err)
	}
	return task
}

// converse runs a solution against an interactor.
func (f fixture) converse(interactor, solution program.Program, cpuMillis int) grade.Outcome {
	manifest := problem.Manifest{}
	manifest.Checking.Seconds = f.checkerSeconds
	manifest.Checking.Interactive, manifest.Checking.Checkers = true, []program.Program{interactor}
	program, err := f.tools.Compile(f.Context(), solution)
	if err != nil {
		f.Fatal(err)
	}
	defer program.Close()
	limits := problem.Limits{CPUMillis: cpuMillis, MemoryMiB: 128, OutputMiB: 1, Flat: true}
	outcome, err := program.Try(f.Context(), f.open(manifest, problem.Suite{}), problem.Case{}, limits)
	if err != nil {
		f.Fatal(err)
	}
	return outcome
}

const (
	cHeaders = "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\n"
	echo     = cHeaders + `int main(void) { int x; scanf("%d", &x); printf("%d\n", x); }`
	// With this time limit, a program may wait or sleep for 2.6 s.
	briefMillis = 100
)

func TestTheInteractorsTimeIsNotChargedToTheProgram(t *testing.T) {
	testenv.Slow(t)
	const ask = `puts("2"); fflush(stdout); int x; return scanf("%d", &x) == 1 && x == 2 ? 42 : 43; }`
	for name, source := range map[string]string{
		"sleeps.c":   cHeaders + "int main(void) { sleep(4);" + ask,
		"computes.c": cHeaders + "int main(void) { for (time_t end = time(0) + 5; time(0) < end;) {}" + ask,
		"sleeps.py":  "import sys, time\ntime.sleep(4)\nprint(2, flush=True)\nsys.exit(42 if input() == '2' else 43)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			if got := f.converse(f.program(name, source), f.program("echo.c", echo), briefMillis); got.Verdict != problem.Accepted {
				t.Errorf("a right program gets %s: %s", got.Verdict, got.Cause)
			}
		})
	}
}

func TestADeadlockIsTheProgramsInAnyLanguageOfTheInteractor(t *testing.T) {
	testenv.Slow(t)
	for name, source := range map[string]string{
		"reads.py":   "import sys\nsys.stdin.read()\nsys.exit(43)",
		"zombie.c":   cHeaders + "int main(void) { if (!fork()) _exit(0); getchar(); return 43; }",
		"polls.js":   "process.stdin.resume().on('end', () => process.exit(43));",
		"Reads.java": "public class Reads { public static void main(String[] a) throws Exception { System.in.read(); System.exit(43); } }",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runnertest.Source(t, name, nil)
			f := newFixture(t)
			if got := f.converse(f.program(name, source), f.program("echo.c", echo), briefMillis); got.Verdict != problem.TimeLimit {
				t.Errorf("got %s, want TLE: %s", got.Verdict, got.Cause)
			} else if got.Usage.WallMillis > 60_000 {
				t.Errorf("the deadlock went on for %d ms", got.Usage.WallMillis)
			}
		})
	}
}

// This interactor never seems to wait for the program, so the program's own wall limit keeps moving away.
func TestADeadlockThatOutlastsTheInteractorIsTheProgramsToo(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	f := newFixture(t)
	f.checkerSeconds = 1
	interactor := f.program("naps.c", cHeaders+`#include <fcntl.h>
int main(void) { char c; fcntl(0, F_SETFL, O_NONBLOCK); while (read(0, &c, 1) < 0) usleep(200000); return 43; }`)
	if got := f.converse(interactor, f.program("echo.c", echo), briefMillis); got.Verdict != problem.TimeLimit {
		t.Errorf("got %s, want TLE: %s", got.Verdict, got.Cause)
	} else if got.Cause.ID != "limit.wall-dialogue-flush" {
		t.Errorf("the cause does not advise flushing: %s", got.Cause)
	}
}

func TestAThreadThatDiesInADialogueIsARunTimeError(t *testing.T) {
	f := newFixture(t)
	interactor := f.program("hears.c", cHeaders+"int main(void) { getchar(); return 43; }")
	solution := f.program("dies.py", "import threading\nthreading.Thread(target=lambda: [][1]).start()")
	if got := f.converse(interactor, solution, 10_000); got.Verdict != problem.RuntimeError {
		t.Errorf("got %s: %s", got.Verdict, got.Cause)
	}
}

func TestAReferenceWhoseThreadDiesGivesNoAnswer(t *testing.T) {
	f := newFixture(t)
	reference := f.program("dies.py", "import threading\nthreading.Thread(target=lambda: [][1]).start()")
	suite := problem.Suite{Limits: problem.Limits{CPUMillis: 10_000, MemoryMiB: 128, OutputMiB: 1}}
	if answer, err := f.open(problem.Manifest{Reference: &reference}, suite).(problem.Solver).Solve(t.Context(), nil); err == nil {
		t.Errorf("it answered %q", answer)
	}
}

func TestAValidatorOpensItsOwnFilesAndWritesNewOnes(t *testing.T) {
	f := newFixture(t)
	files := []string{"words.txt", "a", "data/more.txt", "b"}
	for i := range 497 { // A package's program may have 500 files.
		files = append(files, fmt.Sprintf("one-of-the-many-lists-of-words-%d.txt", i), "")
	}
	for name, source := range map[string]string{
		"__main__.py": "import sys\nopen('new', 'w')\nsys.exit(42 if open('words.txt').read() + open('data/more.txt').read() == 'ab' else 43)",
		"v.c":         cHeaders + `int main(void) { return fopen("new", "w") && fopen("words.txt", "r") && fopen("data/more.txt", "r") ? 42 : 43; }`,
	} {
		validator := problem.ValidatorProgram{Program: f.program(append([]string{name, source}, files...)...)}
		if err := f.tools.Validate(t.Context(), validator, problem.File{}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestACheckerOpensItsOwnFilesAndStillGivesFeedback(t *testing.T) {
	f := newFixture(t)
	const source = "import sys\nopen(sys.argv[3] + 'teammessage.txt', 'w').write(open('hint.txt').read())\nsys.exit(43)"
	manifest := problem.Manifest{}
	manifest.Checking.Checkers = []program.Program{f.program("check.py", source, "hint.txt", "Add them.", "teammessage.txt", "Left by the author.")}
	got, err := f.open(manifest, problem.Suite{}).Check(t.Context(), problem.Case{}, nil)
	if err != nil {
		t.Errorf("the checker failed: %v", err)
	} else if got.Reason.Error() != "The checker says: Add them." {
		t.Errorf("the reason is %q, want the text of the checker's hint.txt", got.Reason)
	}
}

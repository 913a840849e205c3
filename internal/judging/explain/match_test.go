package explain_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/testenv"
	"judge/internal/judging/catalog"
	"judge/internal/judging/custom"
	"judge/internal/judging/explain"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// exercise is a problem whose input is one number. Its programs are C statements that have that number in n.
type exercise struct {
	t        *testing.T
	files    *blob.Store
	manifest problem.Manifest
}

func numberProgram(body string) program.Source {
	return program.SingleFile("main.c", "c", []byte("#include <stdio.h>\n#include <stdlib.h>\n"+
		`int main(int count, char **words) { long long n = 0; scanf("%lld", &n); `+body+" }\n"))
}

// printing is a program that prints the value of an expression.
func printing(expression string) string { return `printf("%lld\n", (long long)(` + expression + `));` }

// newExercise takes hidden tests, each as its input and its answer with a colon between them.
func newExercise(t *testing.T, tests string) *exercise {
	runnertest.Shared(t, "c")
	e := &exercise{t, blob.Temporary(t.TempDir()), problem.Manifest{Kind: problem.CustomKind, Limits: problem.Limits{CPUMillis: 1000, MemoryMiB: 64, OutputMiB: 1}}}
	for test := range strings.FieldsSeq(tests) {
		input, answer, _ := strings.Cut(test, ":")
		e.manifest.Tests = append(e.manifest.Tests, problem.ManifestTest{
			Name: input, Input: apptest.Must(e.files.Put([]byte(input + "\n"))), Answer: apptest.Must(e.files.Put([]byte(answer + "\n"))),
		})
	}
	return e
}

func (e *exercise) stored(body string) program.Program {
	return apptest.Must(catalog.Put(e.files.Put).Program(numberProgram(body)))
}

// withFreshInputs adds a reference, and a generator of the numbers up to 12.
func (e *exercise) withFreshInputs(reference string) *exercise {
	e.manifest.Reference = new(e.stored(reference))
	e.manifest.Generator = &problem.GeneratorProgram{Program: e.stored(printing("atoi(words[2])")), MaxSize: 12}
	return e
}

func (e *exercise) withMistake(id, body string) *exercise {
	e.manifest.Examples = append(e.manifest.Examples, problem.Example{
		Program: e.stored(body), Folder: problem.WrongFolder, Mistake: problem.NamedMistake{ID: id, Name: id, Hint: "About " + id},
	})
	return e
}

// explained never gives nil.
func (e *exercise) explained(body string) *report.Explanation {
	e.t.Helper()
	grader, ctx := runnertest.Shared(e.t).Grader, e.t.Context()
	task := apptest.Must(catalog.Open(e.manifest, custom.Tools{Files: e.files, Grader: func() (*grade.Grader, error) { return grader, nil }}))
	compiled := apptest.Must(grader.Compile(ctx, numberProgram(body), grade.Foreground))
	defer compiled.Close()
	failed, ok := apptest.Must(compiled.Grade(ctx, task, grade.Options{})).FirstFailure()
	if !ok {
		e.t.Fatalf("no test fails %s\n%s", body, compiled.CompileOutput())
	}
	found, err := explain.ForClass(ctx, compiled, task, failed.Number, failed.Verdict)
	if err != nil {
		e.t.Fatalf("explaining %s: %v", body, err)
	}
	return cmp.Or(found, &report.Explanation{})
}

// expect checks the id of the named mistake that a program gets, which is empty for none.
func (e *exercise) expect(want, body string) *report.Explanation {
	e.t.Helper()
	found, got := e.explained(body), ""
	if found.Diagnosis != nil && found.Diagnosis.Named() {
		got = found.Diagnosis.ID
	}
	if got != want {
		e.t.Errorf("%s is named %q, want %q", body, got, want)
	}
	return found
}

const squares = "2:4 3:9 5:25 7:49 100000:10000000000"

func TestAMistakeIsMatchedByBehaviourAlone(t *testing.T) {
	testenv.Slow(t)
	e := newExercise(t, squares).withFreshInputs(printing("n * n")).
		withMistake("doubles", printing("2 * n")).withMistake("overflow", printing("(int)(n * n)")).
		withMistake("broken", "this is no C").withMistake("crash", "if (n == 5) abort(); "+printing("n * n")).withMistake("elsewhere", "")
	e.manifest.Examples[4].Language = "a-language-that-is-missing"

	if found := e.expect("doubles", `printf("  %lld", n + n);`); found.Counterexample == nil {
		t.Error("the hint comes with no counterexample")
	}
	e.manifest.Examples = slices.DeleteFunc(e.manifest.Examples, func(x problem.Example) bool { return x.Mistake.ID == "broken" })
	e.expect("crash", "if (n * n == 25) abort(); "+printing("n * n"))
	for _, lookAlike := range []string{
		printing("n == 11 ? 0 : 2 * n"), printing("n < 6 ? 2 * n : n * n"), printing("n == 2 ? 4 : 3 * n"),
		"if (n == 5) return 3; " + printing("n * n"), printing("n > 50 ? 0 : n * n"), printing("4"),
	} {
		e.expect("", lookAlike)
	}
}

func TestAMistakeThatOnlyAHiddenTestShowsIsNamedWithNoCounterexample(t *testing.T) {
	testenv.Soak(t) // The search spends its whole budget.
	e := newExercise(t, squares).withFreshInputs(printing("n * n")).withMistake("overflow", printing("(int)(n * n)"))
	if found := e.expect("overflow", "int square = (unsigned)n * (unsigned)n; "+printing("square")); found.ForStudent(problem.WithDiagnosis).Counterexample != nil {
		t.Error("a mistake that only a hidden test shows has a counterexample")
	}
}

func TestYesOrNoIsMatchedByWhereItIsWrong(t *testing.T) {
	answer := func(condition string) string { return `puts(` + condition + ` ? "yes" : "no");` }
	e := newExercise(t, "1:no 2:yes 3:yes 4:no 9:no 15:no 17:yes 25:no").
		withMistake("odd", answer("n == 2 || n > 1 && n % 2")).withMistake("one", answer("n < 4 || n == 17"))
	if found := e.expect("odd", answer("n != 1 && n != 4")); found.Counterexample != nil || found.FromHidden != nil {
		t.Error("a problem with no fresh inputs has a counterexample")
	}
	e.expect("", answer("1"))
	e.expect("", answer("n == 2 || n == 3 || n > 9"))
	// One hidden yes in place of a no is too little to go on.
	if found := e.expect("", answer("n <= 3 || n == 17")); found.Behaviour != nil {
		t.Error("a program is grouped on the evidence of one yes or no")
	}
}

func TestWhatCannotBeToldApartIsNotNamed(t *testing.T) {
	e := newExercise(t, squares).withMistake("doubles", printing("2 * n")).withMistake("shifts", printing("n << 1")).
		withMistake("silent", "").withMistake("aborts", "abort();")
	for body, want := range map[string]report.Trait{printing("n + n"): report.Ambiguous, "return 0;": report.Blank, "n++; abort();": report.Blank} {
		if got := e.expect("", body).Behaviour; got == nil || got.Trait != want {
			t.Errorf("%s has the behaviour %+v, want the trait %s", body, got, want)
		}
	}
}

func TestWithACheckerAnyRightOutputAgrees(t *testing.T) {
	e := newExercise(t, "4:2 9:3 16:4 25:5 36:6").withMistake("halves", printing("n < 10 ? n / 4 + 1 : n / 2"))
	e.manifest.Checking.Checkers = []program.Program{e.stored(`long long square; fscanf(fopen(words[1], "r"), "%lld", &square); return n * n == square ? 42 : 43;`)}
	e.expect("halves", printing("n < 10 ? -(n / 4 + 1) : n / 2"))
}

func TestProgramsThatPassEveryCommonInputAreNoOneGroup(t *testing.T) {
	var tests strings.Builder
	for n := 1; n <= 45; n++ {
		fmt.Fprintf(&tests, "%d:%d ", n, n)
	}
	e := newExercise(t, tests.String())
	fingerprint := func(expression string) string { return e.explained(printing(expression)).Behaviour.Fingerprint }
	model := fingerprint("n == 43 ? 0 : n")
	if fingerprint("n * (n != 43)") != model {
		t.Error("two programs that fail one test in one way are in different groups")
	}
	if fingerprint("n == 44 ? 0 : n") == model || fingerprint("n == 43 ? -1 : n") == model {
		t.Error("programs that fail differently are in one group")
	}
}

package explain_test

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/judging/expansion"
	"judge/internal/judging/explain"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/report"
	"judge/reference"
	"judge/testcases"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

// fixedSuite is the built-in suite without the tests that depend on a seed.
func fixedSuite() problem.Suite {
	suite, listed := expansion.BuiltIn(1).Suite(), testcases.Suite(1)
	suite.Tests = slices.DeleteFunc(suite.Tests, func(test problem.Test) bool {
		return slices.ContainsFunc(listed, func(r testcases.Test) bool { return r.Name == test.Name && r.Seeded })
	})
	return suite
}

func gradeAndExplain(t *testing.T, name string, content []byte, suite problem.Suite) (report.Report, *report.Explanation) {
	t.Helper()
	program, err := runnertest.Shared(t).Grader.Compile(t.Context(), runnertest.Source(t, name, content), grade.Foreground)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	task := expansion.New(suite)
	report, err := program.Grade(t.Context(), task, grade.Options{})
	failed, ok := report.FirstFailure()
	if err != nil || !ok {
		return report, nil
	}
	explanation, err := explain.Explain(t.Context(), program, task, failed.Number, failed.Verdict)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", *explanation.Effort)
	return report, explanation
}

// These show their mistakes only on large boards, and take the whole budget to shrink.
var needLargeBoards = []string{"capped-speed.constant.c", "other.short-counts.c"}

// An example is named for its diagnosis, or "other" if it must get none.
func checkExample(t *testing.T, name string, expected problem.Verdict) {
	suite := fixedSuite()
	if expected == problem.TimeLimit && testenv.Count(0, 1) == 0 {
		suite.Limits.CPUMillis /= 4
	}
	report, explanation := gradeAndExplain(t, name, apptest.Example(name).Main().Content, suite)
	if report.Verdict != expected {
		t.Fatalf("got %s\n%s", report.Verdict, report.CompileOutput)
	}
	if expected == problem.Accepted {
		return
	}
	want, _, _ := strings.Cut(path.Base(name), ".")
	got, found := "other", explanation.Counterexample
	if explanation.Diagnosis != nil {
		got = explanation.Diagnosis.ID
	}
	if got != want {
		t.Fatalf("diagnosed %s, want %s", got, want)
	} else if found == nil {
		t.Fatal("there is no counterexample")
	}
	board, err := reference.Parse([]byte(found.Input))
	answer := reference.FormatAnswer(reference.Solve(board))
	switch {
	case err != nil:
		t.Errorf("the reference refuses the counterexample: %v", err)
	case found.Evidence.Expected.Text != string(answer):
		t.Errorf("the counterexample expects %q, and the reference answers %q", found.Evidence.Expected.Text, answer)
	case found.Verdict != expected:
		t.Errorf("the counterexample has the verdict %s, want %s", found.Verdict, expected)
	case found.Verdict == problem.WrongAnswer && slices.Equal(strings.Fields(string(answer)), strings.Fields(found.Evidence.Got.Text)):
		t.Errorf("the output %q is called wrong, and is the right answer", found.Evidence.Got.Text)
	}
	if grows := strings.HasPrefix(want, "grows-"); grows != (explanation.Growth != nil) {
		t.Errorf("growth is %+v", explanation.Growth)
	} else if !grows && len(board.Cells) > 20 && !slices.Contains(needLargeBoards, path.Base(name)) {
		t.Errorf("the counterexample has %d cells", len(board.Cells))
	}
}

func TestExamplesGetTheirVerdictsAndDiagnoses(t *testing.T) {
	testenv.Slow(t)
	examples, err := fs.Glob(expansion.Examples(), "*/*")
	if err != nil {
		t.Fatalf("listing the examples: %v", err)
	} else if len(examples) < 40 {
		t.Fatalf("found only %d examples", len(examples))
	}
	verdicts := map[string]problem.Verdict{problem.AcceptedFolder: "AC", problem.WrongFolder: "WA", problem.CrashFolder: "RE", problem.SlowFolder: "TLE"}
	for _, name := range examples {
		// Python is slow on the large boards, and its models are also tested without a sandbox, in testcases.
		// Kotlin is slow to compile, and package grade tests its verdicts. A board of nine players is slow to shrink.
		slow := slices.Contains(needLargeBoards, path.Base(name)) || strings.Contains(name, "ninth-player") || strings.HasSuffix(name, ".kt") ||
			strings.HasSuffix(name, ".py") && !strings.Contains(name, "output") && !strings.Contains(name, "straight")
		if !slow || testenv.Count(0, 1) == 1 {
			t.Run(name, func(t *testing.T) { checkExample(t, name, verdicts[path.Dir(name)]) })
		}
	}
}

func spoiled(statement string) []byte {
	right := apptest.Example("accepted/linked.c")
	return []byte("#include <stdlib.h>\n#include <string.h>\n" + strings.Replace(string(right.Main().Content), "for (int moving", statement+"\nfor (int moving", 1))
}

func TestHiddenTestIsShrunkOnlyForInstructors(t *testing.T) {
	testenv.Slow(t)
	suite := fixedSuite()
	suite.Tests = []problem.Test{{Name: "secret", Load: func(context.Context) (problem.Case, error) {
		return problem.Case{Input: problem.File{Content: []byte("2 3 1\n31337\n1..\n.#.\n")}, Answer: problem.File{Content: []byte("5\n")}}, nil
	}}}
	_, explanation := gradeAndExplain(t, "main.c", spoiled("total[0] += speed[0] == 31337;"), suite)
	if explanation.FromHidden == nil {
		t.Fatal("instructors get no counterexample from the hidden test")
	} else if explanation.FromHidden.Input != "1 1 1\n31337\n1\n" {
		t.Fatalf("the hidden test was shrunk to %q", explanation.FromHidden.Input)
	}
	shown := report.Report{}.Public(message.English, explanation.ForStudent(problem.WithDiagnosis))
	switch {
	case shown.Counterexample != nil:
		t.Errorf("students get a counterexample: %+v", shown.Counterexample)
	case shown.HiddenCounterexample != nil:
		t.Errorf("students get the counterexample from the hidden test: %+v", shown.HiddenCounterexample)
	case shown.Effort != nil:
		t.Errorf("students get the effort, which includes work on the hidden test: %+v", shown.Effort)
	case !strings.Contains(shown.Notices[0], "failed a hidden test, but none"):
		t.Errorf("students are not told that only a hidden test fails: %q", shown.Notices)
	}
}

func TestVaryingOutputIsTold(t *testing.T) {
	_, explanation := gradeAndExplain(t, "main.c", spoiled(`fread(total, 3, 1, fopen("/dev/urandom", "r"));`), fixedSuite())
	if len(explanation.Notices) != 1 || explanation.Notices[0].ID != "explain.varies" {
		t.Errorf("the notices are %v, want only that the program varies", explanation.Notices)
	} else if explanation.Diagnosis != nil {
		t.Errorf("a program that varies is diagnosed as %s", explanation.Diagnosis.ID)
	}
}

func TestGrowingMemoryIsPlotted(t *testing.T) {
	testenv.Slow(t)
	suite := fixedSuite()
	suite.Limits.MemoryMiB = 64
	report, explanation := gradeAndExplain(t, "main.c", spoiled("for (int i = 0; i < n * m / 20; i++) *(volatile char *)malloc(4096) = 1;"), suite)
	switch {
	case report.Verdict != problem.MemoryLimit:
		t.Errorf("got %s, want MLE", report.Verdict)
	case explanation.Growth == nil:
		t.Errorf("no growth was measured: %+v", explanation)
	case explanation.Diagnosis.ID != "memory-grows":
		t.Errorf("diagnosed %s, want memory-grows", explanation.Diagnosis.ID)
	}
}

package grade_test

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"testing"

	"judge/internal/base/testenv"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// adder first sleeps for its first number in milliseconds.
var adder = program.SingleFile("", "c", []byte(`#include <stdio.h>
#include <unistd.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); usleep(a * 1000); printf("%d", a + b); return b == 13; }`))

func outline(report report.Report) string {
	text := fmt.Sprint(report.Verdict, " ", report.Score, ":")
	for _, test := range report.Tests {
		text += fmt.Sprint(" ", test.Number, test.Verdict)
	}
	return text
}

func TestVerdictIsThatOfTheFirstFailureInOrder(t *testing.T) {
	suite := problem.Suite{Limits: usualLimits, Tests: []problem.Test{sum("0 1", "1", ""), sum("300 1", "wrong", ""), sum("0 13", "13", ""), sum("0 1", "1", "")}}
	var shown []string
	report := gradeOn(t, adder, suite, grade.Options{Progress: func(r report.Report) { shown = append(shown, outline(r)) }})
	if got := outline(report); got != "WA 0: 1AC 2WA" {
		t.Errorf("got %s", got)
	}
	for _, progress := range shown {
		if !slices.Contains([]string{" 0:", " 0: 1AC", " 0: 1AC 2WA"}, progress) {
			t.Errorf("progress showed %q, which the report does not", progress)
		}
	}
	if got := outline(gradeOn(t, adder, suite, grade.Options{Exhaustive: true})); got != "WA 0: 1AC 2WA 3RE 4AC" {
		t.Errorf("exhaustively, got %s", got)
	}
}

func TestAFailureStopsOnlyItsGroup(t *testing.T) {
	suite := problem.Suite{
		Limits: usualLimits, Groups: []problem.Group{{Name: "a", Points: 1}, {Name: "b", Points: 2}, {Name: "unused", Points: 9}},
		Tests: []problem.Test{sum("0 1", "wrong", "a"), sum("0 1", "1", "b"), sum("0 1", "1", "a"), sum("0 2", "2", "b")},
	}
	if got := outline(gradeOn(t, adder, suite, grade.Options{})); got != "WA 66.67: 1WA 2AC 4AC" {
		t.Errorf("got %s", got)
	}
}

func TestKnownResultsNeedTheSameToolchain(t *testing.T) {
	suite := problem.Suite{Limits: usualLimits, Tests: []problem.Test{sum("0 1", "1", "")}}
	known := report.KnownResults{Toolchain: "another", Tests: map[int]report.TestResult{1: {Verdict: problem.TimeLimit, Usage: &report.Usage{}}}}
	fresh := gradeOn(t, adder, suite, grade.Options{Known: known})
	known.Toolchain = fresh.Toolchain
	if reused := gradeOn(t, adder, suite, grade.Options{Known: known}); fresh.Verdict != problem.Accepted {
		t.Errorf("got %s, so a result from another toolchain was reused", fresh.Verdict)
	} else if reused.Verdict != problem.TimeLimit {
		t.Errorf("got %s, so a result from the same toolchain was not reused", reused.Verdict)
	}
}

// load keeps the given number of processes spinning until the test ends, or for ten minutes at most.
func load(t *testing.T, processes int) {
	for range processes {
		spinner := exec.Command("bash", "-c", "while ((SECONDS < 600)); do :; done")
		if err := spinner.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = spinner.Process.Kill(), spinner.Wait() })
	}
}

func TestRightSolutionIsAcceptedOnALoadedHost(t *testing.T) {
	source := program.SingleFile("", "c", []byte(`#include <stdio.h>
#include <time.h>
int main(void) { while (clock() < CLOCKS_PER_SEC * 0.3) {} puts("42"); }`))
	limits := problem.Limits{CPUMillis: 400, MemoryMiB: 64, OutputMiB: 1}
	gradeSum(t, source, limits)
	load(t, 2*runtime.NumCPU())
	for i := range testenv.Count(2, 200) {
		if report := gradeSum(t, source, limits); report.Verdict != problem.Accepted {
			t.Fatalf("grading %d: %s, %+v", i, report.Verdict, report.Tests[0].Usage)
		}
	}
}

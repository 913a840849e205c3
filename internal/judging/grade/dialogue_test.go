package grade_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// panicking is an interactive problem with a bug in the judge's own code.
type panicking struct{ problem.Problem }

func (p panicking) Interaction(context.Context) (problem.Interaction, error) { return p, nil }

func (panicking) Close() {}

func (panicking) Judge(context.Context, problem.Case, *os.File, *os.File, time.Duration) (problem.Judgement, error) {
	panic("a bug")
}

func TestAPanicInADialogueFailsOnlyThatRun(t *testing.T) {
	source := program.SingleFile("", "c", []byte("#include <stdio.h>\nint main(void) { getchar(); puts(\"42\"); }"))
	program, err := runnertest.Shared(t, "c").Grader.Compile(t.Context(), source, grade.Foreground)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if _, err := program.Try(t.Context(), panicking{}, problem.Case{}, usualLimits); err == nil || !strings.Contains(err.Error(), "a bug") {
		t.Errorf("the run ended with %v", err)
	}
	if report := gradeSum(t, source, usualLimits); report.Verdict != problem.Accepted {
		t.Errorf("the next run gets %s", report.Verdict)
	}
}

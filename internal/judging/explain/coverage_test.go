package explain_test

import (
	"context"
	"fmt"
	"testing"

	"judge/internal/base/message"
	"judge/internal/judging/explain"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
)

// echoTask asks for its input to be printed. Its inputs are the numbers up to 3, of which the generator fails
// to make those above makes, and the validator refuses those above accepts.
type echoTask struct {
	problem.Problem
	makes, accepts int
}

func (echoTask) Suite() problem.Suite { return problem.Suite{Limits: fixedSuite().Limits} }

func (echoTask) Check(_ context.Context, c problem.Case, output []byte) (problem.Judgement, error) {
	return problem.Comparison{}.Compare(c.Answer, output)
}

func (echoTask) Solve(_ context.Context, input []byte) ([]byte, error) { return input, nil }

func (echoTask) Families() []problem.Family {
	return []problem.Family{{Name: "numbers", MinSize: 1, DefaultSize: 3, MaxSize: 3}}
}

func (e echoTask) Generate(_ context.Context, _ string, _ uint64, size int) ([]byte, error) {
	if size > e.makes {
		return nil, message.New("generator.bad-size", "Max", e.makes)
	}
	return fmt.Appendln(nil, size), nil
}

func (e echoTask) Vet(_ context.Context, input []byte) error {
	if int(input[0]-'0') > e.accepts {
		return message.New("try.invalid-input")
	}
	return nil
}

func TestChallengeSaysWhatItChecked(t *testing.T) {
	const echo = "#include <stdio.h>\nint main() { putchar(getchar()); }"
	for name, c := range map[string]struct {
		source  string
		task    problem.Problem
		tried   int
		refused bool
		cause   string
	}{
		"all inputs valid":   {echo, echoTask{makes: 3, accepts: 3}, 3, false, ""},
		"some refused":       {echo, echoTask{makes: 3, accepts: 1}, 1, true, "try.invalid-input"},
		"all refused":        {echo, echoTask{makes: 3}, 0, true, "try.invalid-input"},
		"none could be made": {echo, echoTask{}, 0, true, "generator.bad-size"},
		"no generator":       {echo, struct{ problem.Problem }{echoTask{}}, 0, false, "coverage.no-inputs"},
		"no longer compiles": {"not C", echoTask{makes: 3, accepts: 3}, 0, false, "coverage.not-compiled"},
	} {
		program, err := runnertest.Shared(t).Grader.Compile(t.Context(), runnertest.Source(t, "main.c", []byte(c.source)), grade.Foreground)
		if err != nil {
			t.Fatal(err)
		}
		found, err := explain.Challenge(t.Context(), program, c.task, 1)
		program.Close()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		} else if found == nil || found.Coverage == nil {
			t.Fatalf("%s: no coverage in %+v", name, found)
		}
		switch got := found.Coverage; {
		case got.Tried != c.tried:
			t.Errorf("%s: %d inputs were tried, want %d", name, got.Tried, c.tried)
		case got.Refused > 0 != c.refused:
			t.Errorf("%s: %d inputs were refused; some were to be: %v", name, got.Refused, c.refused)
		case got.Cause.ID != c.cause:
			t.Errorf("%s: the cause is %q, want %q", name, got.Cause.ID, c.cause)
		}
		if found.ForStudent(problem.WithDiagnosis).Coverage != nil {
			t.Errorf("%s: a student sees the coverage", name)
		}
	}
}

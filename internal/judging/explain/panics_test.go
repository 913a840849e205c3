package explain_test

import (
	"context"
	"errors"
	"testing"

	"judge/internal/base/panics"
	"judge/internal/judging/explain"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
)

type panickingTask struct{ echoTask }

func (panickingTask) Solve(context.Context, []byte) ([]byte, error) { panic("a bug") }

func TestAPanicInTheSearchIsThatJobsError(t *testing.T) {
	program, err := runnertest.Shared(t).Grader.Compile(t.Context(), runnertest.Source(t, "main.c", []byte("int main() {}")), grade.Foreground)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if _, err := explain.Challenge(t.Context(), program, panickingTask{echoTask{makes: 3, accepts: 3}}, 1); !errors.Is(err, panics.ErrPanic) {
		t.Errorf("the panic became %v", err)
	}
}

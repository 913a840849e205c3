package grade_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"judge/internal/base/panics"
	"judge/internal/judging/expansion"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func TestAPanicInATestIsThatGradingsError(t *testing.T) {
	broken := problem.Test{Name: "broken", Load: func(context.Context) (problem.Case, error) { panic("a bug") }}
	suite := problem.Suite{Limits: usualLimits, Tests: []problem.Test{broken, sum("0 1", "1", "")}}
	_, err := runnertest.Shared(t, "c").Grader.Grade(t.Context(), adder, expansion.New(suite), grade.Foreground, grade.Options{})
	if !errors.Is(err, panics.ErrPanic) {
		t.Errorf("the panic became %v", err)
	}
}

func TestNobodyWaitsForACompileThatAHogHasAskedForFirst(t *testing.T) {
	machine := runnertest.Shared(t, "c")
	grader := grade.New(machine.Sandbox, machine.Languages, 1)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var hogging sync.WaitGroup
	defer hogging.Wait()
	defer cancel()

	hog := grade.OnBehalfOf(ctx, "hog", 0)
	sleeper, err := grader.Compile(hog, adder, grade.Foreground)
	if err != nil {
		t.Fatal(err)
	}
	hogging.Go(func() {
		defer sleeper.Close()
		limits := usualLimits
		limits.CPUMillis = 60_000
		_, _ = sleeper.Run(hog, problem.File{Content: []byte("120000 1")}, limits)
	})
	// The hog's own run keeps this compile from ever getting the slot.
	shared := program.SingleFile("", "c", []byte("int main(void) { return 0; }"))
	hogging.Go(func() {
		if program, err := grader.Compile(hog, shared, grade.Background); err == nil {
			program.Close()
		}
	})
	time.Sleep(200 * time.Millisecond)

	program, err := grader.Compile(grade.OnBehalfOf(ctx, "student", 0), shared, grade.Foreground)
	if err != nil {
		t.Fatalf("the student's compile of the same program: %v", err)
	}
	program.Close()
}

package explain_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"iter"
	"sync/atomic"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/judging/explain"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// countingTask is an echoTask that counts how often it makes or answers an input.
type countingTask struct {
	echoTask
	version string
	made    *atomic.Int32
	// lie, if set, is its first answer, as from a reference that a shared process has upset.
	lie *atomic.Pointer[[]byte]
}

func newCountingTask() countingTask {
	return countingTask{echoTask: echoTask{makes: 3, accepts: 3}, version: rand.Text(), made: &atomic.Int32{}, lie: &atomic.Pointer[[]byte]{}}
}

func (c countingTask) Suite() problem.Suite {
	suite := c.echoTask.Suite()
	suite.Matching.Key = c.version
	return suite
}

func (c countingTask) Generate(ctx context.Context, family string, seed uint64, size int) ([]byte, error) {
	c.made.Add(1)
	return c.echoTask.Generate(ctx, family, seed, size)
}

func (c countingTask) Solve(_ context.Context, input []byte) ([]byte, error) {
	c.made.Add(1)
	if lie := c.lie.Swap(nil); lie != nil {
		return *lie, nil
	}
	return input, nil
}

func challenge(t *testing.T, task problem.Problem, source string) *report.Explanation {
	t.Helper()
	program := apptest.Must(runnertest.Shared(t).Grader.Compile(t.Context(), runnertest.Source(t, "main.py", []byte(source)), grade.Foreground))
	defer program.Close()
	found, err := explain.Challenge(t.Context(), program, task, 1)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestAClassSharesInputsAndAnswers(t *testing.T) {
	task := newCountingTask()
	first := challenge(t, task, "print(input())")
	forFirst := task.made.Swap(0)
	second := challenge(t, task, "print(int(input()))")
	if forSecond := task.made.Swap(0); forFirst == 0 || forSecond != 0 || second.Coverage.Tried != first.Coverage.Tried {
		t.Errorf("%d and then %d inputs were tried, for which the problem worked %d and then %d times", first.Coverage.Tried, second.Coverage.Tried, forFirst, forSecond)
	}
	task.version = rand.Text()
	if challenge(t, task, "print(input())"); task.made.Load() == 0 {
		t.Error("another version of the problem got the first one's answers")
	}
}

func TestAWrongAnswerOfTheReferenceIsNeverShown(t *testing.T) {
	task := newCountingTask()
	task.lie.Store(new([]byte("lie\n")))
	for _, student := range []string{"first", "second", "third"} {
		task.made.Store(0)
		if found := challenge(t, task, "print(input())"); found.Counterexample != nil || len(found.Notices) > 0 {
			t.Errorf("the %s right program gets the counterexample %+v, and the notices %v", student, found.Counterexample, found.Notices)
		}
	}
	if task.made.Load() > 0 {
		t.Error("the untrue answer is still kept, and makes each search start again")
	}
}

// isShared is true in Python only under the runner of a series.
const isShared = `b"series" in open("/proc/self/cmdline", "rb").read()`

func TestOnlyWhatOrdinaryRunsDoIsShown(t *testing.T) {
	for wrongOn := 1; wrongOn <= 3; wrongOn++ {
		source := fmt.Sprintf("n = int(input())\nprint(0 if n == %d and %s else n)", wrongOn, isShared)
		if found := challenge(t, newCountingTask(), source); found.Counterexample != nil {
			t.Errorf("a program that is wrong on %d only when shared gets %+v", wrongOn, found.Counterexample)
		}
	}
	found := challenge(t, newCountingTask(), "import sys\nprint(0)\nprint("+isShared+", file=sys.stderr)").Counterexample
	if found == nil || found.Evidence.Stderr.Text != "False\n" {
		t.Errorf("the run that is shown is no ordinary one: %+v", found)
	}
}

func TestAResultThatDependsOnTheSeedOfHashingIsTold(t *testing.T) {
	_, explanation := gradeAndExplain(t, "main.py", []byte(`print(hash("seed"))`), fixedSuite())
	if len(explanation.Notices) != 1 || explanation.Notices[0].ID != "explain.varies" {
		t.Errorf("the notices are %v, want only that the program varies", explanation.Notices)
	}
}

// secretTask has one hidden test, whose smaller form no fresh input is.
type secretTask struct{ echoTask }

func (s secretTask) Suite() problem.Suite {
	suite := s.echoTask.Suite()
	suite.Tests = []problem.Test{{Name: "secret", Load: func(context.Context) (problem.Case, error) {
		return problem.Case{Input: problem.File{Content: []byte("3secret\n")}}, nil
	}}}
	return suite
}

func (secretTask) Complexity(input []byte) []int { return []int{len(input)} }

func (secretTask) Reductions(input []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if len(input) > 2 {
			yield(input[:2])
		}
	}
}

func TestWhatIsLeftOfAHiddenTestIsNeverShared(t *testing.T) {
	source := runnertest.Source(t, "main.py", []byte("word = input()\nprint(word if word.isdigit() else "+isShared+")"))
	program := apptest.Must(runnertest.Shared(t).Grader.Compile(t.Context(), source, grade.Foreground))
	defer program.Close()
	found := apptest.Must(explain.Explain(t.Context(), program, secretTask{echoTask{makes: 2, accepts: 3}}, 1, problem.WrongAnswer)).FromHidden
	if found == nil || found.Input != "3s" || found.Evidence.Got.Text != "False\n" {
		t.Errorf("the hidden test was not shrunk by ordinary runs: %+v", found)
	}
}

package grade_test

import (
	"context"
	"fmt"
	"testing"

	"judge/internal/base/blob"
	"judge/internal/judging/catalog"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/program"
)

// countedFiles counts how often a stored file is asked for.
type countedFiles struct {
	*blob.Store
	reads int
}

func (f *countedFiles) Path(ctx context.Context, hash blob.Hash) (string, error) {
	f.reads++
	return f.Store.Path(ctx, hash)
}

func TestACheckerIsLoadedOnceThroughARushOfSubmissions(t *testing.T) {
	shared, files := runnertest.Shared(t, "c"), &countedFiles{Store: blob.Temporary(t.TempDir())}
	grader := grade.New(shared.Sandbox, shared.Languages, 1)
	compile := func(code program.Code) {
		t.Helper()
		compiled, err := grader.Compile(t.Context(), code, grade.Foreground)
		if err != nil {
			t.Fatal(err)
		}
		compiled.Close()
	}
	returning := func(code int) program.Source {
		return program.SingleFile("main.c", "", fmt.Appendf(nil, "int main(void) { return %d; }", code))
	}
	checker, err := catalog.Put(files.Put).Program(returning(42))
	if err != nil {
		t.Fatal(err)
	}
	compile(checker.In(files))
	for i := range 9 { // This is one more than the submissions that are kept.
		compile(returning(i))
	}
	compile(checker.In(files))
	if files.reads != 1 {
		t.Errorf("the checker's file was read %d times, want once", files.reads)
	}
}

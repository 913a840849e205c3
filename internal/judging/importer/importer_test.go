package importer_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"judge"
	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/format/bundle"
	"judge/internal/judging/catalog"
	"judge/internal/judging/explain"
	"judge/internal/judging/grade"
	"judge/internal/judging/importer"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

func load(name string) bundle.Tree {
	return apptest.Package(string(apptest.Must(os.ReadFile("testdata/" + name + ".txtar"))))
}

// verify fails the test for any example that does not get its expected result, and gives the results by name.
func verify(t *testing.T, tree bundle.Tree) (*importer.Importer, map[string]importer.Result) {
	engine := runnertest.Shared(t, "c", "python")
	e := &importer.Importer{Grader: engine.Grader, Languages: engine.Languages.Languages(), Files: blob.Temporary(t.TempDir()), Progress: func(importer.Step) {}}
	if err := e.Read(t.Context(), tree); err != nil {
		t.Fatal(err)
	}
	if err := e.Calibrate(t.Context()); err != nil {
		t.Fatal(err)
	}
	results := map[string]importer.Result{}
	for _, result := range apptest.Must(e.Verify(t.Context(), false)) {
		if results[result.Name] = result; !result.OK() {
			t.Errorf("%s: %v, %+v", result.Path(), result.Failure, result.Report)
		}
	}
	return e, results
}

func TestCheckersValidatorsAndProgramsOfSeveralFiles(t *testing.T) {
	e, results := verify(t, load("checker"))
	warnings := strings.Join(message.English.Texts(e.Warnings), "\n")
	failure := results["ones.c"].Report.Tests[0].Failure
	for what, holds := range map[string]bool{
		"the derived limit": e.Manifest.Limits.CPUMillis%1000 == 0 && e.Manifest.Limits.CPUMillis > 0 && e.Manifest.Limits.CPUMillis < 5000,
		"the reference":     e.Manifest.Reference.Name == "parts",
		"the validators":    len(e.Manifest.Validators) == 1 && strings.Contains(warnings, "broken.c is left out") && strings.Contains(warnings, "The first is secret-2"),
		"the scores":        results["modules"].Report.Score == 100 && results["zero.c"].Report.Score == 40,
		"the messages":      failure.Cause.Error() == "The checker says: No sum." && failure.StaffNote.Text == "Secret.",
		"the skip":          results["other.ml"].Skipped != nil,
	} {
		if !holds {
			t.Errorf("%s: %s\n%+v\n%+v", what, warnings, e.Manifest, results)
		}
	}
}

func TestInteractiveProblems(t *testing.T) {
	e, results := verify(t, load("interactive"))
	if got := results["flood.c"].Report.Verdict; got != problem.OutputLimit {
		t.Errorf("a flood gets %s", got)
	}
	if got := results["never_flushes.c"].Report.Tests[0].Failure.Cause.Error(); !strings.Contains(got, "Flush") {
		t.Errorf("a deadlock is explained as %q", got)
	}
	task := apptest.Must(catalog.Open(e.Manifest, e.Tools()))
	program := apptest.Must(e.Tools().Compile(t.Context(), results["crash_at_the_end.c"].Program))
	defer program.Close()
	for range testenv.Count(40, 1000) {
		got := apptest.Must(program.Grade(t.Context(), task, grade.Options{})).Tests[0]
		switch {
		case got.Verdict != problem.WrongAnswer:
			t.Fatalf("a program that crashes once it is rejected gets %s, want WA: %+v", got.Verdict, got.Failure)
		case !strings.HasPrefix(got.Failure.Dialogue.Text, "> 1\n< higher\n> 1\n"):
			t.Fatalf("the dialogue is %q", got.Failure.Dialogue.Text)
		case got.Failure.Input.Text != "":
			t.Fatalf("the evidence shows the interactor's input: %q", got.Failure.Input.Text)
		}
	}
}

func exampleTree(name string) bundle.Tree {
	return apptest.Must(apptest.Must(bundle.FolderTree(judge.Examples(), "")).Choose(bundle.Choice{Package: name}))
}

func TestTheExampleProblemExplainsItsWrongSolutions(t *testing.T) {
	testenv.Slow(t)
	e, results := verify(t, exampleTree(judge.ExampleName))
	if len(e.Warnings) > 0 {
		t.Errorf("the import warns of %v", e.Warnings)
	} else if len(results) != 6 {
		t.Errorf("%d solutions were run, want 6", len(results))
	}
	explained := func(name string, m problem.Manifest) *report.Explanation {
		program := apptest.Must(e.Tools().Compile(t.Context(), results[name].Program))
		defer program.Close()
		failed, _ := results[name].Report.FirstFailure()
		return apptest.Must(explain.Explain(t.Context(), program, apptest.Must(catalog.Open(m, e.Tools())), failed.Number, failed.Verdict))
	}
	if got := explained("empty_stretch.c", e.Manifest).Counterexample; got.Input != "1\n-1\n" {
		t.Errorf("the counterexample is %q, want the single number -1", got.Input)
	} else if !got.Minimal {
		t.Error("the counterexample is not marked as minimal")
	}
	if got := explained("overflow.c", e.Manifest).Counterexample; len(strings.Fields(got.Input)) > 5 {
		t.Errorf("got %+v", got)
	}
	if got := explained("every_stretch.c", e.Manifest); got.Growth == nil {
		t.Errorf("no growth was measured for a slow program: %+v", got)
	} else if got.Counterexample.Verdict != problem.TimeLimit {
		t.Errorf("the slow program's counterexample has the verdict %s, want TLE", got.Counterexample.Verdict)
	}
	unshrunk := e.Manifest
	unshrunk.Validators = nil
	if got := explained("empty_stretch.c", unshrunk).Counterexample; !slices.Equal(strings.Fields(got.Input)[:1], []string{"1"}) {
		t.Errorf("with no validator, the counterexample is %q, want one of a single number", got.Input)
	} else if got.Minimal {
		t.Error("with no validator nothing is shrunk, yet the counterexample is marked as minimal")
	}
}

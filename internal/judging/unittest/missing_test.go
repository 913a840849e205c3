package unittest_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/judging/catalog"
	"judge/internal/judging/grade"
	"judge/internal/judging/importer"
	"judge/internal/judging/language"
	"judge/internal/judging/runner/runnertest"
)

// withoutFrameworks gives a Grader whose Python works, but not with the runner of any framework.
func withoutFrameworks(t *testing.T) *grade.Grader {
	file := filepath.Join(t.TempDir(), "languages.yaml")
	if err := os.WriteFile(file, []byte(`- {id: python, compile: "[ ! -d /source/.judge ] && cp -R /source/. out/"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	box := runnertest.Shared(t).Sandbox
	table := testenv.Must(language.NewTable(box, language.Config{File: file, CacheDir: t.TempDir()}))
	t.Cleanup(table.Close)
	return grade.New(box, table, 1)
}

func TestAMissingFrameworkRefusesAProblemAndFailsNoStudent(t *testing.T) {
	im, lacking := mustImport(t, "unittest", threeCases+withRight+plainRules), withoutFrameworks(t)
	tools := im.Tools()
	tools.Grader = func() (*grade.Grader, error) { return lacking, nil }
	_, err := importer.SetUnitTests(t.Context(), &im.Manifest, *im.Manifest.Lab.UnitTests, tools, im.Files)
	if refusal, _ := errors.AsType[message.Message](err); refusal.ID != "unit.framework-missing" {
		t.Errorf("setting the tests gives %v", err)
	}

	for framework, grader := range map[string]*grade.Grader{"unittest": lacking, "of-a-newer-judge": im.Grader} {
		im.Manifest.Lab.UnitTests.Framework = framework
		graded, err := grader.Grade(t.Context(), python(rightSign), testenv.Must(catalog.Open(im.Manifest, tools)), grade.Foreground, grade.Options{})
		if _, isMissing := errors.AsType[*language.MissingFrameworkError](err); !isMissing || errors.As(err, new(message.Message)) {
			t.Errorf("%s: a right solution gets %q and %v, want the judge's error", framework, graded.Verdict, err)
		}
	}
}

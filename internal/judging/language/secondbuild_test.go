package language_test

import (
	"strings"
	"testing"

	"judge/internal/judging/language"
	"judge/internal/judging/runner/runnertest"
)

func TestTryingASecondBuildFindsMissingSanitizers(t *testing.T) {
	runnertest.Shared(t, "c")
	for name, c := range map[string]struct{ keys, trouble string }{
		"as built in":      {"{}", ""},
		"no library":       {"{variables: {CHECKS: -lmissing-asan}}", "missing-asan"},
		"nothing is found": {"{variables: {CHECKS: -g}}", "is not found"},
	} {
		status, has := tableWith(t, "- {id: c, second_build: "+c.keys+"}", t.TempDir()).TrySecondBuild(t.Context(), "c")
		if !has || (status.Trouble == nil) != (c.trouble == "") || status.Trouble != nil && !strings.Contains(status.Trouble.Error(), c.trouble) {
			t.Errorf("%s: the trouble is %v, want %q", name, status.Trouble, c.trouble)
		}
	}
}

func TestBadKeysForFindingALineAreRefused(t *testing.T) {
	for keys, want := range map[string]string{
		"trace: {report: x}":                  "needs a group named error",
		"trace: {kinds: [{say: line.wrong}]}": `no text "line.wrong"`,
		"second_build: {self_test: ''}":       "needs checks and self_test",
	} {
		_, err := language.Listed(write(t, t.TempDir()+"/languages.yaml", "- {id: python, "+keys+"}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", keys, err, want)
		}
	}
}

package icpc_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/format/icpc"
)

func testdata(name string) string {
	return string(apptest.Must(os.ReadFile("testdata/" + name + ".txtar")))
}

func mustRead(t *testing.T, files *blob.Store, text string) icpc.Package {
	t.Helper()
	p, err := read(t, files, apptest.Package(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func together(warnings []message.Message) error {
	return errors.New(strings.Join(message.English.Texts(warnings), "\n"))
}

func TestFilesWhoseNamesTheFormatForbidsAreIgnored(t *testing.T) {
	for stray, text := range map[string]string{
		"1 copy.in":      "",
		"1 (2).in":       "-- data/secret/1 (2).ans --\n-- data/secret/1 (2).in --\n",
		"사본.in":          "-- data/secret/사본.in --\n",
		"old tests/1.in": "-- data/secret/old tests/1.in --\n",
		"2 link.in":      "-- data/secret/2 link.in --\n-> /nowhere\n",
		"sum copy.c":     "-- submissions/accepted/sum copy.c --\n",
		"check.c~":       "-- output_validator/check.c~ --\n",
	} {
		t.Run(stray, func(t *testing.T) {
			p := mustRead(t, blob.Temporary(t.TempDir()), testdata("ignorednames")+text)
			switch m := p.Manifest; {
			case len(m.Tests) != 1:
				t.Errorf("the tests are %+v, want one", m.Tests)
			case len(m.Examples) != 1:
				t.Errorf("the solutions are %+v, want one", m.Examples)
			case len(m.Checking.Checkers) != 0:
				t.Errorf("the checkers are %+v, want none", m.Checking.Checkers)
			}
			expectSaid(t, together(p.Warnings), stray)
		})
	}
}

func TestAWholeTestNamedInAnotherScriptIsKeptWithAWarning(t *testing.T) {
	p := mustRead(t, blob.Temporary(t.TempDir()), testdata("newgroups"))
	if len(p.Manifest.Tests) != 4 {
		t.Errorf("got %d tests", len(p.Manifest.Tests))
	}
	expectSaid(t, together(p.Warnings), "other judges ignore", "큰입력.in")
}

func TestLimitsThatAreNotEnforcedAreNamed(t *testing.T) {
	for _, key := range []string{"code", "compilation_time", "compilation_memory", "validation_output"} {
		p := mustRead(t, blob.Temporary(t.TempDir()), newest+"limits: {"+key+": 99}\n"+oneTest)
		expectSaid(t, together(p.Warnings), "limits."+key, "99")
	}
}

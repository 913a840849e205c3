package unittest_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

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
	"judge/internal/judging/unittest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

func fixture(framework string) string {
	return string(testenv.Must(os.ReadFile("testdata/" + framework + ".txtar")))
}

func importTree(t *testing.T, framework string, tree bundle.Tree) (*importer.Importer, error) {
	t.Helper()
	runner := runnertest.Shared(t)
	if err := runner.Grader.CheckFramework(t.Context(), framework); err != nil {
		testenv.Missing(t, err.Error())
	}
	im := &importer.Importer{Grader: runner.Grader, Languages: runner.Languages.Languages(), Files: blob.Temporary(t.TempDir()), Progress: func(importer.Step) {}}
	if err := im.Read(t.Context(), tree); err != nil {
		return im, err
	}
	return im, im.Calibrate(t.Context())
}

func mustImport(t *testing.T, framework, text string) *importer.Importer {
	t.Helper()
	im, err := importTree(t, framework, apptest.Package(text))
	if err != nil {
		t.Fatal(err)
	}
	return im
}

func caseNames(m problem.Manifest) string {
	var names []string
	for _, test := range m.Tests {
		names = append(names, test.Name)
	}
	return strings.Join(names, "|")
}

// gradeFor gives a report, and all that its student is shown.
func gradeFor(t *testing.T, im *importer.Importer, code program.Code) (graded report.Report, shown string) {
	t.Helper()
	task := testenv.Must(catalog.Open(im.Manifest, im.Tools()))
	compiled := testenv.Must(im.Grader.CompileSolution(t.Context(), code, task.Suite().Harness, grade.Foreground))
	defer compiled.Close()
	graded = testenv.Must(compiled.Grade(t.Context(), task, grade.Options{}))
	var out strings.Builder
	if failed, ok := graded.FirstFailure(); ok {
		if found := testenv.Must(explain.Explain(t.Context(), compiled, task, failed.Number, failed.Verdict)); found != nil && found.Location != nil {
			fmt.Fprintf(&out, "line %d of %s\n", found.Location.Line, found.Location.File)
		} else if found != nil && found.Diagnosis != nil {
			fmt.Fprintf(&out, "mistake %s\n", found.Diagnosis.ID)
		}
	}
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(graded.ForStudent().Public(message.English, nil)); err != nil {
		t.Fatal(err)
	}
	return graded, out.String()
}

func marks(r report.Report) (letters string) {
	for _, test := range r.Tests {
		letters += strings.Replace(string(test.Verdict[:1]), "A", ".", 1)
	}
	return cmp.Or(letters, string(r.Verdict))
}

func requireWords(t *testing.T, text, words string) {
	t.Helper()
	for word := range strings.SplitSeq(words, "|") {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in:\n%s", word, text)
		}
	}
}

// The first lines of testdata/unittest.txtar say what a fixture holds.
func TestEachFrameworkGradesCaseByCase(t *testing.T) {
	for _, framework := range unittest.Frameworks() {
		t.Run(framework.ID, func(t *testing.T) {
			text := fixture(framework.ID)
			want := strings.Split(strings.TrimSpace(string(txtar.Parse([]byte(text)).Files[0].Data)), "\n")
			// Only the soak has the time for every framework and every solution.
			lines := testenv.Count(map[string]int{"unittest": len(want), "pytest": 4, "junit5": 2}[framework.ID], len(want))
			if want = want[:lines]; lines == 0 {
				testenv.Soak(t)
			}
			im := mustImport(t, framework.ID, text)
			if got := "cases: " + caseNames(im.Manifest); got != want[0] {
				t.Fatalf("got %s\nwant %s\n%v", got, want[0], im.Warnings)
			}
			requireWords(t, fmt.Sprint(im.Warnings), strings.TrimPrefix(want[1], "warned: "))
			for _, line := range want[2:] {
				fields := append(strings.SplitN(line, " ", 3), "")
				t.Run(fields[0], func(t *testing.T) {
					example := im.Manifest.Examples[slices.IndexFunc(im.Manifest.Examples, func(e problem.Example) bool { return e.Name == fields[0] })]
					graded, shown := gradeFor(t, im, example.In(im.Files))
					if marks(graded) != fields[1] {
						t.Errorf("the verdicts are %s, want %s:\n%s", marks(graded), fields[1], shown)
					}
					if strings.Contains(shown, "SECRET") || strings.Contains(shown, "7919") {
						t.Errorf("a hidden case is shown:\n%s", shown)
					}
					requireWords(t, shown, fields[2])
				})
			}
		})
	}
}

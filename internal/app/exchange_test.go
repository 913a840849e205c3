package app_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/judging/importer"
	"judge/internal/judging/statement"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const (
	statedLimit = "-- problem.yaml --\nname: Echo\nlimits: {time_limit: 1, code: 1}\n"
	echoTests   = "-- data/secret/1.in --\n1\n-- data/secret/1.ans --\n1\n"
)

func exportOf(t *testing.T, judge *apptest.Judge, id string, format icpc.Format) (*zip.Reader, bundle.Tree) {
	var written bytes.Buffer
	if err := apptest.Must(judge.Packages.Export(t.Context(), access.Operator, id, format)).Write(&written); err != nil {
		t.Fatal(err)
	}
	zipped := bytes.NewReader(written.Bytes())
	return apptest.Must(zip.NewReader(zipped, zipped.Size())), apptest.Must(bundle.ZipTree(zipped, zipped.Size(), ""))
}

func TestAPackagesCodeLimitAndFeedbackOutliveSettingsAndAnExport(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}).Work(), t.Context()
	long := programInC("/*" + strings.Repeat("x", 1024) + "*/")
	imported := apptest.Must(judge.ImportText(statedLimit + echoTests + "-- submissions/wrong_answer/long.c --\n" + string(long.Main().Content)))
	if said := fmt.Sprint(imported.Warnings); !strings.Contains(said, "nobody could submit them: wrong_answer/long.c") {
		t.Errorf("the warnings are %s", said)
	}
	settings := authoring.Settings{Limits: problem.Limits{CPUMillis: 3000, MemoryMiB: 64, OutputMiB: 1}, Feedback: problem.VerdictOnly}
	if err := judge.Authoring.SaveSettings(ctx, access.Operator, imported.ID, 0, settings); err != nil {
		t.Fatal(err)
	}
	teacher := judge.User("instructor", store.Instructor)
	for _, format := range []icpc.Format{icpc.Legacy, icpc.Newest} {
		_, tree := exportOf(t, judge, imported.ID, format)
		id := apptest.Must(judge.Packages.Import(ctx, access.Operator, tree, authoring.NewProblem{}, func(importer.Step) {})).ID
		if p := apptest.Must(judge.Problems.Find(ctx, access.Operator, id)); p.Feedback != problem.VerdictOnly || p.Limits.CPUMillis != 3000 {
			t.Errorf("through %s it has the feedback %s and the limits %+v", format, p.Feedback, p.Limits)
		}
		if _, err := judge.Submissions.Submit(ctx, teacher.Actor, id, "", long); err == nil || !strings.Contains(err.Error(), "1 KiB") {
			t.Errorf("through %s, a long source gives %v", format, err)
		}
	}
}

func TestAnImportWarnsOfAStatementThatCannotBeRendered(t *testing.T) {
	judge := apptest.Start(t, app.Config{}).Work()
	text := problem.StatementText{Language: "en", Format: problem.Markdown, Source: strings.Repeat("<b>", 600) + "\n"}
	imported := apptest.Must(judge.ImportText(statedLimit + echoTests + "-- problem_statement/problem.md --\n" + text.Source))
	if said, cause := fmt.Sprint(imported.Warnings), statement.Check(text); cause == nil || !strings.Contains(said, cause.Error()) {
		t.Errorf("the warnings lack %v: %s", cause, said)
	}
}

func TestALegacyExportHasTheStatementInLaTeX(t *testing.T) {
	testenv.Tool(t, statement.Converter)
	judge := apptest.Start(t, app.Config{}).Work()
	const latex = "\\problemname{Echo}\n% A remark.\nSay it {\\bf again}.\n"
	id := apptest.Must(judge.ImportText(statedLimit + echoTests + "-- problem_statement/problem.en.tex --\n" + latex +
		"-- problem_statement/problem.ko.md --\n## 입력\n\n- 100% $n$\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n")).ID
	files, _ := exportOf(t, judge, id, icpc.Legacy)
	if got := string(apptest.Must(fs.ReadFile(files, id+"/problem_statement/problem.en.tex"))); got != latex {
		t.Errorf("the author's LaTeX became %q", got)
	}
	converted := strings.Join(strings.Fields(string(apptest.Must(fs.ReadFile(files, id+"/problem_statement/problem.ko.tex")))), " ")
	if want := `\problemname{Echo} \section*{입력} \begin{itemize} \item 100\% \(n\) \end{itemize} \begin{tabular}{lr} \hline a & b \\ \hline 1 & 2 \\`; !strings.HasPrefix(converted, want) {
		t.Errorf("the Markdown became %s", converted)
	}
}

func TestEachTestKeepsItsGroupsValidatorArguments(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}).Work(), t.Context()
	const validator = "#include <stdio.h>\nint main(int count, char **args) { return count < 2 || getchar() == args[1][0] ? 42 : 43; }\n"
	text := statedLimit + "-- input_validators/v.c --\n" + validator
	for _, group := range []string{"1", "2"} {
		text += fmt.Sprintf("-- data/secret/%[1]s/a.in --\n%[1]s\n-- data/secret/%[1]s/a.ans --\n-- data/secret/%[1]s/testdata.yaml --\ninput_validator_flags: '%[1]s'\n", group)
	}
	id := apptest.Must(judge.ImportText(text)).ID
	if err := judge.Authoring.SaveProgram(ctx, access.Operator, id, authoring.NewProgram{Role: authoring.Validator, Source: programInC("return 42;")}); err != nil {
		t.Errorf("adding a validator gives %v", err)
	}
}

func TestTheBuiltInProblemsExportHasWhatOtherJudgesNeed(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}).Work(), t.Context()
	files, _ := exportOf(t, judge, "expansion", icpc.Newest)
	if right := apptest.Must(fs.Glob(files, "expansion/submissions/accepted/*")); len(right) == 0 || slices.ContainsFunc(right, func(name string) bool { return strings.HasSuffix(name, ".js") }) {
		t.Errorf("the right solutions are %v", right)
	}
	if config := string(apptest.Must(fs.ReadFile(files, "expansion/problem.yaml"))); !strings.Contains(config, "ko: 확장 게임") {
		t.Errorf("problem.yaml is\n%s", config)
	}
	id := apptest.Must(judge.Authoring.CreateProblem(ctx, access.Operator, authoring.NewProblem{Name: "Boards"}))
	validator := program.SingleFile("validate.c", "", apptest.Must(fs.ReadFile(files, "expansion/input_validators/validate.c")))
	if err := judge.Authoring.SaveProgram(ctx, access.Operator, id, authoring.NewProgram{Role: authoring.Validator, Source: validator}); err != nil {
		t.Fatal(err)
	}
	for board, valid := range map[string]bool{
		"2 2 2/1 1000000000/1./#2/": true, "1 1 1/1000000001/1/": false, "1 1 1/01/1/": false, "1 2 2/1 1/1./": false,
		"1 2 1/1/12/": false, "1 2 1/1/1/": false, "1 1 1/1/1//": false, "1 1 1 /1/1/": false,
	} {
		_, err := judge.Authoring.AddTest(ctx, access.Operator, id, authoring.NewTest{}, bundle.TextUpload("", strings.ReplaceAll(board, "/", "\n")), new(bundle.TextUpload("", "1")))
		if (err == nil) != valid {
			t.Errorf("%s gives %v", board, err)
		}
	}
}

package icpc_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/judging/catalog"
	"judge/internal/judging/language"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const (
	oneTest = "-- data/secret/1.in --\n1\n-- data/secret/1.ans --\n1\n"
	newest  = "-- problem.yaml --\nproblem_format_version: 2025-09\n"

	legacyScored = `-- p/problem.yaml --
type: scoring
validation: custom
validator_flags: strict
limits: {memory: 300, time_multiplier: 3}
-- p/.timelimit --
1.5
-- p/problem_statement/problem.sv.tex --
\problemname{Två \emph{tal}} \includegraphics{figure}
% \includegraphics{solution}
-- p/problem_statement/figure.png --
-- p/problem_statement/solution.png --
-- p/output_validators/check/check.cc --
int main() {}
-- p/output_validators/check/check.h --
-- p/input_format_validators/valid.py --
-- p/data/testdata.yaml --
on_reject: continue
grader_flags: ignore_sample
-- p/data/secret/testdata.yaml --
grader_flags: no_errors accept_if_any_accepted
-- p/data/secret/a/testdata.yaml --
on_reject: break
accept_score: "30"
grader_flags: min
input_validator_flags: n=1
-- p/data/secret/b/testdata.yaml --
accept_score: 35
output_validator_flags: loose
-- p/data/sample/1.in --
-- p/data/sample/1.ans --
-- p/data/secret/a/10.in --
ten
-- p/data/secret/a/10.ans --
-- p/data/secret/a/2.in --
-- p/data/secret/a/2.ans --
-- p/data/secret/a/-old.in --
-- p/data/secret/b/1.in --
-> ../a/10.in
-- p/data/secret/b/1.ans --
-> ../a/10.ans
-- p/data/secret/b/deep/1.in --
-- p/data/secret/b/deep/1.ans --
-- p/submissions/runtime_error/old.py --
print "x"
-- p/submissions/accepted/two/util.py --
-- p/submissions/accepted/two/main.py --
"""
print it back
"""
x = 1  # task: print two numbers
`
	newScored = newest + `type: [scoring, interactive]
name: {ko: 둘, en: Two}
constants: {most: 7}
limits: {time_limit: 0.5}
-- statement/problem.en.md --
At most {{most}}. ![](a.svg)
-- statement/a.svg --
-- attachments/tool.py --
-- output_validator/build --
-- data/sample/1.interaction --
< 1
-- data/secret/a/test_group.yaml --
max_score: 20
-- data/secret/a/1.in --
-- data/secret/b/test_group.yaml --
score_aggregation: sum
require_pass: secret/a
-- data/secret/b/1.in --
-- data/secret/b/1.yaml --
output_validator_args: ["{{most}}"]
-- data/secret/b/more/2.in --
-- submissions/submissions.yaml --
odd/{x,y}.*: {score: [20, 60], permitted: [AC, RTE]}
-- submissions/odd/x.c --
`
)

func read(t *testing.T, files *blob.Store, tree bundle.Tree) (icpc.Package, error) {
	p, err := icpc.Read(t.Context(), tree, icpc.Options{Store: files.Copy, Languages: apptest.Must(language.Listed(""))})
	catalog.Rescore(&p.Manifest)
	return p, err
}

func TestWhatWouldAlterVerdictsIsRefusedByName(t *testing.T) {
	for text, want := range map[string]string{
		"-- notes.txt --\n":                                                   "no problem package",
		"-- a/problem.yaml --\n-- b/problem.yaml --\n":                        "2 packages (a, b)",
		"-- problem.yaml --\n":                                                "no tests",
		"-- problem.yaml --\nlimits: [\n" + oneTest:                           "problem.yaml, line 1",
		"-- problem.yaml --\nproblem_format_version: 2031-01\n" + oneTest:     "2031-01",
		"-- problem.yaml --\nlimits: {memory: 99999}\n" + oneTest:             "memory is 99999",
		"-- problem.yaml --\nlimits: {time_limit: .nan}\n" + oneTest:          "time_limit is NaN",
		"-- problem.yaml --\nvalidation: custom\n" + oneTest:                  "declares a custom output validator",
		"-- problem.yaml --\nvalidator_flags: fuzzy\n" + oneTest:              "no flag “fuzzy”",
		newest + "type: multi-pass\n" + oneTest:                               "multi-pass",
		newest + "type: submit-answer\n" + oneTest:                            "submit-answer",
		oneTest + "-- data/testdata.yaml --\ngrading: custom\n":               "custom graders",
		oneTest + "-- data/secret/1.yaml --\nargs: [x]\n":                     "arguments",
		oneTest + "-- data/secret/1.files/a --\n":                             "give a program files",
		oneTest + "-- data/secret/2.in --\n":                                  "2.in has no .ans",
		oneTest + "-- data/secret/2.in --\n-> /etc/hostname\n":                "leaves the package",
		oneTest + "-- data/secret/2.in --\n-> ../../../outside\n":             "leaves the package",
		oneTest + "-- data/secret/2.in --\n-> 2.in\n":                         "leads nowhere",
		oneTest + "-- data/secret/loop --\n-> ..\n":                           "leads nowhere",
		"-- p/problem.yaml --\n-- q/1.in --\n-- p/data/secret --\n-> ../../q": "leaves the package",
	} {
		_, err := read(t, blob.Temporary(t.TempDir()), apptest.Package(text))
		if !errors.As(err, new(message.Message)) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v for:\n%s", want, err, text)
		}
	}
}

func TestWhatLeavesVerdictsTrueIsAWarning(t *testing.T) {
	p := apptest.Must(read(t, blob.Temporary(t.TempDir()), apptest.Package("-- problem.yaml --\n\uFEFFlicense: mine\r\ncolour: red\r\nlimits: {timelimit: 9}\r\n"+oneTest+
		"-- data/secret/3.in --\n-- data/secret/3.ans --\n\uFEFF1\n"+
		"-- input_validators/a.ctd --\n-- output_validators/a.c --\n-- submissions/fast/a.c --\n-- submissions/accepted/a.exe --\n\x00\x01\n"+
		"-- data/secret/2.ans --\n-- tools --\n-> ../tools\n")))
	var got []string
	for _, warning := range p.Warnings {
		got = append(got, strings.TrimPrefix(warning.ID, "package."))
	}
	if want := "unknown-keys unknown-license unknown-keys links-skipped unused-checker grammar-validator stray-tests byte-order-marks unknown-folders binary no-statement"; strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}

func TestLegacyPackage(t *testing.T) {
	p := apptest.Must(read(t, blob.Temporary(t.TempDir()), apptest.Package(legacyScored)))
	m := p.Manifest
	var names []string
	for _, test := range m.Tests {
		names = append(names, test.Name)
	}
	for what, holds := range map[string]bool{
		"order":     strings.Join(names, " ") == "sample-1 secret-a-10 secret-a-2 secret-b-1 secret-b-deep-1",
		"names":     p.Name == "p" && p.Title == "Två tal",
		"limits":    m.Limits == problem.Limits{CPUMillis: 1500, MemoryMiB: 300, OutputMiB: 8, Flat: true} && p.TimeMultiplier == 3,
		"link":      m.Tests[3].Input == blob.Sum([]byte("ten\n")),
		"flags":     slices.Equal(m.Checking.Args, []string{"strict"}) && slices.Equal(m.Tests[4].CheckerArgs, []string{"strict", "loose"}),
		"validator": slices.Equal(m.Tests[1].ValidatorArgs.For("valid.py"), []string{"n=1"}) && m.Validators[0].Args == nil,
		"scoring":   m.Scoring.Max == 100 && slices.Contains(m.Groups, problem.Group{Name: "secret/a", Points: 30}),
		"pictures":  len(p.Statement.Files) == 1 && p.Statement.Files[0].Path == "figure.png",
		"entry":     m.Examples[0].Files[0].Path == "main.py" && m.Checking.Checkers[0].Files[0].Path == "check.cc",
		"python 2":  m.Examples[0].Language == "" && m.Examples[1].Language == program.Python2 && m.Examples[1].Expected.String() == "RE",
	} {
		if !holds {
			t.Errorf("%s is wrong in %+v", what, p)
		}
	}
}

func TestNewestPackage(t *testing.T) {
	p := apptest.Must(read(t, blob.Temporary(t.TempDir()), apptest.Package(newScored)))
	m, last := p.Manifest, p.Manifest.Scoring.Rules[4]
	for what, holds := range map[string]bool{
		"title":       p.Title == "Two" && strings.HasPrefix(p.Statement.Texts[0].Source, "At most 7."),
		"interactive": m.Checking.Interactive && m.Checking.Checkers[0].Language == program.ScriptLanguage && len(p.Statement.Dialogues) == 1,
		"groups":      m.Tests[2].Group == "secret/b" && last.Max == 80 && last.Shared && slices.Equal(last.Requires, []string{"secret/a"}),
		"arguments":   slices.Equal(m.Tests[1].CheckerArgs, []string{"7"}),
		"expectation": m.Examples[0].Expected.String() == "AC|RE" && slices.Equal(m.Examples[0].Expected.Points, []float64{20, 60}),
	} {
		if !holds {
			t.Errorf("%s is wrong in %+v", what, p)
		}
	}
}

func TestAnExportReadsBackTheSame(t *testing.T) {
	plain := "-- data/sample/1.in --\n-- data/sample/1.ans --\n-- data/sample/1.out --\n" + oneTest + "-- data/secret/2.in --\n2\r\n-- data/secret/2.ans --\n"
	for name, text := range map[string]string{"legacy": legacyScored, "newest": newScored, "plain groups": newest + "name: P\nlimits: {time_limit: 2}\n" + plain} {
		files := blob.Temporary(t.TempDir())
		before := apptest.Must(read(t, files, apptest.Package(text)))
		if m := &before.Manifest; m.Scoring == nil {
			m.Limits.Flat, m.Groups = false, []problem.Group{{Name: "Small / easy", Points: 2.5}, {Name: "Large", Points: 5}}
			slices.Reverse(m.Tests)
			m.Tests[0].Group, m.Tests[1].Group, m.Tests[2].Group, m.Tests[0].Name = "Large", "Small / easy", "Large", "큰 입력"
		}
		after := apptest.Must(read(t, files, treeOf(zipOf(t, apptest.Must(pack(files, before, ""))))))
		if s := after.Manifest.Scoring; s != nil && s.Counted {
			s.Rules[0].Max = before.Manifest.Scoring.Rules[0].Max
		}
		if !reflect.DeepEqual(after.Manifest, before.Manifest) {
			t.Errorf("%s:\n%+v\n%+v\nbecame\n%+v\n%+v", name, before.Manifest, before.Manifest.Scoring, after.Manifest, after.Manifest.Scoring)
		}
		if !reflect.DeepEqual(after.Statement, before.Statement) {
			t.Errorf("%s: the statement\n%+v\nbecame\n%+v", name, before.Statement, after.Statement)
		}
		if after.Title != before.Title {
			t.Errorf("%s: the title %q became %q", name, before.Title, after.Title)
		}
	}
}

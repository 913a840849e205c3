package icpc_test

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func pack(files *blob.Store, p icpc.Package, format icpc.Format) (icpc.Archive, error) {
	return icpc.Pack(icpc.Export{
		ID: "week-3_sum", Title: p.Title, Manifest: p.Manifest, Statement: p.Statement, Format: format,
		Open:    func(hash blob.Hash) (io.ReadCloser, error) { return files.Open(hash) },
		ToLaTeX: func(markdown string) (string, message.Message) { return "Converted: " + markdown, message.Message{} },
	})
}

func zipOf(t *testing.T, archive icpc.Archive) *bytes.Reader {
	var written bytes.Buffer
	if err := archive.Write(&written); err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(written.Bytes())
}

func treeOf(zipped *bytes.Reader) bundle.Tree {
	return apptest.Must(bundle.ZipTree(zipped, zipped.Size(), ""))
}

// exported gives the files of a package's export, by their paths beneath its short name.
func exported(t *testing.T, text string, format icpc.Format, edit func(*icpc.Package)) map[string]string {
	t.Helper()
	files := blob.Temporary(t.TempDir())
	p := mustRead(t, files, text)
	if p.Manifest.Limits.CPUMillis = 1000; edit != nil {
		edit(&p)
	}
	archive, err := pack(files, p, format)
	if err != nil {
		t.Fatal(err)
	}
	zipped, contents := zipOf(t, archive), map[string]string{}
	reader := apptest.Must(zip.NewReader(zipped, zipped.Size()))
	for _, file := range reader.File {
		if !regexp.MustCompile(`^week3sum(/\w[\w.-]*)+$|^week3sum/\.timelimit$`).MatchString(file.Name) {
			t.Errorf("other judges would ignore or refuse %s", file.Name)
		}
		contents[strings.TrimPrefix(file.Name, "week3sum/")] = string(apptest.Must(fs.ReadFile(reader, file.Name)))
	}
	return contents
}

func TestAnExportSaysEachThingWhereItsFormatLooks(t *testing.T) {
	plainGroups := func(p *icpc.Package) {
		m := &p.Manifest
		m.Scoring, m.Groups = nil, []problem.Group{{Name: "쉬움", Points: 2.5}, {Name: "Large", Points: 5}}
		m.Tests[0].Group, m.Tests[1].Group, m.Tests[2].Group = "쉬움", "쉬움", "Large"
		m.Validators, m.Examples[0].Language = nil, program.PyPy
	}
	for name, c := range map[string]struct {
		text   string
		format icpc.Format
		edit   func(*icpc.Package)
		// want has, by path, a text that the file must hold. never is a pattern for a path and its content.
		want  map[string]string
		never string
	}{
		"legacy groups": {testdata("legacygroups"), "", nil, map[string]string{
			"data/secret/g1/testdata.yaml":     "input_validator_flags: 0 10\noutput_validator_flags: float_tolerance 1e-4\n",
			"data/secret/g2/testdata.yaml":     "input_validator_flags: 100 1000\noutput_validator_flags: float_tolerance 1e-6\n",
			"problem_statement/problem.en.tex": "\\problemname{Sum}\nAdd.\n",
		}, `^data/.*\d\.yaml|^\S+\.md`},
		"legacy groups in the newest format": {testdata("legacygroups"), icpc.Newest, nil, map[string]string{
			"data/secret/g1/test_group.yaml": "max_score: 40\nscore_aggregation: pass-fail\n",
			"data/secret/g2/test_group.yaml": `output_validator_args: [float_tolerance, "1e-6"]`,
		}, `^\S*testdata.yaml`},
		"new groups": {testdata("newgroups"), "", nil, map[string]string{
			"data/secret/g1/test_group.yaml": `input_validator_args: ["0", "10"]`,
			"data/secret/g2/test_group.yaml": `input_validator_args: ["100", "1000"]`,
			"data/secret/g2/4-secret-g2.in":  "300 2",
			"problem.yaml":                   "name:\n    en: Sum\n    ko: 합\n",
		}, `^data/.*\d\.yaml`},
		"new groups in the legacy format": {testdata("newgroups"), icpc.Legacy, nil, map[string]string{
			"data/secret/g1/testdata.yaml":     "on_reject: break\ngrader_flags: first_error min\naccept_score: 40\n",
			"data/secret/testdata.yaml":        "always_accept sum",
			"data/testdata.yaml":               "ignore_sample",
			"problem_statement/problem.ko.tex": "\\problemname{합}\n\nConverted: 더하시오.",
		}, `^\S*test_group.yaml`},
		"fractions, PyPy and no validator": {testdata("legacygroups"), icpc.Newest, plainGroups, map[string]string{
			"data/secret/01-x/test_group.yaml":     "max_score: 5\n",
			"data/secret/02-Large/test_group.yaml": "max_score: 10\n",
			"input_validators/is_text.py":          "42",
		}, `^submissions/submissions.yaml(?s:.*)pypy`},
		"one test's arguments in the legacy format": {newest + oneTest + "-- data/secret/1.yaml --\noutput_validator_args: [case_sensitive]\n", icpc.Legacy, nil, map[string]string{
			"data/secret/1-secret-1-part/testdata.yaml": "output_validator_flags: case_sensitive",
		}, `^data/.*\d\.yaml`},
	} {
		t.Run(name, func(t *testing.T) {
			contents := exported(t, c.text, c.format, c.edit)
			for path, want := range c.want {
				if !strings.Contains(contents[path], want) {
					t.Errorf("%s lacks %q: %q\nThe files are %v", path, want, contents[path], slices.Sorted(maps.Keys(contents)))
				}
			}
			for path, content := range contents {
				if regexp.MustCompile(c.never).MatchString(path + "\n" + content) {
					t.Errorf("%s should not be so:\n%s", path, content)
				}
			}
		})
	}
}

func TestAFormatThatWouldGradeDifferentlyIsRefused(t *testing.T) {
	const legacy = "-- problem.yaml --\n"
	for want, c := range map[string]struct {
		text   string
		format icpc.Format
	}{
		"no format “polygon”":  {legacy, "polygon"},
		"several checkers":     {legacy + "validation: custom\n-- output_validators/a.c --\n-- output_validators/b.c --\n", icpc.Newest},
		"is scored":            {legacy + "type: scoring\n-- data/testdata.yaml --\ngrader_flags: max\n", icpc.Newest},
		"has a space":          {newest + "-- output_validator/a.c --\n-- data/secret/1.yaml --\noutput_validator_args: [a b]\n", icpc.Legacy},
		"checker gives scores": {newest + "type: scoring\n-- output_validator/a.c --\n\"score.txt\"\n", icpc.Legacy},
	} {
		files := blob.Temporary(t.TempDir())
		_, err := pack(files, mustRead(t, files, c.text+oneTest), c.format)
		expectSaid(t, err, want)
	}
}

func TestNamesThatMeanSomethingToAReaderSurviveAnExport(t *testing.T) {
	for _, name := range []string{"big.files", "큰 것.files", "readme_check", "README", "readme.v2", "__main__"} {
		for _, format := range []icpc.Format{icpc.Newest, icpc.Legacy} {
			files := blob.Temporary(t.TempDir())
			p := mustRead(t, files, newest+"limits: {time_limit: 1}\n"+oneTest+"-- input_validators/a.py --\n-- input_validators/README.rst --\n-- output_validator/a.py --\n")
			m := &p.Manifest
			m.Groups, m.Tests[0].Group = []problem.Group{{Name: name, Points: 5}}, name
			for _, program := range []*program.Program{&m.Validators[0].Program, &m.Checking.Checkers[0]} {
				program.Name, program.Files[0].Path = name+".py", name+".py"
			}
			back, err := read(t, files, treeOf(zipOf(t, apptest.Must(pack(files, p, format)))))
			got := back.Manifest
			switch {
			case err != nil:
				t.Errorf("%s in %s cannot be read back: %v", name, format, err)
			case got.Tests[0].Group != name:
				t.Errorf("%s in %s comes back with the groups %v", name, format, got.Groups)
			case len(got.Validators) != 1 || got.Validators[0].Name != name+".py":
				t.Errorf("%s in %s comes back with the validators %v", name, format, got.Validators)
			case len(got.Checking.Checkers) != 1:
				t.Errorf("%s in %s comes back with the checkers %v", name, format, got.Checking.Checkers)
			}
		}
	}
}

func TestAnExportWarnsOfTheTestsThatItRepeats(t *testing.T) {
	const text = newest + `type: scoring
-- data/secret/a/test_group.yaml --
max_score: 20
-- data/secret/a/1.in --
-- data/secret/a/1.ans --
-- data/secret/b/test_group.yaml --
max_score: 80
require_pass: secret/a
-- data/secret/b/1.in --
-- data/secret/b/1.ans --
`
	files := blob.Temporary(t.TempDir())
	for format, want := range map[icpc.Format]bool{icpc.Legacy: true, icpc.Newest: false} {
		said := strings.Join(message.English.Texts(apptest.Must(pack(files, mustRead(t, files, text), format)).Warnings), "\n")
		if strings.Contains(said, "“secret/b” requires") != want {
			t.Errorf("the warnings in %s are %q", format, said)
		}
	}
}

package icpc_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/judging/language"
	"judge/internal/value/problem"
)

const withSolutions = `-- problem.yaml --
name: Echo
limits: {time_limit: 1}
-- data/secret/1.in --
1
-- data/secret/1.ans --
1
-- submissions/accepted/right.c --
right
-- submissions/wrong_answer/zero.c --
wrong
-- submissions/wrong_answer/other.c --
other
-- judge.yaml --
mistakes:
  - id: extra-output
    solution: wrong_answer/zero.c
    name: "<b>Zero</b>"
    hint: |
      첫 줄: {{n}}
        and an indented one
`

func readInto(t *testing.T, files *blob.Store, tree bundle.Tree) (icpc.Package, error) {
	store := func(content io.Reader) (blob.Hash, error) { return files.Put(apptest.Must(io.ReadAll(content))) }
	return icpc.Read(t.Context(), tree, icpc.Options{Store: store, Languages: apptest.Must(language.Listed(""))})
}

func TestMistakesSurviveExportAndImport(t *testing.T) {
	files := blob.Temporary(t.TempDir())
	first := apptest.Must(readInto(t, files, apptest.Package(withSolutions)))
	want := problem.NamedMistake{ID: "extra-output", Name: "<b>Zero</b>", Hint: "첫 줄: {{n}}\n  and an indented one"}
	// The formats forbid this name, so the solution is written under another.
	first.Manifest.Examples[2].Name = "a b.c"
	for _, format := range []icpc.Format{icpc.Legacy, icpc.Newest} {
		var zipped bytes.Buffer
		open := func(hash blob.Hash) (io.ReadCloser, error) { return files.Open(hash) }
		toLaTeX := func(text string) (string, message.Message) { return text, message.Message{} }
		if err := apptest.Must(icpc.Pack(icpc.Export{ID: "echo", Format: format, Manifest: first.Manifest, Open: open, ToLaTeX: toLaTeX})).Write(&zipped); err != nil {
			t.Fatal(err)
		}
		tree := apptest.Must(bundle.ZipTree(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()), ""))
		named := apptest.Must(readInto(t, files, tree)).Manifest.NamedExamples()
		if len(named) != 1 || named[0].Mistake != want || named[0].Path() != "wrong_answer/a b.c" {
			t.Errorf("in the format %s, the mistakes came back as %+v", format, named)
		}
	}
}

func TestAFaultyMistakeIsRefusedWithItsLine(t *testing.T) {
	for entry, want := range map[string]string{
		"id: b|solution: wrong_answer/gone.c|name: B|hint: H":                             "line 9 (mistakes.solution): There is no solution wrong_answer/gone.c",
		"id: b|solution: accepted/right.c|name: B|hint: H":                                "line 9 (mistakes.solution): accepted/right.c is an accepted",
		"id: b|solution: submissions/wrong_answer/zero.c|name: B|hint: H":                 "already stands for the mistake extra-output",
		"name: B|id: extra-output|solution: wrong_answer/other.c|hint: H":                 "line 9 (mistakes.id): The mistake on line 2",
		"id: a/b|solution: wrong_answer/other.c|name: B|hint: H":                          "line 8 (mistakes.id): An id starts",
		"id: b|solution: wrong_answer/other.c|name: B":                                    "line 8 (mistakes.hint): This mistake has no hint",
		"id: b|solution: wrong_answer/other.c|name: B|hnit: H":                            "line 11 (mistakes.hnit): A mistake has only",
		"id: b|solution: wrong_answer/other.c|name: [B]|hint: H":                          "line 10 (mistakes.name)",
		"id: b|solution: wrong_answer/other.c|name: B|hint: " + strings.Repeat("h", 1001): "line 11 (mistakes.hint): Write from 1 to 1000",
		"just words": "line 8 (mistakes)",
		"~":          "line 8 (mistakes.id)",
	} {
		_, err := readInto(t, blob.Temporary(t.TempDir()), apptest.Package(withSolutions+"  - "+strings.ReplaceAll(entry, "|", "\n    ")+"\n"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.70s: got %v, want %q", entry, err, want)
		}
	}
}

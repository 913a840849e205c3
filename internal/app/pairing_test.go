package app_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
)

// testDrafter previews uploads for a new problem, which has no reference solution.
func testDrafter(t *testing.T) func(...bundle.Upload) (authoring.TestPreview, error) {
	judge := apptest.Start(t, app.Config{})
	id := apptest.Must(judge.Authoring.CreateProblem(t.Context(), access.Operator, authoring.NewProblem{Name: "Sum"}))
	return func(uploads ...bundle.Upload) (authoring.TestPreview, error) {
		return judge.Authoring.PreviewUploads(t.Context(), access.Operator, id, uploads)
	}
}

func zippedUpload(name string, namesAndContents ...string) bundle.Upload {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for pair := range slices.Chunk(namesAndContents, 2) {
		apptest.Must(io.WriteString(apptest.Must(writer.Create(pair[0])), pair[1]))
	}
	writer.Close()
	return bundle.TextUpload(name, archive.String())
}

// draftedPairs gives each test as INPUT=ANSWER, or the id of its refusal.
func draftedPairs(draft authoring.TestPreview) (pairs []string) {
	for _, test := range draft.Tests {
		if test.Refusal.IsZero() {
			pairs = append(pairs, strings.TrimSpace(test.Input.Text)+"="+strings.TrimSpace(test.Answer.Text))
		} else {
			pairs = append(pairs, test.Refusal.ID)
		}
	}
	return pairs
}

func TestTestsAsOtherJudgesLayThemOut(t *testing.T) {
	draft := testDrafter(t)
	for _, pattern := range []string{"loose/*", "atcoder.zip", "hackerrank.zip", "hydro-txt.zip", "intxt.zip", "polygon.zip", "sol.zip"} {
		var uploads []bundle.Upload
		for _, name := range apptest.Must(filepath.Glob("testdata/test-layouts/" + pattern)) {
			uploads = append(uploads, bundle.TextUpload(filepath.Base(name), string(apptest.Must(os.ReadFile(name)))))
		}
		if got, err := draft(uploads...); !slices.Equal(draftedPairs(got), []string{"1 5=6", "2 5=7"}) {
			t.Errorf("%s gave %q, %v", pattern, draftedPairs(got), err)
		}
	}
}

func TestInputsAndAnswersInTwoZipsArePaired(t *testing.T) {
	got, err := testDrafter(t)(zippedUpload("outputs.zip", "1.txt", "6", "2.txt", "7"), zippedUpload("inputs.zip", "1.txt", "1 5", "2.txt", "2 5"))
	if !slices.Equal(draftedPairs(got), []string{"1 5=6", "2 5=7"}) {
		t.Errorf("got %q, %v", draftedPairs(got), err)
	}
}

func TestTwoAnswersThatDifferAreNotChosenBetween(t *testing.T) {
	got, err := testDrafter(t)(zippedUpload("t.zip", "1.in", "1 5", "1.ans", "6", "1.out", "7", "2.in", "2 5", "2.ans", "7", "2.out", "7\r\n"))
	if !slices.Equal(draftedPairs(got), []string{"pairing.answers-differ", "2 5=7"}) {
		t.Errorf("got %q, %v", draftedPairs(got), err)
	}
}

func TestALongDraftKeepsTheContentOfItsFirstTestsOnly(t *testing.T) {
	var files []string
	for i := range 150 {
		files = append(files, fmt.Sprintf("%d/1.in", i), fmt.Sprint(i), fmt.Sprintf("%d/1.out", i), "0")
	}
	draft := apptest.Must(testDrafter(t)(zippedUpload("t.zip", files...)))
	if draft.Tests[99].Input.Text == "" {
		t.Error("the hundredth test is not shown in detail")
	}
	if draft.Tests[100].Input.Text != "" {
		t.Error("more than a hundred tests are shown in detail")
	}
	if last := draft.Tests[149]; last.Hash == "" || last.Name != "149-1" {
		t.Errorf("the last test cannot be saved as 149-1: %+v", last)
	}
}

func TestTestsOfOneNameAreNamedByTheirFolders(t *testing.T) {
	draft := testDrafter(t)
	for inputs, want := range map[string]string{
		"sub1/1 sub1/2 sub2/1 sub3/big":    "sub1-1 sub1-2 sub2-1 big",
		"d/g1/cases/a d/g2/cases/A e/b":    "g1-a g2-A b",
		"sample/1 secret/g1/1 secret/g2/1": "sample-1 secret-g1-1 secret-g2-1",
		"1 more/1":                         "1 more-1",
	} {
		var files, names []string
		for name := range strings.FieldsSeq(inputs) {
			files = append(files, name+".in", name, name+".out", "0")
		}
		for _, test := range apptest.Must(draft(zippedUpload("t.zip", files...))).Tests {
			names = append(names, test.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s are named %s, not %s", inputs, got, want)
		}
	}
}

func TestAnEmptyFileIsPointedOut(t *testing.T) {
	draft := apptest.Must(testDrafter(t)(zippedUpload("t.zip", "1.in", "", "1.out", "6", "2.in", "2", "2.out", "", "3.in", "3", "3.out", "7")))
	for i, want := range []string{"[The input is empty.]", "[The answer is empty.]", "[]"} {
		if got := fmt.Sprint(draft.Tests[i].Notices); got != want {
			t.Errorf("%s has the notices %s, not %s", draft.Tests[i].File, got, want)
		}
	}
}

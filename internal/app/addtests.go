package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/format/bundle"
	"judge/internal/value/problem"
)

// MaxTests bounds a problem's tests.
const MaxTests = problem.MaxTests

// NewTest is a test to add. Hash names its input, which a Draft has stored. AnswerHash, unless empty, names the
// answer that a custom problem's Draft stored with it.
type NewTest struct {
	Name, Note, Group, Family string
	Sample                    bool
	Hash, AnswerHash          blob.Hash
	// FromReference means that no answer came with the input, and the reference solution supplied one.
	FromReference bool
	// CheckedOn is the version of the problem under which the files were checked, or 0 if that is not known.
	CheckedOn int
}

func testWithInput(tests []problem.ManifestTest, input blob.Hash) string {
	if at := slices.IndexFunc(tests, func(t problem.ManifestTest) bool { return t.Input == input }); at >= 0 {
		return tests[at].Name
	}
	return ""
}

// SaveTests adds all of the tests or none, in one new version, and returns the names of those that were new.
// Samples go after the last sample, and the others at the end.
func (a *App) SaveTests(ctx context.Context, actor Actor, problemID string, tests []NewTest) (added []string, err error) {
	err = a.revise(ctx, actor, problemID, 0, func(p Problem, manifest *problem.Manifest) (message.Message, error) {
		known := newTestIndex(manifest.Tests)
		for _, wanted := range tests {
			if known.withInput(wanted.Hash) != "" {
				continue
			}
			test, err := a.answerStored(ctx, p, wanted)
			if err != nil {
				return message.Message{}, err
			}
			test.Name = known.add(cmp.Or(strings.TrimSpace(test.Name), "added"), test.Input)
			at := len(manifest.Tests)
			if test.Sample {
				for at > 0 && !manifest.Tests[at-1].Sample {
					at--
				}
			}
			if len(manifest.Groups) > 0 {
				if test.Sample && p.PackageScoring() && manifest.Groups[0].Name == "sample" {
					test.Group = manifest.Groups[0].Name
				}
				test.Group = cmp.Or(test.Group, manifest.Groups[len(manifest.Groups)-1].Name)
			}
			manifest.Tests, added = slices.Insert(manifest.Tests, at, test), append(added, test.Name)
		}
		return message.New("change.tests-added", "Count", len(added), "Names", brief([]byte(strings.Join(added, ", ")))), nil
	})
	return added, err
}

// answerStored makes a test of a draft's files. Unless they were checked under this very version, they are checked
// again, so that no test gets the answer of a reference that has been replaced since.
func (a *App) answerStored(ctx context.Context, p Problem, wanted NewTest) (problem.ManifestTest, error) {
	test := problem.ManifestTest{Name: wanted.Name, Note: wanted.Note, Group: wanted.Group, Sample: wanted.Sample, Input: wanted.Hash, Answer: wanted.AnswerHash}
	if slices.ContainsFunc(p.Families, func(f problem.Family) bool { return f.Name == wanted.Family }) {
		test.Family = wanted.Family
	}
	stored, err := a.storedFiles(wanted)
	if err != nil || p.Custom() && wanted.AnswerHash != "" && wanted.CheckedOn == p.Version {
		return test, err
	}
	checked, err := draftTest(ctx, p, stored, a.files.Put)
	if errors.As(err, new(message.Message)) {
		return test, message.New("program.on-test", "Name", wanted.Name, "Cause", err)
	}
	if test.Input, test.Answer = checked.Hash, checked.AnswerHash; err != nil || p.Custom() {
		return test, err
	}
	// A draft of the built-in problem stores no answer, since its own is quick to work out.
	input, err := a.readFile(test.Input)
	if err != nil {
		return test, err
	}
	_, answer, err := p.answered(ctx, input)
	if err == nil {
		test.Answer, err = a.files.Put(answer)
	}
	return test, err
}

// storedFiles gives a previewed test as if it had just been uploaded.
func (a *App) storedFiles(test NewTest) (bundle.Test, error) {
	var files []bundle.File
	for i, hash := range []blob.Hash{test.Hash, test.AnswerHash} {
		if i > 0 && hash == "" {
			break
		}
		size, err := a.files.Size(hash)
		if errors.Is(err, fs.ErrNotExist) {
			return bundle.Test{}, message.New("tests.draft-lost")
		} else if err != nil {
			return bundle.Test{}, err
		}
		files = append(files, bundle.File{Size: size, Open: func() (io.ReadCloser, error) { return a.files.Open(hash) }})
	}
	if test.FromReference {
		files = files[:1]
	}
	return bundle.Test{Name: test.Name, Sample: test.Sample, Input: &files[0], Answers: files[1:]}, nil
}

// AnswerSource is one of the things that decide whether a test's files are right.
type AnswerSource struct {
	// LabelID names it in the catalogue. Identity changes whenever it does.
	LabelID, Identity string
}

// AnswerSources lists them for the present version.
func (p Problem) AnswerSources() []AnswerSource {
	identity := func(part any) string {
		encoded, _ := json.Marshal(part) // It was decoded from JSON.
		return string(encoded)
	}
	m := p.manifest
	return []AnswerSource{{"duty.reference", identity(m.Reference)}, {"duty.validator", identity(m.Validators)}, {"programs.comparison", identity(m.Checking)}}
}

// AddedTest is the outcome of AddTest.
type AddedTest struct {
	Name string
	// Existed means that the problem had a test with that input, whose name this is.
	Existed bool
	TestContent
	Notices []message.Message
}

// AddTest drafts and saves one test in a single step. answer may be nil.
func (a *App) AddTest(ctx context.Context, actor Actor, problemID string, test NewTest, input Upload, answer *Upload) (AddedTest, error) {
	p, err := a.taughtProblem(ctx, actor, problemID)
	if err != nil {
		return AddedTest{}, err
	}
	if test.Name, err = checkTestName(cmp.Or(strings.TrimSpace(test.Name), "added")); err != nil {
		return AddedTest{}, err
	}
	given := bundle.Test{Name: test.Name, Input: new(input.file())}
	if answer != nil {
		given.Answers = []bundle.File{answer.file()}
	}
	draft, err := a.draft(ctx, p, []bundle.Test{given})
	if err != nil {
		return AddedTest{}, err
	}
	drafted := draft.Tests[0]
	if !drafted.Refusal.IsZero() {
		return AddedTest{}, drafted.Refusal
	}
	test.Hash, test.AnswerHash, test.FromReference, test.CheckedOn = drafted.Hash, drafted.AnswerHash, drafted.FromReference, p.Version
	added, err := a.SaveTests(ctx, actor, problemID, []NewTest{test})
	if err == nil {
		p, err = a.Problem(ctx, actor, problemID)
	}
	return AddedTest{Name: testWithInput(p.manifest.Tests, test.Hash), Existed: len(added) == 0, TestContent: drafted.TestContent, Notices: drafted.Notices}, err
}

// Redraft previews tests again under the present version, so that a form that was refused can be shown again.
func (a *App) Redraft(ctx context.Context, actor Actor, problemID string, tests []NewTest) (Draft, error) {
	p, err := a.taughtProblem(ctx, actor, problemID)
	if err != nil {
		return Draft{}, err
	}
	stored := make([]bundle.Test, len(tests))
	for i, test := range tests {
		if stored[i], err = a.storedFiles(test); err != nil {
			return Draft{}, err
		}
	}
	draft, err := a.draft(ctx, p, stored)
	for i := range draft.Tests {
		draft.Tests[i].Name, draft.Tests[i].Family = tests[i].Name, tests[i].Family
	}
	return draft, err
}

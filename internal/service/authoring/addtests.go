package authoring

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/base/textfile"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/format/bundle"
	"judge/internal/value/problem"
)

// NewTest is a test to add. Hash names its input, which a preview has stored. AnswerHash names the answer that was
// stored with it, and is empty for the built-in problem.
type NewTest struct {
	Name, Note, Group, Family string
	Sample                    bool
	Hash, AnswerHash          blob.Hash
	// FromReference means that no answer came with the input, and the reference solution supplied one.
	FromReference bool
	// CheckedOn is the version of the problem under which the files were checked, or 0 if that is not known.
	CheckedOn int
}

// SaveTests adds all of the tests or none, in one new version, and returns the names of those that were new.
// Samples go after the last sample, and the others at the end.
func (svc *Service) SaveTests(ctx context.Context, actor access.Actor, problemID string, tests []NewTest) (added []string, err error) {
	err = svc.revise(ctx, actor, problemID, 0, func(p problemset.View, manifest *problem.Manifest) (message.Message, error) {
		if manifest.Lab.UnitTests != nil {
			return message.Message{}, errCasesOnly
		}
		known := newTestIndex(manifest.Tests)
		for _, wanted := range tests {
			if known.withInput(wanted.Hash) != "" {
				continue
			}
			test, err := svc.testFromPreview(ctx, p, wanted)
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
			test.Group = groupFor(test, *manifest)
			manifest.Tests, added = slices.Insert(manifest.Tests, at, test), append(added, test.Name)
		}
		return message.New("change.tests-added", "Count", len(added), "Names", shorttext.Brief([]byte(strings.Join(added, ", ")))), nil
	})
	return added, err
}

// groupFor puts a package's sample among its samples, and a test that names no group into the last.
func groupFor(test problem.ManifestTest, m problem.Manifest) string {
	switch {
	case len(m.Groups) == 0:
		return test.Group
	case test.Sample && m.Scoring != nil && m.Groups[0].Name == "sample":
		return m.Groups[0].Name
	default:
		return cmp.Or(test.Group, m.Groups[len(m.Groups)-1].Name)
	}
}

// testFromPreview makes a test of the files that a preview stored. Unless they were checked under this very version,
// they are checked again, so that no test gets the answer of a reference that has been replaced since.
func (svc *Service) testFromPreview(ctx context.Context, p problemset.View, wanted NewTest) (problem.ManifestTest, error) {
	test := problem.ManifestTest{Name: wanted.Name, Note: wanted.Note, Group: wanted.Group, Sample: wanted.Sample, Input: wanted.Hash, Answer: wanted.AnswerHash}
	if slices.ContainsFunc(p.Families, func(f problem.Family) bool { return f.Name == wanted.Family }) {
		test.Family = wanted.Family
	}
	stored, err := svc.storedFiles(wanted)
	if err != nil || p.Custom() && wanted.AnswerHash != "" && wanted.CheckedOn == p.Version {
		return test, err
	}
	checked, err := previewTest(ctx, p, stored, textfile.UTF8, svc.files.Put)
	if errors.As(err, new(message.Message)) {
		return test, message.New("program.on-test", "Name", wanted.Name, "Cause", err)
	}
	if test.Input, test.Answer = checked.Hash, checked.AnswerHash; err != nil || p.Custom() {
		return test, err
	}
	// A preview for the built-in problem stores no answer, since its solver is quick.
	input, err := svc.files.Read(test.Input)
	if err != nil {
		return test, err
	}
	_, answer, err := validateAndSolve(ctx, p, input, textfile.UTF8)
	if err == nil {
		test.Answer, err = svc.files.Put(answer)
	}
	return test, err
}

// storedFiles gives a previewed test as if it had just been uploaded. Its files are in UTF-8.
func (svc *Service) storedFiles(test NewTest) (bundle.Test, error) {
	var files []bundle.File
	for i, hash := range []blob.Hash{test.Hash, test.AnswerHash} {
		if i > 0 && hash == "" {
			break
		}
		size, err := svc.files.Size(hash)
		if errors.Is(err, fs.ErrNotExist) {
			return bundle.Test{}, message.New("tests.draft-lost")
		} else if err != nil {
			return bundle.Test{}, err
		}
		files = append(files, bundle.File{Size: size, Open: func() (io.ReadCloser, error) { return svc.files.Open(hash) }})
	}
	if test.FromReference {
		files = files[:1]
	}
	return bundle.Test{Name: test.Name, Sample: test.Sample, Input: &files[0], Answers: files[1:]}, nil
}

// AddedTest is the outcome of AddTest.
type AddedTest struct {
	Name string
	// Existed means that the problem had a test with that input, whose name this is.
	Existed bool
	problemset.TestContent
	Notices []message.Message
}

// AddTest checks and saves one test in a single step. answer may be nil.
func (svc *Service) AddTest(ctx context.Context, actor access.Actor, problemID string, test NewTest, input bundle.Upload, answer *bundle.Upload) (AddedTest, error) {
	p, err := svc.problems.ForOwner(ctx, actor, problemID)
	if err != nil {
		return AddedTest{}, err
	}
	if test.Name, err = checkTestName(cmp.Or(strings.TrimSpace(test.Name), "added")); err != nil {
		return AddedTest{}, err
	}
	given := bundle.Test{Name: test.Name, Input: new(input.File())}
	if answer != nil {
		given.Answers = []bundle.File{answer.File()}
	}
	preview, err := svc.preview(ctx, p, []bundle.Test{given}, actor.Encoding)
	if err != nil {
		return AddedTest{}, err
	}
	checked := preview.Tests[0]
	if !checked.Refusal.IsZero() {
		return AddedTest{}, checked.Refusal
	}
	test.Hash, test.AnswerHash, test.FromReference, test.CheckedOn = checked.Hash, checked.AnswerHash, checked.FromReference, p.Version
	added, err := svc.SaveTests(ctx, actor, problemID, []NewTest{test})
	if err == nil {
		p, err = svc.problems.ForMember(ctx, actor, problemID)
	}
	return AddedTest{Name: p.Manifest.TestWithInput(test.Hash), Existed: len(added) == 0, TestContent: checked.TestContent, Notices: checked.Notices}, err
}

// PreviewAgain previews tests again under the present version, so that a form that was refused can be shown again.
func (svc *Service) PreviewAgain(ctx context.Context, actor access.Actor, problemID string, tests []NewTest) (TestPreview, error) {
	p, err := svc.problems.ForOwner(ctx, actor, problemID)
	if err != nil {
		return TestPreview{}, err
	}
	stored := make([]bundle.Test, len(tests))
	for i, test := range tests {
		if stored[i], err = svc.storedFiles(test); err != nil {
			return TestPreview{}, err
		}
	}
	preview, err := svc.preview(ctx, p, stored, textfile.UTF8)
	for i := range preview.Tests {
		preview.Tests[i].Name, preview.Tests[i].Family = tests[i].Name, tests[i].Family
	}
	return preview, err
}

package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"judge/internal/bundle"
	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/problem"
)

// MaxTests bounds a problem's tests.
const MaxTests = job.MaxTests

// NewTest is a test to add. Hash names its input, which a Draft has stored. AnswerHash, unless empty, names the
// answer that a custom problem's Draft stored with it.
type NewTest struct {
	Name, Note, Group, Family string
	Sample                    bool
	Hash, AnswerHash          job.Hash
}

func testWithInput(tests []job.Test, input job.Hash) string {
	if at := slices.IndexFunc(tests, func(t job.Test) bool { return t.Input == input }); at >= 0 {
		return tests[at].Name
	}
	return ""
}

// unusedName ignores case, as the file systems that tests are downloaded to do.
func unusedName(tests []job.Test, wanted string) string {
	name := wanted
	for n := 2; slices.ContainsFunc(tests, func(t job.Test) bool { return strings.EqualFold(t.Name, name) }); n++ {
		name = wanted + "-" + strconv.Itoa(n)
	}
	return name
}

// SaveTests adds all of the tests or none, in one new version, and returns the names of those that were new.
// Samples go after the last sample, and the others at the end.
func (a *App) SaveTests(ctx context.Context, actor Actor, problemID string, tests []NewTest) (added []string, err error) {
	err = a.revise(ctx, actor, problemID, 0, func(p Problem, manifest *job.Manifest) (message.Message, error) {
		for _, wanted := range tests {
			if testWithInput(manifest.Tests, wanted.Hash) != "" {
				continue
			}
			test, err := a.answerStored(ctx, p, wanted)
			if err != nil {
				return message.Message{}, err
			}
			test.Name = unusedName(manifest.Tests, cmp.Or(strings.TrimSpace(test.Name), "added"))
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

// answerStored checks and answers again an input that comes with no stored answer.
func (a *App) answerStored(ctx context.Context, p Problem, wanted NewTest) (job.Test, error) {
	test := job.Test{Name: wanted.Name, Note: wanted.Note, Group: wanted.Group, Sample: wanted.Sample}
	if slices.ContainsFunc(p.Families, func(f problem.Family) bool { return f.Name == wanted.Family }) {
		test.Family = wanted.Family
	}
	raw, err := a.readFile(wanted.Hash)
	if errors.Is(err, fs.ErrNotExist) {
		return test, message.New("tests.draft-lost")
	} else if err != nil {
		return test, err
	}
	if p.Custom() && wanted.AnswerHash != "" {
		// Running an instructor's own programs once more would prove nothing.
		if _, err := a.files.Size(wanted.AnswerHash); err != nil {
			return test, message.New("tests.draft-lost")
		}
		test.Input, test.Answer = wanted.Hash, wanted.AnswerHash
		return test, nil
	}
	input, answer, err := p.answered(ctx, raw)
	if err != nil {
		return test, err
	}
	if test.Input, err = a.files.Put(input.Content); err == nil {
		test.Answer, err = a.files.Put(answer)
	}
	return test, err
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
	test.Hash, test.AnswerHash = drafted.Hash, drafted.AnswerHash
	added, err := a.SaveTests(ctx, actor, problemID, []NewTest{test})
	if err == nil {
		p, err = a.Problem(ctx, actor, problemID)
	}
	return AddedTest{Name: testWithInput(p.manifest.Tests, test.Hash), Existed: len(added) == 0, TestContent: drafted.TestContent, Notices: drafted.Notices}, err
}

// Redraft rebuilds the draft that tests came from, so that a form that SaveTests refused can be shown again.
func (a *App) Redraft(ctx context.Context, actor Actor, problemID string, tests []NewTest) (draft Draft, err error) {
	p, err := a.taughtProblem(ctx, actor, problemID)
	if err != nil {
		return draft, err
	}
	for _, test := range tests {
		d := DraftTest{NewTest: test, File: test.Name}
		stored, err := a.answerStored(ctx, p, test)
		if err == nil {
			d.TestContent, err = a.storedContent(p, stored)
		}
		if err != nil {
			return draft, err
		}
		draft.Tests = append(draft.Tests, d)
	}
	return draft, nil
}

package app

import (
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"judge/internal/blob"
	"judge/internal/bundle"
	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/problem"
	"judge/internal/textfile"
)

// maxTestFileBytes bounds one uploaded input or answer; a problem may allow less.
const maxTestFileBytes = 64 << 20

// Upload is a file, a zip, or pasted text.
type Upload struct {
	Name    string
	Size    int64
	Content io.ReaderAt
}

// TextUpload is an Upload of something typed.
func TextUpload(name, text string) Upload {
	return Upload{Name: name, Size: int64(len(text)), Content: strings.NewReader(text)}
}

func (u Upload) file() bundle.File {
	return bundle.File{Path: bundle.CleanName(u.Name), Size: u.Size, Open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(u.Content, 0, u.Size)), nil
	}}
}

// Draft is what adding some files would do. Nothing of it counts until SaveTests.
type Draft struct {
	Tests   []DraftTest
	Ignored []string
}

// DraftTest is one test of a Draft.
type DraftTest struct {
	NewTest
	// File is where it came from.
	File string
	TestContent
	Notices []message.Message
	// Refusal is why it cannot be a test, and Supplied the answer that came with it, if that is the reason.
	Refusal  message.Message
	Supplied *job.Excerpt
	// DuplicateOf names a test, old or in this draft, with the same input.
	DuplicateOf string
}

// Refused counts the tests that keep the draft from being saved.
func (d Draft) Refused() int {
	return len(slices.DeleteFunc(slices.Clone(d.Tests), func(t DraftTest) bool { return t.Refusal.IsZero() }))
}

// Fresh lists the tests that saving would add.
func (d Draft) Fresh() []DraftTest {
	return slices.DeleteFunc(slices.Clone(d.Tests), func(t DraftTest) bool { return !t.Refusal.IsZero() || t.DuplicateOf != "" })
}

// DraftTests checks uploads and reports on each file.
func (a *App) DraftTests(ctx context.Context, actor Actor, problemID string, uploads []Upload) (Draft, error) {
	p, err := a.taughtProblem(ctx, actor, problemID)
	if err != nil {
		return Draft{}, err
	}
	tests, ignored, err := unpack(uploads)
	if err != nil {
		return Draft{}, err
	}
	draft, err := a.draft(ctx, p, tests)
	draft.Ignored = ignored
	return draft, err
}

func unpack(uploads []Upload) (tests []bundle.Test, ignored []string, err error) {
	var loose []bundle.File
	for _, upload := range uploads {
		if !bundle.IsZip(upload.Content) {
			loose = append(loose, upload.file())
			continue
		}
		files, clutter, err := bundle.Unzip(upload.Content, upload.Size)
		if err != nil {
			return nil, nil, err
		}
		paired, others := bundle.Pair(files, false)
		tests, ignored = append(tests, paired...), slices.Concat(ignored, others, clutter)
	}
	bundle.Sort(loose)
	paired, clutter := bundle.Pair(loose, true)
	switch tests = append(tests, paired...); {
	case len(tests) == 0 && len(uploads) == 0:
		return nil, nil, message.New("tests.nothing-given")
	case len(tests) == 0:
		return nil, nil, message.New("tests.none-found")
	case len(tests) > MaxTests:
		return nil, nil, message.New("tests.too-many", "Limit", MaxTests)
	}
	return tests, append(ignored, clutter...), nil
}

// DraftGenerated is DraftTests for one generated input.
func (a *App) DraftGenerated(ctx context.Context, actor Actor, problemID, family string, seed uint64, size int) (Draft, error) {
	p, err := a.taughtProblem(ctx, actor, problemID)
	if err != nil {
		return Draft{}, err
	}
	generator, ok := p.task.(problem.Generator)
	if !ok {
		return Draft{}, ErrNotFound
	}
	input, err := generator.Generate(ctx, family, seed, size)
	if err != nil {
		return Draft{}, err
	}
	name := family + "-seed-" + strconv.FormatUint(seed, 10)
	draft, err := a.draft(ctx, p, []bundle.Test{{Name: name, Input: new(TextUpload(name, string(input)).file())}})
	if err == nil {
		draft.Tests[0].Family = family
	}
	return draft, err
}

// draft reads everything twice, so that a refused batch leaves no file behind and a large one is never all in memory.
func (a *App) draft(ctx context.Context, p Problem, tests []bundle.Test) (Draft, error) {
	var draft Draft
	known := slices.Clone(p.manifest.Tests)
	for _, test := range tests {
		d, _, err := draftTest(ctx, p, test)
		if refusal, ok := errors.AsType[message.Message](err); ok {
			d.Refusal = refusal
		} else if err != nil {
			return Draft{}, err
		} else if d.DuplicateOf = testWithInput(known, d.Hash); d.DuplicateOf == "" {
			d.Name = unusedName(known, d.Name)
			known = append(known, job.Test{Name: d.Name, Input: d.Hash})
		}
		draft.Tests = append(draft.Tests, d)
	}
	if draft.Refused() > 0 {
		return draft, nil
	}
	for _, test := range tests {
		_, input, err := draftTest(ctx, p, test)
		if err == nil {
			_, err = a.files.Put(input)
		}
		if err != nil {
			return Draft{}, err
		}
	}
	return draft, nil
}

// draftTest's error is a message.Message if the test is refused.
func draftTest(ctx context.Context, p Problem, test bundle.Test) (d DraftTest, canonical []byte, err error) {
	name := []rune(strings.Join(strings.Fields(job.Printable([]byte(path.Base(test.Name)))), " "))
	d.Name, d.Sample = string(name[:min(len(name), MaxNameLength-8)]), test.Sample
	if test.Input == nil {
		d.File = test.Answers[0].Path
		return d, nil, message.New("tests.answer-alone")
	}
	d.File = test.Input.Path
	raw, err := test.Input.Read(maxTestFileBytes)
	if err != nil {
		return d, nil, err
	}
	input, answer, err := p.answered(ctx, raw)
	if err != nil {
		return d, nil, err
	}
	d.Hash, d.Notices, d.TestContent = blob.Sum(input.Content), input.Notices, p.content(input.Content, answer)
	c := problem.Case{Input: problem.File{Content: input.Content}, Answer: problem.File{Content: answer}}
	for _, file := range test.Answers {
		if d.Supplied, err = disagreement(ctx, p, c, file); err != nil {
			return d, nil, err
		}
	}
	return d, input.Content, nil
}

// answered validates an input, and has the reference answer it.
func (p Problem) answered(ctx context.Context, raw []byte) (problem.Input, []byte, error) {
	input, err := p.task.Validate(ctx, raw)
	if err != nil {
		return input, nil, err
	}
	solver, ok := p.task.(problem.Solver)
	if !ok {
		return input, nil, message.New("tests.no-reference")
	}
	answer, err := solver.Solve(ctx, input.Content)
	return input, answer, err
}

// disagreement refuses a supplied answer that the problem would not accept, and returns it to be shown.
func disagreement(ctx context.Context, p Problem, c problem.Case, file bundle.File) (*job.Excerpt, error) {
	raw, err := file.Read(maxTestFileBytes)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(raw)
	if err != nil {
		return nil, message.New("tests.answer-binary", "File", file.Path)
	}
	supplied := []byte(strings.ReplaceAll(string(text.Content), "\u00A0", " "))
	judgement, err := p.task.Check(ctx, c, supplied)
	if err != nil || judgement.Verdict == problem.Accepted {
		return nil, err
	}
	return new(job.NewExcerpt(supplied)), message.New("tests.answer-disagrees", "Supplied", brief(supplied), "Reference", brief(c.Answer.Content))
}

func brief(content []byte) string {
	const most = 100
	text := strings.Join(strings.Fields(job.Printable(content[:min(len(content), most)])), " ")
	if len(content) > most {
		text += "…"
	}
	return text
}

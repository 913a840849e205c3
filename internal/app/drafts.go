package app

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"judge/internal/bundle"
	"judge/internal/catalog"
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
		return Draft{}, p.blameProgram(ctx, err)
	}
	name := family + "-seed-" + strconv.FormatUint(seed, 10)
	draft, err := a.draft(ctx, p, []bundle.Test{{Name: name, Input: new(TextUpload(name, string(input)).file())}})
	if err == nil {
		draft.Tests[0].Family = family
	}
	return draft, err
}

// draft stages each file as it goes, so that a refused batch leaves none behind and a large one is never all in memory.
func (a *App) draft(ctx context.Context, p Problem, tests []bundle.Test) (draft Draft, err error) {
	stage, err := a.files.NewStage()
	if err != nil {
		return draft, err
	}
	defer stage.Discard()
	known := slices.Clone(p.manifest.Tests)
	for _, test := range tests {
		d, err := draftTest(ctx, p, test, stage.Put)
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
	return draft, stage.Commit(func(move func() error) error { return move() })
}

// draftTest's error is a message.Message if the test is refused.
func draftTest(ctx context.Context, p Problem, test bundle.Test, put catalog.Put) (d DraftTest, err error) {
	name := []rune(strings.Join(strings.Fields(job.Printable([]byte(path.Base(test.Name)))), " "))
	d.Name, d.Sample = string(name[:min(len(name), MaxNameLength-8)]), test.Sample
	if test.Input == nil {
		d.File = test.Answers[0].Path
		return d, message.New("tests.answer-alone")
	}
	d.File = test.Input.Path
	raw, err := test.Input.Read(maxTestFileBytes)
	if err != nil {
		return d, err
	}
	input, answer, err := p.answered(ctx, raw)
	if errors.Is(err, errNoReference) && (len(test.Answers) > 0 || p.Interactive()) {
		err = nil
	} else if errors.Is(err, errNoReference) {
		err = message.New("tests.no-reference")
	}
	if err != nil {
		return d, err
	}
	d.Notices, d.TestContent = input.Notices, p.content(input.Content, answer)
	if answer, err = d.chooseAnswer(ctx, p, problem.Case{Input: problem.File{Content: input.Content}, Answer: problem.File{Content: answer}}, test.Answers); err != nil {
		return d, err
	}
	if d.Hash, err = put(input.Content); err == nil && p.Custom() {
		d.Answer = job.NewExcerpt(answer)
		d.AnswerHash, err = put(answer)
	}
	return d, err
}

// chooseAnswer refuses a supplied answer that disagrees with the reference's, and otherwise prefers it.
func (d *DraftTest) chooseAnswer(ctx context.Context, p Problem, c problem.Case, supplied []bundle.File) (answer []byte, err error) {
	answer = c.Answer.Content
	for _, file := range supplied {
		raw, err := file.Read(maxTestFileBytes)
		if err != nil {
			return nil, err
		}
		text, err := textfile.Decode(raw)
		if err != nil {
			return nil, message.New("tests.answer-binary", "File", file.Path)
		}
		if answer = text.Content; !p.Custom() {
			answer = bytes.ReplaceAll(answer, []byte("\u00A0"), []byte(" "))
		} else if len(d.Notices) == 0 {
			d.Notices = text.Notices()
		}
		if !p.Solvable {
			continue
		}
		if judgement, err := p.task.Check(ctx, c, answer); err != nil {
			return nil, p.blameProgram(ctx, err)
		} else if judgement.Verdict != problem.Accepted {
			d.Supplied = new(job.NewExcerpt(answer))
			return nil, message.New("tests.answer-disagrees", "Supplied", brief(answer), "Reference", brief(c.Answer.Content))
		}
	}
	return answer, nil
}

var errNoReference = errors.New("the problem has no reference solution")

// blameProgram tells an instructor of a failure that a custom problem's own programs most likely caused.
func (p Problem) blameProgram(ctx context.Context, err error) error {
	if err == nil || !p.Custom() || ctx.Err() != nil || OutOfSpace(err) || errors.As(err, new(message.Message)) {
		return err
	}
	return message.New("program.failed", "Cause", err)
}

// answered validates an input, and has the reference answer it.
func (p Problem) answered(ctx context.Context, raw []byte) (problem.Input, []byte, error) {
	input, err := p.task.Validate(ctx, raw)
	if err != nil {
		return input, nil, p.blameProgram(ctx, err)
	}
	solver, ok := p.task.(problem.Solver)
	if !ok {
		return input, nil, errNoReference
	}
	answer, err := solver.Solve(ctx, input.Content)
	return input, answer, p.blameProgram(ctx, err)
}

func brief(content []byte) string {
	const most = 100
	text := strings.Join(strings.Fields(job.Printable(content[:min(len(content), most)])), " ")
	if len(content) > most {
		text += "…"
	}
	return text
}

package authoring

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/base/textfile"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/catalog"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	// maxTestFileBytes bounds one uploaded input or answer; a problem may allow less.
	maxTestFileBytes = 64 << 20
	// maxDetailedTests is how many tests a preview shows with their content.
	maxDetailedTests = 100
)

// TestPreview is what adding some files would do. Nothing of it counts until SaveTests.
type TestPreview struct {
	// Problem is the version that the files were checked under.
	Problem problemset.View
	Tests   []PreviewedTest
	Ignored []string
	// Notices are about the upload as a whole.
	Notices []message.Message
	// Catches is only for a proposed suite.
	Catches []Catch
}

// PreviewedTest is one test of a TestPreview.
type PreviewedTest struct {
	NewTest
	// File is where the input came from, and AnswerFiles the answers that were paired with it. Both are empty
	// for a test that was typed, generated or previewed before.
	File        string
	AnswerFiles []string
	// Doubt says what was assumed about the files, if their names left room for another reading.
	Doubt message.Message
	// TestContent is empty for a test that the preview only lists.
	problemset.TestContent
	Notices []message.Message
	// Encoding is the one that its files were read in, or empty if they are Unicode.
	Encoding textfile.Encoding
	// Refusal is why it cannot be a test, and Supplied the answer that came with it, if that is the reason.
	Refusal  message.Message
	Supplied *report.Excerpt
	// DuplicateOf names a test with the same input, in the problem or earlier in this preview.
	DuplicateOf string
}

func (d TestPreview) count(has func(PreviewedTest) bool) (count int) {
	for _, test := range d.Tests {
		if has(test) {
			count++
		}
	}
	return count
}

// Refused counts the tests that cannot be added. While there is one, the preview cannot be saved.
func (d TestPreview) Refused() int {
	return d.count(func(t PreviewedTest) bool { return !t.Refusal.IsZero() })
}

// Doubtful counts the tests that the instructor should check before saving.
func (d TestPreview) Doubtful() int {
	return d.count(func(t PreviewedTest) bool { return !t.Doubt.IsZero() && t.Refusal.IsZero() })
}

// Caught counts the Catches in which a test was failed.
func (d TestPreview) Caught() int {
	return len(slices.DeleteFunc(slices.Clone(d.Catches), func(c Catch) bool { return c.Test == "" }))
}

// PreviewRow is a test and its index in TestPreview.Tests.
type PreviewRow struct {
	Index int
	*PreviewedTest
}

// PreviewRows divides a preview's tests into those shown with their content and those that are only listed.
type PreviewRows struct{ Detailed, Listed []PreviewRow }

// Rows puts the refused tests first, so that a long preview does not bury them.
func (d TestPreview) Rows() PreviewRows {
	var refused, others []PreviewRow
	for i := range d.Tests {
		if row := (PreviewRow{i, &d.Tests[i]}); row.Refusal.IsZero() {
			others = append(others, row)
		} else {
			refused = append(refused, row)
		}
	}
	rows := slices.Concat(refused, others)
	detailed := min(len(rows), maxDetailedTests)
	return PreviewRows{Detailed: rows[:detailed], Listed: rows[detailed:]}
}

// Fresh lists the tests that saving would add.
func (d TestPreview) Fresh() []PreviewedTest {
	return slices.DeleteFunc(slices.Clone(d.Tests), func(t PreviewedTest) bool { return !t.Refusal.IsZero() || t.DuplicateOf != "" })
}

// PreviewUploads checks uploads and reports on each file.
func (svc *Service) PreviewUploads(ctx context.Context, actor access.Actor, problemID string, uploads []bundle.Upload) (TestPreview, error) {
	p, err := svc.problems.ForOwner(ctx, actor, problemID)
	if err != nil {
		return TestPreview{}, err
	}
	tests, ignored, err := unpack(uploads, actor.Encoding)
	if err != nil {
		return TestPreview{}, err
	}
	bundle.NameApart(tests)
	preview, err := svc.preview(ctx, p, tests, actor.Encoding)
	preview.Ignored, preview.Notices = ignored, bundle.NameNotices(filesOf(tests)...)
	return preview, err
}

// PreviewTyped is PreviewUploads for a test that was typed into a form. answer may be blank.
func (svc *Service) PreviewTyped(ctx context.Context, actor access.Actor, problemID, input, answer string) (TestPreview, error) {
	p, err := svc.problems.ForOwner(ctx, actor, problemID)
	if err != nil {
		return TestPreview{}, err
	}
	test := bundle.Test{Name: "added", Input: new(bundle.TextUpload("", input).File())}
	if strings.TrimSpace(answer) != "" {
		test.Answers = []bundle.File{bundle.TextUpload("", answer).File()}
	}
	return svc.preview(ctx, p, []bundle.Test{test}, actor.Encoding)
}

// PreviewGenerated is PreviewUploads for one generated input.
func (svc *Service) PreviewGenerated(ctx context.Context, actor access.Actor, problemID, family string, seed uint64, size int) (TestPreview, error) {
	p, err := svc.problems.ForOwner(ctx, actor, problemID)
	if err != nil {
		return TestPreview{}, err
	}
	generator, ok := p.Task.(problem.Generator)
	if !ok {
		return TestPreview{}, store.ErrNotFound
	}
	input, err := generator.Generate(ctx, family, seed, size)
	if err != nil {
		return TestPreview{}, blameProgram(ctx, p, err)
	}
	name := family + "-seed-" + strconv.FormatUint(seed, 10)
	preview, err := svc.preview(ctx, p, []bundle.Test{{Name: name, Input: new(bundle.TextUpload("", string(input)).File())}}, actor.Encoding)
	if err == nil {
		preview.Tests[0].Family = family
	}
	return preview, err
}

// preview checks tests and stores their files. It stages each file as it goes, so that a refused upload leaves none
// behind and a large one is never all in memory.
func (svc *Service) preview(ctx context.Context, p problemset.View, tests []bundle.Test, encoding textfile.Encoding) (preview TestPreview, err error) {
	if p.Manifest.Lab.UnitTests != nil {
		return preview, errCasesOnly
	}
	stage, err := svc.files.NewStage()
	if err != nil {
		return preview, err
	}
	defer stage.Discard()
	preview.Problem = p
	known, refused := newTestIndex(p.Manifest.Tests), 0
	for i, test := range tests {
		if err := ctx.Err(); err != nil {
			return TestPreview{}, err
		}
		d, err := previewTest(ctx, p, test, encoding, stage.Put)
		detailed := i-refused < maxDetailedTests
		if refusal, ok := errors.AsType[message.Message](err); ok {
			d.Refusal, detailed = refusal, refused < maxDetailedTests
			refused++
		} else if err != nil {
			return TestPreview{}, err
		} else if d.DuplicateOf = known.withInput(d.Hash); d.DuplicateOf == "" {
			d.Name = known.add(d.Name, d.Hash)
		}
		if !detailed {
			d.TestContent, d.Supplied = problemset.TestContent{}, nil
		}
		preview.Tests = append(preview.Tests, d)
	}
	if refused > 0 {
		return preview, nil
	}
	return preview, stage.Commit(func(move func() error) error { return move() })
}

// previewTest checks one test and stores its files. Its error is a message.Message if the test is refused.
func previewTest(ctx context.Context, p problemset.View, test bundle.Test, encoding textfile.Encoding, put catalog.Put) (d PreviewedTest, err error) {
	name := []rune(strings.Join(strings.Fields(textfile.Printable([]byte(path.Base(test.Name)))), " "))
	d.Name, d.Sample = string(name[:min(len(name), problem.MaxNameLength-8)]), test.Sample
	if test.Input == nil {
		d.File = test.Answers[0].Path
		return d, test.Refusal
	}
	d.File, d.Doubt, d.FromReference = test.Input.Path, test.Doubt, p.Solvable && len(test.Answers) == 0
	for _, file := range test.Answers {
		if file.Path != "" {
			d.AnswerFiles = append(d.AnswerFiles, file.Path)
		}
	}
	if !test.Refusal.IsZero() {
		return d, test.Refusal
	}
	raw, err := test.Input.Read(maxTestFileBytes)
	if err != nil {
		return d, err
	}
	d.Encoding = encoding.For(raw)
	input, answer, err := validateAndSolve(ctx, p, raw, encoding)
	if errors.Is(err, errNoReference) && (len(test.Answers) > 0 || p.Interactive()) {
		err = nil
	} else if errors.Is(err, errNoReference) {
		err = message.New("tests.no-reference")
	}
	if err != nil {
		return d, err
	}
	d.Notices, d.TestContent = input.Notices, p.Content(input.Content, answer)
	if answer, err = d.chooseAnswer(ctx, p, problem.Case{Input: problem.File{Content: input.Content}, Answer: problem.File{Content: answer}}, test.Answers, encoding); err != nil {
		return d, err
	}
	// An empty file is often the result of a failed export, but some problems do have an empty input or answer.
	if len(input.Content) == 0 {
		d.Notices = append(d.Notices, message.New("pairing.empty-input"))
	}
	if len(answer) == 0 && len(test.Answers) > 0 && !p.Interactive() {
		d.Notices = append(d.Notices, message.New("pairing.empty-answer"))
	}
	if d.Hash, err = put(input.Content); err == nil && p.Custom() {
		if d.Answer = report.NewExcerpt(answer); p.Manifest.Lab.Function != nil {
			// The calls can be shown only now that they have their results.
			d.TestContent = p.Content(input.Content, answer)
		}
		d.AnswerHash, err = put(answer)
	}
	return d, err
}

// chooseAnswer decides on a test's answer. A supplied answer is used if it agrees with the reference solution's, and
// refused if not. If the problem has no reference, all the supplied answers must be the same.
func (d *PreviewedTest) chooseAnswer(ctx context.Context, p problemset.View, c problem.Case, supplied []bundle.File, encoding textfile.Encoding) (answer []byte, err error) {
	answer = c.Answer.Content
	for i, file := range supplied {
		text, err := d.readAnswer(p, c.Input.Content, file, encoding)
		if err != nil {
			return nil, err
		}
		if i > 0 && !p.Solvable && !bytes.Equal(bytes.TrimSpace(answer), bytes.TrimSpace(text.Content)) {
			return nil, message.New("pairing.answers-differ", "First", supplied[i-1].Path, "Second", file.Path)
		}
		if answer = text.Content; !p.Custom() {
			answer = bytes.ReplaceAll(answer, []byte("\u00A0"), []byte(" "))
		}
		if p.Custom() || text.Assumed {
			for _, notice := range text.Notices() {
				d.Notices = message.AppendOnce(d.Notices, notice)
			}
		}
		if !p.Solvable {
			continue
		}
		if judgement, err := p.Task.Check(ctx, c, answer); err != nil {
			return nil, blameProgram(ctx, p, err)
		} else if judgement.Verdict != problem.Accepted {
			d.Supplied = new(report.NewExcerpt(answer))
			return nil, message.New("tests.answer-disagrees", "Supplied", shorttext.Brief(answer), "Reference", shorttext.Brief(c.Answer.Content))
		}
	}
	return answer, nil
}

// readAnswer decodes one supplied answer. A function problem's comes out as JSON.
func (d *PreviewedTest) readAnswer(p problemset.View, input []byte, file bundle.File, encoding textfile.Encoding) (text textfile.Text, err error) {
	raw, err := file.Read(maxTestFileBytes)
	if err != nil {
		return text, err
	}
	d.Encoding = cmp.Or(d.Encoding, encoding.For(raw))
	switch text, err = encoding.Decode(raw); {
	case err != nil && file.Path == "":
		err = message.New("pairing.answer-not-text")
	case err != nil:
		err = message.New("tests.answer-binary", "File", file.Path)
	case p.Manifest.Lab.Function != nil:
		text.Content, err = functionAnswer(*p.Manifest.Lab.Function, input, text.Content)
	}
	return text, err
}

// errCasesOnly refuses to add or edit a test of a problem whose tests are the cases of its unit tests.
var errCasesOnly = message.New("lab.cases-only")

var errNoReference = errors.New("the problem has no reference solution")

// blameProgram turns an unexplained error into a message for the instructor, if the likely cause is one of the
// problem's own programs.
func blameProgram(ctx context.Context, p problemset.View, err error) error {
	if err == nil || !p.Custom() || ctx.Err() != nil || store.OutOfSpace(err) || errors.As(err, new(message.Message)) {
		return err
	}
	return message.New("program.failed", "Cause", err)
}

// validateAndSolve validates an input, and has the reference answer it.
func validateAndSolve(ctx context.Context, p problemset.View, raw []byte, encoding textfile.Encoding) (problem.Input, []byte, error) {
	input, err := p.Task.Validate(ctx, raw, encoding)
	if err != nil {
		return input, nil, blameProgram(ctx, p, err)
	}
	solver, ok := p.Task.(problem.Solver)
	if !ok || !p.Solvable {
		return input, nil, errNoReference
	}
	answer, err := solver.Solve(ctx, input.Content)
	return input, answer, blameProgram(ctx, p, err)
}

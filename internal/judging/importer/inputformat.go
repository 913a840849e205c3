package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/format/inputformat"
	"judge/internal/format/inputformat/infer"
	"judge/internal/judging/custom"
	"judge/internal/value/problem"
)

// inputsOf lists a problem's different inputs, the smallest first.
func inputsOf(m problem.Manifest, files *blob.Store) (tests []infer.Test, err error) {
	places := map[blob.Hash]int{}
	for _, test := range m.Tests {
		if at, seen := places[test.Input]; seen {
			tests[at].Sample = tests[at].Sample || test.Sample
			continue
		}
		size, err := files.Size(test.Input)
		if err != nil {
			return nil, err
		}
		places[test.Input] = len(tests)
		tests = append(tests, infer.Test{Name: test.Name, Sample: test.Sample, Size: size, Read: func() ([]byte, error) { return files.Read(test.Input) }})
	}
	slices.SortStableFunc(tests, func(a, b infer.Test) int { return cmp.Compare(a.Size, b.Size) })
	return tests, nil
}

// ProposeFormat infers an input format from a problem's tests. It refuses, with a message.Message, if none fits.
func ProposeFormat(ctx context.Context, m problem.Manifest, files *blob.Store) (string, error) {
	tests, err := inputsOf(m, files)
	if err != nil {
		return "", err
	}
	return infer.Propose(ctx, tests)
}

// CompileFormat refuses, with a message.Message, a format that is faulty or from which no input can be made.
func CompileFormat(text string) (*inputformat.Format, error) {
	format, err := inputformat.Parse(text)
	if err == nil {
		_, err = format.Generate(inputformat.Random, 1, format.Families()[0].DefaultSize)
	}
	return format, err
}

// Fit is how well a problem's tests fit an input format.
type Fit struct {
	// Checked counts the different inputs that were read, of Total, and Misfits those that break the format.
	Checked, Total, Misfits int
	// Name is that of the smallest of those, and Cause what is wrong with it.
	Name  string
	Cause message.Message
}

// CheckFit reads the smallest tests first, for as long as their sizes add up to at most maxBytes.
func CheckFit(ctx context.Context, format *inputformat.Format, m problem.Manifest, files *blob.Store, maxBytes int64) (fit Fit, err error) {
	tests, err := inputsOf(m, files)
	fit.Total = len(tests)
	for _, test := range tests {
		if maxBytes -= test.Size; maxBytes < 0 || test.Size > infer.MaxTestBytes {
			break
		}
		input, err := test.Read()
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return fit, err
		}
		fit.Checked++
		if refusal, refused := errors.AsType[message.Message](format.Check(input)); refused {
			if fit.Misfits++; fit.Misfits == 1 {
				fit.Name, fit.Cause = test.Name, refusal
			}
		}
	}
	return fit, err
}

// Refusal is not nil for a format that fits no test. It must describe some other input, so all that it made would be unfair.
func (f Fit) Refusal() error {
	if f.Misfits == 0 || f.Misfits < f.Checked {
		return nil
	}
	return message.New("format.fits-no-test", "Name", f.Name, "Cause", f.Cause)
}

// Warning is zero if every test fits.
func (f Fit) Warning() message.Message {
	if f.Misfits == 0 {
		return message.Message{}
	}
	return message.New("format.misfits", "Number", f.Misfits, "Total", f.Checked, "Name", f.Name, "Cause", f.Cause)
}

func (im *Importer) checkFormat(ctx context.Context) error {
	if im.Manifest.Format.Text == "" {
		return nil
	}
	format, err := CompileFormat(im.Manifest.Format.Text)
	if err != nil {
		return message.New("package.bad-format", "Cause", err)
	}
	fit, err := CheckFit(ctx, format, im.Manifest, im.Files, infer.MaxTotalBytes)
	im.Warnings = message.AppendOnce(im.Warnings, fit.Warning())
	return cmp.Or(err, fit.Refusal())
}

func (im *Importer) prepareExplanations(ctx context.Context) error {
	if im.Manifest.Lab.UnitTests != nil {
		return nil
	}
	im.show(0, 0, "step.inferring")
	err := errors.Join(RenewVetting(ctx, &im.Manifest, im.Tools(), im.Files), RenewProposal(ctx, &im.Manifest, im.Files))
	if im.Manifest.Vetting == problem.Lax && im.Manifest.Format.Accepted() == "" {
		im.Warn("package.lax-validator")
	}
	return err
}

// RenewProposal gives a problem that has no accepted input format the one that its tests suggest, or none.
func RenewProposal(ctx context.Context, m *problem.Manifest, files *blob.Store) error {
	if m.Format.Accepted() != "" || m.Lab.Function != nil {
		return nil
	}
	m.Format = problem.InputFormat{}
	text, err := ProposeFormat(ctx, *m, files)
	if err == nil {
		m.Format = problem.InputFormat{Text: text, Proposed: true}
	} else if isRefusal(err) {
		err = nil
	}
	return err
}

var (
	lastNumber      = regexp.MustCompile(`-?\d+(\.\d+)?(\D*)$`)
	endsWithNumbers = regexp.MustCompile(`(?:^|\n)(?:[ \t]*-?\d+(?:\.\d+)?)+\s*$`)
	anyWord         = regexp.MustCompile(`\S+`)
)

// RenewVetting learns whether the validators refuse garbled copies of the smallest input that has any content. Where
// that ends with a line of numbers, only a number out of range counts: a validator that merely parses refuses the others too.
func RenewVetting(ctx context.Context, m *problem.Manifest, tools custom.Tools, files *blob.Store) error {
	const blankBytes = len("\r\n")
	tests, err := inputsOf(*m, files)
	at := slices.IndexFunc(tests, func(t infer.Test) bool { return t.Size > int64(blankBytes) })
	if m.Vetting = ""; err != nil || len(m.Validators) == 0 || len(tests) == 0 {
		return err
	}
	input, err := tests[max(at, 0)].Read()
	if err != nil {
		return err
	}
	const huge = "9999999999999999999999999999999$1$2"
	copies := [][]byte{lastNumber.ReplaceAll(input, []byte(huge)), lastNumber.ReplaceAll(input, []byte("-"+huge))}
	if !endsWithNumbers.Match(input) {
		copies = append(copies, anyWord.ReplaceAll(input, []byte("?x")), bytes.Repeat(slices.Concat(input, []byte("x\n")), 2))
	}
	for _, garbled := range copies {
		if err := tools.Vet(ctx, m.Validators, garbled); isRefusal(err) {
			m.Vetting = problem.Strict
			return nil
		} else if err != nil {
			return err
		}
	}
	m.Vetting = problem.Lax
	return nil
}

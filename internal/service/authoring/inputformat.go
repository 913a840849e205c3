package authoring

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/format/inputformat/infer"
	"judge/internal/judging/importer"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	previewedSamples = 3
	// previewedTestBytes is how much of the tests a preview reads, since there is one for each pause in typing.
	previewedTestBytes = 4 << 20
)

// ProposeFormat gives the format that a problem's tests suggest. It refuses, with a message.Message, if none fits.
func (svc *Service) ProposeFormat(ctx context.Context, actor access.Actor, problemID string) (string, error) {
	p, err := svc.problems.CustomForOwner(ctx, actor, problemID)
	if err != nil || p.Manifest.Format.Proposed {
		return p.Manifest.Format.Text, err
	}
	return importer.ProposeFormat(ctx, p.Manifest, svc.files)
}

// FormatPreview is what a format's text would give.
type FormatPreview struct {
	// Fault is why it cannot be used. The rest is then empty.
	Fault   message.Message
	Samples []SampleInput
	Fit     importer.Fit
}

// SampleInput is a small input that was made from a format.
type SampleInput struct {
	report.Excerpt
	Figures []problem.Figure
}

// PreviewFormat runs no program and changes nothing. A blank text gives an empty preview.
func (svc *Service) PreviewFormat(ctx context.Context, actor access.Actor, problemID, text string) (preview FormatPreview, err error) {
	p, err := svc.problems.CustomForOwner(ctx, actor, problemID)
	if err != nil || strings.TrimSpace(text) == "" {
		return preview, err
	}
	format, err := importer.CompileFormat(text)
	if fault, faulty := errors.AsType[message.Message](err); faulty {
		return FormatPreview{Fault: fault}, nil
	} else if err != nil {
		return preview, err
	}
	for seed := range uint64(previewedSamples) {
		input, err := format.Sample(seed)
		if err != nil {
			// CompileFormat has made an input, so this format's are only too large to read.
			break
		}
		sample := SampleInput{report.NewExcerpt(input), format.Figures(input)}
		if !slices.ContainsFunc(preview.Samples, func(other SampleInput) bool { return other.Text == sample.Text }) {
			preview.Samples = append(preview.Samples, sample)
		}
	}
	preview.Fit, err = importer.CheckFit(ctx, format, p.Manifest, svc.files, previewedTestBytes)
	return preview, err
}

// SaveFormat makes a text the problem's input format, or with a blank one removes the format. It refuses a format that
// some tests do not fit, unless despiteMisfits is set, and always one that none fits.
func (svc *Service) SaveFormat(ctx context.Context, actor access.Actor, problemID, text string, despiteMisfits bool) error {
	return svc.revisePrograms(ctx, actor, problemID, func(_ Programs, m *problem.Manifest) (change message.Message, err error) {
		if strings.TrimSpace(text) == "" && m.Format.Accepted() != "" {
			m.Format = problem.InputFormat{}
			return message.New("change.format-removed"), nil
		}
		if m.Lab.Function != nil || m.Lab.UnitTests != nil {
			return change, message.New("lab.no-format")
		}
		format, err := importer.CompileFormat(text)
		if err != nil {
			return change, err
		}
		fit, err := importer.CheckFit(ctx, format, *m, svc.files, infer.MaxTotalBytes)
		switch {
		case err != nil:
			return change, err
		case fit.Refusal() != nil:
			return change, fit.Refusal()
		case fit.Misfits > 0 && !despiteMisfits:
			return change, fit.Warning()
		}
		m.Format = problem.InputFormat{Text: text}
		return message.New("change.format"), nil
	})
}

// renewInference brings up to date what the judge has worked out from the tests and validators of an earlier version.
func (svc *Service) renewInference(ctx context.Context, earlier problem.Manifest, m *problem.Manifest) error {
	if m.Lab.UnitTests != nil {
		return nil
	}
	sameInput := func(a, b problem.ManifestTest) bool { return a.Input == b.Input && a.Sample == b.Sample }
	sameValidators := reflect.DeepEqual(earlier.Validators, m.Validators)
	if m.Kind != problem.CustomKind || sameValidators && slices.EqualFunc(earlier.Tests, m.Tests, sameInput) && earlier.Format == m.Format {
		return nil
	}
	if m.Lab.Function != nil {
		return importer.SetSignature(ctx, m, svc.files, m.Lab.Function.Signature)
	}
	if !sameValidators || m.Vetting == "" {
		// A validator that cannot run on this machine must not stop an edit. It then vouches for nothing.
		if err := importer.RenewVetting(ctx, m, svc.tools(), svc.files); err != nil && ctx.Err() != nil {
			return err
		}
	}
	if m.Vetting == problem.Strict {
		return importer.RenewProposal(ctx, m, svc.files)
	}
	// Nothing would use a proposal unasked, so one is made only when an instructor looks.
	m.Format = problem.InputFormat{Text: m.Format.Accepted()}
	return nil
}

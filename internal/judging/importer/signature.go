package importer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/signature"
	"judge/internal/value/problem"
)

// SetSignature makes a problem a function problem or, with an empty text, one of whole programs again. It refuses, with a
// message.Message, a faulty signature and one that a test does not fit. Tests that are written as calls become JSON.
func SetSignature(ctx context.Context, m *problem.Manifest, files *blob.Store, text string) error {
	if text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")); text == "" {
		m.Lab.Function = nil
		return nil
	}
	if m.Checking.Interactive || m.Lab.UnitTests != nil {
		return message.New("signature.other-kind")
	}
	s, err := signature.Parse(text)
	if err != nil {
		return err
	}
	inference, err := signature.NewInference(text)
	if err != nil {
		return err
	}
	m.Tests = append([]problem.ManifestTest(nil), m.Tests...)
	for i := range m.Tests {
		test := &m.Tests[i]
		input, err := fitTest(s, test, files)
		if err == nil {
			err = inference.Add(input, test.Sample)
		}
		if isRefusal(err) {
			return message.New("signature.misfit", "Name", test.Name, "Cause", err)
		} else if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
	m.Lab.Function, m.Format = &problem.Function{Signature: text, Inferred: inference.Finish()}, problem.InputFormat{}
	return nil
}

// fitTest checks a test's files, stores them again if they are not plain JSON, and gives the input.
func fitTest(s *signature.Signature, test *problem.ManifestTest, files *blob.Store) ([]byte, error) {
	input, err := asJSON(&test.Input, files, s.AsJSON)
	if err != nil {
		return nil, err
	}
	calls, err := s.Read(input)
	if err != nil {
		return nil, err
	}
	answer, err := asJSON(&test.Answer, files, func(typed []byte) ([]byte, error) {
		value, err := signature.DecodeTyped(typed)
		if err != nil {
			return nil, message.New("answer.unreadable")
		}
		return []byte(value.String() + "\n"), nil
	})
	if err != nil {
		return nil, err
	}
	return input, s.CheckResults(calls, s.Results(answer, signature.MaxValues))
}

func asJSON(hash *blob.Hash, files *blob.Store, convert func([]byte) ([]byte, error)) ([]byte, error) {
	content, err := files.Read(*hash)
	if err != nil || json.Valid(content) && utf8.Valid(content) {
		return content, err
	}
	text, err := textfile.UTF8.Decode(content)
	if err != nil || text.HasInvalidBytes() {
		return nil, message.New("call.not-unicode")
	}
	if content, err = convert(bytes.TrimSpace(text.Content)); err != nil {
		return nil, err
	}
	*hash, err = files.Put(content)
	return content, err
}

func (im *Importer) checkSignature(ctx context.Context) error {
	if im.Manifest.Lab.Function == nil {
		return nil
	}
	err := SetSignature(ctx, &im.Manifest, im.Files, im.Manifest.Lab.Function.Signature)
	if isRefusal(err) {
		return message.New("package.bad-signature", "Cause", err)
	}
	return err
}

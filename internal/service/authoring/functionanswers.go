package authoring

import (
	"bytes"

	"judge/internal/base/message"
	"judge/internal/format/signature"
	"judge/internal/value/problem"
)

// functionAnswer gives as JSON an answer that may be written as any of the languages writes a value. It refuses, with a
// message.Message, one that does not fit the input's calls.
func functionAnswer(function problem.Function, input, typed []byte) ([]byte, error) {
	s, err := signature.Parse(function.Signature)
	if err != nil {
		return nil, err
	}
	calls, err := s.Read(input)
	if err != nil {
		return nil, err
	}
	value, err := signature.DecodeTyped(bytes.TrimSpace(typed))
	if err != nil {
		return nil, message.New("lab.answer-unreadable")
	}
	answer := []byte(value.String() + "\n")
	return answer, s.CheckResults(calls, s.Results(answer, signature.MaxValues))
}

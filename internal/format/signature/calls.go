package signature

import (
	"bytes"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
)

// MaxValues is how many values, lists included, an input or an answer may hold.
const MaxValues = 2_000_000

// Call is one call in a test.
type Call struct {
	*Function
	Arguments []Value
}

// Read gives the calls of an input in JSON. It refuses, with a message.Message, an input that does not fit the signature.
func (s *Signature) Read(input []byte) ([]Call, error) {
	calls, err := s.Calls(input)
	if err == nil {
		err = s.check(calls)
	}
	return calls, err
}

// Calls is Read without the check of the arguments' types and bounds.
func (s *Signature) Calls(input []byte) (calls []Call, err error) {
	value, err := Decode(input, MaxValues)
	switch {
	case err != nil, value.Form != Array:
		return nil, s.unreadable()
	case bytes.Count(input, []byte(",")) >= MaxValues:
		return nil, message.New("call.too-many-values", "Limit", MaxValues)
	case !s.IsSequence():
		return []Call{{s.Functions[0], value.Items}}, nil
	}
	for _, item := range value.Items {
		if len(item.Items) == 0 || item.Items[0].Form != Text {
			return nil, s.unreadable()
		}
		f := s.function(item.Items[0].Text)
		if f == nil {
			return nil, s.unknown(item.Items[0].Text)
		}
		calls = append(calls, Call{f, item.Items[1:]})
	}
	return calls, nil
}

func (s *Signature) unreadable() message.Message {
	if s.IsSequence() {
		return message.New("call.unreadable-sequence", "Example", s.All()[0].pattern())
	}
	return message.New("call.unreadable", "Example", s.Functions[0].pattern())
}

func (s *Signature) unknown(name string) message.Message {
	var names []string
	for _, f := range s.All() {
		names = append(names, f.Name)
	}
	return message.New("call.unknown-function", "Name", shorttext.Brief([]byte(name)), "Names", strings.Join(names, ", "))
}

// pattern is a call with the parameters' names for arguments.
func (f *Function) pattern() string {
	var names []string
	for _, p := range f.Parameters {
		names = append(names, p.Name)
	}
	return f.Name + "(" + strings.Join(names, ", ") + ")"
}

// Write gives the input that holds the calls.
func (s *Signature) Write(calls []Call) []byte {
	if !s.IsSequence() {
		return append(array(calls[0].Arguments).appendTo(nil), '\n')
	}
	input := []byte{'['}
	for i, call := range calls {
		if i > 0 {
			input = append(input, ",\n "...)
		}
		input = array(slices.Concat([]Value{text(call.Name)}, call.Arguments)).appendTo(input)
	}
	return append(input, "]\n"...)
}

// Results gives the result of each call from an answer, or from a driver's output, of which it keeps at most room
// values. Output that breaks off gives the results so far.
func (s *Signature) Results(output []byte, room int) []Value {
	value, err := Decode(output, room)
	switch {
	case s.IsSequence():
		return value.Items
	case err != nil:
		return nil
	default:
		return []Value{value}
	}
}

// WriteResults gives the answer that holds the results.
func (s *Signature) WriteResults(results []Value) []byte {
	if s.IsSequence() {
		return append(array(results).appendTo(nil), '\n')
	} else if len(results) == 0 {
		return nil
	}
	return append(results[0].appendTo(nil), '\n')
}

// IsFault reports whether a refusal is about an input, and so quotes nothing else.
func IsFault(refusal message.Message) bool { return strings.HasPrefix(refusal.ID, "call.") }

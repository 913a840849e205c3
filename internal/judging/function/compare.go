package function

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/base/textfile"
	"judge/internal/format/signature"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const (
	// defaultTolerance is for real numbers, both absolute and relative, unless the problem states its own.
	defaultTolerance = 1e-6
	// spareValues is how many more values of an output are read than its answer has. More than that cannot be right.
	spareValues = 4000
	// briefBytes is the longest value that a sentence quotes whole.
	briefBytes = 100
)

// Run is what a driver wrote on one test, beside the answer.
type Run struct {
	signature     *signature.Signature
	calls         []signature.Call
	expected, got []signature.Value
	output        []byte
	tolerance     problem.Comparison
}

// NewRun fails if the input or the answer does not fit the signature. The comparison gives only its tolerances.
func NewRun(s *signature.Signature, input, answer, output []byte, comparison problem.Comparison) (_ Run, err error) {
	r := Run{signature: s, output: output, tolerance: comparison}
	if comparison.Absolute == nil && comparison.Relative == nil {
		r.tolerance = problem.Comparison{Absolute: new(defaultTolerance), Relative: new(defaultTolerance)}
	}
	if r.calls, err = s.Read(input); err != nil {
		return r, err
	}
	r.expected = s.Results(answer, 2*signature.MaxValues)
	r.got = s.Results(output, 2*bytes.Count(answer, []byte(","))+bytes.Count(answer, []byte("["))+spareValues)
	return r, s.CheckResults(r.calls, r.expected)
}

// firstWrong is the index of the first call that gave a wrong result or none. It is the number of calls if all are right.
func (r Run) firstWrong() int {
	for i, call := range r.calls {
		if i >= len(r.got) || call.Result != nil && r.differenceIn(call.Result, r.expected[i], r.got[i]) != nil {
			return i
		}
	}
	return len(r.calls)
}

// Right reports whether every call returned what it should.
func (r Run) Right() bool { return r.firstWrong() == len(r.calls) }

// WellTyped reports whether every call returned a result of its type, right or not.
func (r Run) WellTyped() bool {
	return r.signature.CheckResults(r.calls, r.signature.Results(r.output, signature.MaxValues)) == nil
}

// difference is the first part of a result that is wrong. Its path is such as [2][0].
type difference struct {
	path          string
	of            *signature.Type
	expected, got signature.Value
}

func (r Run) differenceIn(t *signature.Type, expected, got signature.Value) *difference {
	if t.Kind == signature.Optional {
		t = t.Item()
	}
	if expected.Form != signature.Array || got.Form != signature.Array {
		if r.sameScalar(t, expected, got) {
			return nil
		}
		return &difference{"", t, expected, got}
	}
	for i := range min(len(expected.Items), len(got.Items)) {
		if d := r.differenceIn(t.Part(i), expected.Items[i], got.Items[i]); d != nil {
			d.path = fmt.Sprintf("[%d]%s", i, d.path)
			return d
		}
	}
	if len(expected.Items) != len(got.Items) {
		return &difference{"", t, expected, got}
	}
	return nil
}

func (r Run) sameScalar(t *signature.Type, expected, got signature.Value) bool {
	if !expected.IsNumber() || !got.IsNumber() || t.Kind != signature.Float && expected.Form == got.Form {
		return expected.Form == got.Form && expected.Int == got.Int && expected.Real == got.Real && expected.Text == got.Text
	}
	gap, c := math.Abs(expected.Number()-got.Number()), r.tolerance
	if t.Kind != signature.Float {
		// A whole number may come as a real one, as from Python's 4 / 2, as long as that holds it exactly.
		return gap == 0 && math.Abs(got.Number()) <= maxSafeInteger
	}
	return gap == 0 || c.Absolute != nil && gap <= *c.Absolute || c.Relative != nil && gap <= *c.Relative*math.Abs(expected.Number())
}

// Transcribe words the run in a language's notation. One that has no driver gets Python's.
func (r Run) Transcribe(language string) problem.Transcript {
	d := dialectOf(language)
	if d == nil {
		d = dialects[program.Python]
	}
	n, at := d.notation(), r.firstWrong()
	t := problem.Transcript{Calls: n.calls(r.signature, r.calls[:min(at+1, len(r.calls))]), Output: r.signature.WriteResults(r.got)}
	if at == len(r.calls) {
		t.Expected, t.Got = r.allResults(n, r.expected), r.allResults(n, r.got)
		return t
	}
	call := r.calls[at]
	written := brief(n.call(r.signature, call))
	if call.Result != nil {
		t.Expected = n.literal(call.Result, r.expected[at])
	}
	switch {
	case at < len(r.got):
		t.Got = n.literal(call.Result, r.got[at])
		t.Cause = r.wrongResult(n, at, written, t)
	case bytes.HasSuffix(r.output, []byte("uncallable "+call.Name+"\n")):
		t.Cause = message.New("function.uncallable", "Name", n.nameOf(r.signature, call.Function))
	case !bytes.HasSuffix(r.output, []byte("missing "+call.Name+"\n")):
		t.Cause = message.New("function.no-return", "Call", written)
	case call.Function == r.signature.Class:
		t.Cause = message.New("function.missing-class", "Name", n.nameOf(r.signature, call.Function), "Declaration", d.declaration(r.signature, call.Function))
	case language == "java" && r.signature.Class == nil:
		t.Cause = message.New("function.missing-in-class", "Name", java{}.className(r.signature), "Declaration", d.declaration(r.signature, call.Function))
	default:
		t.Cause = message.New("function.missing", "Declaration", d.declaration(r.signature, call.Function))
	}
	return t
}

// allResults has a line for each call, which is empty if it returns nothing.
func (r Run) allResults(n notation, results []signature.Value) string {
	var lines []string
	for i, call := range r.calls[:min(len(r.calls), len(results), spareValues)] {
		if lines = append(lines, ""); call.Result != nil {
			lines[i] = n.literal(call.Result, results[i])
		}
	}
	return strings.Join(lines, "\n")
}

// The sentences for a wrong result, of a function that returns it and of one that changes a list.
var (
	returnedIDs = struct{ whole, length, part string }{"function.returned", "function.returned-length", "function.returned-at"}
	changedIDs  = struct{ whole, length, part string }{"function.changed", "function.changed-length", "function.changed-at"}
)

// wrongResult points into results that are too long to quote.
func (r Run) wrongResult(n notation, at int, call string, t problem.Transcript) message.Message {
	c := r.calls[at]
	d := r.differenceIn(c.Result, r.expected[at], r.got[at])
	ids, about := returnedIDs, []any{"Call", call}
	if c.Changes != "" {
		ids, about = changedIDs, append(about, "Name", n.reserved.name(c.Changes))
	}
	switch {
	case c.Changes != "" && r.differenceIn(c.Result, c.Arguments[c.ChangedIndex()], r.got[at]) == nil:
		return message.New("function.unchanged", append(about, "Expected", brief(t.Expected))...)
	case max(len(t.Got), len(t.Expected)) <= briefBytes, d.path == "" && (d.got.Form != signature.Array || d.expected.Form != signature.Array || d.got.IsCut()):
		return message.New(ids.whole, append(about, "Got", brief(t.Got), "Expected", brief(t.Expected))...)
	case d.path == "":
		return message.New(ids.length, append(about, "Got", len(d.got.Items), "Expected", len(d.expected.Items))...)
	default:
		return message.New(ids.part, append(about, "Path", d.path, "Got", brief(n.literal(d.of, d.got)), "Expected", brief(n.literal(d.of, d.expected)))...)
	}
}

// brief keeps the spaces within a text, which may be all that is wrong with it.
func brief(text string) string {
	if len(text) <= briefBytes && !strings.ContainsAny(text, "\r\n") {
		return textfile.Printable([]byte(text))
	}
	return shorttext.Brief([]byte(text))
}

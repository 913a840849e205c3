package signature

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
)

// misfit is a value that breaks a rule. Its path leads to it from a parameter, such as [2][0].
type misfit struct {
	path string
	rule message.Message
}

// eachArgument visits the arguments in order, with the scope that their bounds are read in. It stops at an error. visit
// may replace an argument.
func (s *Signature) eachArgument(calls []Call, visit func(call Call, at int, known scope) error) error {
	lasting, known := scope{}, scope{}
	for _, call := range calls {
		clear(known)
		maps.Copy(known, lasting)
		for at, p := range call.Parameters {
			known[p.Name] = call.Arguments[at].amount()
			if err := visit(call, at, known); err != nil {
				return err
			}
			if known[p.Name] = call.Arguments[at].amount(); call.Function == s.Class {
				lasting[p.Name] = known[p.Name]
			}
		}
	}
	return nil
}

func (s *Signature) check(calls []Call) error {
	count := int64(len(calls))
	if s.Class != nil {
		if count--; count < 0 || calls[0].Function != s.Class || slices.ContainsFunc(calls[1:], func(c Call) bool { return c.Function == s.Class }) {
			return message.New("call.constructor-first", "Example", s.Class.pattern())
		}
	}
	if low, high := s.calls.narrow(1, math.MaxInt32, nil); count < low {
		return message.New("call.too-few-calls", "Limit", low)
	} else if count > high {
		return message.New("call.too-many-calls", "Limit", high)
	}
	for _, call := range calls {
		if len(call.Arguments) != len(call.Parameters) {
			return message.New("call.argument-count", "Function", call.pattern(), "Wanted", len(call.Parameters), "Given", len(call.Arguments))
		}
	}
	return s.eachArgument(calls, func(call Call, at int, known scope) error {
		p := call.Parameters[at]
		if m := p.Type.misfitIn(call.Arguments[at], known); m != nil {
			return message.New("call.bad-argument", "Function", call.Name, "Name", p.Name+m.path, "Rule", m.rule)
		}
		return nil
	})
}

// CheckResults refuses, with a message.Message, results that are too few, too many or of the wrong type.
func (s *Signature) CheckResults(calls []Call, results []Value) error {
	if len(results) != len(calls) {
		if s.IsSequence() {
			return message.New("answer.result-count", "Wanted", len(calls), "Given", len(results))
		}
		return message.New("answer.unreadable")
	}
	for i, call := range calls {
		if call.Result != nil && !call.Result.holds(results[i]) {
			return message.New("answer.wrong-type", "Function", call.Name, "Type", call.Result.Plain(), "Value", shorttext.Brief([]byte(results[i].String())))
		}
	}
	return nil
}

// holds checks only the type of a result. A whole number may be written as a real one, as Python's 4 / 2 is.
func (t *Type) holds(v Value) bool {
	if t.Kind == Optional {
		return v.Form == None || t.Item().holds(v)
	}
	if t.isWhole() && v.Form == Real && v.Real == math.Trunc(v.Real) && math.Abs(v.Real) < math.MaxInt64 {
		v = whole(int64(v.Real))
	}
	if !t.hasForm(v) {
		return false
	}
	for i, item := range v.Items {
		if !t.Part(i).holds(item) {
			return false
		}
	}
	return true
}

// hasForm looks at the value itself, and not at its items.
func (t *Type) hasForm(v Value) bool {
	switch t.Kind {
	case Int:
		return v.Form == Whole && v.Int >= math.MinInt32 && v.Int <= math.MaxInt32
	case Long:
		return v.Form == Whole
	case Float:
		return v.IsNumber()
	case Bool:
		return v.Form == Truth
	case Str:
		return v.Form == Text
	default:
		return v.Form == Array && (t.IsList() || len(v.Items) == len(t.Parts))
	}
}

func (t *Type) misfitIn(v Value, known scope) *misfit {
	if t.Kind == Optional {
		if v.Form == None {
			return nil
		}
		t = t.Item()
	}
	if !t.hasForm(v) && t.Kind == Int && v.Form == Whole {
		return &misfit{rule: message.New("rule.int-size", "Value", v.Int)}
	} else if !t.hasForm(v) {
		return &misfit{rule: message.New("rule.type", "Type", t.Plain(), "Value", shorttext.Brief([]byte(v.String())))}
	}
	for i, item := range v.Items {
		if m := t.Part(i).misfitIn(item, known); m != nil {
			m.path = fmt.Sprintf("[%d]%s", i, m.path)
			return m
		}
	}
	if rule := t.brokenRule(v, known); !rule.IsZero() {
		return &misfit{rule: rule}
	}
	return nil
}

func (t *Type) brokenRule(v Value, known scope) message.Message {
	if low, high := t.valueBounds(known); t.isWhole() && (v.Int < low || v.Int > high) {
		return message.New("rule.range", "Low", low, "High", high, "Value", v.Int)
	}
	if t.reals != nil && (v.Number() < t.reals[0] || v.Number() > t.reals[1]) {
		return message.New("rule.range", "Low", t.reals[0], "High", t.reals[1], "Value", v.String())
	}
	if low, high := t.lengthBounds(known); t.length != nil && (int64(v.length()) < low || int64(v.length()) > high) {
		return message.New("rule.length", "Low", low, "High", high, "Value", v.length())
	}
	for _, o := range t.orders {
		if t.IsList() && !o.holds(v.Items) {
			return message.New("rule." + string(o.order))
		}
	}
	switch {
	case t.rectangular && !isRectangular(v):
		return message.New("rule.rectangular")
	case t.words != nil && !slices.Contains(t.words, v.Text):
		return message.New("rule.one-of", "Words", quoted(t.words))
	case t.alphabet != nil && strings.ContainsFunc(v.Text, func(c rune) bool { return !slices.Contains(t.alphabet, c) }):
		return message.New("rule.alphabet", "Alphabet", withRanges(t.alphabet))
	case t.singleSpaces && !hasSingleSpaces(v.Text):
		return message.New("rule.single-spaces")
	default:
		return message.Message{}
	}
}

func isRectangular(list Value) bool {
	return !slices.ContainsFunc(list.Items, func(row Value) bool { return row.length() != list.Items[0].length() })
}

func hasSingleSpaces(text string) bool { return text == "" || !strings.Contains(" "+text+" ", "  ") }

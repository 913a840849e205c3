package signature

import (
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
)

// The limits on a signature, beside MaxBytes.
const (
	maxDepth      = 6
	maxFunctions  = 40
	maxParameters = 20
	maxNameBytes  = 64
)

// kinds has each type under the names that the four languages give it.
var kinds = map[string]Kind{
	"int": Int, "long": Long, "float": Float, "double": Float, "real": Float, "bool": Bool, "boolean": Bool, "str": Str, "string": Str,
	"list": List, "tuple": Tuple, "optional": Optional,
}

// Parse refuses a faulty signature with a message.Message.
func Parse(text string) (*Signature, error) {
	if len(text) > MaxBytes {
		return nil, message.New("signature.too-long", "LimitKiB", MaxBytes>>10)
	}
	return parse(text)
}

// ParseInferred is Parse for a text from Infer, which may be longer.
func ParseInferred(text string) (*Signature, error) { return parse(text) }

func parse(text string) (*Signature, error) {
	syntax, err := parser.ParseString("", text)
	if fault, ok := errors.AsType[participle.Error](err); ok {
		at := fault.Position()
		rest, _, _ := strings.Cut(text[min(at.Offset, len(text)):], "\n")
		if rest == "" {
			return nil, message.New("signature.unfinished", "Line", at.Line)
		}
		return nil, message.New("signature.unreadable", "Line", at.Line, "Text", shorttext.Brief([]byte(rest)))
	} else if err != nil {
		return nil, err
	}
	s := &Signature{}
	for _, line := range syntax.Lines {
		if err := s.addLine(line); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(syntax.Lines, func(line lineSyntax) bool { return line.Function != nil && line.Function.Result != nil }) {
		s.inferChanged()
	}
	switch {
	case !slices.ContainsFunc(s.Functions, func(f *Function) bool { return f.Result != nil }):
		return nil, message.New("signature.no-result")
	case len(s.Functions) > maxFunctions:
		return nil, message.New("signature.too-many-functions", "Limit", maxFunctions)
	}
	return s, nil
}

// inferChanged takes a lone function that is said to return None to change its only list, since it has no other way to
// have an effect. It is not for one with no arrow, which may have been forgotten.
func (s *Signature) inferChanged() {
	if s.IsSequence() || s.Functions[0].Result != nil {
		return
	}
	f := s.Functions[0]
	if lists := slices.DeleteFunc(slices.Clone(f.Parameters), func(p Parameter) bool { return p.Type.Kind != List }); len(lists) == 1 {
		f.Changes, f.Result = lists[0].Name, lists[0].Type
	}
}

func (s *Signature) addLine(line lineSyntax) (err error) {
	switch f := line.Function; {
	case line.Calls != nil:
		s.calls, err = compiler{}.interval(*line.Calls)
	case line.Class != nil && len(s.All()) > 0:
		err = message.New("signature.class-not-first")
	case line.Class != nil:
		s.Class, err = s.compileFunction(functionSyntax{Name: line.Class.Name, Parameters: line.Class.Parameters})
	case s.Class != nil && len(s.Functions) == 0 && slices.Contains([]string{"__init__", "constructor", s.Class.Name}, f.Name):
		constructor := functionSyntax{Name: s.Class.Name, Parameters: f.Parameters}
		s.Class = nil
		s.Class, err = s.compileFunction(constructor)
	case s.function(f.Name) != nil:
		err = message.New("signature.name-twice", "Name", f.Name)
	default:
		var compiled *Function
		compiled, err = s.compileFunction(*f)
		s.Functions = append(s.Functions, compiled)
	}
	return err
}

// compiler compiles one parameter's type.
type compiler struct {
	name string
	// known has the types of the parameters that a bound may name.
	known map[string]*Type
}

func (s *Signature) compileFunction(syntax functionSyntax) (_ *Function, err error) {
	f, c := &Function{Name: syntax.Name}, compiler{known: map[string]*Type{}}
	if s.Class != nil {
		for _, p := range s.Class.Parameters {
			c.known[p.Name] = p.Type
		}
	}
	if len(syntax.Parameters) > maxParameters {
		return nil, message.New("signature.too-many-parameters", "Name", f.Name, "Limit", maxParameters)
	}
	for _, p := range syntax.Parameters {
		switch c.name = p.Name; {
		case p.Type == nil:
			return nil, message.New("signature.no-type", "Name", p.Name)
		case slices.ContainsFunc(f.Parameters, func(earlier Parameter) bool { return earlier.Name == p.Name }):
			return nil, message.New("signature.name-twice", "Name", p.Name)
		}
		delete(c.known, p.Name)
		t, err := c.compileType(*p.Type, 1)
		if err != nil {
			return nil, err
		}
		f.Parameters, c.known[p.Name] = append(f.Parameters, Parameter{p.Name, t}), t
	}
	if c.name = f.Name; len(f.Name) > maxNameBytes {
		return nil, message.New("signature.long-name", "Limit", maxNameBytes)
	}
	if result := syntax.Result; result != nil && result.Name != "None" && result.Name != "void" {
		f.Result, err = c.compileType(*result, 1)
	}
	if err == nil && syntax.Changes != "" {
		err = f.setChanged(syntax.Changes)
	}
	return f, err
}

func (f *Function) setChanged(name string) error {
	f.Changes = name
	switch at := f.ChangedIndex(); {
	case f.Result != nil:
		return message.New("signature.returns-and-changes", "Name", f.Name)
	case at < 0 || f.Parameters[at].Type.Kind != List:
		return message.New("signature.changes-no-list", "Function", f.Name, "Name", shorttext.Brief([]byte(name)))
	default:
		f.Result = f.Parameters[at].Type
		return nil
	}
}

func (c compiler) compileType(syntax typeSyntax, depth int) (*Type, error) {
	t := &Type{Kind: kinds[strings.ToLower(syntax.Name)]}
	if t.Kind == Tuple && syntax.Open {
		t.Kind = Row
	}
	wantsOne, parts := t.IsList() || t.Kind == Optional, len(syntax.Parts)
	switch {
	case t.Kind == "":
		return nil, message.New("signature.unknown-type", "Type", shorttext.Brief([]byte(syntax.Name)))
	case depth > maxDepth:
		return nil, message.New("signature.too-deep", "Name", c.name, "Limit", maxDepth)
	case wantsOne && parts != 1, t.Kind == Tuple && parts == 0, !wantsOne && t.Kind != Tuple && parts > 0, syntax.Open && t.Kind != Row:
		return nil, message.New("signature.bad-parts", "Name", c.name)
	}
	if depth == 1 && t.IsList() {
		// The items may be bounded by the length of their own list, as those of a permutation are.
		c.known[c.name] = t
	}
	for _, part := range syntax.Parts {
		compiled, err := c.compileType(part, depth+1)
		if err != nil {
			return nil, err
		}
		t.Parts = append(t.Parts, compiled)
	}
	if depth == 1 && t.IsList() {
		delete(c.known, c.name)
	}
	if t.Kind == Optional && t.Item().Kind == Optional {
		t = t.Item()
	}
	if err := c.addBounds(t, syntax.Bounds, depth); err != nil {
		return nil, err
	}
	if syntax.OrNone && t.Kind != Optional {
		t = &Type{Kind: Optional, Parts: []*Type{t}}
	}
	return t, nil
}

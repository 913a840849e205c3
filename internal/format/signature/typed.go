package signature

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"judge/internal/base/message"
)

// People type a call as their own language writes it, or copy one from a counterexample. So this grammar has the literals
// of all four languages, and passes over the variable that holds an object.

type typedCalls struct {
	Calls []typedCall `parser:"(@@ ';'?)+"`
}

type typedCall struct {
	Names     []string     `parser:"(Word Word? '=' 'new'?)? @Word ('.'? @Word)?"`
	Arguments []typedValue `parser:"('(' (@@ ','?)* ')')?"`
}

type typedValue struct {
	Number string       `parser:"(Word '=')? ( @Number"`
	Text   string       `parser:"| @String"`
	Word   string       `parser:"| @Constant"`
	Items  []typedValue `parser:"| Maker? ('(' | '[' | '{') (@@ ','?)* (')' | ']' | '}') )"`
}

var (
	typedLexer = lexer.MustSimple([]lexer.SimpleRule{
		{Name: "space", Pattern: `[\s\pZ]+`},
		{Name: "Number", Pattern: `-?(?:\d[\d_]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?(?:LL?|n)?`},
		{Name: "String", Pattern: `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`},
		// No rule takes this. Without it, each further quote would be followed to the end of the line again.
		{Name: "Unclosed", Pattern: `["'].*`},
		{Name: "Constant", Pattern: `(?:true|True|false|False|None|null|std::nullopt)\b`},
		{Name: "Maker", Pattern: `List\.of|Arrays\.asList|new\s+\w+(?:\s*\[\])+`},
		{Name: "Word", Pattern: `[A-Za-z_]\w*`},
		{Name: "Sign", Pattern: `.`},
	})
	callsParser = participle.MustBuild[typedCalls](participle.Lexer(typedLexer), participle.UseLookahead(3))
	valueParser = participle.MustBuild[typedValue](participle.Lexer(typedLexer), participle.UseLookahead(3))
)

// maxTypedBytes bounds what is read with this grammar, which is slow.
const maxTypedBytes = 64 << 10

// AsJSON takes an input that may also be written as calls, such as search(1, [1]). It refuses one as Read does.
func (s *Signature) AsJSON(input []byte) ([]byte, error) {
	calls, err := s.readTyped(input)
	if err != nil {
		return nil, err
	}
	return s.Write(calls), nil
}

func (s *Signature) readTyped(input []byte) ([]Call, error) {
	if json.Valid(input) {
		return s.Read(input)
	}
	if len(input) > maxTypedBytes {
		return nil, message.New("call.too-long", "LimitKiB", maxTypedBytes>>10)
	}
	if value, err := DecodeTyped(input); err == nil {
		return s.Read([]byte(value.String()))
	}
	typed, err := parseTyped(callsParser, input)
	if err != nil {
		return nil, s.unreadable()
	} else if len(typed.Calls) > 1 && !s.IsSequence() {
		return nil, message.New("call.one-at-a-time")
	}
	var calls []Call
	for _, call := range typed.Calls {
		// In C++ the class comes before the variable, and otherwise the variable comes before the method.
		name := call.Names[len(call.Names)-1]
		if s.Class != nil && call.Names[0] == s.Class.Name {
			name = s.Class.Name
		}
		if s.function(name) == nil {
			// A name that a language reserves has an underscore there.
			name = strings.TrimSuffix(name, "_")
		}
		arguments, err := typedValue{Items: call.Arguments}.value()
		if err != nil {
			return nil, s.unreadable()
		} else if s.function(name) == nil {
			return nil, s.unknown(name)
		}
		calls = append(calls, Call{s.function(name), arguments.Items})
	}
	return calls, s.check(calls)
}

// DecodeTyped reads one value, as JSON or as any of the languages writes it.
func DecodeTyped(content []byte) (Value, error) {
	if json.Valid(content) || len(content) > maxTypedBytes {
		return Decode(content, MaxValues)
	}
	typed, err := parseTyped(valueParser, content)
	if err != nil {
		return Value{}, err
	}
	return typed.value()
}

// parseTyped refuses brackets that are deeper than any type, since the parser takes much memory for each.
func parseTyped[T any](p *participle.Parser[T], content []byte) (*T, error) {
	tokens, err := p.Lex("", bytes.NewReader(content))
	depth := 0
	for _, token := range tokens {
		switch token.Value {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth > 2*maxDepth {
			return nil, errNotJSON
		}
	}
	if err != nil {
		return nil, err
	}
	return p.ParseBytes("", content)
}

func (t typedValue) value() (Value, error) {
	switch {
	case t.Number != "":
		return numberOf(strings.TrimRight(strings.ReplaceAll(t.Number, "_", ""), "Ln")), nil
	case t.Text != "":
		return unquote(t.Text)
	case slices.Contains([]string{"true", "false"}, strings.ToLower(t.Word)):
		return Decode([]byte(strings.ToLower(t.Word)), 1)
	case t.Word != "":
		return Value{}, nil
	}
	items, errs := make([]Value, len(t.Items)), make([]error, len(t.Items))
	for i, item := range t.Items {
		items[i], errs[i] = item.value()
	}
	return array(items), errors.Join(errs...)
}

var toDoubleQuotes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`)

func unquote(written string) (Value, error) {
	unquoted, err := strconv.Unquote(`"` + toDoubleQuotes.Replace(written[1:len(written)-1]) + `"`)
	return text(strings.ToValidUTF8(unquoted, "\uFFFD")), err
}

package function

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"judge/internal/format/signature"
	"judge/internal/value/report"
)

// notation is how a language writes names, values and calls.
type notation struct {
	reserved reserved
	// anyMethodName means that a reserved word can still name a method.
	anyMethodName bool
	// extensions are those of files that may hold the code, the usual one first.
	extensions []string
	none       string
	truths     [2]string
	brackets   func(t *signature.Type, items []signature.Value) (opening, closing string)
	// longSuffix follows every long. With bigIntegers, an n follows those that the driver gives as a BigInt.
	longSuffix  string
	bigIntegers bool
	// construction takes the variable, the class and the arguments. plainConstruction, unless empty, is for no arguments.
	construction, plainConstruction string
	statementEnd                    string
}

var lowerCaseTruths = [2]string{"false", "true"}

func (n notation) nameOf(s *signature.Signature, f *signature.Function) string {
	if n.anyMethodName && s.Class != nil && f != s.Class {
		return f.Name
	}
	return n.reserved.name(f.Name)
}

// literal writes a value, which need not be of the type if a student's code returned it. It stops soon after it has written
// what a report can keep.
func (n notation) literal(t *signature.Type, v signature.Value) string {
	if t.Kind == signature.Optional {
		t = t.Item()
	}
	switch v.Form {
	case signature.None:
		return n.none
	case signature.Truth:
		return n.truths[v.Int]
	case signature.Whole:
		return n.whole(t, v.Int)
	case signature.Array:
		if len(t.Parts) == 0 || t.Kind == signature.Tuple && len(t.Parts) != len(v.Items) {
			t = &signature.Type{Kind: signature.List, Parts: []*signature.Type{{}}}
		}
		opening, closing := n.brackets(t, v.Items)
		var items []string
		for i, length := 0, 0; i < len(v.Items) && length <= report.MaxExcerptBytes; i++ {
			items = append(items, n.literal(t.Part(i), v.Items[i]))
			length += len(items[i]) + len(", ")
		}
		return opening + strings.Join(items, ", ") + closing
	default:
		return v.String()
	}
}

func (n notation) whole(t *signature.Type, value int64) string {
	switch written := strconv.FormatInt(value, 10); {
	case t.Kind == signature.Float:
		return written + ".0"
	case t.Kind != signature.Long:
		return written
	case n.bigIntegers && (needsBigInt(t) || value > maxSafeInteger || value < -maxSafeInteger):
		return written + "n"
	default:
		return written + n.longSuffix
	}
}

var lastWord = regexp.MustCompile(`[A-Z][a-z0-9]+$`)

// variableFor names an object after the last word of its class, as in cache for an LruCache.
func (n notation) variableFor(class string) string {
	if word := lastWord.FindString(class); word != "" {
		return n.reserved.name(strings.ToLower(word))
	}
	return "obj"
}

// call writes one call, without the end of a statement.
func (n notation) call(s *signature.Signature, c signature.Call) string {
	var written []string
	for i, p := range c.Parameters {
		written = append(written, n.literal(p.Type, c.Arguments[i]))
	}
	name, arguments := n.nameOf(s, c.Function), strings.Join(written, ", ")
	switch {
	case s.Class == nil:
		return name + "(" + arguments + ")"
	case c.Function != s.Class:
		return n.variableFor(s.Class.Name) + "." + name + "(" + arguments + ")"
	case arguments == "" && n.plainConstruction != "":
		return fmt.Sprintf(n.plainConstruction, n.variableFor(c.Name), name)
	default:
		return fmt.Sprintf(n.construction, n.variableFor(c.Name), name, arguments)
	}
}

// calls writes one call on each line.
func (n notation) calls(s *signature.Signature, calls []signature.Call) string {
	if !s.IsSequence() {
		return n.call(s, calls[0])
	}
	var lines []string
	for i, length := 0, 0; i < len(calls) && length <= report.MaxExcerptBytes; i++ {
		lines = append(lines, n.call(s, calls[i])+n.statementEnd)
		length += len(lines[i]) + 1
	}
	return strings.Join(lines, "\n")
}

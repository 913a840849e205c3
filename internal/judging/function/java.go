package function

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"judge/internal/format/signature"
	"judge/internal/value/program"
)

type java struct{}

const javaWords reserved = `abstract assert boolean break byte case catch char class const continue default do double else enum extends false
	final finally float for goto if implements import instanceof int interface long native new null package private protected public
	return short static strictfp super switch synchronized this throw throws transient true try void volatile while
	wait notify notifyAll getClass`

// javaTypes has each plain type, its boxed form, and a value of it.
var javaTypes = map[signature.Kind]struct{ plain, boxed, zero string }{
	signature.Int: {"int", "Integer", "0"}, signature.Long: {"long", "Long", "0"}, signature.Float: {"double", "Double", "0"},
	signature.Bool: {"boolean", "Boolean", "false"}, signature.Str: {"String", "String", `""`},
}

func (java) notation() notation {
	return notation{
		reserved: javaWords, extensions: []string{".java"}, none: "null", truths: lowerCaseTruths, longSuffix: "L",
		construction: "%[2]s %[1]s = new %[2]s(%[3]s)", statementEnd: ";",
		brackets: func(_ *signature.Type, items []signature.Value) (string, string) {
			if slices.ContainsFunc(items, func(v signature.Value) bool { return v.Form == signature.None }) {
				return "Arrays.asList(", ")"
			}
			return "List.of(", ")"
		},
	}
}

func (java) className(s *signature.Signature) string {
	if s.Class == nil {
		return "Solution"
	}
	return javaWords.name(s.Class.Name)
}

func (d java) fileName(s *signature.Signature) string { return d.className(s) + ".java" }

func (java) defines(name string) string { return `\b(?:class|record)\s+(?:Solution|` + name + `)\b` }

// boxedName gives a tuple as a list, since Java has no other type for one.
func (d java) boxedName(t *signature.Type) string {
	parts := slices.Compact(mapped(t.Parts, d.boxedName))
	switch {
	case t.Kind == signature.Optional:
		return parts[0]
	case len(parts) == 1:
		return "List<" + parts[0] + ">"
	case len(parts) > 1:
		return "List<Object>"
	default:
		return javaTypes[t.Kind].boxed
	}
}

func (d java) typeName(t *signature.Type) string {
	if t == nil {
		return "void"
	} else if len(t.Parts) == 0 {
		return javaTypes[t.Kind].plain
	}
	return d.boxedName(t)
}

func (d java) declaration(s *signature.Signature, f *signature.Function) string {
	text := javaWords.name(f.Name) + "(" + joined(f.Parameters, func(p signature.Parameter) string { return d.typeName(p.Type) + " " + javaWords.name(p.Name) }) + ")"
	if f == s.Class {
		return "public " + text
	}
	return "public " + d.typeName(f.Returns()) + " " + text
}

func (d java) starter(s *signature.Signature) string {
	bodies := mapped(s.All(), func(f *signature.Function) (text string) {
		// Java's types do not tell what a tuple holds, or that a value may be null.
		if usesKind(&signature.Signature{Functions: []*signature.Function{f}}, signature.Tuple, signature.Optional) {
			text = "// " + f.Plain() + "\n"
		}
		switch text += d.declaration(s, f) + " {\n"; {
		case f.Returns() == nil:
			text += inPlaceComment("//", javaWords, f)
		case f.Result.Kind == signature.Optional:
			text += "    return null;\n"
		case len(f.Result.Parts) > 0:
			text += "    return new ArrayList<>();\n"
		default:
			text += "    return " + javaTypes[f.Result.Kind].zero + ";\n"
		}
		return text + "}\n"
	})
	return "import java.util.*;\n\npublic class " + d.className(s) + " {\n" + indented(strings.Join(bodies, "\n"), "    ") + "}\n"
}

var javaPackage = regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_$.]+)\s*;`)

func (d java) driver(s *signature.Signature, _ program.Source, home program.File) program.Additions {
	class := d.className(s)
	if match := javaPackage.FindSubmatch(home.Content); match != nil {
		class = string(match[1]) + "." + class
	}
	return entry("JudgeDriver.java", strings.Replace(driverText("JudgeDriver.java"), `"@PLAN@"`, strconv.Quote(d.notation().plan(s, plan{Class: class})), 1))
}

package function

import (
	"strings"

	"judge/internal/format/signature"
	"judge/internal/value/program"
)

type javascript struct{}

const javascriptWords reserved = `arguments await break case catch class const continue debugger default delete do else enum eval export extends
	false finally for function if implements import in instanceof interface let new null package private protected public return static
	super switch this throw true try typeof var void while with yield`

// maxSafeInteger is the largest whole number that JavaScript's numbers hold exactly.
const maxSafeInteger = 1<<53 - 1

// needsBigInt is true of a long whose written bounds pass maxSafeInteger. Any other is a BigInt only if its value does.
func needsBigInt(t *signature.Type) bool {
	return t.Kind == signature.Long && t.BoundedBeyond(maxSafeInteger)
}

func (javascript) notation() notation {
	return notation{
		reserved: javascriptWords, anyMethodName: true, extensions: []string{".js", ".mjs", ".cjs"}, none: "null", truths: lowerCaseTruths,
		bigIntegers: true, construction: "const %[1]s = new %[2]s(%[3]s)", statementEnd: ";",
		brackets: func(*signature.Type, []signature.Value) (string, string) { return "[", "]" },
	}
}

func (javascript) fileName(*signature.Signature) string { return "solution.js" }

func (javascript) defines(name string) string {
	return `\b(?:function|class)\s+` + name + `\b|\b` + name + `\s*=\s*(?:function|class|\(|\w+\s*=>)`
}

func (d javascript) typeName(t *signature.Type) string {
	switch parts := joined(t.Parts, d.typeName); {
	case needsBigInt(t):
		return "bigint"
	case t.IsList():
		return "Array<" + parts + ">"
	case t.Kind == signature.Tuple:
		return "[" + parts + "]"
	case t.Kind == signature.Optional:
		return parts + " | null"
	case t.Kind == signature.Bool:
		return "boolean"
	case t.Kind == signature.Str:
		return "string"
	default:
		return "number"
	}
}

func (d javascript) declaration(s *signature.Signature, f *signature.Function) string {
	name := d.notation().nameOf(s, f)
	if f == s.Class {
		name = "constructor"
	} else if s.Class == nil {
		name = "function " + name
	}
	return name + "(" + joined(f.Parameters, func(p signature.Parameter) string { return javascriptWords.name(p.Name) }) + ")"
}

func (d javascript) starter(s *signature.Signature) string {
	bodies := mapped(s.All(), func(f *signature.Function) (text string) {
		for _, p := range f.Parameters {
			text += " * @param {" + d.typeName(p.Type) + "} " + javascriptWords.name(p.Name) + "\n"
		}
		if f.Returns() != nil {
			text += " * @returns {" + d.typeName(f.Result) + "}\n"
		}
		if text != "" {
			text = "/**\n" + text + " */\n"
		}
		return text + d.declaration(s, f) + " {\n" + inPlaceComment("//", javascriptWords, f) + "}\n"
	})
	if s.Class == nil {
		return strings.Join(bodies, "\n")
	}
	return "class " + javascriptWords.name(s.Class.Name) + " {\n" + indented(strings.Join(bodies, "\n"), "    ") + "}\n"
}

func (d javascript) driver(s *signature.Signature, _ program.Source, home program.File) program.Additions {
	return entry("judge_driver.cjs", driverText("driver.cjs")+"\nrun("+d.notation().plan(s, plan{File: home.Path})+");\n")
}

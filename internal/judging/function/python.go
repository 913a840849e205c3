package function

import (
	"slices"
	"strconv"
	"strings"

	"judge/internal/format/signature"
	"judge/internal/value/program"
)

type python struct{}

const pythonWords reserved = `False None True and as assert async await break class continue def del elif else except finally for from
	global if import in is lambda nonlocal not or pass raise return self try while with yield`

func (python) notation() notation {
	return notation{
		reserved: pythonWords, extensions: []string{".py"}, none: "None", truths: [2]string{"False", "True"}, construction: "%[1]s = %[2]s(%[3]s)",
		brackets: func(t *signature.Type, items []signature.Value) (string, string) {
			switch {
			case t.Kind == signature.List:
				return "[", "]"
			case len(items) == 1:
				return "(", ",)"
			default:
				return "(", ")"
			}
		},
	}
}

func (python) fileName(*signature.Signature) string { return "solution.py" }

func (python) defines(name string) string {
	return `(?m)^(?:(?:def|class)\s+(?:Solution|` + name + `)\b|` + name + `\s*=)`
}

func (d python) typeName(t *signature.Type) string {
	switch parts := joined(t.Parts, d.typeName); t.Kind {
	case signature.Long:
		return "int"
	case signature.Row:
		return "tuple[" + parts + ", ...]"
	case signature.Optional:
		return "Optional[" + parts + "]"
	case signature.List, signature.Tuple:
		return string(t.Kind) + "[" + parts + "]"
	default:
		return string(t.Kind)
	}
}

func (d python) declaration(s *signature.Signature, f *signature.Function) string {
	name, result := pythonWords.name(f.Name), "None"
	parameters := mapped(f.Parameters, func(p signature.Parameter) string { return pythonWords.name(p.Name) + ": " + d.typeName(p.Type) })
	if s.Class != nil {
		parameters = append([]string{"self"}, parameters...)
	}
	if f == s.Class {
		name = "__init__"
	} else if f.Returns() != nil {
		result = d.typeName(f.Result)
	}
	return "def " + name + "(" + strings.Join(parameters, ", ") + ") -> " + result
}

func (d python) starter(s *signature.Signature) (text string) {
	// A function with the name of a type would take its place in the annotations that follow.
	if slices.ContainsFunc(s.All(), func(f *signature.Function) bool { return f.Name == "list" || f.Name == "tuple" }) {
		text = "from __future__ import annotations\n"
	}
	if usesKind(s, signature.Optional) {
		text += "from typing import Optional\n"
	}
	if text != "" {
		text += "\n\n"
	}
	bodies := mapped(s.All(), func(f *signature.Function) string {
		return d.declaration(s, f) + ":\n" + inPlaceComment("#", pythonWords, f) + "    pass\n"
	})
	if s.Class == nil {
		return text + strings.Join(bodies, "\n\n")
	}
	return text + "class " + pythonWords.name(s.Class.Name) + ":\n" + indented(strings.Join(bodies, "\n"), "    ")
}

func (d python) driver(s *signature.Signature, _ program.Source, home program.File) program.Additions {
	return entry("judge_driver.py", driverText("driver.py")+"\n\nrun("+strconv.Quote(d.notation().plan(s, plan{File: home.Path}))+")\n")
}

package function

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/format/signature"
	"judge/internal/value/program"
)

type cpp struct{}

// cppWords also has div, which the C library declares for two ints with another result.
const cppWords reserved = `alignas alignof and asm auto bitand bitor bool break case catch char class compl concept const consteval constexpr continue
	decltype default delete div do double else enum explicit export extern false float for friend goto if inline int linux long main mutable
	namespace new noexcept not nullptr operator or private protected public register requires return short signed sizeof static struct
	switch template this throw true try typedef typeid typename union unix unsigned using virtual void volatile while xor`

var cppTypes = map[signature.Kind]string{
	signature.Int: "int", signature.Long: "long long", signature.Float: "double", signature.Bool: "bool", signature.Str: "std::string",
	signature.List: "std::vector", signature.Row: "std::vector", signature.Tuple: "std::tuple", signature.Optional: "std::optional",
}

func (cpp) notation() notation {
	return notation{
		reserved: cppWords, extensions: []string{".cpp", ".cc", ".cxx", ".c++", ".h", ".hh", ".hpp"}, none: "std::nullopt", truths: lowerCaseTruths,
		construction: "%[2]s %[1]s(%[3]s)", plainConstruction: "%[2]s %[1]s", statementEnd: ";",
		brackets: func(*signature.Type, []signature.Value) (string, string) { return "{", "}" },
	}
}

func (cpp) fileName(*signature.Signature) string { return "solution.cpp" }

func (cpp) defines(name string) string {
	return `\b(?:class|struct)\s+` + name + `\b[^;]*\{|\b` + name + `\s*\([^;{}]*\)[^;{}()]*\{`
}

func (d cpp) typeName(t *signature.Type) string {
	if t == nil {
		return "void"
	} else if len(t.Parts) == 0 {
		return cppTypes[t.Kind]
	}
	return cppTypes[t.Kind] + "<" + joined(t.Parts, d.typeName) + ">"
}

func (d cpp) declaration(s *signature.Signature, f *signature.Function) string {
	text := cppWords.name(f.Name) + "(" + joined(f.Parameters, func(p signature.Parameter) string {
		if p.Name == f.Changes {
			return d.typeName(p.Type) + "& " + cppWords.name(p.Name)
		}
		return d.typeName(p.Type) + " " + cppWords.name(p.Name)
	}) + ")"
	if f == s.Class {
		return text
	}
	return d.typeName(f.Returns()) + " " + text
}

func (d cpp) starter(s *signature.Signature) (text string) {
	for _, kind := range []signature.Kind{signature.Optional, signature.Str, signature.Tuple, signature.List} {
		if usesKind(s, kind) || kind == signature.List && usesKind(s, signature.Row) {
			text += "#include <" + strings.TrimPrefix(cppTypes[kind], "std::") + ">\n"
		}
	}
	if text != "" {
		text += "\n"
	}
	bodies := mapped(s.All(), func(f *signature.Function) string {
		if f.Returns() == nil {
			return d.declaration(s, f) + " {\n" + inPlaceComment("//", cppWords, f) + "}\n"
		}
		return d.declaration(s, f) + " {\n    return {};\n}\n"
	})
	if s.Class == nil {
		return text + strings.Join(bodies, "\n")
	}
	return text + "class " + cppWords.name(s.Class.Name) + " {\npublic:\n" + indented(strings.Join(bodies, "\n"), "    ") + "};\n"
}

// cppNoise matches what the compiler says only because of the driver: that it includes the student's file, and that their
// main, which has been renamed, has no return.
var cppNoise = regexp.MustCompile(`(?m)^In file included from judge_driver\.cpp:\d+:\n|` +
	`^.*In function .*judge_unused_main.*\n.*warning: (?:no return statement|control reaches end).*\n(?: .*\n)*`)

// inSolution reports whether free functions were written as methods of a class Solution, which Java needs and practice
// sites ask for. One that is also defined at the start of a line stands free.
func inSolution(s *signature.Signature, home program.File) bool {
	name := cppWords.name(s.Functions[0].Name)
	return s.Class == nil && regexp.MustCompile(`(?s)\b(?:class|struct)\s+Solution\s*\{.*\b`+name+`\s*\(`).Match(home.Content) &&
		!regexp.MustCompile(`(?m)^\w[^(){}\n]*[\s&*]`+name+`\s*\(`).Match(home.Content)
}

// driver includes the student's file, so that a parameter may be a value or a reference, and a class need have no header.
func (d cpp) driver(s *signature.Signature, source program.Source, home program.File) program.Additions {
	var text strings.Builder
	// A precompiled header is used only if it comes first.
	for _, header := range []string{"<bits/stdc++.h>", "<iostream>"} {
		if bytes.Contains(home.Content, []byte("#include "+header)) {
			text.WriteString("#include " + header + "\n")
		}
	}
	text.WriteString(driverText("driver.cpp"))
	// The types are named before the student's code, which may redefine int.
	for i, f := range s.All() {
		for j, p := range f.Parameters {
			fmt.Fprintf(&text, "using judge_type_%d_%d = %s;\n", i, j, d.typeName(p.Type))
		}
	}
	fmt.Fprintf(&text, "#define main judge_unused_main\n#include \"%s\"\n#undef main\n#undef int\n\n%s%s", home.Path, d.absent(s, source), d.main(s, inSolution(s, home)))
	added := entry("judge_driver.cpp", text.String())
	added.Noise = cppNoise
	added.Mismatch = message.New("function.cannot-call", "Declarations", strings.Join(mapped(s.All(), func(f *signature.Function) string { return d.declaration(s, f) }), "; "))
	for _, file := range source.Files {
		if file.Path != home.Path && mainFunction.Match(file.Content) {
			added.Apart = append(added.Apart, file.Path)
		}
	}
	return added
}

// absent declares each free function that the code does not seem to have. Otherwise "using namespace std" would let the
// library's max or sort stand in for it. A real definition is still the better match, so a wrong guess costs nothing.
func (d cpp) absent(s *signature.Signature, source program.Source) (text string) {
	for _, f := range s.Functions {
		name := cppWords.name(f.Name)
		present := regexp.MustCompile(d.defines(name) + `|\b` + name + `\s*[={]|\b(?:using|define)\b[^;\n]*\b` + name + `\b|\busing\s+namespace\s+(?:[^s\s]|s[^t]|st[^d])`)
		if s.Class == nil && !slices.ContainsFunc(source.Files, func(file program.File) bool { return present.Match(file.Content) }) {
			text += "void " + name + "(...) = delete;\n"
		}
	}
	return text
}

func (d cpp) main(s *signature.Signature, inSolution bool) string {
	text, owner := "int main() {\n    judge_driver::input.take('[');\n", "judge_object->"
	switch {
	case s.Class != nil:
		text += "    static " + cppWords.name(s.Class.Name) + " *volatile judge_object;\n"
	case inSolution:
		text += "    static Solution *volatile judge_object = new Solution;\n"
	default:
		owner = "::"
	}
	if !s.IsSequence() {
		return text + indented(d.call(s, 0, owner), "    ") + "    judge_driver::end_line();\n}\n"
	}
	text += "    for (auto judge_before = \"[\"; judge_driver::input.take('['); judge_before = \",\") {\n" +
		"        auto judge_name = judge_driver::next<std::string>();\n        judge_driver::put(judge_before);\n"
	for i, f := range s.All() {
		text += fmt.Sprintf("        if (judge_name == %q) {\n%s        }\n", f.Name, indented(d.call(s, i, owner), "            "))
	}
	return text + "        judge_driver::input.take(']');\n        judge_driver::end_line();\n    }\n    judge_driver::put(\"]\");\n    judge_driver::end_line();\n}\n"
}

// call reads the arguments of one of the signature's functions, calls it, and writes the result. owner goes before the name.
func (cpp) call(s *signature.Signature, index int, owner string) (text string) {
	f, arguments := s.All()[index], []string{}
	for j := range f.Parameters {
		arguments = append(arguments, fmt.Sprint("judge_argument_", j))
		text += fmt.Sprintf("auto %s = judge_driver::next<judge_type_%d_%d>();\n", arguments[j], index, j)
	}
	call := cppWords.name(f.Name) + "(" + strings.Join(arguments, ", ") + ")"
	switch {
	case f == s.Class && len(arguments) == 0:
		// With parentheses, members that the student forgot to set would be zero here, and not in their own program.
		call = "judge_object = new ::" + cppWords.name(f.Name)
	case f == s.Class:
		call = "judge_object = new ::" + call
	default:
		call = owner + call
	}
	switch {
	case f.Result == nil:
		return text + call + ";\njudge_driver::put(\"null\");\n"
	case f.Changes != "":
		return text + call + ";\njudge_driver::write(" + arguments[f.ChangedIndex()] + ");\n"
	default:
		return text + "judge_driver::write(" + call + ");\n"
	}
}

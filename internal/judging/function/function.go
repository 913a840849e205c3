// Package function turns a signature into what each language needs: the starter code, the driver that calls a student's
// code, and the notation in which calls are shown.
//
// A driver reads a test's JSON, calls the code, and writes each result as JSON on standard output, after sending the
// student's own prints to standard error. It compares nothing and never sees an answer: that is done outside the
// sandbox, by a Run. If the code lacks what is to be called, the driver's last line is "missing NAME", or
// "uncallable NAME" if a variable has that name.
package function

import (
	"embed"
	"slices"
	"strings"

	"judge/internal/format/signature"
	"judge/internal/value/program"
)

//go:embed _drivers
var drivers embed.FS

// driverText gives one of the embedded files.
func driverText(name string) string {
	content, _ := drivers.ReadFile("_drivers/" + name)
	return string(content)
}

// dialect is all that differs between the languages.
type dialect interface {
	// fileName is that of a solution of one file.
	fileName(s *signature.Signature) string
	starter(s *signature.Signature) string
	// declaration is the first line of a function, a method or the constructor.
	declaration(s *signature.Signature, f *signature.Function) string
	// driver builds around the source, of which home is the file that has the functions or the class.
	driver(s *signature.Signature, source program.Source, home program.File) program.Additions
	// defines matches the start of a function or a class with the name.
	defines(name string) string
	notation() notation
}

var dialects = map[string]dialect{program.Python: python{}, "java": java{}, "cpp": cpp{}, "javascript": javascript{}}

func dialectOf(language string) dialect { return dialects[program.SourceLanguage(language)] }

// Takes reports whether there is a driver for the language.
func Takes(language string) bool { return dialectOf(language) != nil }

// Starter gives code that has every function of the signature, and that compiles and runs. It has no files for a language
// that has no driver.
func Starter(s *signature.Signature, language string) program.Source {
	d := dialectOf(language)
	if d == nil {
		return program.Source{Language: language}
	}
	return program.SingleFile(d.fileName(s), language, []byte(d.starter(s)))
}

// inPlaceComment is the body that a starter gives a function that changes a list. It is empty for any other.
func inPlaceComment(mark string, words reserved, f *signature.Function) string {
	if f.Changes == "" {
		return ""
	}
	return "    " + mark + " Change " + words.name(f.Changes) + " in place.\n"
}

// reserved lists the words that a language does not allow as names.
type reserved string

// name adds an underscore to a name that is one of the words.
func (r reserved) name(name string) string {
	if slices.Contains(strings.Fields(string(r)), name) {
		return name + "_"
	}
	return name
}

func mapped[A, B any](items []A, change func(A) B) []B {
	changed := make([]B, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

func joined[T any](items []T, write func(T) string) string {
	return strings.Join(mapped(items, write), ", ")
}

// usesKind reports whether any parameter or result has the kind in it.
func usesKind(s *signature.Signature, kinds ...signature.Kind) bool {
	var has func(t *signature.Type) bool
	has = func(t *signature.Type) bool {
		return t != nil && (slices.Contains(kinds, t.Kind) || slices.ContainsFunc(t.Parts, has))
	}
	return slices.ContainsFunc(s.All(), func(f *signature.Function) bool {
		return has(f.Result) || slices.ContainsFunc(f.Parameters, func(p signature.Parameter) bool { return has(p.Type) })
	})
}

func indented(text, by string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line != "\n" {
			line = by + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "")
}

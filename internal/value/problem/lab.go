package problem

import (
	"maps"
	"slices"

	"judge/internal/base/blob"
	"judge/internal/value/program"
)

// Lab is what a problem builds around each solution, and what it gives students to start from. It is zero for a problem
// whose solutions are whole programs. A problem has at most one of Function and UnitTests.
type Lab struct {
	Function  *Function  `json:"function,omitempty"`
	UnitTests *UnitTests `json:"unit_tests,omitempty"`
	// Included files are compiled with every solution, and replace its files of the same path.
	Included FilesByLanguage `json:"included,omitempty"`
	// Starter files fill a student's editor at first. The first of a language's files is the one to start from.
	Starter FilesByLanguage `json:"starter,omitempty"`
}

// Function makes a problem one in which students write functions or a class. Both texts are in the language of package
// signature.
type Function struct {
	Signature string `json:"signature"`
	// Inferred is the Signature with further bounds, which all of the tests keep to. Fresh inputs keep to them too.
	Inferred string `json:"inferred,omitempty"`
}

// UnitTests are an instructor's own. Each of their cases is one of the manifest's tests, and is visible if it is a sample.
type UnitTests struct {
	Framework string      `json:"framework"`
	Files     []blob.File `json:"files"`
	// Expected are the paths that a solution's files should have, which are those of the starter or else the reference.
	Expected []string `json:"expected,omitempty"`
	// Visible, Hidden and Points are the instructor's rules, by patterns of cases and files. The manifest's tests and
	// scoring follow from them.
	Visible []string           `json:"visible,omitempty"`
	Hidden  []string           `json:"hidden,omitempty"`
	Points  map[string]float64 `json:"points,omitempty"`
}

// AnyLanguage is the key of the files for each language that has none of its own.
const AnyLanguage = "default"

// FilesByLanguage has files in UTF-8, under a language's id or AnyLanguage.
type FilesByLanguage map[string][]blob.File

// For gives one language's files.
func (f FilesByLanguage) For(language string) []blob.File {
	if own := f.Own(language); own != nil {
		return own
	}
	return f[AnyLanguage]
}

// Own is For without the files for any language. PyPy has those of Python, unless it has its own.
func (f FilesByLanguage) Own(language string) []blob.File {
	if files, has := f[language]; has {
		return files
	}
	return f[program.SourceLanguage(language)]
}

// All lists the files of every language.
func (f FilesByLanguage) All() (files []blob.File) {
	for _, language := range slices.Sorted(maps.Keys(f)) {
		files = append(files, f[language]...)
	}
	return files
}

// Graded leaves out what cannot change a verdict. It is nil if nothing is left. Of the starter files only the names
// count, since a solution of one file is given the name of its starter.
func (l Lab) Graded() *Lab {
	if l.Function == nil && l.UnitTests == nil && len(l.Included) == 0 {
		return nil
	}
	if l.Function != nil {
		l.Function = &Function{Signature: l.Function.Signature}
	}
	if tests := l.UnitTests; tests != nil {
		l.UnitTests = &UnitTests{Framework: tests.Framework, Files: tests.Files, Expected: tests.Expected}
	}
	names := FilesByLanguage{}
	for language, files := range l.Starter {
		for _, file := range files {
			names[language] = append(names[language], blob.File{Path: file.Path})
		}
	}
	l.Starter = names
	return &l
}

// files lists those that a job may read.
func (l Lab) files() []blob.File {
	if l.UnitTests != nil {
		return append(l.Included.All(), l.UnitTests.Files...)
	}
	return l.Included.All()
}

package program

import (
	"judge/internal/base/blob"
	"judge/internal/base/textfile"
)

// These languages of a Program are not in the built-in table.
const (
	// ScriptLanguage is a folder with its own build and run scripts.
	ScriptLanguage = "build-and-run"
	Python2        = "python2"
)

// The ids of Python, and of PyPy, which runs the solutions that are too slow without it.
const (
	Python = "python"
	PyPy   = "pypy"
)

// SourceLanguage gives the id of the language whose sources another one runs, and otherwise the id itself.
func SourceLanguage(id string) string {
	if id == PyPy {
		return Python
	}
	return id
}

// Program is a program whose files are named by their hashes. A manifest holds its checkers, validators, generator and
// solutions in this form.
type Program struct {
	// Name is that of its file or folder.
	Name string `json:"name"`
	// Language is empty where the first file's extension tells it.
	Language string `json:"language,omitempty"`
	// Files start with the one to run.
	Files []blob.File `json:"files"`
	// Encoding is as in Source.
	Encoding textfile.Encoding `json:"encoding,omitempty"`
}

// LanguageIn finds the program's language in a table. It refuses, with a message.Message, a language that is not
// offered.
func (p Program) LanguageIn(languages Languages) (Language, error) {
	if p.Language == ScriptLanguage {
		return Language{ID: ScriptLanguage, Name: "build, run"}, nil
	}
	var mainPath string
	if len(p.Files) > 0 {
		mainPath = p.Files[0].Path
	}
	return languages.Choose(p.Language, mainPath)
}

package program

import (
	"context"
	"os"

	"judge/internal/base/blob"
)

// Code is a program that can be compiled: a Source, which holds the content of its files, or a Stored program, whose
// files are on disk. Describing and loading are separate steps, so that a compiled program is found again without
// reading any file.
type Code interface {
	// Describe gives the language, and the path and hash of each file.
	Describe() Program
	// Load gives the program with the content of its files.
	Load(ctx context.Context) (Source, error)
}

// Describe implements Code. The program is named after its first file.
func (s Source) Describe() Program {
	described := Program{Name: s.Main().Path, Language: s.Language, Encoding: s.Encoding}
	for _, file := range s.Files {
		described.Files = append(described.Files, blob.File{Path: file.Path, Hash: blob.Sum(file.Content)})
	}
	return described
}

// Load implements Code.
func (s Source) Load(context.Context) (Source, error) { return s, nil }

// Stored is a Program together with the place that has its files.
type Stored struct {
	program Program
	files   blob.Locator
}

// In makes the program ready to be compiled from the given files.
func (p Program) In(files blob.Locator) Stored { return Stored{program: p, files: files} }

// Describe implements Code.
func (s Stored) Describe() Program { return s.program }

// Load implements Code.
func (s Stored) Load(ctx context.Context) (Source, error) {
	source := Source{Language: s.program.Language, Encoding: s.program.Encoding}
	for _, file := range s.program.Files {
		path, err := s.files.Path(ctx, file.Hash)
		if err != nil {
			return Source{}, err
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return Source{}, err
		}
		source.Files = append(source.Files, File{Path: file.Path, Content: content})
	}
	return source, nil
}

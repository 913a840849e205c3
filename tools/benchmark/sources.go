package main

import (
	"crypto/rand"
	"embed"
	"io/fs"
	"path"
	"slices"

	"judge"
	"judge/internal/judging/expansion"
	"judge/internal/value/program"
)

// ownPrograms are those that no example problem has.
//
//go:embed _programs
var ownPrograms embed.FS

func sourceIn(files fs.FS, name, language string) program.Source {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		panic(err) // The files are embedded.
	}
	return program.SingleFile(path.Base(name), language, content)
}

// example is a solution of the built-in problem.
func example(name, language string) program.Source {
	return sourceIn(expansion.Examples(), name, language)
}

// packaged is a solution in one of the example packages.
func packaged(problem, name, language string) program.Source {
	return sourceIn(judge.Examples(), path.Join("examples", problem, "submissions", name), language)
}

func ownProgram(name, language string) program.Source {
	return sourceIn(ownPrograms, "_programs/"+name, language)
}

// unseen makes a source that no cache can know.
func unseen(source program.Source) program.Source {
	file := source.Main()
	return program.SingleFile(file.Path, source.Language, withNewComment(file.Path, file.Content))
}

func withNewComment(name string, content []byte) []byte {
	comment := "\n// "
	if path.Ext(name) == ".py" {
		comment = "\n# "
	}
	return slices.Concat(content, []byte(comment+rand.Text()+"\n"))
}

// chosen keeps the sources in the languages that the command line asks for.
func (b *bench) chosen(sources ...program.Source) []program.Source {
	return slices.DeleteFunc(sources, func(s program.Source) bool { return !b.wants(s.Language) })
}

func (b *bench) wants(language string) bool {
	return len(b.Languages) == 0 || slices.Contains(b.Languages, language)
}

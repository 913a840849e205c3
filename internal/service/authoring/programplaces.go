package authoring

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// This file decides where a saved program goes among a problem's others, and what it is called there.

func listPrograms(m problem.Manifest) (all []ListedProgram) {
	add := func(role ProgramRole, program program.Program) {
		all = append(all, ListedProgram{Program: program, Role: role, Path: path.Join(string(role), program.Name)})
	}
	if m.Reference != nil {
		add(Reference, *m.Reference)
	}
	for _, checker := range m.Checking.Checkers {
		if m.Checking.Interactive {
			add(Interactor, checker)
		} else {
			add(Checker, checker)
		}
	}
	for _, validator := range m.Validators {
		add(Validator, validator.Program)
	}
	if m.Generator != nil {
		add(Generator, m.Generator.Program)
	}
	for _, example := range m.Examples {
		add(ProgramRole(example.Folder), example.Program)
	}
	return all
}

// Replaced lists the programs that a new one with the role would replace. edited is the path of the program that it
// was made from, or empty. A problem can have many validators and examples, so a new one of those replaces no other.
func (p Programs) Replaced(role ProgramRole, edited string) []ListedProgram {
	alike := p.With(role)
	if at := slices.IndexFunc(alike, func(l ListedProgram) bool { return l.Path == edited }); at >= 0 {
		return alike[at : at+1]
	}
	switch role {
	case Checker, Interactor:
		return p.With(Checker, Interactor)
	case Reference, Generator:
		return alike
	default:
		return nil
	}
}

// FileNames lists the files of all of the programs.
func FileNames(programs []ListedProgram) (names []string) {
	for _, program := range programs {
		for _, file := range program.Files {
			names = append(names, file.Path)
		}
	}
	return names
}

func holds(programs []ListedProgram, name string) bool {
	return slices.ContainsFunc(programs, func(l ListedProgram) bool { return l.Name == name })
}

// unusedProgramName numbers a name that one of the others has, as in Main-2.java. It ignores case, as the file systems
// that packages are exported to do. The program's file keeps its own name, which Java requires.
func unusedProgramName(others []ListedProgram, wanted string) string {
	name, extension := wanted, path.Ext(wanted)
	for n := 2; slices.ContainsFunc(others, func(l ListedProgram) bool { return strings.EqualFold(l.Name, name) }); n++ {
		name = strings.TrimSuffix(wanted, extension) + "-" + strconv.Itoa(n) + extension
	}
	return name
}

// placement is a new program under its final name, with the programs that it replaces.
type placement struct {
	program  program.Program
	replaced []ListedProgram
}

// place decides what a new program is called and which programs it replaces. It refuses to replace a program of
// several files by one file, unless the instructor has agreed to that.
func (p Programs) place(program program.Program, given NewProgram) (placement, error) {
	alike, replaced := p.With(given.Role), p.Replaced(given.Role, given.Replaces)
	if files := FileNames(replaced); len(files) > 1 && len(program.Files) == 1 && !given.DropFiles {
		return placement{}, message.New("program.drops-files", "Names", shorttext.Brief([]byte(strings.Join(files, ", "))))
	}
	// Adding again what is there already changes nothing.
	twin := slices.IndexFunc(alike, func(l ListedProgram) bool {
		return l.Language == program.Language && slices.Equal(l.Files, program.Files)
	})
	if len(replaced) == 0 && twin >= 0 {
		replaced = alike[twin : twin+1]
	}
	sameShape := len(replaced) == 1 && (len(replaced[0].Files) == 1) == (len(program.Files) == 1)
	if sameShape && path.Base(replaced[0].Files[0].Path) == path.Base(program.Files[0].Path) {
		program.Name = replaced[0].Name
	} else {
		others := slices.DeleteFunc(slices.Clone(alike), func(l ListedProgram) bool { return holds(replaced, l.Name) })
		program.Name = unusedProgramName(others, program.Name)
	}
	return placement{program, replaced}, nil
}

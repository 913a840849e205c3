package bundle

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/message"
)

var (
	mainGuard  = regexp.MustCompile(`__name__\s*==\s*['"]__main__|require\.main\s*===?\s*module|__FILE__\s*==|==\s*__FILE__`)
	readsInput = regexp.MustCompile(`\binput\s*\(|\bstdin\b|\b(?:open|readFileSync)\(\s*0|\bSTDIN\b|\bgets[.\n]`)
	// ideSample finds the program that PyCharm, IntelliJ or CLion writes into a new project.
	ideSample   = regexp.MustCompile(`print_hi\(['"]PyCharm|Hello and welcome|Hello,? [wW]orld!`)
	conditional = regexp.MustCompile(`(?m)^\s*#\s*(if|endif)`)
)

func isCalledMain(name string) bool {
	return slices.Contains([]string{"main", "__main__"}, strings.ToLower(stemOf(name)))
}

func (f projectFile) hasMain() bool {
	return !isScript(f.Path) && syntaxOf(f.Path).main.MatchString(f.text)
}

// clashesWithMain is true of a C, C++ or Go file that cannot be linked with another that has a main function. One that has
// its own between #if and #endif may well be.
func (f projectFile) clashesWithMain() bool {
	at := mainFunction.FindStringIndex(f.text)
	if at == nil || !slices.Contains([]string{".c", ".cpp", ".cc", ".cxx", ".c++", ".go"}, extensionOf(f.Path)) {
		return false
	}
	depth := 0
	for _, directive := range conditional.FindAllStringSubmatch(f.text[:at[0]], -1) {
		depth += map[string]int{"if": 1, "endif": -1}[directive[1]]
	}
	return depth == 0
}

// chooseEntry puts the file to run first. The message is zero unless another file would have done as well.
func (s *selection) chooseEntry() (guess message.Message, err error) {
	candidates, isProgram := s.entryCandidates()
	entry := candidates[0]
	if len(candidates) > 1 && entry.clashesWithMain() && candidates[1].clashesWithMain() {
		return guess, message.New("project.several-mains", "First", listOfNames([]string{entry.Path}), "Second", listOfNames([]string{candidates[1].Path}))
	}
	if len(candidates) > 1 && isProgram {
		guess = message.New("project.starts-from", "Path", listOfNames([]string{entry.Path}), "Other", listOfNames([]string{candidates[1].Path}))
	}
	at := slices.IndexFunc(s.sources, func(f projectFile) bool { return f.Path == entry.Path })
	s.sources = slices.Insert(slices.Delete(s.sources, at, at+1), 0, entry)
	if entry.clashesWithMain() {
		s.dropSources(otherMain, func(f projectFile) bool { return f.Path != entry.Path && f.clashesWithMain() })
	}
	return guess, nil
}

// entryCandidates narrows the sources, by ever weaker signs, to those that the program may start from. isProgram is false
// if nothing suggests that any of them runs by itself, as in a lab.
func (s *selection) entryCandidates() (candidates []projectFile, isProgram bool) {
	imported, declared, wrapper := findImports(s.sources), s.declaredEntries(), commonFolder(s.paths())
	runs := func(f projectFile) bool {
		return f.hasMain() || mainGuard.MatchString(f.text) || readsInput.MatchString(f.text)
	}
	candidates = s.sources
	for _, sign := range []func(projectFile) bool{
		func(f projectFile) bool { return strings.TrimSpace(f.text) != "" },
		func(f projectFile) bool { return !isHeader(f.File) },
		projectFile.hasMain,
		func(f projectFile) bool { return declared[f.Path] || declared[strings.TrimSuffix(f.Path, ".js")] },
		func(f projectFile) bool { return !f.isIDESample() },
		func(f projectFile) bool { return isCalledMain(f.Path) },
		func(f projectFile) bool {
			return !slices.Contains([]string{"__init__", "setup", "Setup"}, stemOf(f.Path))
		},
		func(f projectFile) bool { return !testName.MatchString(f.Path[len(wrapper):]) },
		func(f projectFile) bool { return !isScript(f.Path) || !imported[moduleOf(f.Path)] },
		func(f projectFile) bool { return !isScript(f.Path) || runs(f) },
		func(f projectFile) bool { return isScript(f.Path) && readsInput.MatchString(f.text) },
		func(f projectFile) bool { return isJavaScript(f.Path) && stemOf(f.Path) == "index" },
		// In C#, this file may hold statements with no Main around them.
		func(f projectFile) bool { return path.Base(f.Path) == "Program.cs" },
	} {
		candidates = preferring(candidates, sign)
	}
	depth := func(f projectFile) int { return strings.Count(f.Path, "/") }
	candidates = slices.Clone(candidates)
	slices.SortStableFunc(candidates, func(a, b projectFile) int { return depth(a) - depth(b) })
	return candidates, runs(candidates[0]) || isScript(candidates[0].Path) && imported.anyOf(s.sources)
}

// isIDESample is true of a greeting that is too short to hold anything else.
func (f projectFile) isIDESample() bool {
	const longest = 400
	return ideSample.MatchString(f.text) && len(strings.Join(strings.Fields(f.text), " ")) <= longest && !readsInput.MatchString(f.text) &&
		!localInclude.MatchString(f.text)
}

// declaredEntries has the paths that a package.json gives as its main.
func (s *selection) declaredEntries() map[string]bool {
	declared := map[string]bool{}
	for _, file := range s.others {
		if path.Base(file.Path) == "package.json" {
			declared[path.Join(path.Dir(file.Path), s.readNodePackage(file).Main)] = true
		}
	}
	return declared
}

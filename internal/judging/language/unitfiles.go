package language

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/value/program"
)

// Beside a solution's files are the unit tests and the framework's runner, each in a folder that a solution cannot add to.
const (
	testsFolder  = "unit_tests/"
	runnerFolder = ".judge/"
)

var (
	anyInclude = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)`)
	testsMain  = regexp.MustCompile(`(?m)^([ \t]*int\s+)main(\s*\()`)
	inQuotes   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

// withTests gives a solution as it is compiled with its unit tests, and names the files of its own that were left out.
func (r recipe) withTests(given program.Source) (_ program.Source, leftOut []message.Message) {
	f, added := r.Framework, given.Added
	tests := slices.DeleteFunc(slices.Clone(added.Tests), func(t program.File) bool { return f.Provides.matches([]byte(t.Path)) })
	var kept []program.File
	for _, file := range given.Files {
		if len(given.Files) > 1 && (isReserved(file.Path) || r.isInTheWay(file, tests, added.Expected)) {
			leftOut = append(leftOut, message.New("unit.file-left-out", "Path", file.Path))
		} else {
			kept = append(kept, file)
		}
	}
	if len(kept) == 0 {
		kept = []program.File{{}}
	}
	if given.Files = kept; len(kept) == 1 {
		added.Name = r.nameForTests(kept[0].Path, added, tests)
	}
	var listed bytes.Buffer
	added.Files, added.Entry = slices.Concat(added.Files, f.RunnerFiles), f.RunnerFiles[0].Path
	for _, test := range tests {
		if test.Path = testsFolder + test.Path; r.compiles(test.Path) {
			fmt.Fprintf(&listed, "\"%s/%s\"\n", sourceDir, inQuotes.Replace(test.Path))
			if len(r.Headers) > 0 {
				test.Content = testsMain.ReplaceAll(test.Content, []byte("${1}judge_tests_main$2"))
			}
		}
		added.Files = append(added.Files, test)
	}
	added.Files = append(added.Files,
		program.File{Path: runnerFolder + "tests.list", Content: listed.Bytes()},
		program.File{Path: runnerFolder + "expected.list", Content: []byte(strings.Join(added.Expected, "\n"))})
	given.Added = added
	return given, leftOut
}

func isReserved(name string) bool {
	return strings.HasPrefix(name+"/", testsFolder) || strings.HasPrefix(name+"/", runnerFolder)
}

// isInTheWay is true of a student's own tests, and of their copies of the instructor's and of the framework.
func (r recipe) isInTheWay(file program.File, tests []program.File, expected []string) bool {
	name := path.Base(file.Path)
	switch {
	case slices.ContainsFunc(expected, func(p string) bool { return path.Base(p) == name }), name == "__init__.py":
		return false
	case r.Framework.Provides.matches([]byte(file.Path)):
		return true
	case !r.compiles(name):
		return false
	default:
		return r.Framework.OwnTests.matches(file.Content) || slices.ContainsFunc(tests, func(t program.File) bool { return path.Base(t.Path) == name })
	}
}

// nameForTests gives the path of a solution that is one file. It keeps its own if the problem or the tests know it.
// Otherwise it gets the one that the problem expects, since pasted code has no name, and a download may have been renamed.
func (r recipe) nameForTests(own string, added program.Additions, tests []program.File) string {
	name := path.Base(own)
	expected := slices.DeleteFunc(slices.Clone(added.Expected), func(p string) bool { return !r.compiles(p) && !r.isHeader(p) })
	if at := slices.IndexFunc(expected, func(p string) bool { return path.Base(p) == name }); at >= 0 {
		return expected[at]
	}
	isCode := r.compiles(name) || r.isHeader(name)
	switch {
	case len(expected) == 1:
		return expected[0]
	case isCode && mentions(tests, strings.TrimSuffix(name, path.Ext(name))):
		return name
	case added.Name != "" || !isCode:
		return added.Name
	default:
		return name
	}
}

// linkTests lets the tests find the solution's files where their author had them, and keeps the tests, the runner and
// whatever the tests include from being compiled as part of the solution.
func (r recipe) linkTests(s *cleanSource) {
	var tests, solution []program.File
	taken := map[string]bool{}
	for _, file := range s.files() {
		if taken[file.Path] = true; strings.HasPrefix(file.Path, testsFolder) {
			tests = append(tests, file)
		} else if !isReserved(file.Path) {
			solution = append(solution, file)
		}
	}
	add := func(name string, content []byte) {
		if !taken[name] && !strings.HasPrefix(name, "../") && !path.IsAbs(name) {
			taken[name], s.added = true, append(s.added, program.File{Path: name, Content: content})
		}
	}
	for _, test := range tests {
		for _, match := range anyInclude.FindAllSubmatch(test.Content, -1) {
			r.linkInclude(s, test.Path, string(match[1]), string(match[2]), solution, add)
		}
	}
	for _, file := range solution {
		// A test may open a script by a path that starts from its own.
		if name := path.Base(file.Path); r.Dialect == pythonDialect && r.compiles(name) && name != "conftest.py" && name != "__init__.py" &&
			(mentions(tests, name+`"`) || mentions(tests, name+`'`)) {
			add(testsFolder+name, file.Content)
		}
	}
	for _, file := range s.added {
		if isReserved(file.Path) {
			s.apart = append(s.apart, file.Path)
		}
	}
}

// linkInclude adds a file for an include of a test to find. One for a header of the framework is empty, since the
// runner's prelude has included all of that.
func (r recipe) linkInclude(s *cleanSource, test, quoted, angled string, solution []program.File, add func(string, []byte)) {
	if r.Framework.Provides.matches([]byte(quoted + angled)) {
		add(path.Join(path.Dir(test), quoted+angled), nil)
		add(path.Join(runnerFolder, "include", angled+quoted), nil)
		return
	}
	var best string
	for _, file := range solution {
		// Of files with the same name, one in the same folders is preferred.
		if path.Base(file.Path) == path.Base(quoted) && (best == "" || strings.HasSuffix("/"+quoted, "/"+file.Path)) {
			best = file.Path
		}
	}
	if best != "" {
		add(path.Join(path.Dir(test), quoted), []byte(`#include "`+sourceDir+"/"+best+"\"\n"))
		s.apart = append(s.apart, best)
	}
}

// workingFiles are those that a case finds in its working folder: the tests' data, under its own paths and under the
// tests' folder, and the solution's files. The tests' code is left out.
func (r recipe) workingFiles(s cleanSource) (files []program.File) {
	var solution []program.File
	taken := map[string]bool{}
	for _, file := range s.files() {
		inner, isTest := strings.CutPrefix(file.Path, testsFolder)
		if isTest && !r.compiles(inner) && !r.isHeader(inner) {
			files, taken[inner] = append(files, file, program.File{Path: inner, Content: file.Content}), true
		} else if !isReserved(file.Path) {
			solution = append(solution, file)
		}
	}
	for _, file := range solution {
		if !taken[file.Path] && !slices.ContainsFunc(files, func(f program.File) bool { return nests(f.Path, file.Path) }) {
			files = append(files, file)
		}
	}
	return files
}

// nests reports whether one path is a folder of the other.
func nests(a, b string) bool { return strings.HasPrefix(a, b+"/") || strings.HasPrefix(b, a+"/") }

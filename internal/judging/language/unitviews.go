package language

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"judge/internal/value/program"
	"judge/sandbox"
)

// views keep the run of one case from reading the tests of other files, which may be hidden. Each is a folder that stands
// in for the program's, and holds links to all of its files but those tests. A native program is one file, and has none.
type views struct {
	dir string
	// byFile has the view for the cases of each file that is kept apart. The one under "" is for all other cases.
	byFile map[string]string
}

var (
	definesPythonTests = regexp.MustCompile(`(?m)^\s*(?:async\s+)?def\s+test`)
	// A case is traced to its file by its class's name, so a file with several outer classes is not kept apart.
	outerJavaClass = regexp.MustCompile(`(?m)^(?:\w+ +)*class `)
)

// filesApart lists the files of tests that no other refers to, by what fileOfCase and fileOfBuilt give for them.
func (r recipe) filesApart(s cleanSource) (apart []string) {
	tests := slices.DeleteFunc(s.files(), func(f program.File) bool { return !strings.HasPrefix(f.Path, testsFolder) || !r.compiles(f.Path) })
	for i, test := range tests {
		stem := strings.TrimSuffix(path.Base(test.Path), path.Ext(test.Path))
		switch {
		case stem == "conftest" || stem == "__init__" || mentions(slices.Concat(tests[:i], tests[i+1:]), stem):
		case r.Dialect == pythonDialect && definesPythonTests.Match(test.Content):
			apart = append(apart, test.Path)
		case r.Dialect == javaDialect && len(outerJavaClass.FindAll(test.Content, 2)) == 1:
			apart = append(apart, stem)
		}
	}
	return apart
}

// outerClass takes a name such as a.B$C or a/B.
func outerClass(name string) string {
	name, _, _ = strings.Cut(name[strings.LastIndexAny(name, "./")+1:], "$")
	return name
}

func fileOfCase(id string) string {
	if file, _, isPython := strings.Cut(id, ".py::"); isPython {
		return testsFolder + file + ".py"
	}
	class, _, _ := strings.Cut(id, "#")
	return outerClass(class)
}

func fileOfBuilt(name string) string {
	if class, isClass := strings.CutSuffix(name, ".class"); isClass && strings.HasPrefix(name, "tests/") {
		return outerClass(class)
	}
	return name
}

// makeViews does nothing if no file can be kept apart.
func (p *Program) makeViews(source cleanSource) (err error) {
	apart := p.toolchain.recipe.filesApart(source)
	if len(apart) == 0 {
		return nil
	}
	if p.views.dir, err = readableTempDir(p.toolchain.box.WorkDir(), "views-"); err != nil {
		return err
	}
	p.views.byFile = map[string]string{}
	for _, file := range append(apart, "") {
		if p.views.byFile[file], err = readableTempDir(p.views.dir, ""); err != nil {
			return err
		}
	}
	return fs.WalkDir(os.DirFS(p.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		owner := fileOfBuilt(name)
		for file, view := range p.views.byFile {
			switch to := filepath.Join(view, name); {
			case err != nil || name == ".":
			case entry.IsDir():
				err = errors.Join(os.Mkdir(to, 0o755), os.Chmod(to, 0o755))
			case file == owner || p.views.byFile[owner] == "":
				err = os.Link(filepath.Join(p.dir, name), to)
			}
		}
		return err
	})
}

// show replaces the program's folder in the command with the view for a case. Listing the cases takes all of them.
func (v views) show(id string, command *sandbox.Command) {
	if id == "" || v.byFile == nil {
		return
	}
	view, has := v.byFile[fileOfCase(id)]
	if !has {
		view = v.byFile[""]
	}
	command.Mounts = slices.Clone(command.Mounts)
	command.Mounts[slices.IndexFunc(command.Mounts, func(m sandbox.Mount) bool { return m.At == programDir })].Path = view
}

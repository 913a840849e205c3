package language

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"judge/internal/value/program"
)

var (
	//go:embed frameworks.yaml
	builtInFrameworks []byte
	//go:embed runners
	runners embed.FS
)

// framework is one row of the table of unit-test frameworks. docs/unit-tests.md describes the keys.
type framework struct {
	ID       string   `yaml:"id"`
	Name     string   `yaml:"name"`
	Aliases  []string `yaml:"aliases"`
	Language string   `yaml:"language"`
	Runner   []string `yaml:"runner"`
	Folders  []string `yaml:"folders"`
	Needs    []string `yaml:"needs"`
	Takes    []string `yaml:"takes"`
	Expose   []string `yaml:"expose"`
	OwnTests pattern  `yaml:"own_tests"`
	Provides pattern  `yaml:"provides"`
	SelfTest struct {
		Case     string            `yaml:"case"`
		Solution map[string]string `yaml:"solution"`
		Tests    map[string]string `yaml:"tests"`
	} `yaml:"self_test"`
	Recipe yaml.Node `yaml:"recipe" json:"-"`

	// These are no keys. They are exported so that they count towards a toolchain's fingerprint.
	RunnerFiles []program.File `yaml:"-"`
	Installed   []string       `yaml:"-"`
}

var frameworks = sync.OnceValue(func() (rows []framework) {
	if err := yaml.Unmarshal(builtInFrameworks, &rows); err != nil {
		panic(err)
	}
	for i, row := range rows {
		for _, name := range row.Runner {
			content, err := runners.ReadFile("runners/" + name)
			if err != nil {
				panic(err)
			}
			rows[i].RunnerFiles = append(rows[i].RunnerFiles, program.File{Path: runnerFolder + name, Content: content})
		}
	}
	return rows
})

// Framework describes a framework for unit tests.
type Framework struct {
	ID, Name string
	// Aliases are other names that a package may give.
	Aliases []string
	// Language is the id of the language that it tests.
	Language string
}

// Frameworks lists the frameworks, whether or not this machine has them.
func Frameworks() (all []Framework) {
	for _, f := range frameworks() {
		all = append(all, Framework{ID: f.ID, Name: f.Name, Aliases: f.Aliases, Language: f.Language})
	}
	return all
}

// entryOn makes the framework's entry from the recipe of its language.
func (f framework) entryOn(r recipe) (*entry, error) {
	libraries, missing := f.findLibraries()
	r.ID, r.Name, r.Framework = f.Language+"."+f.ID, f.Name, &f
	r.Cache, r.Advice.Faster = cacheRecipe{}, ""
	r.dropQuickStarts()
	r.Variables = merged(r.Variables, map[string]string{
		"LIBRARIES": strings.Join(libraries, ":"), "TESTS": sourceDir + "/" + strings.TrimSuffix(testsFolder, "/"), "SELF_TEST_CASE": f.SelfTest.Case,
	})
	// A second build of the framework's own keeps its language's way of running and of reading traces.
	second := r.SecondBuild
	r.SecondBuild = secondRecipe{Run: second.Run, Environment: second.Environment, Trace: second.Trace}
	r.Environment = merged(r.Environment, nil)
	if err := f.Recipe.Decode(&r); err != nil {
		return nil, err
	}
	r.Tools = slices.Clone(r.Tools)
	r.Tools[0].Expose = slices.Concat(r.Tools[0].Expose, f.Expose)
	for _, library := range libraries {
		if info, err := os.Stat(library); err == nil {
			f.Installed = append(f.Installed, fmt.Sprint(library, info.Size(), info.ModTime().UnixNano()))
		}
	}
	e := newEntry(r)
	if missing != "" {
		e.fail(fmt.Errorf("%s was not found", strings.ReplaceAll(missing, "|", " or ")))
	}
	return e, nil
}

// findLibraries gives the paths of the files that the framework needs or takes, and one that it needs and lacks.
func (f framework) findLibraries() (paths []string, missing string) {
	// A pattern such as /usr/share/java/* is expanded once, since it takes a look at hundreds of files.
	var folders []string
	for _, pattern := range f.Folders {
		matches, _ := filepath.Glob(pattern)
		for _, match := range matches {
			if info, err := os.Stat(match); err == nil && info.IsDir() {
				folders = append(folders, match)
			}
		}
	}
	for _, choices := range slices.Concat(f.Needs, f.Takes) {
		var found []string
		for name := range strings.SplitSeq(choices, "|") {
			for i := 0; i < len(folders) && len(found) == 0; i++ {
				found, _ = filepath.Glob(filepath.Join(folders[i], name))
			}
		}
		if len(found) > 0 {
			paths = append(paths, found[0])
		} else if slices.Contains(f.Needs, choices) {
			missing = cmp.Or(missing, choices)
		}
	}
	return paths, missing
}

// addFrameworks gives each framework an entry, unless its language is disabled.
func (t *Table) addFrameworks(recipes []recipe) error {
	for _, f := range frameworks() {
		if at := slices.IndexFunc(recipes, func(r recipe) bool { return r.ID == f.Language }); at >= 0 {
			e, err := f.entryOn(recipes[at])
			if err != nil {
				return err
			}
			t.frameworks = append(t.frameworks, e)
		}
	}
	return nil
}

// frameworksFor lists the frameworks that test a language, without those that are known not to work here.
func (t *Table) frameworksFor(language string) (ids []string) {
	for _, e := range t.frameworks {
		if f := e.recipe.Framework; f.Language == language && !e.failed() {
			ids = append(ids, f.ID)
		}
	}
	return ids
}

// MissingFrameworkError is the judge's failure to run tests in a framework that this machine lacks.
type MissingFrameworkError struct {
	Name, Trouble, Fix string
}

func (e *MissingFrameworkError) Error() string {
	return fmt.Sprintf("%s is not available: %s. Fix: %s", e.Name, e.Trouble, e.Fix)
}

// FrameworkToolchain gives the toolchain that builds solutions with tests in a framework, once it has passed its
// self-test. Unless ctx has ended, the error is a *MissingFrameworkError.
func (t *Table) FrameworkToolchain(ctx context.Context, id string) (*Toolchain, error) {
	at := slices.IndexFunc(t.frameworks, func(e *entry) bool { return e.recipe.Framework.ID == id })
	if at < 0 {
		return nil, &MissingFrameworkError{Name: id, Trouble: "this judge does not offer it", Fix: "enable its language, or upgrade the judge"}
	}
	e := t.frameworks[at]
	toolchain, err := t.toolchainOf(ctx, e)
	if err != nil && ctx.Err() == nil {
		trouble := e.trouble.Error()
		if trouble == notFound(e.recipe.Tools[0]).Error() && len(e.recipe.Tools[0].candidates()) > 0 {
			trouble = fmt.Sprintf("no %s has %s", e.recipe.Tools[0].Programs[0], e.recipe.Name)
		}
		err = &MissingFrameworkError{Name: e.recipe.Name, Trouble: trouble, Fix: e.recipe.Install}
	}
	return toolchain, err
}

// ToolchainFor is Toolchain for a solution, around which its problem builds the harness, unless that is nil.
func (t *Table) ToolchainFor(ctx context.Context, language string, harness program.Harness) (*Toolchain, error) {
	if tested, ok := harness.(program.UnitTested); ok && tested.Framework(language) != "" {
		return t.FrameworkToolchain(ctx, tested.Framework(language))
	}
	return t.Toolchain(ctx, language)
}

// RunsUnitTests is true of a framework's toolchain, whose programs are run on a CaseRequest.
func (t *Toolchain) RunsUnitTests() bool { return t.recipe.Framework != nil }

// Version says what is installed.
func (t *Toolchain) Version() string { return t.version }

// selfTestSource is the program that shows whether a toolchain works.
func (r recipe) selfTestSource() program.Source {
	f := r.Framework
	if f == nil {
		return program.SingleFile("", r.ID, []byte(r.SelfTest))
	}
	files := func(texts map[string]string) (files []program.File) {
		for _, name := range slices.Sorted(maps.Keys(texts)) {
			files = append(files, program.File{Path: name, Content: []byte(texts[name])})
		}
		return files
	}
	return program.Source{Language: f.Language, Files: files(f.SelfTest.Solution), Added: program.Additions{Tests: files(f.SelfTest.Tests)}}
}

// mentions reports whether any of the files has the word.
func mentions(files []program.File, word string) bool {
	whole := regexp.MustCompile(`(?:^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(word, "")) + `(?:\W|$)`)
	return slices.ContainsFunc(files, func(f program.File) bool { return whole.Match(f.Content) })
}

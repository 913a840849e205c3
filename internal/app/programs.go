package app

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/judging/catalog"
	"judge/internal/judging/importer"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const maxExamples = 500

// Duty is what one of a problem's programs is for. An example's is the name of its folder.
type Duty string

// The duties that are no folders.
const (
	Reference  Duty = "reference"
	Checker    Duty = "checker"
	Interactor Duty = "interactor"
	Validator  Duty = "validator"
	Generator  Duty = "generator"
)

// ExampleDuties are the results that an uploaded solution can be expected to get.
func ExampleDuties() []Duty {
	return []Duty{problem.WrongFolder, problem.SlowFolder, problem.CrashFolder, problem.AcceptedFolder}
}

// ListedProgram is one of a problem's programs. Path tells it from the others.
type ListedProgram struct {
	program.Program
	Duty Duty
	Path string
}

// Programs is how a custom problem checks outputs, and what it runs.
type Programs struct {
	Problem Problem
	All     []ListedProgram
	// Args are the comparison's flags, or the checker's arguments.
	Args []string
	// TestsWithOwnArgs counts the tests to which a package gave others in their place.
	TestsWithOwnArgs int
	GeneratorSize    int
}

// With lists the programs that have any of the duties.
func (p Programs) With(duties ...Duty) []ListedProgram {
	return slices.DeleteFunc(slices.Clone(p.All), func(l ListedProgram) bool { return !slices.Contains(duties, l.Duty) })
}

// Examples lists the solutions whose results are known.
func (p Programs) Examples() []ListedProgram {
	return p.All[len(p.All)-len(p.Problem.manifest.Examples):]
}

// Programs is for instructors.
func (a *App) Programs(ctx context.Context, actor Actor, problemID string) (v Programs, err error) {
	if v.Problem, err = a.customProblem(ctx, actor, problemID); err != nil {
		return v, err
	}
	m := v.Problem.manifest
	if v.All, v.Args, v.GeneratorSize = listPrograms(m), m.Checking.Args, problem.DefaultGeneratorSize; m.Generator != nil {
		v.GeneratorSize = m.Generator.MaxSize
	}
	for _, test := range m.Tests {
		if test.CheckerArgs != nil {
			v.TestsWithOwnArgs++
		}
	}
	return v, nil
}

// ProgramSource gives the file that a program starts from.
func (a *App) ProgramSource(ctx context.Context, actor Actor, problemID, programPath string) (listed ListedProgram, source program.Source, err error) {
	programs, err := a.Programs(ctx, actor, problemID)
	at := slices.IndexFunc(programs.All, func(l ListedProgram) bool { return l.Path == programPath })
	if err != nil || at < 0 {
		return listed, source, cmp.Or(err, ErrNotFound)
	}
	listed = programs.All[at]
	language, _ := listed.LanguageIn(a.Languages())
	content, err := a.files.Head(listed.Files[0].Hash, program.MaxSourceBytes)
	return listed, program.SingleFile(path.Base(listed.Files[0].Path), language.ID, content), err
}

// NewProgram is a program to give a problem. Programs.Replaced says which others give way to it.
type NewProgram struct {
	Duty   Duty
	Source program.Source
	// Replaces is the path of the program that this one is an edit of, if any.
	Replaces string
	// DropFiles agrees that this one file takes the place of several.
	DropFiles bool
	// MaxSize is a generator's.
	MaxSize int
	// Reanswer lets a reference replace the answers of the tests.
	Reanswer bool
}

// revisePrograms makes a version in which edit has changed the programs or the comparison. Trying such a change
// can take long, so edit runs outside revise, which fails if the problem has changed meanwhile.
func (a *App) revisePrograms(ctx context.Context, actor Actor, problemID string, edit func(Programs, *problem.Manifest) (message.Message, error)) error {
	programs, err := a.Programs(ctx, actor, problemID)
	if err != nil {
		return err
	}
	p, next := programs.Problem, programs.Problem.manifest
	next.Tests, next.Examples = slices.Clone(next.Tests), slices.Clone(next.Examples)
	next.Validators, next.Checking.Checkers = slices.Clone(next.Validators), slices.Clone(next.Checking.Checkers)
	change, err := edit(programs, &next)
	if err != nil {
		return p.blameProgram(ctx, err)
	}
	return a.revise(ctx, actor, problemID, p.Version, func(_ Problem, manifest *problem.Manifest) (message.Message, error) {
		*manifest = next
		return change, nil
	})
}

// SaveProgram refuses a program that does not compile, or that is at odds with the problem's tests.
func (a *App) SaveProgram(ctx context.Context, actor Actor, problemID string, given NewProgram) error {
	return a.revisePrograms(ctx, actor, problemID, func(programs Programs, m *problem.Manifest) (change message.Message, err error) {
		program, err := a.storeProgram(ctx, programs.Problem, given)
		if err != nil {
			return change, err
		}
		placed, err := programs.place(program, given)
		if err != nil {
			return change, err
		}
		return message.New("change.program", "Name", path.Join(string(given.Duty), placed.program.Name)), a.employ(ctx, m, placed, given)
	})
}

func (a *App) storeProgram(ctx context.Context, p Problem, given NewProgram) (program.Program, error) {
	source, err := a.checkSource(p, given.Source)
	if err != nil {
		return program.Program{}, err
	}
	extensions := a.Languages().Find(source.Language).Extensions
	if extension := path.Ext(source.Main().Path); source.Main().Path == "" {
		source = source.WithMainPath(unusedExampleName(p.manifest, given.Duty, cmp.Or(extensions...)))
	} else if !slices.Contains(extensions, extension) {
		source = source.WithMainPath(strings.TrimSuffix(source.Main().Path, extension) + cmp.Or(extensions...))
	}
	program, err := catalog.Put(a.files.Put).Program(source)
	if err != nil {
		return program, err
	}
	compiled, err := a.tools().Compile(ctx, program)
	if err == nil {
		compiled.Close()
	}
	return program, err
}

// unusedExampleName names pasted text.
func unusedExampleName(m problem.Manifest, duty Duty, extension string) string {
	if !slices.Contains(ExampleDuties(), duty) {
		return string(duty) + extension
	}
	for n := 1; ; n++ {
		name := "solution-" + strconv.Itoa(n) + extension
		if !slices.ContainsFunc(m.Examples, func(e problem.Example) bool { return e.Name == name }) {
			return name
		}
	}
}

// employ puts a program into the manifest, and tries it there.
func (a *App) employ(ctx context.Context, m *problem.Manifest, placed placement, given NewProgram) error {
	stored := placed.program
	switch given.Duty {
	case Reference:
		// An interactive problem's answers are not the reference's outputs.
		if m.Reference = &stored; given.Reanswer && !m.Checking.Interactive {
			if err := a.reanswer(ctx, m); err != nil || len(m.Checking.Checkers) == 0 {
				return err
			}
			return a.tryReference(ctx, *m, "program.checker-disagrees")
		}
		return a.tryReference(ctx, *m, "program.reference-disagrees")
	case Checker, Interactor:
		if len(m.Checking.Checkers) == 0 {
			setCheckerArgs(m, nil)
		}
		givesWay := func(c program.Program) bool { return holds(placed.replaced, c.Name) }
		at := max(0, slices.IndexFunc(m.Checking.Checkers, givesWay))
		m.Checking.Checkers = slices.Insert(slices.DeleteFunc(m.Checking.Checkers, givesWay), at, stored)
		m.Checking.Interactive = given.Duty == Interactor
		if err := a.tryChecker(ctx, *m); err != nil {
			return err
		}
		return a.tryReference(ctx, *m, "program.checker-disagrees")
	case Validator:
		if at := slices.IndexFunc(m.Validators, func(v problem.ValidatorProgram) bool { return holds(placed.replaced, v.Name) }); at >= 0 {
			m.Validators[at].Program = stored
		} else {
			m.Validators = append(m.Validators, problem.ValidatorProgram{Program: stored})
		}
		return a.tryValidator(ctx, *m)
	case Generator:
		if m.Generator = &(problem.GeneratorProgram{Program: stored, MaxSize: given.MaxSize}); given.MaxSize < 1 || given.MaxSize > problem.MaxGeneratorSize {
			return message.New("generator.bad-size", "Max", problem.MaxGeneratorSize)
		}
		return importer.TryGenerator(ctx, *m, a.tools())
	}
	// An edited example keeps the result that its package expects of it.
	folder := string(given.Duty)
	if at := slices.IndexFunc(m.Examples, func(e problem.Example) bool { return e.Folder == folder && holds(placed.replaced, e.Name) }); at >= 0 {
		m.Examples[at].Program = stored
		return nil
	}
	expected, known := problem.FolderExpectation(folder)
	if !known || len(m.Examples) >= maxExamples {
		return message.New("program.bad-duty", "Limit", maxExamples)
	}
	m.Examples = append(m.Examples, problem.Example{Program: stored, Folder: folder, Expected: expected})
	return nil
}

func setCheckerArgs(m *problem.Manifest, args []string) {
	m.Checking.Args = args
	for i := range m.Tests {
		m.Tests[i].CheckerArgs = nil
	}
}

// Compare has outputs compared by the package format's flags. It refuses a problem that has a checker, and flags
// under which the reference solution fails a test.
func (a *App) Compare(ctx context.Context, actor Actor, problemID string, flags []string) error {
	return a.revisePrograms(ctx, actor, problemID, func(_ Programs, m *problem.Manifest) (change message.Message, err error) {
		if len(m.Checking.Checkers) > 0 {
			return change, message.New("program.has-checker")
		}
		if _, err := problem.ParseComparison(flags); err != nil {
			return change, err
		}
		setCheckerArgs(m, flags)
		return message.New("change.comparison"), a.tryReference(ctx, *m, "program.comparison-disagrees")
	})
}

// dropChecker refuses to drop the last one where the answers are no outputs to compare with.
func (a *App) dropChecker(ctx context.Context, m *problem.Manifest, name string) error {
	m.Checking.Checkers = slices.DeleteFunc(m.Checking.Checkers, func(c program.Program) bool { return c.Name == name })
	if len(m.Checking.Checkers) > 0 {
		return nil
	}
	if len(m.Tests) > 0 && (m.Checking.Interactive || !slices.ContainsFunc(m.Tests, func(t problem.ManifestTest) bool { return t.Answer != blob.Sum(nil) })) {
		return message.New("program.checker-needed")
	}
	m.Checking = problem.OutputCheck{}
	setCheckerArgs(m, nil)
	return a.tryReference(ctx, *m, "program.checker-missed")
}

// RemoveProgram takes a ListedProgram's path. A problem that loses its last checker compares tokens.
func (a *App) RemoveProgram(ctx context.Context, actor Actor, problemID, programPath string) error {
	return a.revisePrograms(ctx, actor, problemID, func(programs Programs, m *problem.Manifest) (change message.Message, err error) {
		at := slices.IndexFunc(programs.All, func(l ListedProgram) bool { return l.Path == programPath })
		if at < 0 {
			return change, message.New("program.gone", "Name", brief([]byte(programPath)))
		}
		switch removed := programs.All[at]; removed.Duty {
		case Reference:
			m.Reference = nil
		case Generator:
			m.Generator = nil
		case Checker, Interactor:
			err = a.dropChecker(ctx, m, removed.Name)
		case Validator:
			m.Validators = slices.DeleteFunc(m.Validators, func(v problem.ValidatorProgram) bool { return v.Name == removed.Name })
		default:
			m.Examples = slices.DeleteFunc(m.Examples, func(e problem.Example) bool { return e.Path() == programPath })
		}
		return message.New("change.program-removed", "Name", brief([]byte(programPath))), err
	})
}

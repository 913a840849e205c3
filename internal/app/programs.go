package app

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"judge/internal/blob"
	"judge/internal/catalog"
	"judge/internal/examine"
	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/problem"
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
	return []Duty{job.WrongFolder, job.SlowFolder, job.CrashFolder, job.AcceptedFolder}
}

// ListedProgram is one of a problem's programs. Path tells it from the others.
type ListedProgram struct {
	job.Program
	Duty Duty
	Path string
}

// Programs is how a custom problem checks outputs, and what it runs.
type Programs struct {
	Problem Problem
	All     []ListedProgram
	// Args are the comparison's flags, or the checker's arguments.
	Args          []string
	GeneratorSize int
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
	add := func(duty Duty, program job.Program) {
		v.All = append(v.All, ListedProgram{Program: program, Duty: duty, Path: path.Join(string(duty), program.Name)})
	}
	if m.Reference != nil {
		add(Reference, *m.Reference)
	}
	for _, checker := range m.Checking.Checkers {
		add(checkerDuty(m), checker)
	}
	for _, validator := range m.Validators {
		add(Validator, validator.Program)
	}
	if v.Args, v.GeneratorSize = m.Checking.Args, job.DefaultGeneratorSize; m.Generator != nil {
		add(Generator, m.Generator.Program)
		v.GeneratorSize = m.Generator.MaxSize
	}
	for _, example := range m.Examples {
		add(Duty(example.Folder), example.Program)
	}
	return v, nil
}

func checkerDuty(m job.Manifest) Duty {
	if m.Checking.Interactive {
		return Interactor
	}
	return Checker
}

// ProgramSource gives the file that a program starts from.
func (a *App) ProgramSource(ctx context.Context, actor Actor, problemID, programPath string) (listed ListedProgram, source job.Source, err error) {
	programs, err := a.Programs(ctx, actor, problemID)
	at := slices.IndexFunc(programs.All, func(l ListedProgram) bool { return l.Path == programPath })
	if err != nil || at < 0 {
		return listed, source, cmp.Or(err, ErrNotFound)
	}
	listed = programs.All[at]
	language, _ := listed.LanguageIn(a.Languages())
	source = job.Source{FileName: path.Base(listed.Files[0].Path), Language: language.ID}
	source.Content, err = a.files.Head(listed.Files[0].Hash, job.MaxSourceBytes)
	return listed, source, err
}

// NewProgram is a program to give a problem. It replaces any with the same duty or, among examples and
// validators, of which there can be several, the same name.
type NewProgram struct {
	Duty   Duty
	Source job.Source
	// Replaces is the name of the validator that this one stands in for, if any.
	Replaces string
	// MaxSize is a generator's.
	MaxSize int
	// Reanswer lets a reference replace the answers of the tests.
	Reanswer bool
}

// SaveProgram refuses a program that does not compile, or that is at odds with the problem's tests.
func (a *App) SaveProgram(ctx context.Context, actor Actor, problemID string, given NewProgram) error {
	p, err := a.customProblem(ctx, actor, problemID)
	if err != nil {
		return err
	}
	program, err := a.storeProgram(ctx, p, given)
	if err != nil {
		return p.blameProgram(ctx, err)
	}
	// Trying it can take long, so it is done outside the edit, which fails if the problem has changed meanwhile.
	next := p.manifest
	next.Tests, next.Examples = slices.Clone(next.Tests), slices.Clone(next.Examples)
	if err := a.employ(ctx, &next, program, given); err != nil {
		return p.blameProgram(ctx, err)
	}
	return a.revise(ctx, actor, problemID, p.Version, func(_ Problem, manifest *job.Manifest) (message.Message, error) {
		*manifest = next
		return message.New("change.program", "Name", path.Join(string(given.Duty), program.Name)), nil
	})
}

func (a *App) storeProgram(ctx context.Context, p Problem, given NewProgram) (job.Program, error) {
	source, err := a.checkSource(p, given.Source)
	if err != nil {
		return job.Program{}, err
	}
	extensions := a.Languages().Find(source.Language).Extensions
	if extension := path.Ext(source.FileName); source.FileName == "" {
		source.FileName = unusedExampleName(p.manifest, given.Duty, cmp.Or(extensions...))
	} else if !slices.Contains(extensions, extension) {
		source.FileName = strings.TrimSuffix(source.FileName, extension) + cmp.Or(extensions...)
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
func unusedExampleName(m job.Manifest, duty Duty, extension string) string {
	if !slices.Contains(ExampleDuties(), duty) {
		return string(duty) + extension
	}
	for n := 1; ; n++ {
		name := "solution-" + strconv.Itoa(n) + extension
		if !slices.ContainsFunc(m.Examples, func(e job.Example) bool { return e.Name == name }) {
			return name
		}
	}
}

func (a *App) employ(ctx context.Context, m *job.Manifest, program job.Program, given NewProgram) error {
	switch given.Duty {
	case Reference:
		if m.Reference = &program; given.Reanswer {
			return a.reanswer(ctx, m)
		}
		return a.tryReference(ctx, *m, "program.reference-disagrees")
	case Checker, Interactor:
		if len(m.Checking.Checkers) == 0 {
			setCheckerArgs(m, nil)
		}
		m.Checking.Checkers, m.Checking.Interactive = []job.Program{program}, given.Duty == Interactor
		return cmp.Or(a.tryChecker(ctx, *m), a.tryReference(ctx, *m, "program.checker-disagrees"))
	case Validator:
		m.Validators = slices.Clone(m.Validators)
		if at := slices.IndexFunc(m.Validators, func(v job.Validator) bool { return v.Name == given.Replaces || v.Name == program.Name }); at >= 0 {
			m.Validators[at].Program = program
		} else {
			m.Validators = append(m.Validators, job.Validator{Program: program})
		}
		return a.tryValidator(ctx, *m)
	case Generator:
		if m.Generator = &(job.Generator{Program: program, MaxSize: given.MaxSize}); given.MaxSize < 1 || given.MaxSize > job.MaxGeneratorSize {
			return message.New("generator.bad-size", "Max", job.MaxGeneratorSize)
		}
		return examine.TryGenerator(ctx, *m, a.tools())
	}
	example := job.Example{Program: program, Folder: string(given.Duty)}
	expected, known := job.FolderExpectation(example.Folder)
	m.Examples = slices.DeleteFunc(m.Examples, func(e job.Example) bool { return e.Path() == example.Path() })
	if example.Expected = expected; !known || len(m.Examples) >= maxExamples {
		return message.New("program.bad-duty", "Limit", maxExamples)
	}
	m.Examples = append(m.Examples, example)
	return nil
}

func setCheckerArgs(m *job.Manifest, args []string) {
	m.Checking.Args = args
	for i := range m.Tests {
		m.Tests[i].CheckerArgs = nil
	}
}

// Compare has outputs compared by the package format's flags. It refuses a problem that has a checker.
func (a *App) Compare(ctx context.Context, actor Actor, problemID string, flags []string) error {
	if _, err := a.customProblem(ctx, actor, problemID); err != nil {
		return err
	}
	return a.revise(ctx, actor, problemID, 0, func(_ Problem, m *job.Manifest) (message.Message, error) {
		if len(m.Checking.Checkers) > 0 {
			return message.Message{}, message.New("program.has-checker")
		}
		setCheckerArgs(m, flags)
		_, err := problem.ParseComparison(flags)
		return message.New("change.comparison"), err
	})
}

// dropChecker refuses where the answers are no outputs to compare with.
func (a *App) dropChecker(ctx context.Context, m *job.Manifest) error {
	if len(m.Checking.Checkers) == 0 {
		return nil
	}
	if len(m.Tests) > 0 && (m.Checking.Interactive || !slices.ContainsFunc(m.Tests, func(t job.Test) bool { return t.Answer != blob.Sum(nil) })) {
		return message.New("program.checker-needed")
	}
	m.Checking = job.OutputCheck{}
	setCheckerArgs(m, nil)
	return a.tryReference(ctx, *m, "program.checker-missed")
}

// RemoveProgram takes a ListedProgram's path. A problem that loses its checker compares tokens.
func (a *App) RemoveProgram(ctx context.Context, actor Actor, problemID, programPath string) error {
	if _, err := a.customProblem(ctx, actor, problemID); err != nil {
		return err
	}
	return a.revise(ctx, actor, problemID, 0, func(_ Problem, m *job.Manifest) (message.Message, error) {
		switch duty, name, _ := strings.Cut(programPath, "/"); Duty(duty) {
		case Reference:
			m.Reference = nil
		case Generator:
			m.Generator = nil
		case Checker, Interactor:
			if err := a.dropChecker(ctx, m); err != nil {
				return message.Message{}, err
			}
		case Validator:
			m.Validators = slices.DeleteFunc(slices.Clone(m.Validators), func(v job.Validator) bool { return v.Name == name })
		default:
			m.Examples = slices.DeleteFunc(m.Examples, func(e job.Example) bool { return e.Path() == programPath })
		}
		return message.New("change.program-removed", "Name", brief([]byte(programPath))), nil
	})
}

package authoring

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/judging/catalog"
	"judge/internal/judging/importer"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const (
	maxExamples  = 500
	maxReadBytes = 16 * program.MaxSourceBytes
)

// ProgramRole is what one of a problem's programs is for. The role of an example solution is the result that it should
// get, which is also the name of its folder in a package.
type ProgramRole string

// The roles of a problem's programs other than its example solutions.
const (
	Reference  ProgramRole = problem.ReferenceFolder
	Checker    ProgramRole = "checker"
	Interactor ProgramRole = "interactor"
	Validator  ProgramRole = "validator"
	Generator  ProgramRole = "generator"
)

// IsSolution is true of the reference and of the examples, which are built as a student's program is.
func (r ProgramRole) IsSolution() bool {
	return !slices.Contains([]ProgramRole{Checker, Interactor, Validator, Generator}, r)
}

// ExampleRoles are the results that an uploaded solution can be expected to get.
func ExampleRoles() []ProgramRole {
	return []ProgramRole{problem.WrongFolder, problem.SlowFolder, problem.CrashFolder, problem.AcceptedFolder}
}

// ListedProgram is one of a problem's programs. Path tells it from the others.
type ListedProgram struct {
	program.Program
	Role ProgramRole
	Path string
}

// Programs is how a custom problem checks outputs, and what it runs.
type Programs struct {
	Problem problemset.View
	All     []ListedProgram
	// Args are the comparison's flags, or the checker's arguments.
	Args []string
	// TestsWithOwnArgs counts the tests to which a package gave others in their place.
	TestsWithOwnArgs int
	GeneratorSize    int
}

// With lists the programs that have any of the roles.
func (p Programs) With(roles ...ProgramRole) []ListedProgram {
	return slices.DeleteFunc(slices.Clone(p.All), func(l ListedProgram) bool { return !slices.Contains(roles, l.Role) })
}

// ProblemFor gives the problem as a program with the role meets it: only solutions are bound by its lab.
func (p Programs) ProblemFor(role ProgramRole) problemset.View {
	if !role.IsSolution() {
		p.Problem.Manifest.Lab = problem.Lab{}
	}
	return p.Problem
}

// Takes reports whether the problem can have a program with the role. Unit tests make and judge their own cases, and a
// function has nobody to talk to.
func (p Programs) Takes(role ProgramRole) bool {
	lab := p.Problem.Manifest.Lab
	return role.IsSolution() || lab.UnitTests == nil && (role != Interactor || lab.Function == nil)
}

// Examples lists the solutions whose results are known.
func (p Programs) Examples() []ListedProgram {
	return p.All[len(p.All)-len(p.Problem.Manifest.Examples):]
}

// Programs lists a custom problem's programs, and how it checks outputs.
func (svc *Service) Programs(ctx context.Context, actor access.Actor, problemID string) (v Programs, err error) {
	if v.Problem, err = svc.problems.CustomForOwner(ctx, actor, problemID); err != nil {
		return v, err
	}
	m := v.Problem.Manifest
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

// ProgramSource gives a program with its files.
func (svc *Service) ProgramSource(ctx context.Context, actor access.Actor, problemID, programPath string) (listed ListedProgram, source program.Source, err error) {
	programs, err := svc.Programs(ctx, actor, problemID)
	at := slices.IndexFunc(programs.All, func(l ListedProgram) bool { return l.Path == programPath })
	if err != nil || at < 0 {
		return listed, source, cmp.Or(err, store.ErrNotFound)
	}
	source, err = svc.sourceOf(programs.All[at].Program)
	return programs.All[at], source, err
}

func (svc *Service) sourceOf(stored program.Program) (source program.Source, err error) {
	language, _ := stored.LanguageIn(svc.runners.Languages())
	source = program.Source{Language: language.ID, Encoding: stored.Encoding}
	if source.Files, err = svc.readFiles(stored.Files); len(source.Files) == 1 {
		source = source.WithMainPath(path.Base(source.Main().Path))
	}
	return source, err
}

// readFiles reads files to be shown. A package's can be far larger than an upload's, so each is cut just past the limit on
// a source, and those that come after maxReadBytes are left empty.
func (svc *Service) readFiles(stored []blob.File) (files []program.File, err error) {
	room := maxReadBytes
	for _, file := range stored {
		var content []byte
		if room > 0 {
			if content, err = svc.files.Head(file.Hash, program.MaxSourceBytes+1); err != nil {
				return nil, err
			}
		}
		files, room = append(files, program.File{Path: file.Path, Content: content}), room-len(content)
	}
	return files, nil
}

// NewProgram is a program to give a problem. Programs.Replaced says which others give way to it.
type NewProgram struct {
	Role   ProgramRole
	Source program.Source
	// Replaces is the path of the program that this one is an edit of, if any.
	Replaces string
	// DropFiles agrees that a program of one file takes the place of several.
	DropFiles bool
	// MaxSize is a generator's.
	MaxSize int
	// ReplaceAnswers lets a reference replace the answers of the tests.
	ReplaceAnswers bool
}

// revisePrograms makes a version in which edit has changed the programs or the comparison. Checking such a change can
// take long, so edit runs before revise takes its lock. If the problem changes meanwhile, revise refuses.
func (svc *Service) revisePrograms(ctx context.Context, actor access.Actor, problemID string, edit func(Programs, *problem.Manifest) (message.Message, error)) error {
	programs, err := svc.Programs(ctx, actor, problemID)
	if err != nil {
		return err
	}
	p, next := programs.Problem, programs.Problem.Manifest
	next.Tests, next.Examples = slices.Clone(next.Tests), slices.Clone(next.Examples)
	next.Validators, next.Checking.Checkers = slices.Clone(next.Validators), slices.Clone(next.Checking.Checkers)
	change, err := edit(programs, &next)
	if err != nil {
		return blameProgram(ctx, p, err)
	}
	return svc.revise(ctx, actor, problemID, p.Version, func(_ problemset.View, manifest *problem.Manifest) (message.Message, error) {
		*manifest = next
		return change, nil
	})
}

// SaveProgram refuses a program that does not compile, or that is at odds with the problem's tests.
func (svc *Service) SaveProgram(ctx context.Context, actor access.Actor, problemID string, given NewProgram) error {
	return svc.revisePrograms(ctx, actor, problemID, func(programs Programs, m *problem.Manifest) (change message.Message, err error) {
		if !programs.Takes(given.Role) {
			return change, message.New("lab.no-such-program")
		}
		p := programs.ProblemFor(given.Role)
		program, err := svc.storeProgram(p, given)
		// A new reference of unit tests may change the names that solutions are compiled under.
		if err == nil && (given.Role != Reference || m.Lab.UnitTests == nil) {
			err = svc.checkCompiles(ctx, program, p.Manifest)
		}
		if err != nil {
			return change, err
		}
		placed, err := programs.place(program, given)
		if err != nil {
			return change, err
		}
		return message.New("change.program", "Name", path.Join(string(given.Role), placed.program.Name)), svc.attachProgram(ctx, m, placed, given)
	})
}

// storeProgram names a program after its file or, if it has several, as the folder that a package would hold them in.
func (svc *Service) storeProgram(p problemset.View, given NewProgram) (program.Program, error) {
	source, err := p.CheckSource(given.Source, svc.runners.Languages())
	if err != nil {
		return program.Program{}, err
	}
	extensions, extension := svc.runners.Languages().Find(source.Language).Extensions, path.Ext(source.Main().Path)
	// Other files may refer to this one by its name.
	keepsName := len(source.Files) > 1 || p.Manifest.Lab.Graded() != nil
	if source.Main().Path == "" {
		source = source.WithMainPath(unusedExampleName(p.Manifest, given.Role, cmp.Or(extensions...)))
	} else if !slices.Contains(extensions, extension) && !keepsName {
		source = source.WithMainPath(strings.TrimSuffix(source.Main().Path, extension) + cmp.Or(extensions...))
	}
	stored, err := catalog.Put(svc.files.Put).Program(source)
	if len(source.Files) > 1 {
		stored.Name = cmp.Or(strings.TrimSuffix(path.Base(stored.Name), path.Ext(stored.Name)), string(given.Role))
	}
	return stored, err
}

// checkCompiles builds a program with what the manifest's lab puts around it.
func (svc *Service) checkCompiles(ctx context.Context, stored program.Program, m problem.Manifest) error {
	compiled, err := svc.tools().CompileSolution(ctx, stored, m)
	if err == nil {
		compiled.Close()
	}
	return err
}

// unusedExampleName chooses a file name for a program that was pasted, and so has none.
func unusedExampleName(m problem.Manifest, role ProgramRole, extension string) string {
	if !slices.Contains(ExampleRoles(), role) {
		return string(role) + extension
	}
	for n := 1; ; n++ {
		name := "solution-" + strconv.Itoa(n) + extension
		if !slices.ContainsFunc(m.Examples, func(e problem.Example) bool { return e.Name == name }) {
			return name
		}
	}
}

// attachProgram puts a program into the manifest, and checks it against the problem's tests.
func (svc *Service) attachProgram(ctx context.Context, m *problem.Manifest, placed placement, given NewProgram) error {
	stored := placed.program
	switch given.Role {
	case Reference:
		m.Reference = &stored
		return svc.adoptReference(ctx, m, given.ReplaceAnswers)
	case Checker, Interactor:
		if len(m.Checking.Checkers) == 0 {
			setCheckerArgs(m, nil)
		}
		givesWay := func(c program.Program) bool { return holds(placed.replaced, c.Name) }
		at := max(0, slices.IndexFunc(m.Checking.Checkers, givesWay))
		m.Checking.Checkers = slices.Insert(slices.DeleteFunc(m.Checking.Checkers, givesWay), at, stored)
		m.Checking.Interactive = given.Role == Interactor
		if err := svc.checkChecker(ctx, *m); err != nil {
			return err
		}
		return svc.checkReference(ctx, *m, "program.checker-disagrees")
	case Validator:
		if at := slices.IndexFunc(m.Validators, func(v problem.ValidatorProgram) bool { return holds(placed.replaced, v.Name) }); at >= 0 {
			m.Validators[at].Program = stored
		} else {
			m.Validators = append(m.Validators, problem.ValidatorProgram{Program: stored})
		}
		return svc.checkValidators(ctx, *m)
	case Generator:
		if m.Generator = &(problem.GeneratorProgram{Program: stored, MaxSize: given.MaxSize}); given.MaxSize < 1 || given.MaxSize > problem.MaxGeneratorSize {
			return message.New("generator.bad-size", "Max", problem.MaxGeneratorSize)
		}
		return importer.TryGenerator(ctx, *m, svc.tools())
	}
	// An edited example keeps the result that its package expects of it.
	folder := string(given.Role)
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

// adoptReference checks a new reference against the tests, or has it give them their answers.
func (svc *Service) adoptReference(ctx context.Context, m *problem.Manifest, replaceAnswers bool) error {
	if m.Lab.UnitTests != nil {
		return svc.relearnCases(ctx, m)
	}
	// An interactive problem's answers are not the reference's outputs.
	if !replaceAnswers || m.Checking.Interactive {
		return svc.checkReference(ctx, *m, "program.reference-disagrees")
	}
	if err := svc.replaceAnswers(ctx, m); err != nil || len(m.Checking.Checkers) == 0 {
		return err
	}
	return svc.checkReference(ctx, *m, "program.checker-disagrees")
}

func setCheckerArgs(m *problem.Manifest, args []string) {
	m.Checking.Args = args
	for i := range m.Tests {
		m.Tests[i].CheckerArgs = nil
	}
}

// SetComparison has outputs compared by the package format's flags. It refuses a problem that has a checker, and flags
// under which the reference solution fails a test.
func (svc *Service) SetComparison(ctx context.Context, actor access.Actor, problemID string, flags []string) error {
	return svc.revisePrograms(ctx, actor, problemID, func(_ Programs, m *problem.Manifest) (change message.Message, err error) {
		if m.Lab.UnitTests != nil {
			return change, message.New("lab.no-such-program")
		}
		if len(m.Checking.Checkers) > 0 {
			return change, message.New("program.has-checker")
		}
		if _, err := problem.ParseComparison(flags); err != nil {
			return change, err
		}
		setCheckerArgs(m, flags)
		return message.New("change.comparison"), svc.checkReference(ctx, *m, "program.comparison-disagrees")
	})
}

// dropChecker removes a checker. It refuses to remove the last one from a problem whose answer files cannot be
// compared with outputs.
func (svc *Service) dropChecker(ctx context.Context, m *problem.Manifest, name string) error {
	m.Checking.Checkers = slices.DeleteFunc(m.Checking.Checkers, func(c program.Program) bool { return c.Name == name })
	if len(m.Checking.Checkers) > 0 {
		return nil
	}
	if len(m.Tests) > 0 && (m.Checking.Interactive || !slices.ContainsFunc(m.Tests, func(t problem.ManifestTest) bool { return t.Answer != blob.Sum(nil) })) {
		return message.New("program.checker-needed")
	}
	m.Checking = problem.OutputCheck{}
	setCheckerArgs(m, nil)
	return svc.checkReference(ctx, *m, "program.checker-missed")
}

// RemoveProgram takes a ListedProgram's path. A problem that loses its last checker compares tokens.
func (svc *Service) RemoveProgram(ctx context.Context, actor access.Actor, problemID, programPath string) error {
	return svc.revisePrograms(ctx, actor, problemID, func(programs Programs, m *problem.Manifest) (change message.Message, err error) {
		at := slices.IndexFunc(programs.All, func(l ListedProgram) bool { return l.Path == programPath })
		if at < 0 {
			return change, message.New("program.gone", "Name", shorttext.Brief([]byte(programPath)))
		}
		switch removed := programs.All[at]; removed.Role {
		case Reference:
			m.Reference = nil
		case Generator:
			m.Generator = nil
		case Checker, Interactor:
			err = svc.dropChecker(ctx, m, removed.Name)
		case Validator:
			m.Validators = slices.DeleteFunc(m.Validators, func(v problem.ValidatorProgram) bool { return v.Name == removed.Name })
		default:
			m.Examples = slices.DeleteFunc(m.Examples, func(e problem.Example) bool { return e.Path() == programPath })
		}
		return message.New("change.program-removed", "Name", shorttext.Brief([]byte(programPath))), err
	})
}

package importer

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/judging/custom"
	"judge/internal/judging/grade"
	"judge/internal/judging/language"
	"judge/internal/judging/unittest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const (
	// leastUnitTestMillis is the lowest time limit that is derived for unit tests, since each case starts its framework anew.
	leastUnitTestMillis = 3000
	// noSolution is the file by which Python's runner knows to import stand-ins for whatever the tests ask for.
	noSolution = "judge_no_solution.py"
)

// wantedFile finds the file that the tests looked for in vain.
var wantedFile = regexp.MustCompile(`No module named '(\w+)'|error: (?:\S*/)?([\w.-]+): No such file`)

// SetUnitTests makes the manifest's problem one of unit tests, and replaces its tests, groups and scoring with their
// cases. Of tests it takes the framework, by any of its names, the files, which must be in files, and the rules for
// visibility and points. The cases are learned from the manifest's reference or else an accepted example, so call it again
// when that or the starter or included files change. The warnings name the cases that were left out. It refuses with a
// message.Message, and then leaves the manifest as it was.
func SetUnitTests(ctx context.Context, manifest *problem.Manifest, tests problem.UnitTests, tools custom.Tools, files *blob.Store) (warnings []message.Message, err error) {
	learner := unitLearner{tools: tools, files: files, progress: func(int, int) {}}
	return learner.set(ctx, manifest, tests, "")
}

func (im *Importer) learnUnitTests(ctx context.Context) error {
	if im.Manifest.Lab.UnitTests == nil {
		return nil
	}
	learner := unitLearner{tools: im.Tools(), files: im.Files, progress: func(done, total int) { im.show(done, total, "step.learning-cases") }}
	learner.progress(0, 0)
	warnings, err := learner.set(ctx, &im.Manifest, *im.Manifest.Lab.UnitTests, im.Reference)
	im.Warnings = append(im.Warnings, warnings...)
	for _, example := range im.Manifest.Examples {
		if slices.Equal(example.Files, learner.reference.Files) {
			im.learned = map[string]report.KnownResults{example.Path(): learner.learned.Results(im.Manifest)}
			break
		}
	}
	return err
}

type unitLearner struct {
	tools     custom.Tools
	files     *blob.Store
	progress  func(done, total int)
	framework unittest.Framework
	// manifest has the tests, and the paths that are expected of the solution that was last tried.
	manifest problem.Manifest
	// learned came from running the reference, unless that is zero.
	learned   unittest.Learned
	reference program.Program
}

func (l *unitLearner) set(ctx context.Context, manifest *problem.Manifest, tests problem.UnitTests, preferred string) (warnings []message.Message, err error) {
	if l.framework, err = unittest.FindFramework(tests.Framework); err != nil {
		return nil, err
	}
	if len(tests.Files) == 0 {
		return nil, message.New("unit.no-files")
	}
	if err := unittest.CheckRules(tests); err != nil {
		return nil, err
	}
	if err := l.checkFramework(ctx); err != nil {
		return nil, err
	}
	tests.Framework = l.framework.ID
	tests.Files = slices.SortedFunc(slices.Values(tests.Files), func(a, b blob.File) int { return strings.Compare(a.Path, b.Path) })
	l.manifest = *manifest
	l.manifest.Lab.UnitTests, l.manifest.Lab.Function = &tests, nil
	l.manifest.Checking, l.manifest.Validators, l.manifest.Generator, l.manifest.Format = problem.OutputCheck{}, nil, nil, problem.InputFormat{}
	l.manifest.Limits.CPUMillis = cmp.Or(manifest.Limits.CPUMillis, derivingCPUMillis)
	l.claimHeaders()

	if references := l.references(preferred); len(references) > 0 {
		l.learned, err = l.fromReference(ctx, references)
	} else {
		l.learned, err = l.withoutReference(ctx)
		warnings = append(warnings, message.New("unit.no-reference"))
	}
	if err != nil {
		return nil, err
	}
	more, err := unittest.Arrange(&l.manifest, l.learned, l.files.Put)
	if err != nil {
		return nil, err
	}
	l.manifest.Limits = manifest.Limits
	*manifest = l.manifest
	return append(warnings, more...), nil
}

func (l *unitLearner) checkFramework(ctx context.Context) error {
	grader, err := l.tools.Grader()
	if err == nil {
		err = grader.CheckFramework(ctx, l.framework.ID)
	}
	if missing, is := errors.AsType[*language.MissingFrameworkError](err); is {
		return message.New("unit.framework-missing", "Name", missing.Name, "Cause", missing.Trouble, "Fix", missing.Fix)
	}
	return err
}

// claimHeaders gives a language to the examples that are only headers, whose extensions name none.
func (l *unitLearner) claimHeaders() {
	l.manifest.Examples = slices.Clone(l.manifest.Examples)
	for i, example := range l.manifest.Examples {
		if example.Language == "" && slices.Contains([]string{".h", ".hh", ".hpp", ".hxx"}, path.Ext(example.Files[0].Path)) {
			l.manifest.Examples[i].Language = l.framework.Language
		}
	}
}

// references lists the right solutions, the one to prefer first.
func (l *unitLearner) references(preferred string) (right []program.Program) {
	for _, example := range l.manifest.Examples {
		if example.Path() == preferred {
			right = slices.Insert(right, 0, example.Program)
		} else if example.Expected.Right() {
			right = append(right, example.Program)
		}
	}
	if l.manifest.Reference != nil {
		right = slices.Insert(right, 0, *l.manifest.Reference)
	}
	return right
}

func pathsOf(files []blob.File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return slices.Sorted(slices.Values(paths))
}

// open compiles a solution with the tests, and lists their cases. The caller closes the program.
func (l *unitLearner) open(ctx context.Context, solution program.Program, expected []string) (*grade.Program, []unittest.Case, error) {
	l.manifest.Lab.UnitTests.Expected = expected
	compiled, err := l.tools.CompileSolution(ctx, solution, l.manifest)
	if err != nil {
		return nil, nil, WhyNot(solution, err)
	}
	listed, err := unittest.List(ctx, compiled, l.manifest.Limits)
	if err != nil {
		compiled.Close()
		return nil, nil, err
	}
	// The JVM knows only the name of a class's file.
	for i, c := range listed {
		files := l.manifest.Lab.UnitTests.Files
		if at := slices.IndexFunc(files, func(f blob.File) bool { return path.Base(f.Path) == c.File }); at >= 0 && path.Ext(c.File) == ".java" {
			listed[i].File = files[at].Path
		}
	}
	return compiled, listed, nil
}

// openReference expects solutions to have the starter's files or else the reference's. A reference of one file that the
// tests know by another name is tried under that name.
func (l *unitLearner) openReference(ctx context.Context, reference program.Program) (*grade.Program, []unittest.Case, error) {
	expected := pathsOf(l.manifest.Lab.Starter.For(l.framework.Language))
	if len(expected) == 0 {
		expected = pathsOf(reference.Files)
	}
	compiled, listed, err := l.open(ctx, reference, expected)
	if !isRefusal(err) || len(reference.Files) > 1 {
		return compiled, listed, err
	}
	if match := wantedFile.FindStringSubmatch(err.Error()); match != nil {
		if compiled, listed, again := l.open(ctx, reference, []string{cmp.Or(match[2], match[1]+".py")}); !isRefusal(again) {
			return compiled, listed, again
		}
	}
	return nil, nil, err
}

func (l *unitLearner) fromReference(ctx context.Context, references []program.Program) (unittest.Learned, error) {
	var refusal error
	for _, reference := range references {
		compiled, listed, err := l.openReference(ctx, reference)
		if isRefusal(err) {
			refusal = cmp.Or(refusal, error(message.New("unit.reference-unusable", "Name", reference.Name, "Framework", l.framework.Name, "Cause", err)))
			continue
		} else if err != nil {
			return unittest.Learned{}, err
		}
		defer compiled.Close()
		l.reference = reference
		return unittest.Learn(ctx, compiled, listed, l.manifest.Limits, l.progress)
	}
	return unittest.Learned{}, refusal
}

// withoutReference lists the cases with the starter files or, failing that, with no solution at all.
func (l *unitLearner) withoutReference(ctx context.Context) (unittest.Learned, error) {
	tests, starter := l.manifest.Lab.UnitTests, l.manifest.Lab.Starter.For(l.framework.Language)
	source, err := program.Program{Files: tests.Files}.In(l.files).Load(ctx)
	if err != nil {
		return unittest.Learned{}, err
	}
	expected := pathsOf(starter)
	defer func() { tests.Expected = expected }()
	standIns := [][]blob.File{starter}
	if l.framework.Language == program.Python {
		empty, err := l.files.Put([]byte("\n"))
		if err != nil {
			return unittest.Learned{}, err
		}
		if len(expected) == 0 {
			expected = l.importedModule(ctx, empty)
		}
		standIns = append(standIns, []blob.File{{Path: noSolution, Hash: empty}})
	}
	for _, files := range slices.DeleteFunc(standIns, func(files []blob.File) bool { return len(files) == 0 }) {
		compiled, listed, err := l.open(ctx, program.Program{Name: files[0].Path, Language: l.framework.Language, Files: files}, pathsOf(files))
		if isRefusal(err) {
			continue
		} else if err != nil {
			return unittest.Learned{}, err
		}
		defer compiled.Close()
		return unittest.WithoutSkipped(ctx, compiled, listed, l.manifest.Limits, l.progress)
	}
	learned, stated := unittest.Stated(l.framework, source.Files)
	if !stated {
		return learned, message.New("unit.needs-reference")
	}
	return learned, nil
}

// importedModule gives the first file that Python's tests fail to import, so that pasted code can be given its name.
func (l *unitLearner) importedModule(ctx context.Context, empty blob.Hash) []string {
	files := []blob.File{{Path: "judge_nothing.py", Hash: empty}}
	compiled, _, err := l.open(ctx, program.Program{Name: files[0].Path, Language: program.Python, Files: files}, pathsOf(files))
	if err == nil {
		compiled.Close()
	} else if match := wantedFile.FindStringSubmatch(err.Error()); match != nil {
		return []string{match[1] + ".py"}
	}
	return nil
}

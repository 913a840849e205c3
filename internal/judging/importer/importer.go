// Package importer reads a problem package and runs its programs, to learn what its files do not say: the time limit,
// which solution can be the reference, and which validators and generator work.
//
// An import has up to four steps. Read stores the files and makes a manifest. Calibrate runs the programs and completes
// the manifest. PrepareStatement converts the statement. Verify, which is optional, runs every example solution. A part
// that does not work is dropped with a warning, unless verdicts would be false without it.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/judging/catalog"
	"judge/internal/judging/custom"
	"judge/internal/judging/grade"
	"judge/internal/judging/statement"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
	"judge/sandbox"
)

// Step is how far the work has got. Total is 0 for a step that has no parts.
type Step struct {
	Doing       message.Message
	Done, Total int
}

// Importer works on one package.
type Importer struct {
	Grader    *grade.Grader
	Languages program.Languages
	Priority  grade.Priority
	// Files receives the package's files.
	Files *blob.Store
	// Progress may be called from any goroutine.
	Progress func(Step)

	icpc.Package
	// reports are those of the right solutions, by path, under a limit that may be longer than the final one.
	reports map[string]report.Report
	// learned has the results of the solution that the cases of unit tests were learned from, by its path.
	learned map[string]report.KnownResults
	// timed, unless nil, is an earlier version whose time limit was derived by the same rule.
	timed *problem.Manifest
	// earlierReference is the path of the solution that has been the reference so far, if any.
	earlierReference string
	// converted are the texts of the statement that the package is to replace.
	converted []problem.StatementText
}

// Tools gives what catalog.Open needs to run the package's programs.
func (im *Importer) Tools() custom.Tools {
	return custom.Tools{Files: im.Files, Priority: im.Priority, Grader: func() (*grade.Grader, error) { return im.Grader, nil }}
}

func (im *Importer) show(done, total int, id string, namesAndValues ...any) {
	im.Progress(Step{Doing: message.New(id, namesAndValues...), Done: done, Total: total})
}

// Read stores the package's files and runs nothing.
func (im *Importer) Read(ctx context.Context, tree bundle.Tree) (err error) {
	im.Package, err = icpc.Read(ctx, tree, icpc.Options{
		Store: im.Files.Copy, Languages: im.Languages, Progress: func(done, total int) { im.show(done, total, "step.reading") },
	})
	stated := im.Manifest.Scoring
	catalog.Rescore(&im.Manifest)
	if stated != nil && stated.Max > 0 && math.Abs(stated.Max-im.Manifest.Scoring.Max) > 0.001 {
		im.Warn("package.other-maximum", "Stated", stated.Max, "Points", im.Manifest.Scoring.Max)
	}
	return err
}

// Calibrate completes the manifest. It refuses, with a message.Message, a package whose checker cannot be built, or whose
// input format is faulty.
func (im *Importer) Calibrate(ctx context.Context) error {
	for _, step := range []func(context.Context) error{
		im.checkSignature, im.learnUnitTests,
		im.checkFormat, im.buildCheckers, im.checkInputs, im.runSolutions, im.chooseReference, im.tryGenerator, im.prepareExplanations,
	} {
		if err := errors.Join(step(ctx), ctx.Err()); err != nil {
			return err
		}
	}
	im.nameLanguages()
	return nil
}

// nameLanguages writes the language of each checker, validator, generator and reference into the manifest, so that a
// job goes only to a worker that has those languages.
func (im *Importer) nameLanguages() {
	for _, program := range append(toolsIn(&im.Manifest), im.Manifest.Reference) {
		if program != nil {
			language, _ := program.LanguageIn(im.Grader.Languages())
			program.Language = language.ID
		}
	}
}

// toolsIn lists the checkers, the validators and the generator.
func toolsIn(m *problem.Manifest) (programs []*program.Program) {
	for i := range m.Checking.Checkers {
		programs = append(programs, &m.Checking.Checkers[i])
	}
	for i := range m.Validators {
		programs = append(programs, &m.Validators[i].Program)
	}
	if m.Generator != nil {
		programs = append(programs, &m.Generator.Program)
	}
	return programs
}

// PrepareStatement converts the statement's LaTeX and formulas, as far as pandoc can. A text that is too costly to
// render is kept, with a warning, since it can be mended on the Edit page and is shown as plain text until then.
func (im *Importer) PrepareStatement(ctx context.Context) error {
	box := statement.Box(func() (*sandbox.Sandbox, error) { return im.Grader.Sandbox(), nil })
	for i, text := range im.Statement.Texts {
		if old, found := im.convertedBefore(text); found {
			im.Statement.Texts[i] = old
			continue
		}
		im.show(i, len(im.Statement.Texts), "step.statement")
		prepared, warning := box.Prepare(ctx, text)
		if prepared.Format != text.Format {
			prepared.OriginalLaTeX = text.Source
		}
		im.Statement.Texts[i] = prepared
		im.Warnings = message.AppendOnce(im.Warnings, warning)
		if err := statement.Check(prepared); isRefusal(err) {
			im.Warn("package.plain-statement", "Cause", err)
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func isRefusal(err error) bool { return errors.As(err, new(message.Message)) }

func (im *Importer) build(ctx context.Context, program program.Program) error {
	im.show(0, 0, "step.compiling", "Name", program.Name)
	compiled, err := im.Tools().Compile(ctx, program)
	if err == nil {
		compiled.Close()
	}
	return WhyNot(program, err)
}

// WhyNot rewords the refusal of a program's language for someone who imports the program and did not write it. It
// returns any other error unchanged.
func WhyNot(stored program.Program, err error) error {
	refusal, ok := errors.AsType[message.Message](err)
	switch {
	case !ok || !strings.HasPrefix(refusal.ID, "source."):
		return err
	case stored.Language == program.Python2:
		return message.New("program.python2")
	default:
		return message.New("program.no-language", "Name", cmp.Or(refusal.Args["Language"], path.Ext(stored.Files[0].Path), stored.Files[0].Path))
	}
}

func (im *Importer) buildCheckers(ctx context.Context) error {
	for _, checker := range im.Manifest.Checking.Checkers {
		if err := im.build(ctx, checker); isRefusal(err) {
			return message.New("package.checker-unusable", "Name", checker.Name, "Cause", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// checkInputs drops a validator that cannot run, or that accepts none of the package's own inputs.
func (im *Importer) checkInputs(ctx context.Context) error {
	var usable []problem.ValidatorProgram
	for _, validator := range im.Manifest.Validators {
		if err := im.build(ctx, validator.Program); isRefusal(err) {
			im.Warn("package.validator-unusable", "Name", validator.Name, "Cause", err)
			continue
		} else if err != nil {
			return err
		}
		refusals, err := im.validateAll(ctx, validator)
		if err != nil {
			return err
		}
		first := slices.IndexFunc(refusals, isRefusal)
		switch refused := len(slices.DeleteFunc(slices.Clone(refusals), func(err error) bool { return err == nil })); {
		case refused == len(refusals):
			im.Warn("package.validator-unusable", "Name", validator.Name, "Cause", refusals[0])
			continue
		case refused > 0:
			im.Warn("package.invalid-tests", "Number", refused, "Name", im.Manifest.Tests[first].Name, "Cause", refusals[first])
		}
		usable = append(usable, validator)
	}
	if im.Manifest.Validators = usable; len(usable) == 0 && im.Manifest.Format.Text == "" && im.Manifest.Lab.Function == nil && im.Manifest.Lab.UnitTests == nil {
		im.Warn("package.unchecked-inputs")
	}
	return nil
}

// validateAll gives each test's refusal, or nil.
func (im *Importer) validateAll(ctx context.Context, validator problem.ValidatorProgram) ([]error, error) {
	const atOnce = 8
	tests := im.Manifest.Tests
	refusals, firstWith := make([]error, len(tests)), map[string]int{}
	keys := make([]string, len(tests))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, test := range tests {
		validator := validator.ForTest(test)
		keys[i] = fmt.Sprintf("%s %q", test.Input, validator.Args)
		if _, seen := firstWith[keys[i]]; seen {
			continue
		}
		firstWith[keys[i]] = i
		im.show(i, len(tests), "step.validating", "Name", validator.Name)
		group.Go(func() error {
			input, err := im.Files.Path(ctx, test.Input)
			if err == nil {
				err = im.Tools().Validate(ctx, validator, problem.File{Path: input})
			}
			if isRefusal(err) {
				refusals[i], err = err, nil
			}
			return err
		})
	}
	err := group.Wait()
	for i, key := range keys {
		refusals[i] = refusals[firstWith[key]]
	}
	return refusals, err
}

// tryGenerator drops the generator, with a warning, if it does not make a valid input when it is called with a seed and
// a size.
func (im *Importer) tryGenerator(ctx context.Context) error {
	generator := im.Manifest.Generator
	if generator == nil {
		return nil
	}
	err := im.build(ctx, generator.Program)
	if err == nil {
		err = TryGenerator(ctx, im.Manifest, im.Tools())
	}
	if isRefusal(err) {
		im.Warn("package.generator-unusable", "Name", generator.Name, "Cause", err)
		im.Manifest.Generator, err = nil, nil
	}
	return err
}

// TryGenerator runs the generator at two small sizes. It refuses, with a message.Message, a generator that makes no
// valid input at either.
func TryGenerator(ctx context.Context, manifest problem.Manifest, tools custom.Tools) (err error) {
	for seed, size := range []int{3, 10} {
		var input []byte
		seed, size = seed+1, min(size, manifest.Generator.MaxSize)
		if input, err = tools.Generate(ctx, *manifest.Generator, uint64(seed), size); err == nil {
			err = tools.Vet(ctx, manifest.Validators, input)
		}
		if refusal, ok := errors.AsType[message.Message](err); ok && refusal.ID == "input.rejected" {
			// Quoting shows the white space, which is what a validator most often objects to.
			err = message.New("generator.rejected", "Seed", seed, "Size", size, "Input", fmt.Sprintf("%.200q", input),
				"Name", refusal.Args["Name"], "End", refusal.Args["End"], "Said", refusal.Args["Said"])
		}
		if !isRefusal(err) {
			break
		}
	}
	return err
}

// Package importer reads a problem package and runs its programs, to learn what its files do not say: the time
// limit, which solution can be the reference, and which validators and generator work.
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
}

// Tools are for opening the problem.
func (e *Importer) Tools() custom.Tools {
	return custom.Tools{Files: e.Files, Priority: e.Priority, Grader: func() (*grade.Grader, error) { return e.Grader, nil }}
}

func (e *Importer) show(done, total int, id string, namesAndValues ...any) {
	e.Progress(Step{Doing: message.New(id, namesAndValues...), Done: done, Total: total})
}

// Read stores the package's files and runs nothing.
func (e *Importer) Read(ctx context.Context, tree bundle.Tree) (err error) {
	e.Package, err = icpc.Read(ctx, tree, icpc.Options{
		Store: e.Files.Copy, Languages: e.Languages, Progress: func(done, total int) { e.show(done, total, "step.reading") },
	})
	stated := e.Manifest.Scoring
	catalog.Rescore(&e.Manifest)
	if stated != nil && stated.Max > 0 && math.Abs(stated.Max-e.Manifest.Scoring.Max) > 0.001 {
		e.Warn("package.other-maximum", "Stated", stated.Max, "Points", e.Manifest.Scoring.Max)
	}
	return err
}

// Calibrate completes the manifest. It refuses, with a message.Message, a package whose checker cannot be built.
func (e *Importer) Calibrate(ctx context.Context) error {
	for _, step := range []func(context.Context) error{e.buildCheckers, e.checkInputs, e.runSolutions, e.chooseReference, e.tryGenerator} {
		if err := errors.Join(step(ctx), ctx.Err()); err != nil {
			return err
		}
	}
	e.nameLanguages()
	return nil
}

// nameLanguages fixes what the problem's own programs are written in, so that a job goes to a worker that has it.
func (e *Importer) nameLanguages() {
	m := &e.Manifest
	programs := []*program.Program{m.Reference}
	for i := range m.Checking.Checkers {
		programs = append(programs, &m.Checking.Checkers[i])
	}
	for i := range m.Validators {
		programs = append(programs, &m.Validators[i].Program)
	}
	if m.Generator != nil {
		programs = append(programs, &m.Generator.Program)
	}
	for _, program := range slices.DeleteFunc(programs, func(p *program.Program) bool { return p == nil }) {
		language, _ := program.LanguageIn(e.Grader.Languages())
		program.Language = language.ID
	}
}

// PrepareStatement converts what pandoc can. A text that is too costly to render is kept, with a warning, since
// it can be mended on the Edit page and is shown as plain text until then.
func (e *Importer) PrepareStatement(ctx context.Context) error {
	box := statement.Box(func() (*sandbox.Sandbox, error) { return e.Grader.Sandbox(), nil })
	for i, text := range e.Statement.Texts {
		e.show(i, len(e.Statement.Texts), "step.statement")
		prepared, warning := box.Prepare(ctx, text)
		if prepared.Format != text.Format {
			prepared.OriginalLaTeX = text.Source
		}
		e.Statement.Texts[i] = prepared
		e.Warnings = message.AppendOnce(e.Warnings, warning)
		if err := statement.Check(prepared); isRefusal(err) {
			e.Warn("package.plain-statement", "Cause", err)
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func isRefusal(err error) bool { return errors.As(err, new(message.Message)) }

func (e *Importer) build(ctx context.Context, program program.Program) error {
	e.show(0, 0, "step.compiling", "Name", program.Name)
	compiled, err := e.Tools().Compile(ctx, program)
	if err == nil {
		compiled.Close()
	}
	return WhyNot(program, err)
}

// WhyNot words a refusal to choose a language for someone who did not write the program.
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

func (e *Importer) buildCheckers(ctx context.Context) error {
	for _, checker := range e.Manifest.Checking.Checkers {
		if err := e.build(ctx, checker); isRefusal(err) {
			return message.New("package.checker-unusable", "Name", checker.Name, "Cause", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// checkInputs drops a validator that cannot run, or that accepts none of the package's own inputs.
func (e *Importer) checkInputs(ctx context.Context) error {
	var usable []problem.ValidatorProgram
	for _, validator := range e.Manifest.Validators {
		if err := e.build(ctx, validator.Program); isRefusal(err) {
			e.Warn("package.validator-unusable", "Name", validator.Name, "Cause", err)
			continue
		} else if err != nil {
			return err
		}
		refusals, err := e.validateAll(ctx, validator)
		if err != nil {
			return err
		}
		first := slices.IndexFunc(refusals, isRefusal)
		switch refused := len(slices.DeleteFunc(slices.Clone(refusals), func(err error) bool { return err == nil })); {
		case refused == len(refusals):
			e.Warn("package.validator-unusable", "Name", validator.Name, "Cause", refusals[0])
			continue
		case refused > 0:
			e.Warn("package.invalid-tests", "Number", refused, "Name", e.Manifest.Tests[first].Name, "Cause", refusals[first])
		}
		usable = append(usable, validator)
	}
	if e.Manifest.Validators = usable; len(usable) == 0 {
		e.Warn("package.unchecked-inputs")
	}
	return nil
}

// validateAll gives each test's refusal, or nil.
func (e *Importer) validateAll(ctx context.Context, validator problem.ValidatorProgram) ([]error, error) {
	const atOnce = 8
	tests := e.Manifest.Tests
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
		e.show(i, len(tests), "step.validating", "Name", validator.Name)
		group.Go(func() error {
			input, err := e.Files.Path(ctx, test.Input)
			if err == nil {
				err = e.Tools().Validate(ctx, validator, problem.File{Path: input})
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

// tryGenerator drops one that does not make, when it is called as this judge calls it, an input that can be answered.
func (e *Importer) tryGenerator(ctx context.Context) error {
	generator := e.Manifest.Generator
	if generator == nil {
		return nil
	}
	err := e.build(ctx, generator.Program)
	if err == nil {
		err = TryGenerator(ctx, e.Manifest, e.Tools())
	}
	if isRefusal(err) {
		e.Warn("package.generator-unusable", "Name", generator.Name, "Cause", err)
		e.Manifest.Generator, err = nil, nil
	}
	return err
}

// TryGenerator refuses, with a message.Message, a generator that gives no valid input of a few items.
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

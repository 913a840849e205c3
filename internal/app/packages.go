package app

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/judging/expansion"
	"judge/internal/judging/grade"
	"judge/internal/judging/importer"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// Imported is a problem that a package gave.
type Imported struct {
	ID       string
	Warnings []message.Message
}

// Import adds the problem in a package, whole or not at all. wanted.Name is that of its folder or zip.
func (a *App) Import(ctx context.Context, actor Actor, tree bundle.Tree, wanted NewProblem, progress func(importer.Step)) (Imported, error) {
	if err := actor.mustTeach(); err != nil {
		return Imported{}, err
	}
	stage, err := a.files.NewStage()
	if err != nil {
		return Imported{}, err
	}
	defer stage.Discard()
	return a.importInto(ctx, actor, stage, tree, wanted, progress)
}

func (a *App) importInto(ctx context.Context, actor Actor, stage blob.Stage, tree bundle.Tree, wanted NewProblem, progress func(importer.Step)) (imported Imported, err error) {
	if _, err := chooseID(a.store.Read(ctx), wanted); err != nil {
		return imported, err
	}
	e := &importer.Importer{Languages: a.Languages(), Priority: grade.Background, Files: stage.Store, Progress: progress}
	if err := e.Read(ctx, tree); err != nil {
		return imported, err
	}
	if e.Grader, err = a.workshop.Grader(); err != nil {
		return imported, err
	}
	if err := e.Calibrate(ctx); err != nil {
		return imported, err
	}
	if err := e.PrepareStatement(ctx); err != nil {
		return imported, err
	}
	progress(importer.Step{Doing: message.New("step.saving")})
	wanted.Name, wanted.feedback, imported.Warnings = cmp.Or(e.Name, wanted.Name, e.Title), e.Feedback, e.Warnings
	err = stage.Commit(func(move func() error) error {
		return a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
			if imported.ID, err = a.addProblem(q, wanted, e.Title, e.Manifest, e.Statement, "change.imported"); err != nil {
				return entry, err
			}
			return message.New("log.problem-added", "Problem", imported.ID), move()
		})
	})
	return imported, err
}

// Export lays out a problem's current version as a package. An empty format is the one that suits the problem.
func (a *App) Export(ctx context.Context, actor Actor, problemID string, format icpc.Format) (icpc.Archive, error) {
	p, err := a.staffProblem(ctx, actor, problemID)
	if err != nil {
		return icpc.Archive{}, err
	}
	if p.TestCount == 0 {
		return icpc.Archive{}, message.New("problem.no-tests")
	}
	export := icpc.Export{
		ID: p.ID, Title: p.Name().Error(), Manifest: p.manifest, Feedback: p.Feedback, Format: format, Modified: a.now(),
		Open:    func(hash blob.Hash) (io.ReadCloser, error) { return a.files.Open(hash) },
		ToLaTeX: func(markdown string) (string, message.Message) { return a.converter().ToLaTeX(ctx, markdown) },
	}
	if export.Statement, err = a.Statement(ctx, p); err != nil {
		return icpc.Archive{}, err
	}
	if !p.Custom() {
		completeBuiltIn(&export, p.Name())
	}
	return icpc.Pack(export)
}

// completeBuiltIn adds what the built-in problem has only as part of the judge: its titles, and its check of inputs.
// It keeps the solutions in the languages that every judge has. The others only repeat them, and one in JavaScript
// cannot even start where the memory limit is on address space.
func completeBuiltIn(export *icpc.Export, title message.Message) {
	export.Statement.Titles = map[string]string{}
	for _, locale := range message.Locales() {
		export.Statement.Titles[string(locale)] = locale.Text(title)
	}
	export.Manifest.Examples = slices.DeleteFunc(slices.Clone(export.Manifest.Examples), func(e problem.Example) bool { return !icpc.RunsEverywhere(e.Program) })
	name, source := expansion.Validator()
	file, openStored := blob.File{Path: name, Hash: blob.Sum(source)}, export.Open
	export.Manifest.Validators = []problem.ValidatorProgram{{Program: program.Program{Name: name, Files: []blob.File{file}}}}
	export.Open = func(hash blob.Hash) (io.ReadCloser, error) {
		if hash == file.Hash {
			return io.NopCloser(bytes.NewReader(source)), nil
		}
		return openStored(hash)
	}
}

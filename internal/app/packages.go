package app

import (
	"cmp"
	"context"
	"io"

	"judge/internal/blob"
	"judge/internal/bundle"
	"judge/internal/examine"
	"judge/internal/grade"
	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/problem/icpc"
	"judge/internal/store"
)

// Imported is a problem that a package gave.
type Imported struct {
	ID       string
	Warnings []message.Message
}

// Import adds the problem in a package, whole or not at all. wanted.Name is that of its folder or zip.
func (a *App) Import(ctx context.Context, actor Actor, tree bundle.Tree, wanted NewProblem, progress func(examine.Step)) (Imported, error) {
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

func (a *App) importInto(ctx context.Context, actor Actor, stage blob.Stage, tree bundle.Tree, wanted NewProblem, progress func(examine.Step)) (imported Imported, err error) {
	if _, err := chooseID(a.store.Read(ctx), wanted); err != nil {
		return imported, err
	}
	e := &examine.Examiner{Languages: a.Languages(), Priority: grade.Background, Files: stage.Store, Progress: progress}
	if err := e.Read(ctx, tree); err != nil {
		return imported, err
	}
	if e.Grader, err = a.workshop.Grader(); err != nil {
		return imported, err
	}
	if err := e.Settle(ctx); err != nil {
		return imported, err
	}
	if e.PrepareStatement(ctx); ctx.Err() != nil {
		return imported, ctx.Err()
	}
	progress(examine.Step{Doing: message.New("step.saving")})
	wanted.Name, imported.Warnings = cmp.Or(e.Name, wanted.Name, e.Title), e.Warnings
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

// Export gives the function that writes a problem's current version as a package.
func (a *App) Export(ctx context.Context, actor Actor, problemID string) (write func(io.Writer) error, err error) {
	p, err := a.staffProblem(ctx, actor, problemID)
	if err != nil {
		return nil, err
	}
	if p.TestCount == 0 {
		return nil, message.New("problem.no-tests")
	}
	export := icpc.Export{
		ID: p.ID, Title: p.Name().Error(), Manifest: p.manifest, Modified: a.now(),
		Open: func(hash job.Hash) (io.ReadCloser, error) { return a.files.Open(hash) },
	}
	export.Statement, err = a.Statement(ctx, p)
	return func(to io.Writer) error { return icpc.Write(to, export) }, err
}

package packages

import (
	"cmp"
	"context"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/grade"
	"judge/internal/judging/importer"
	"judge/internal/service/authoring"
)

// Imported is a problem that a package gave.
type Imported struct {
	ID       string
	Warnings []message.Message
}

// Import adds the problem in a package, whole or not at all. wanted.Name is that of its folder or zip.
func (svc *Service) Import(ctx context.Context, actor access.Actor, tree bundle.Tree, wanted authoring.NewProblem, progress func(importer.Step)) (Imported, error) {
	if err := actor.MustTeach(); err != nil {
		return Imported{}, err
	}
	stage, err := svc.files.NewStage()
	if err != nil {
		return Imported{}, err
	}
	defer stage.Discard()
	return svc.importInto(ctx, actor, stage, tree, wanted, progress)
}

func (svc *Service) importInto(ctx context.Context, actor access.Actor, stage blob.Stage, tree bundle.Tree, wanted authoring.NewProblem, progress func(importer.Step)) (imported Imported, err error) {
	if _, err := authoring.ChooseID(svc.db.ReadAs(ctx, actor), wanted); err != nil {
		return imported, err
	}
	e := &importer.Importer{Languages: svc.runners.Languages(), Priority: grade.Background, Files: stage.Store, Progress: progress}
	if err := e.Read(ctx, tree); err != nil {
		return imported, err
	}
	if e.Grader, err = svc.runners.Grader(); err != nil {
		return imported, err
	}
	if err := e.Calibrate(ctx); err != nil {
		return imported, err
	}
	if err := e.PrepareStatement(ctx); err != nil {
		return imported, err
	}
	progress(importer.Step{Doing: message.New("step.saving")})
	wanted.Name, wanted.Feedback, imported.Warnings = cmp.Or(e.Name, wanted.Name, e.Title), e.Feedback, e.Warnings
	err = stage.Commit(func(move func() error) error {
		return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
			if imported.ID, err = authoring.AddProblem(q, wanted, e.Title, e.Manifest, e.Statement, "change.imported", svc.db.Now()); err != nil {
				return entry, err
			}
			return message.New("log.problem-added", "Problem", imported.ID), move()
		})
	})
	return imported, err
}

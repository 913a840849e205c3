package packages

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/panics"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/grade"
	"judge/internal/judging/importer"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
)

// Request says what is to become of the packages of one import. Unless it says otherwise, each is a new problem.
type Request struct {
	// NewProblem is for the packages that are added. Their names come from their sources.
	authoring.NewProblem
	// Update is the id of the problem of which the only package is to be the next version.
	Update string
	// UpdateExisting has a package update the course's own problem of its name, if there is one.
	UpdateExisting bool
	// DryRun does everything but save.
	DryRun bool
	// Ask is UpdateExisting for a person: each update waits for Decide. Only StartImportAll takes it.
	Ask bool
}

func (r Request) namesOneProblem() bool { return r.Update != "" || strings.TrimSpace(r.ID) != "" }

// Outcome is what has become of a package or, in a dry run, what would.
type Outcome string

// A Waiting package would change its problem, and a Skipped one was not wanted after all.
const (
	Added     Outcome = "added"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Failed    Outcome = "failed"
	Waiting   Outcome = "waiting"
	Skipped   Outcome = "skipped"
)

// Imported is the result of one package.
type Imported struct {
	// Package is the path that names it to the user.
	Package string
	Outcome Outcome
	// ID is its problem's.
	ID       string
	Warnings []message.Message
	// Update is zero unless it was compared with a problem.
	Update authoring.Update
	// Err is why it Failed. Nothing of it is kept then.
	Err error
}

// Refusal words Err for an instructor.
func (i Imported) Refusal() (refusal message.Message) {
	switch {
	case i.Err == nil:
	case errors.Is(i.Err, context.Canceled):
		refusal = message.New("import.cancelled")
	case !errors.As(i.Err, &refusal):
		refusal = message.New("import.failed", "Cause", i.Err)
	}
	return refusal
}

func (i *Imported) fail(err error) {
	*i = Imported{Package: i.Package, Outcome: Failed, Warnings: i.Warnings, Err: err}
}

// Progress is how far an import has got with one of its packages, of which Done are finished.
type Progress struct {
	Package     string
	Done, Total int
	Step        importer.Step
}

// Import adds the problem in one package, whole or not at all. wanted.Name is that of its folder or zip.
func (svc *Service) Import(ctx context.Context, actor access.Actor, tree bundle.Tree, wanted authoring.NewProblem, progress func(importer.Step)) (imported Imported, err error) {
	b, err := svc.newBatch(ctx, actor, Request{NewProblem: wanted})
	if err != nil {
		return imported, err
	}
	imported, _ = b.take(ctx, Source{Name: wanted.Name, Tree: tree}, progress)
	return imported, imported.Err
}

// ImportAll imports every package of the sources, each whole or not at all, and reports each as it ends. One that
// fails does not stop the others. An error means that none was begun.
func (svc *Service) ImportAll(ctx context.Context, actor access.Actor, sources []Source, r Request, progress func(Progress), report func(imported Imported, total int)) error {
	r.Ask = false
	b, err := svc.newBatch(ctx, actor, r)
	if err == nil {
		sources, err = packagesIn(sources, r)
	}
	if err == nil {
		b.run(ctx, sources, progress, func(imported Imported, _ *staged) { report(imported, len(sources)) })
	}
	return err
}

// batch is one import of any number of packages.
type batch struct {
	Request
	svc   *Service
	actor access.Actor
	// These have the package that each name, and each problem, has gone to.
	takenNames, takenProblems map[string]string
}

// newBatch refuses what it can before any package is read.
func (svc *Service) newBatch(ctx context.Context, actor access.Actor, r Request) (*batch, error) {
	if err := actor.MustTeach(); err != nil {
		return nil, err
	}
	q := svc.db.ReadAs(ctx, actor)
	err := access.MustBeRunning(q)
	switch r.Update = strings.ToLower(strings.TrimSpace(r.Update)); {
	case err != nil:
	case r.namesOneProblem() && r.UpdateExisting, r.Update != "" && strings.TrimSpace(r.ID) != "":
		err = message.New("import.conflicting")
	case r.Update != "":
		// A script that was written for one term then works in the next.
		if copied, err := q.ProblemOrCopy(r.Update); err == nil {
			r.Update = copied.ID
		}
		_, err = svc.updatable(q, actor, r.Update)
	default:
		_, err = authoring.ChooseID(q, r.NewProblem)
	}
	return &batch{Request: r, svc: svc, actor: actor, takenNames: map[string]string{}, takenProblems: map[string]string{}}, err
}

// denial is store.ErrNotFound or access.ErrForbidden, with words that say why.
type denial struct {
	message.Message
	kind error
}

func (d denial) Unwrap() []error { return []error{d.Message, d.kind} }

// updatable finds a problem that a package may replace. The actor must teach.
func (svc *Service) updatable(q store.CourseQueries, actor access.Actor, id string) (problemset.View, error) {
	p, err := svc.problems.Find(q, actor, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		err = denial{message.New("update.no-such-problem"), err}
	case err != nil:
	case !p.Custom():
		err = message.New("update.built-in")
	case !p.Owned:
		err = denial{message.New("update.not-owned"), access.ErrForbidden}
	}
	return p, err
}

// run gives report the staged files of a package that is Waiting, which it must then save or discard.
func (b *batch) run(ctx context.Context, sources []Source, progress func(Progress), report func(Imported, *staged)) {
	for i, source := range sources {
		report(b.take(ctx, source, func(step importer.Step) {
			progress(Progress{Package: source.Path, Done: i, Total: len(sources), Step: step})
		}))
	}
}

// take turns any failure, even a panic, into the package's result.
func (b *batch) take(ctx context.Context, source Source, progress func(importer.Step)) (imported Imported, waiting *staged) {
	imported.Package = source.Path
	s := &staged{svc: b.svc, wanted: b.NewProblem}
	err := panics.Catch(func() (err error) {
		if err = cmp.Or(source.Err, ctx.Err()); err != nil {
			return err
		}
		if s.stage, err = b.svc.files.NewStage(); err != nil {
			return err
		}
		defer func() {
			if waiting == nil {
				s.stage.Discard()
			}
		}()
		if imported.Warnings, err = b.prepare(ctx, source, s, progress); err != nil {
			return err
		}
		progress(importer.Step{Doing: message.New("step.saving")})
		if err = b.conclude(ctx, s, &imported); err == nil && imported.Outcome == Waiting {
			waiting = s
		}
		return err
	})
	if err != nil {
		if imported.fail(cmp.Or(ctx.Err(), err)); imported.Refusal().ID == "import.failed" {
			slog.Error("an import failed", "cause", err)
		}
	} else if imported.Outcome == Added {
		b.takenProblems[imported.ID] = source.Path
	}
	return imported, waiting
}

// prepare reads a package into the stage, finds its problem, and runs its programs.
func (b *batch) prepare(ctx context.Context, source Source, s *staged, progress func(importer.Step)) (warnings []message.Message, err error) {
	im := &importer.Importer{Languages: b.svc.runners.Languages(), Priority: grade.Background, Files: s.stage.Store, Progress: progress}
	if err := im.Read(ctx, source.Tree); err != nil {
		return nil, err
	}
	s.wanted.Name, s.wanted.Feedback = cmp.Or(im.Name, source.Name, im.Title), im.Feedback
	if s.problemID, err = b.problemFor(ctx, source, s.wanted.Name, im.Title); err != nil {
		return nil, err
	}
	if im.Grader, err = b.svc.runners.Grader(); err != nil {
		return nil, err
	}
	rule := im.TimeRule()
	if s.problemID != "" {
		err = b.svc.calibrateOver(ctx, b.actor, im, s.problemID)
	} else if err = im.Calibrate(ctx); err == nil {
		err = im.PrepareStatement(ctx)
	}
	s.content = authoring.Content{Title: im.Title, Manifest: im.Manifest, Statement: im.Statement, TimeRule: rule}
	return message.AppendOnce(im.Warnings, source.passedOver), err
}

// problemFor gives the id of the problem that a package is to update, or nothing for one that is to be added. It
// refuses a second package for one problem, which would undo the first.
func (b *batch) problemFor(ctx context.Context, source Source, name, title string) (string, error) {
	if b.namesOneProblem() || !b.UpdateExisting && !b.Ask {
		return b.Update, nil
	}
	id, err := authoring.FindByPackage(b.svc.db.ReadAs(ctx, b.actor), name, title)
	if err != nil {
		return "", err
	}
	key := authoring.PackageKey(name)
	if other := cmp.Or(b.takenNames[key], b.takenProblems[id]); other != "" {
		return "", message.New("import.same-problem", "Name", other)
	}
	if b.takenNames[key] = source.Path; id != "" {
		b.takenProblems[id] = source.Path
	}
	return id, nil
}

func (b *batch) conclude(ctx context.Context, s *staged, imported *Imported) (err error) {
	if s.problemID == "" && b.DryRun {
		imported.Outcome = Added
		imported.ID, err = authoring.ChooseID(b.svc.db.ReadAs(ctx, b.actor), s.wanted)
		return cmp.Or(err, s.content.Check())
	} else if s.problemID == "" {
		return s.add(ctx, b.actor, imported)
	}
	switch err := s.plan(ctx, b.actor, imported); {
	case err != nil, imported.Outcome == Unchanged:
		return err
	case !b.Ask && b.failsItsOwnSolutions(ctx, s):
		return message.New("update.fails-own-solutions")
	case b.DryRun:
		imported.Outcome = Updated
		return nil
	case b.Ask:
		return nil
	default:
		return s.update(ctx, b.actor, imported)
	}
}

// failsItsOwnSolutions reports whether a problem that has a working right solution would have none, though its package
// offers some. That is a broken test far more often than not, and nobody reads a script's warnings.
func (b *batch) failsItsOwnSolutions(ctx context.Context, s *staged) bool {
	next := s.content.Manifest
	offers := slices.ContainsFunc(next.Examples, func(e problem.Example) bool { return e.Folder == problem.AcceptedFolder })
	current, err := b.svc.problems.ForOwner(ctx, b.actor, s.problemID)
	return err == nil && current.Manifest.Reference != nil && offers && next.Reference == nil
}

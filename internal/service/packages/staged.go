package packages

import (
	"context"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/judging/importer"
	"judge/internal/service/authoring"
)

// staged is a package that has been read and calibrated. Its files wait in the stage until a row refers to them.
type staged struct {
	svc     *Service
	stage   blob.Stage
	content authoring.Content
	// wanted is for adding it. problemID, unless empty, is the problem that it would update.
	wanted    authoring.NewProblem
	problemID string
}

// calibrateOver completes a package that has been read, with regard to the problem that it is to replace.
func (svc *Service) calibrateOver(ctx context.Context, actor access.Actor, im *importer.Importer, problemID string) error {
	q := svc.db.ReadAs(ctx, actor)
	p, err := svc.updatable(q, actor, problemID)
	if err != nil {
		return err
	}
	earlier, err := authoring.ReadEarlier(q, p)
	// Only an export states the level of feedback.
	if err == nil && im.Feedback != "" {
		earlier.Exported, err = svc.readBackExport(ctx, p, im.Format)
	}
	if err == nil {
		err = im.CalibrateOver(ctx, earlier)
	}
	if err != nil {
		return err
	}
	return im.PrepareStatementOver(ctx, earlier)
}

// commit makes a change and moves the files into the store, or does neither.
func (s *staged) commit(ctx context.Context, actor access.Actor, change func(store.CourseQueries) (message.Message, error)) error {
	return s.stage.Commit(func(move func() error) error {
		return s.svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
			entry, err := change(q)
			if err != nil {
				return entry, err
			}
			return entry, move()
		})
	})
}

func (s *staged) add(ctx context.Context, actor access.Actor, imported *Imported) error {
	imported.Outcome, imported.Update = Added, authoring.Update{}
	return s.commit(ctx, actor, func(q store.CourseQueries) (_ message.Message, err error) {
		imported.ID, err = authoring.AddPackage(q, s.wanted, s.content, s.svc.db.Now())
		return message.New("log.problem-added", "Problem", imported.ID), err
	})
}

// plan compares the package with its problem as that is now, and leaves it Unchanged or Waiting.
func (s *staged) plan(ctx context.Context, actor access.Actor, imported *Imported) error {
	q := s.svc.db.ReadAs(ctx, actor)
	p, err := s.svc.updatable(q, actor, s.problemID)
	if err == nil {
		imported.Update, err = authoring.PlanUpdate(q, p, s.content)
	}
	if imported.ID, imported.Outcome = s.problemID, Unchanged; imported.Update.Changes() {
		imported.Outcome = Waiting
	}
	return err
}

// update does what was planned.
func (s *staged) update(ctx context.Context, actor access.Actor, imported *Imported) error {
	defer s.svc.queue.Wake()
	imported.Outcome = Updated
	return s.commit(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		p, err := s.svc.updatable(q, actor, s.problemID)
		if err == nil {
			entry, err = authoring.ApplyUpdate(q, p, s.content, imported.Update, s.svc.db.Now())
		}
		if err == nil {
			imported.Update.Stale, err = q.CountStale(p.ID)
		}
		return entry, err
	})
}

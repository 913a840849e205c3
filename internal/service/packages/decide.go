package packages

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/service/authoring"
)

// A package that waits keeps its files on the disk, so neither the wait nor their number is endless.
const (
	decisionTime        = time.Hour
	maxUndecidedImports = 10
)

// Decision is an instructor's answer for a package that is Waiting.
type Decision struct {
	// Outcome is Updated, Added or Skipped.
	Outcome Outcome
	// Seen is the state of the problem that the instructor saw the package compared with.
	Seen authoring.State
}

// Decide settles packages of an import, by their places in its view. If a problem has changed since the instructor saw
// the comparison, its package is compared again and goes on waiting. The others are settled all the same, and the
// error is a message.Message.
func (svc *Service) Decide(ctx context.Context, actor access.Actor, id string, decisions map[int]Decision) (refusal error) {
	b, view, err := svc.imports.find(actor, id)
	if err != nil {
		return err
	} else if !view.Ended {
		return message.New("import.not-ended")
	}
	b.deciding.Lock()
	defer b.deciding.Unlock()
	for place, decision := range decisions {
		if b.waiting[place] == nil {
			return message.New("import.decided")
		} else if !slices.Contains([]Outcome{Updated, Added, Skipped}, decision.Outcome) {
			return message.New("import.undecided")
		}
	}
	if len(decisions) == 0 {
		return message.New("import.undecided")
	}
	for _, place := range slices.Sorted(maps.Keys(decisions)) {
		var imported Imported
		svc.imports.update(func() { imported = b.view.Packages[place] })
		if err := b.waiting[place].settle(ctx, actor, decisions[place], &imported); err != nil {
			imported.fail(err)
		}
		if imported.Outcome == Waiting {
			refusal = message.New("update.compared-again")
		} else {
			b.waiting[place].stage.Discard()
			delete(b.waiting, place)
		}
		svc.show(func() { b.view.Packages[place] = imported })
	}
	return refusal
}

func (s *staged) settle(ctx context.Context, actor access.Actor, d Decision, imported *Imported) error {
	switch d.Outcome {
	case Skipped:
		*imported = Imported{Package: imported.Package, Outcome: Skipped, ID: imported.ID}
		return nil
	case Added:
		return s.add(ctx, actor, imported)
	}
	if d.Seen == imported.Update.From {
		err := s.update(ctx, actor, imported)
		if refusal, _ := errors.AsType[message.Message](err); refusal.ID != authoring.ErrChangedMeanwhile.ID {
			return err
		}
	}
	return s.plan(ctx, actor, imported)
}

// dropUndecided discards the packages that still wait.
func (svc *Service) dropUndecided(b *backgroundImport) {
	b.deciding.Lock()
	defer b.deciding.Unlock()
	if b.lapse != nil {
		b.lapse.Stop()
	}
	for place, s := range b.waiting {
		s.stage.Discard()
		svc.imports.update(func() { b.view.Packages[place].fail(message.New("import.lapsed")) })
	}
	clear(b.waiting)
}

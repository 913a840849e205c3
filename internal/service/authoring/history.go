package authoring

import (
	"context"
	"errors"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

// History is every state that a problem has had, newest first.
type History struct {
	Problem problemset.View
	// Versions are of its tests, limits, groups and programs.
	Versions []store.Version
	// Revisions are of its title and statement. The built-in problem has none.
	Revisions []store.StatementRevision
	// StaleSubmissions counts those that the present version might grade otherwise.
	StaleSubmissions int
}

// History lists a problem's versions and statements.
func (svc *Service) History(ctx context.Context, actor access.Actor, problemID string) (h History, err error) {
	if h.Problem, err = svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return h, err
	}
	q := svc.db.ReadAs(ctx, actor)
	var versionsErr, revisionsErr error
	h.Versions, versionsErr = q.Versions(problemID, -1)
	h.Revisions, revisionsErr = q.StatementRevisions(problemID)
	h.StaleSubmissions, err = q.CountStale(problemID)
	return h, errors.Join(versionsErr, revisionsErr, err)
}

// EarlierVersion is what restoring a version would do.
type EarlierVersion struct {
	Number int
	Comparison
	// LacksTests means that it cannot be restored, since it has no test and the problem needs one.
	LacksTests bool
}

// EarlierVersion compares a version with the present one.
func (svc *Service) EarlierVersion(ctx context.Context, actor access.Actor, problemID string, number int) (EarlierVersion, error) {
	p, err := svc.problems.ForStaff(ctx, actor, problemID)
	if err != nil {
		return EarlierVersion{}, err
	}
	earlier, err := svc.db.ReadAs(ctx, actor).Manifest(problemID, number)
	if err != nil {
		return EarlierVersion{}, err
	}
	return EarlierVersion{Number: number, Comparison: compare(p.Manifest, earlier, restoring), LacksTests: len(earlier.Tests) == 0 && p.NeedsTests()}, nil
}

// RestoreVersion makes a copy of an earlier version the next one, so that the restore can itself be undone.
func (svc *Service) RestoreVersion(ctx context.Context, actor access.Actor, problemID string, number int) error {
	edit := func(_ problemset.View, manifest *problem.Manifest) (_ message.Message, err error) {
		*manifest, err = svc.db.ReadAs(ctx, actor).Manifest(problemID, number)
		return message.New("change.restored", "Version", number), err
	}
	return svc.applyRevision(ctx, actor, problemID, revision{edit: edit, restores: true})
}

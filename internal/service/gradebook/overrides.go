package gradebook

import (
	"context"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
)

// SetOverride sets a student's points, whatever they submit afterwards. Nil points remove the override.
func (svc *Service) SetOverride(ctx context.Context, actor access.Actor, key store.MarkKey, points *float64, reason string, extraCredit bool) error {
	if err := actor.MustTeach(); err != nil {
		return err
	}
	user, cell, err := svc.Cell(ctx, actor, key)
	if err != nil {
		return err
	}
	key.AssignmentID = cell.AssignmentID()
	if points != nil {
		// The instructor has typed the one move that this makes.
		ctx = access.WithConsent(ctx, access.ToAnyMoves)
	}
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		if points == nil {
			return message.New("log.override-removed", "Problem", key.ProblemID, "Name", user.Name), q.DeleteOverride(key)
		}
		if reason, err = shorttext.OneLine(reason, "note", problem.MaxNoteLength); err != nil {
			return entry, err
		}
		if reason == "" || !(*points >= 0 && *points <= problemset.MaxPoints) {
			return entry, message.New("grade.bad-override", "Max", problemset.MaxPoints)
		}
		if *points > cell.Possible() && !extraCredit {
			return entry, message.New("grade.above-possible", "Possible", cell.Possible())
		}
		override := store.Override{MarkKey: key, Points: marking.Round(*points), Reason: reason}
		return message.New("log.override", "Problem", key.ProblemID, "Name", user.Name, "From", cell.Earned(), "To", override.Points, "Reason", reason), q.SetOverride(override)
	})
}

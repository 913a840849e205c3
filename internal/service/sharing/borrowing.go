package sharing

import (
	"context"
	"errors"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// Offers lists the problems that wait for the actor to accept or decline them.
func (svc *Service) Offers(ctx context.Context, actor access.Actor) ([]store.Offer, error) {
	if err := actor.MustTeach(); err != nil {
		return nil, err
	}
	return svc.db.Read(ctx).OffersTo(actor.ID)
}

// Accept adds a problem that was offered to the actor to their course, and ends the offer.
func (svc *Service) Accept(ctx context.Context, actor access.Actor, problemID string) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		offer, err := takeOffer(q.Queries, actor, problemID)
		if err != nil {
			return entry, err
		}
		return message.New("log.borrowed", "Problem", problemID), giveProblem(q.In(offer.CourseID), q, problemID)
	})
}

// Decline ends an offer to the actor.
func (svc *Service) Decline(ctx context.Context, actor access.Actor, problemID string) error {
	if err := actor.MustTeach(); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error {
		_, err := takeOffer(q, actor, problemID)
		return err
	})
}

func takeOffer(q store.Queries, actor access.Actor, problemID string) (store.Offer, error) {
	offer, err := q.TakeOffer(problemID, actor.ID)
	if errors.Is(err, store.ErrNotFound) {
		err = message.New("sharing.no-offer")
	}
	return offer, err
}

// Lender gives the course that owns a problem which the actor's has borrowed. It is nil for one of the course's own.
func (svc *Service) Lender(ctx context.Context, actor access.Actor, problemID string) (*store.Holder, error) {
	if err := actor.MustSeeAll(); err != nil {
		return nil, err
	}
	q := svc.db.ReadAs(ctx, actor)
	if row, err := q.Problem(problemID); err != nil || row.Owned {
		return nil, err
	}
	holders, err := q.Holders(problemID)
	if err != nil || len(holders) == 0 {
		return nil, err
	}
	return &holders[0], nil
}

// Drop takes a borrowed problem out of the course, unless a student's work or points depend on it. Instructors' own
// submissions go with it.
func (svc *Service) Drop(ctx context.Context, actor access.Actor, problemID string) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		if row, err := q.Problem(problemID); err != nil {
			return entry, err
		} else if row.Owned {
			return entry, message.New("sharing.not-borrowed")
		}
		if inUse, err := q.ProblemInUse(problemID); err != nil {
			return entry, err
		} else if inUse {
			return entry, message.New("sharing.in-use")
		}
		return message.New("log.dropped", "Problem", problemID), q.DeleteProblem(problemID)
	})
}

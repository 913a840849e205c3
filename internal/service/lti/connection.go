package lti

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti/protocol"
	"judge/internal/value/marking"
)

// ownRemote is for an instructor of a running course.
func (svc *Service) ownRemote(ctx context.Context, actor access.Actor) (remote, error) {
	if err := actor.MustTeach(); err != nil {
		return remote{}, err
	}
	q := svc.db.ReadAs(ctx, actor)
	c, err := connectionOf(q)
	if err = cmp.Or(access.MustBeRunning(q), err); err != nil {
		return remote{}, err
	}
	return svc.remoteOf(ctx, c)
}

func connectionOf(q store.CourseQueries) (store.Connection, error) {
	c, err := q.Connection()
	if errors.Is(err, store.ErrNotFound) {
		err = message.New("lms.not-connected")
	}
	return c, err
}

// Sync reads the roster and the columns now.
func (svc *Service) Sync(ctx context.Context, actor access.Actor) error {
	r, err := svc.ownRemote(ctx, actor)
	if err != nil {
		return err
	}
	return svc.sync(ctx, r)
}

// SendNow ends the waits of the grades that have not arrived. With again, those that have are sent once more.
func (svc *Service) SendNow(ctx context.Context, actor access.Actor, again bool) error {
	if err := actor.MustTeach(); err != nil {
		return err
	}
	return svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		c, err := connectionOf(q)
		if err != nil {
			return err
		}
		c.Pause = store.Pause{}
		return errors.Join(q.SaveConnection(c), q.HurryScores(svc.db.Now(), again))
	})
}

// AddColumn gives an assignment a column in the platform's gradebook, unless it has one there.
func (svc *Service) AddColumn(ctx context.Context, actor access.Actor, assignmentID string) error {
	r, err := svc.ownRemote(ctx, actor)
	if err != nil {
		return err
	}
	if r.LineItemsURL == "" || !protocol.MayAddLineItems(r.Scopes) {
		return message.New("lms.no-columns", "Platform", r.platform.Name)
	}
	// An earlier attempt may have made the column, and lost only its answer.
	if err := svc.syncLineItems(ctx, r); err != nil {
		return err
	}
	q := svc.db.ReadAs(ctx, actor)
	items, itemsErr := q.LineItems()
	summaries, err := svc.gradebook.Assignments(q, svc.db.Now())
	at := slices.IndexFunc(summaries, func(a marking.AssignmentSummary) bool { return a.ID == assignmentID })
	switch err = cmp.Or(itemsErr, err); {
	case err != nil, slices.ContainsFunc(items, func(item store.LineItem) bool { return item.AssignmentID == assignmentID }):
		return err
	case at < 0:
		return message.New("lms.assignment-gone")
	case summaries[at].Possible == 0:
		return message.New("lms.hold-pointless")
	}
	a := summaries[at]
	address, err := r.services.AddLineItem(ctx, r.LineItemsURL, protocol.NewLineItem(a.ID, a.Title, a.Possible))
	if err != nil {
		return err
	}
	return svc.writeTo(ctx, r, func(q store.CourseQueries) error {
		return errors.Join(q.SaveLineItem(a.ID, address), svc.db.Log(q, actor, message.New("log.lms-column", "Platform", r.platform.Name, "Title", a.Title)))
	})
}

// Disconnect ends the course's tie to its platform. Its people, work and grades stay, on both sides.
func (svc *Service) Disconnect(ctx context.Context, actor access.Actor) error {
	if err := actor.MustTeach(); err != nil {
		return err
	}
	// This works in an ended course too, so that the platform's course can be connected to another.
	return svc.db.Write(ctx, func(all store.Queries) error {
		q := all.In(actor.CourseID)
		c, err := connectionOf(q)
		if err != nil {
			return err
		}
		return errors.Join(q.Disconnect(), svc.db.Log(q, actor, message.New("log.lms-disconnected", "Title", c.Title)))
	})
}

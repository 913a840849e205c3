package account

import (
	"context"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// Identities lists the ways in which the named user signs in: for themselves, an instructor of theirs, or the operator.
func (svc *Service) Identities(ctx context.Context, actor access.Actor, name string) ([]store.Identity, error) {
	if err := actor.Require(actor.Teaches() || actor.Name == name); err != nil {
		return nil, err
	}
	q := svc.db.ReadAs(ctx, actor)
	user, err := accountNamed(q.Queries, name)
	if err == nil && !actor.IsOperator() {
		_, err = q.User(user.ID)
	}
	if err != nil {
		return nil, err
	}
	return q.Identities(user.ID)
}

// Disconnect takes away one of the named user's identities, with the sessions and tokens that its holder may have made.
// The account can then be matched again. The log of each of the user's courses records it.
func (svc *Service) Disconnect(ctx context.Context, actor access.Actor, name string, identity store.Identity) error {
	if err := actor.MustTeach(); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error {
		user, err := accountNamed(q, name)
		if err == nil {
			err = actor.MustManage(q, user)
		}
		if err != nil {
			return err
		}
		switch identities, err := q.Identities(user.ID); {
		case err != nil:
			return err
		case user.ID == actor.ID:
			return message.New("account.not-yourself")
		case !slices.Contains(identities, identity):
			return message.New("tie.gone")
		}
		entry := message.New("log.disconnected", "Name", user.Name, "Value", identity.Provider)
		if identity.Provider == store.PasswordProvider {
			entry = message.New("log.password-removed", "Name", user.Name)
		}
		return errors.Join(q.DeleteIdentity(identity.Provider, user.ID), endTokens(q, user.ID), svc.logEverywhere(q, actor, user.ID, entry))
	})
}

package account

import (
	"context"
	"errors"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// linkLifetime is how long the operator's sign-in link works.
const linkLifetime = time.Hour

// OperatorsLink returns, for the command line, the secret of a link that signs a user in once. It is the way in that needs
// neither a password nor a provider. The log of each of the user's courses records it.
func (svc *Service) OperatorsLink(ctx context.Context, name string) (secret string, err error) {
	err = svc.db.Write(ctx, func(q store.Queries) error {
		user, err := accountNamed(q, name)
		if err == nil {
			err = mustBeActive(q, user.ID)
		}
		if err != nil {
			return err
		}
		secret, err = issue(q, store.Token{Kind: store.SignInToken, UserID: user.ID}, svc.db.Now(), linkLifetime)
		return errors.Join(err, svc.logEverywhere(q, access.Operator, user.ID, message.New("log.sign-in-link", "Name", user.Name)))
	})
	return secret, err
}

// Linked gives the user whom a sign-in link is for. It does not use the link up, since a mail scanner may open it first.
func (svc *Service) Linked(ctx context.Context, secret string) (store.User, error) {
	actor, err := svc.linked(svc.db.Read(ctx), secret)
	return actor.User, err
}

func (svc *Service) linked(q store.Queries, secret string) (access.Actor, error) {
	actor, err := svc.actorFor(q, store.SignInToken, secret)
	if errors.Is(err, access.ErrSignedOut) {
		return actor, message.New("link.used")
	}
	return actor, err
}

// SignInByLink uses the link up, and returns a new session's secret.
func (svc *Service) SignInByLink(ctx context.Context, secret string) (session string, err error) {
	err = svc.db.Write(ctx, func(q store.Queries) error {
		actor, err := svc.linked(q, secret)
		if err != nil {
			return err
		}
		session, err = StartSession(q, actor.ID, svc.db.Now())
		return errors.Join(err, q.DeleteToken(actor.ID, actor.TokenID))
	})
	return session, err
}

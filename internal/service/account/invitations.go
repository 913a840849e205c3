package account

import (
	"context"
	"errors"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// InvitationLifetime is how long an invitation's link works.
const InvitationLifetime = 30 * 24 * time.Hour

// Invite returns the secret of a new invitation, with which the account's owner can choose a password.
func Invite(q store.Queries, userID string, now time.Time) (string, error) {
	return issue(q, store.Token{Kind: store.InvitationToken, UserID: userID}, now, InvitationLifetime)
}

// ShutOut takes away an account's password, sessions, links and API tokens. Its ties to outside providers stay.
func ShutOut(q store.Queries, userID string) error {
	return errors.Join(q.SetPasswordHash(userID, ""), endTokens(q, userID))
}

func endTokens(q store.Queries, userID string) error { return endTokensBut(q, userID, "") }

func endTokensBut(q store.Queries, userID, keptID string) (err error) {
	for _, kind := range []store.TokenKind{store.SessionToken, store.InvitationToken, store.SignInToken, store.APIToken} {
		err = errors.Join(err, q.DeleteTokens(kind, userID, keptID))
	}
	return err
}

// Invited gives the user whom an invitation is for.
func (svc *Service) Invited(ctx context.Context, secret string) (store.User, error) {
	return svc.invited(svc.db.Read(ctx), secret)
}

func (svc *Service) invited(q store.Queries, secret string) (store.User, error) {
	if err := svc.MustTakePasswords(); err != nil {
		return store.User{}, err
	}
	actor, err := svc.actorFor(q, store.InvitationToken, secret)
	if errors.Is(err, access.ErrSignedOut) {
		return store.User{}, message.New("account.invitation-used")
	}
	return actor.User, err
}

// AcceptInvitation sets the password, ends every invitation of that user's, and signs them in.
func (svc *Service) AcceptInvitation(ctx context.Context, secret, password string) (session string, err error) {
	if _, err := svc.Invited(ctx, secret); err != nil {
		return "", err
	}
	hash, err := hashPassword(password)
	if err != nil {
		return "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		user, err := svc.invited(q, secret)
		if err == nil {
			err = setPassword(q, user.ID, hash, "")
		}
		if err == nil {
			session, err = StartSession(q, user.ID, svc.db.Now())
		}
		return err
	})
	return session, err
}

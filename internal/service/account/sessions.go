package account

import (
	"context"
	"errors"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// SessionLifetime is how long a sign-in lasts.
const SessionLifetime = 30 * 24 * time.Hour

// StartSession signs a user in, and returns the session's secret.
func StartSession(q store.Queries, userID string, now time.Time) (string, error) {
	return issue(q, store.Token{Kind: store.SessionToken, UserID: userID}, now, SessionLifetime)
}

// SignIn returns a new session's secret. address is where the request came from.
func (svc *Service) SignIn(ctx context.Context, name, password, address string) (session string, err error) {
	user, err := svc.checkPassword(ctx, name, password, address)
	if err != nil {
		return "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		if _, err := q.UserInCurrentCourse(user.ID); errors.Is(err, store.ErrNotFound) {
			return message.New("account.deactivated")
		} else if err != nil {
			return err
		}
		session, err = StartSession(q, user.ID, svc.db.Now())
		return err
	})
	return session, err
}

func (svc *Service) checkPassword(ctx context.Context, name, password, address string) (store.Account, error) {
	name = PlainName(name)
	who := guesser{account: fingerprint(name), address: "from " + address}
	if !svc.signIns.allow(who, svc.db.Now()) {
		return store.Account{}, access.TooOften{Message: message.New("account.throttled")}
	}
	user, err := svc.db.Read(ctx).AccountNamed(name)
	if _, err := store.Found(err); err != nil {
		return store.Account{}, err
	}
	hash, err := svc.db.Read(ctx).PasswordHash(user.ID)
	if err != nil {
		return store.Account{}, err
	}
	if !passwordMatches(hash, password) {
		return store.Account{}, message.New("account.wrong-password")
	}
	svc.signIns.forgive(who)
	return user, nil
}

// SessionActor gives the actor that a session's secret stands for, or access.ErrSignedOut if there is none.
func (svc *Service) SessionActor(ctx context.Context, secret string) (access.Actor, error) {
	return svc.actorFor(svc.db.Read(ctx), store.SessionToken, secret)
}

// TokenActor is SessionActor for an API token.
func (svc *Service) TokenActor(ctx context.Context, secret string) (access.Actor, error) {
	return svc.actorFor(svc.db.Read(ctx), store.APIToken, secret)
}

func (svc *Service) actorFor(q store.Queries, kind store.TokenKind, secret string) (access.Actor, error) {
	token, err := q.Token(kind, fingerprint(secret), svc.db.Now())
	var user store.User
	if err == nil {
		user, err = q.UserInCurrentCourse(token.UserID)
	}
	if errors.Is(err, store.ErrNotFound) {
		return access.Actor{}, access.ErrSignedOut
	}
	return access.Actor{User: user, Previewing: token.Previewing && user.Role != store.Student, TokenID: token.ID, Encoding: user.TextEncoding}, err
}

// SignOut ends the actor's session.
func (svc *Service) SignOut(ctx context.Context, actor access.Actor) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return q.DeleteToken(actor.ID, actor.TokenID) })
}

// Preview switches a member of staff's session to the students' view, or back.
func (svc *Service) Preview(ctx context.Context, actor access.Actor, on bool) error {
	if err := actor.Require(actor.Role != store.Student); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return q.SetPreviewing(actor.TokenID, on) })
}

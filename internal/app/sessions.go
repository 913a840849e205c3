package app

import (
	"context"
	"errors"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// SessionLifetime is how long a sign-in lasts.
const SessionLifetime = 30 * 24 * time.Hour

func (a *App) startSession(q store.Queries, userID string) (string, error) {
	return a.issue(q, Token{Kind: store.SessionToken, UserID: userID}, SessionLifetime)
}

// SignIn returns a new session's secret. address is where the request came from.
func (a *App) SignIn(ctx context.Context, name, password, address string) (session string, err error) {
	user, err := a.checkPassword(ctx, name, password, address)
	if err != nil {
		return "", err
	}
	if !user.Active {
		return "", message.New("account.deactivated")
	}
	err = a.store.Write(ctx, func(q store.Queries) error {
		session, err = a.startSession(q, user.ID)
		return err
	})
	return session, err
}

func (a *App) checkPassword(ctx context.Context, name, password, address string) (User, error) {
	name = plainUserName(name)
	who := guesser{account: fingerprint(name), address: "from " + address}
	if !a.signIns.allow(who, a.now()) {
		return User{}, TooOften{message.New("account.throttled")}
	}
	user, err := a.store.Read(ctx).UserNamed(name)
	if _, err := found(err); err != nil {
		return User{}, err
	}
	if !passwordMatches(user.PasswordHash, password) {
		return User{}, message.New("account.wrong-password")
	}
	a.signIns.forgive(who)
	return user, nil
}

// SessionActor is whom a session's secret stands for. Its error is ErrSignedOut if that is nobody.
func (a *App) SessionActor(ctx context.Context, secret string) (Actor, error) {
	return a.actorFor(a.store.Read(ctx), store.SessionToken, secret)
}

// TokenActor is SessionActor for an API token.
func (a *App) TokenActor(ctx context.Context, secret string) (Actor, error) {
	return a.actorFor(a.store.Read(ctx), store.APIToken, secret)
}

func (a *App) actorFor(q store.Queries, kind store.TokenKind, secret string) (Actor, error) {
	token, err := q.Token(kind, fingerprint(secret), a.now())
	var user User
	if err == nil {
		user, err = q.User(token.UserID)
	}
	if errors.Is(err, ErrNotFound) || err == nil && !user.Active {
		return Actor{}, ErrSignedOut
	}
	return Actor{User: user, Previewing: token.Previewing && user.Role != Student, tokenID: token.ID}, err
}

// SignOut ends the actor's session.
func (a *App) SignOut(ctx context.Context, actor Actor) error {
	return a.store.Write(ctx, func(q store.Queries) error { return q.DeleteToken(actor.ID, actor.tokenID) })
}

// Preview switches a member of staff's session to the students' view, or back.
func (a *App) Preview(ctx context.Context, actor Actor, on bool) error {
	if err := actor.require(actor.Role != Student); err != nil {
		return err
	}
	return a.store.Write(ctx, func(q store.Queries) error { return q.SetPreviewing(actor.tokenID, on) })
}

package account

import (
	"cmp"
	"context"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// SessionLifetime is how long a sign-in lasts.
const SessionLifetime = 30 * 24 * time.Hour

// StartSession signs a user in, and returns the session's secret. The session starts in the course that they last chose,
// unless that has ended, and otherwise in their latest.
func StartSession(q store.Queries, userID string, now time.Time) (string, error) {
	last, lastErr := q.LastCourse(userID)
	courses, err := q.Memberships(userID)
	if err = cmp.Or(lastErr, err); err != nil {
		return "", err
	}
	if !slices.ContainsFunc(courses, func(m store.Membership) bool { return m.CourseID == last && !m.Ended }) {
		last = LatestCourse(courses)
	}
	return issue(q, store.Token{Kind: store.SessionToken, UserID: userID, CourseID: last}, now, SessionLifetime)
}

// SignIn returns a new session's secret. address is where the request came from.
func (svc *Service) SignIn(ctx context.Context, name, password, address string) (session string, err error) {
	user, err := svc.CheckPassword(ctx, name, password, address)
	if err != nil {
		return "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		session, err = svc.startSessionIfActive(q, user.ID)
		return err
	})
	return session, err
}

func (svc *Service) startSessionIfActive(q store.Queries, userID string) (string, error) {
	if err := mustBeActive(q, userID); err != nil {
		return "", err
	}
	return StartSession(q, userID, svc.db.Now())
}

func mustBeActive(q store.Queries, userID string) error {
	courses, err := q.Memberships(userID)
	if err == nil && len(courses) == 0 {
		return message.New("account.deactivated")
	}
	return err
}

// CheckPassword gives the account that a name and a password stand for. It limits guesses.
func (svc *Service) CheckPassword(ctx context.Context, name, password, address string) (store.Account, error) {
	if err := svc.MustTakePasswords(); err != nil {
		return store.Account{}, err
	}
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

// SignOut ends the actor's session.
func (svc *Service) SignOut(ctx context.Context, actor access.Actor) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return q.DeleteToken(actor.ID, actor.TokenID) })
}

// Preview switches a member of staff's session to the students' view of their course, or back.
func (svc *Service) Preview(ctx context.Context, actor access.Actor, on bool) error {
	if err := actor.Require(actor.Role != store.Student); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return q.In(actor.CourseID).SetPreviewing(actor.TokenID, on) })
}

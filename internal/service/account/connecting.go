package account

// A tie outlasts sessions and passwords. So someone who merely finds a browser signed in must not be able to make one.

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

const (
	// freshSession is how long a sign-in is proof enough, for an account with no password to ask for.
	freshSession = 5 * time.Minute
	// proofLifetime leaves time for the provider's own sign-in.
	proofLifetime = 15 * time.Minute
)

// proofs remembers until when each session counts as its account's owner.
type proofs struct {
	mutex sync.Mutex
	until map[string]time.Time
}

func (p *proofs) add(sessionID string, now time.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.until == nil {
		p.until = map[string]time.Time{}
	}
	maps.DeleteFunc(p.until, func(_ string, until time.Time) bool { return !now.Before(until) })
	p.until[sessionID] = now.Add(proofLifetime)
}

// use reports whether the session has a proof, which it then has no longer.
func (p *proofs) use(sessionID string, now time.Time) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	defer delete(p.until, sessionID)
	return now.Before(p.until[sessionID])
}

// ProveOwner must come before a signed-in account is tied. It takes the current password if the account has one that
// works, and otherwise asks that the session has only just begun. It refuses with a message.Message.
func (svc *Service) ProveOwner(ctx context.Context, actor access.Actor, password, address string) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	hasPassword, err := svc.db.Read(ctx).HasIdentity(store.PasswordProvider, actor.ID)
	switch {
	case err != nil:
	case hasPassword && svc.TakesPasswords():
		err = svc.checkCurrentPassword(ctx, actor, password, address)
	default:
		err = svc.mustHaveJustSignedIn(ctx, actor)
	}
	if err == nil {
		svc.proofs.add(actor.TokenID, svc.db.Now())
	}
	return err
}

func (svc *Service) mustHaveJustSignedIn(ctx context.Context, actor access.Actor) error {
	token, err := svc.db.Read(ctx).TokenWithID(actor.TokenID)
	if err == nil && (token.Kind != store.SessionToken || svc.db.Now().Sub(token.CreatedAt) > freshSession) {
		return message.New("tie.sign-in-again", "Number", int(freshSession.Minutes()))
	}
	return err
}

// Connect lets a person's subject sign in to the actor's account from now on. The account keeps its other ways in. Each
// call needs a ProveOwner of its own, from the same session.
func (svc *Service) Connect(ctx context.Context, actor access.Actor, person Person) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	if !svc.proofs.use(actor.TokenID, svc.db.Now()) {
		return message.New("tie.unproven")
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return TieOwn(q, actor.Account, person, svc.db.Now()) })
}

// TieOwn is Tie for an owner who has passed ProveOwner. The log of each of their courses records whom the provider named.
func TieOwn(q store.Queries, owner store.Account, person Person, now time.Time) error {
	if err := Tie(q, person.Provider, person.Subject, owner.ID); err != nil {
		return err
	}
	entry := message.New("log.connected", "Name", owner.Name, "Title", person.Describe(), "Value", issuerOf(person.Provider))
	courses, err := q.CoursesOf(owner.ID)
	for _, id := range courses {
		err = errors.Join(err, q.In(id).Log(now, owner.ID, entry))
	}
	return err
}

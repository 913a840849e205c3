package account

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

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
// The account can then be matched again. The log of each of the user's courses records it. The administrator's
// never is, so only the operator may do this to it.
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
		case user.Administers && !actor.IsOperator():
			return message.New("tie.administrator")
		case !slices.ContainsFunc(identities, identity.Is):
			return message.New("tie.gone")
		}
		return errors.Join(svc.removeIdentity(q, actor, user, identity.Provider), endTokens(q, user.ID))
	})
}

func (svc *Service) removeIdentity(q store.Queries, actor access.Actor, user store.Account, provider string) error {
	entry := message.New("log.disconnected", "Name", user.Name, "Value", issuerOf(provider))
	if provider == store.PasswordProvider {
		entry = message.New("log.password-removed", "Name", user.Name)
	}
	return errors.Join(q.DeleteIdentity(provider, user.ID), svc.logEverywhere(q, actor, user.ID, entry))
}

func issuerOf(provider string) string { return strings.TrimPrefix(provider, store.PlatformPrefix) }

func isCampus(provider string) bool {
	return provider != store.PasswordProvider && !strings.HasPrefix(provider, store.PlatformPrefix)
}

// OwnerMayRemove reports whether an identity is of a kind that DisconnectOwn takes. A student's tie to a learning system
// is not: their grades go by it, and their next launch could make them a second account, with a second go at an exam.
func OwnerMayRemove(owner access.Actor, identity store.Identity) bool {
	return isCampus(identity.Provider) || identity.Provider != store.PasswordProvider && owner.Role != store.Student
}

// DisconnectOwn is Disconnect for the actor's own tie, while another way in still works. Their present session stays.
// issuer is that of the campus accounts now in use, if any.
func (svc *Service) DisconnectOwn(ctx context.Context, actor access.Actor, identity store.Identity, issuer string) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error {
		identities, identitiesErr := q.Identities(actor.ID)
		platforms, err := q.Platforms()
		works := map[string]bool{store.PasswordProvider: svc.TakesPasswords(), issuer: true}
		for _, platform := range platforms {
			works[store.PlatformPrefix+platform.Issuer] = true
		}
		switch err = cmp.Or(identitiesErr, err); {
		case err != nil:
			return err
		case !slices.ContainsFunc(identities, identity.Is):
			return message.New("tie.gone")
		case !OwnerMayRemove(actor, identity):
			return access.ErrForbidden
		case !slices.ContainsFunc(identities, func(other store.Identity) bool { return !other.Is(identity) && works[other.Provider] }):
			return message.New("tie.last")
		}
		return errors.Join(svc.removeIdentity(q, actor, actor.Account, identity.Provider), endTokensBut(q, actor.ID, actor.TokenID))
	})
}

// DisconnectIssuer is Disconnect for everyone who has a campus account of an issuer's, and counts them. It is the
// operator's, for when the issuer or its subjects have changed.
func (svc *Service) DisconnectIssuer(ctx context.Context, issuer string) (count int, err error) {
	err = svc.db.Write(ctx, func(q store.Queries) error {
		byIssuer, err := campusAccounts(q)
		if count = len(byIssuer[issuer]); err == nil && count == 0 {
			return message.New("user.unknown-issuer", "Value", issuer, "Name", cmp.Or(strings.Join(slices.Sorted(maps.Keys(byIssuer)), ", "), "—"))
		}
		for _, user := range byIssuer[issuer] {
			err = errors.Join(err, svc.removeIdentity(q, access.Operator, user, issuer), endTokens(q, user.ID))
		}
		return err
	})
	return count, err
}

// campusAccounts lists the accounts that are tied to each OpenID issuer.
func campusAccounts(q store.Queries) (map[string][]store.Account, error) {
	byIssuer := map[string][]store.Account{}
	accounts, err := q.Accounts()
	for _, a := range accounts {
		identities, err := q.Identities(a.ID)
		if err != nil {
			return nil, err
		}
		for _, identity := range identities {
			if isCampus(identity.Provider) {
				byIssuer[identity.Provider] = append(byIssuer[identity.Provider], a)
			}
		}
	}
	return byIssuer, err
}

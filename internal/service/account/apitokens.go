package account

import (
	"cmp"
	"context"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

const maxAPITokens = 20

// NewAPIToken returns a token for the named user, who must be the actor unless that is the operator. The token
// belongs to the actor's course for good.
func (svc *Service) NewAPIToken(ctx context.Context, actor access.Actor, name, label string) (secret string, err error) {
	if err := actor.Require(actor.IsOperator() || actor.Name == name); err != nil {
		return "", err
	}
	if label, err = shorttext.OneLine(label, "name", problem.MaxNameLength); err != nil {
		return "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		user, err := accountNamed(q, name)
		if err != nil {
			return err
		}
		tokens, err := q.Tokens(store.APIToken, user.ID)
		if err != nil {
			return err
		}
		if len(tokens) >= maxAPITokens && !actor.IsOperator() {
			return message.New("account.too-many-tokens", "Limit", maxAPITokens)
		}
		// A script's requests name no language, so the encoding that the language stood for becomes the setting.
		if err := q.SetTextEncoding(user.ID, cmp.Or(user.TextEncoding, actor.Encoding)); err != nil {
			return err
		}
		secret, err = issue(q, store.Token{Kind: store.APIToken, UserID: user.ID, CourseID: actor.CourseID, Label: label}, svc.db.Now(), 0)
		return err
	})
	return secret, err
}

// APITokens lists the actor's API tokens.
func (svc *Service) APITokens(ctx context.Context, actor access.Actor) ([]store.Token, error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return nil, err
	}
	return svc.db.Read(ctx).Tokens(store.APIToken, actor.ID)
}

// RevokeAPIToken deletes one of the actor's API tokens.
func (svc *Service) RevokeAPIToken(ctx context.Context, actor access.Actor, id string) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return q.DeleteToken(actor.ID, id) })
}

// RevokeAPITokens deletes all of the actor's API tokens.
func (svc *Service) RevokeAPITokens(ctx context.Context, actor access.Actor) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return q.DeleteTokens(store.APIToken, actor.ID, "") })
}

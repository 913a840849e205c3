package app

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

const (
	maxAPITokens            = 20
	generatedPasswordLength = 16
)

func generatePassword() string { return strings.ToLower(rand.Text()[:generatedPasswordLength]) }

func checkRole(role Role) error {
	if role != Student && role != Assistant && role != Instructor {
		return message.New("account.bad-role")
	}
	return nil
}

// AddUser creates an account and returns its generated password.
func (a *App) AddUser(ctx context.Context, actor Actor, name string, role Role) (string, error) {
	if err := checkRole(role); err != nil {
		return "", err
	}
	password := generatePassword()
	user, err := a.newUser(NewUser{Name: name, Password: password}, role)
	if err != nil {
		return "", err
	}
	return password, a.change(ctx, actor, func(q store.Queries) (message.Message, error) {
		return message.New("log.added-"+string(role), "Name", user.Name), addUser(q, user)
	})
}

func userNamed(q store.Queries, name string) (User, error) {
	user, err := q.UserNamed(plainUserName(name))
	if errors.Is(err, ErrNotFound) {
		return user, message.New("account.unknown", "Name", name)
	}
	return user, err
}

// setPassword ends the user's invitations, and every session but the one to keep. It leaves API tokens alone.
func setPassword(q store.Queries, userID, hash, keep string) error {
	user, err := q.User(userID)
	if err != nil {
		return err
	}
	user.PasswordHash = hash
	return errors.Join(q.SaveUser(user), q.DeleteTokens(store.SessionToken, userID, keep), q.DeleteTokens(store.InvitationToken, userID, ""))
}

// PasswordReset is the outcome of ResetPassword.
type PasswordReset struct {
	Password string
	// APITokens counts those that the user had. They still work, unless they were to be revoked.
	APITokens int
}

// ResetPassword gives the named user a generated password.
func (a *App) ResetPassword(ctx context.Context, actor Actor, name string, revokeTokens bool) (PasswordReset, error) {
	reset := PasswordReset{Password: generatePassword()}
	hash, err := hashPassword(reset.Password)
	if err != nil {
		return PasswordReset{}, err
	}
	err = a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		user, err := userNamed(q, name)
		if err != nil {
			return entry, err
		}
		tokens, err := q.Tokens(store.APIToken, user.ID)
		if reset.APITokens = len(tokens); err == nil && revokeTokens {
			err = q.DeleteTokens(store.APIToken, user.ID, "")
		}
		return message.New("log.password-reset", "Name", user.Name), errors.Join(err, setPassword(q, user.ID, hash, ""))
	})
	return reset, err
}

// ChangePassword is for users themselves. Their API tokens go on working, unless revokeTokens is set.
func (a *App) ChangePassword(ctx context.Context, actor Actor, current, next, address string, revokeTokens bool) error {
	if err := actor.mustBeSignedIn(); err != nil {
		return err
	}
	if _, err := a.checkPassword(ctx, actor.Name, current, address); err != nil {
		if refusal, ok := errors.AsType[message.Message](err); ok && refusal.ID == "account.wrong-password" {
			return message.New("account.wrong-current-password")
		}
		return err
	}
	hash, err := hashPassword(next)
	if err != nil {
		return err
	}
	return a.store.Write(ctx, func(q store.Queries) error {
		err := setPassword(q, actor.ID, hash, actor.tokenID)
		if err == nil && revokeTokens {
			err = q.DeleteTokens(store.APIToken, actor.ID, "")
		}
		return err
	})
}

// NewAPIToken returns a token for the named user, who must be the actor unless that is the Operator.
func (a *App) NewAPIToken(ctx context.Context, actor Actor, name, label string) (secret string, err error) {
	if err := actor.require(actor == Operator || actor.Name == name); err != nil {
		return "", err
	}
	if label, err = oneLine(label, "name", MaxNameLength); err != nil {
		return "", err
	}
	err = a.store.Write(ctx, func(q store.Queries) error {
		user, err := userNamed(q, name)
		if err != nil {
			return err
		}
		tokens, err := q.Tokens(store.APIToken, user.ID)
		if err != nil {
			return err
		}
		if len(tokens) >= maxAPITokens && actor != Operator {
			return message.New("account.too-many-tokens", "Limit", maxAPITokens)
		}
		secret, err = a.issue(q, Token{Kind: store.APIToken, UserID: user.ID, Label: label}, 0)
		return err
	})
	return secret, err
}

// APITokens lists the actor's own.
func (a *App) APITokens(ctx context.Context, actor Actor) ([]Token, error) {
	return a.store.Read(ctx).Tokens(store.APIToken, actor.ID)
}

// RevokeAPIToken deletes one of the actor's own.
func (a *App) RevokeAPIToken(ctx context.Context, actor Actor, id string) error {
	return a.store.Write(ctx, func(q store.Queries) error { return q.DeleteToken(actor.ID, id) })
}

// RevokeAPITokens deletes all of the actor's own.
func (a *App) RevokeAPITokens(ctx context.Context, actor Actor) error {
	if err := actor.mustBeSignedIn(); err != nil {
		return err
	}
	return a.store.Write(ctx, func(q store.Queries) error { return q.DeleteTokens(store.APIToken, actor.ID, "") })
}

// People lists every account.
func (a *App) People(ctx context.Context, actor Actor) ([]User, error) {
	if err := actor.mustSeeAll(); err != nil {
		return nil, err
	}
	return a.store.Read(ctx).Users()
}

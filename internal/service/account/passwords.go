package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

const generatedPasswordLength = 16

// GeneratePassword makes a random password that is easy to type.
func GeneratePassword() string { return strings.ToLower(rand.Text()[:generatedPasswordLength]) }

// SwitchOffPasswords makes every use case refuse to take, set or hand out a password. Those that are stored stay, so
// that they work again in a server that is started with passwords on.
func (svc *Service) SwitchOffPasswords() { svc.passwordsOff.Store(true) }

// TakesPasswords is true until SwitchOffPasswords.
func (svc *Service) TakesPasswords() bool { return !svc.passwordsOff.Load() }

// MustTakePasswords refuses, with a message.Message, if passwords are off.
func (svc *Service) MustTakePasswords() error {
	if !svc.TakesPasswords() {
		return message.New("account.passwords-off")
	}
	return nil
}

func accountNamed(q store.Queries, name string) (store.Account, error) {
	found, err := q.AccountNamed(PlainName(name))
	if errors.Is(err, store.ErrNotFound) {
		return found, message.New("account.unknown", "Name", name)
	}
	return found, err
}

// setPassword also ends the user's invitations, and every session but the one with the id to keep. It leaves API
// tokens alone.
func setPassword(q store.Queries, userID, hash, keep string) error {
	return errors.Join(q.SetPasswordHash(userID, hash), q.DeleteTokens(store.SessionToken, userID, keep), q.DeleteTokens(store.InvitationToken, userID, ""))
}

// PasswordReset is the outcome of ResetPassword.
type PasswordReset struct {
	Password string
	// APITokens counts those that the user had. They still work, unless they were to be revoked.
	APITokens int
}

// ResetPassword gives the named user a generated password. A password belongs to no course, so this works in an ended
// one too. The log of each of the user's courses records it.
func (svc *Service) ResetPassword(ctx context.Context, actor access.Actor, name string, revokeTokens bool) (PasswordReset, error) {
	if err := cmp.Or(actor.MustTeach(), svc.MustTakePasswords()); err != nil {
		return PasswordReset{}, err
	}
	reset := PasswordReset{Password: GeneratePassword()}
	hash, err := hashPassword(reset.Password)
	if err != nil {
		return PasswordReset{}, err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		user, err := accountNamed(q, name)
		if err == nil {
			err = actor.MustSetPassword(q, user)
		}
		if err != nil {
			return err
		}
		tokens, err := q.Tokens(store.APIToken, user.ID)
		if reset.APITokens = len(tokens); err == nil && revokeTokens {
			err = q.DeleteTokens(store.APIToken, user.ID, "")
		}
		return errors.Join(err, svc.logEverywhere(q, actor, user.ID, message.New("log.password-reset", "Name", user.Name)), setPassword(q, user.ID, hash, ""))
	})
	return reset, err
}

// ChangePassword changes the actor's own password. Their API tokens go on working, unless revokeTokens is set.
func (svc *Service) ChangePassword(ctx context.Context, actor access.Actor, current, next, address string, revokeTokens bool) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	if err := svc.checkCurrentPassword(ctx, actor, current, address); err != nil {
		return err
	}
	hash, err := hashPassword(next)
	if err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error {
		err := setPassword(q, actor.ID, hash, actor.TokenID)
		if err == nil && revokeTokens {
			err = q.DeleteTokens(store.APIToken, actor.ID, "")
		}
		return err
	})
}

func (svc *Service) checkCurrentPassword(ctx context.Context, actor access.Actor, password, address string) error {
	_, err := svc.CheckPassword(ctx, actor.Name, password, address)
	if refusal, ok := errors.AsType[message.Message](err); ok && refusal.ID == "account.wrong-password" {
		return message.New("account.wrong-current-password")
	}
	return err
}

// logEverywhere adds an entry to the log of each of a user's courses.
func (svc *Service) logEverywhere(q store.Queries, actor access.Actor, userID string, entry message.Message) error {
	courses, err := q.CoursesOf(userID)
	for _, id := range courses {
		err = errors.Join(err, svc.logIn(q.In(id), actor, entry))
	}
	return err
}

// logIn adds an entry to the log of a course that need not be the actor's. It names the actor only to their own people.
func (svc *Service) logIn(q store.CourseQueries, actor access.Actor, entry message.Message) error {
	_, err := q.User(actor.ID)
	if member, err := store.Found(err); err != nil {
		return err
	} else if !member {
		actor = access.Operator
	}
	return svc.db.Log(q, actor, entry)
}

package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// InvitationLifetime is how long an invitation's link works.
const InvitationLifetime = 30 * 24 * time.Hour

// Invitation is a secret with which one user can choose a password, once.
type Invitation struct {
	User   User
	Secret string
}

// Invite makes invitations for every active user who has no password. Links that were handed out earlier still work.
func (a *App) Invite(ctx context.Context, actor Actor) (invitations []Invitation, err error) {
	err = a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		users, err := q.Users()
		for _, user := range users {
			if user.Active && user.PasswordHash == "" && err == nil {
				invitation := Invitation{User: user}
				invitation.Secret, err = a.issue(q, Token{Kind: store.InvitationToken, UserID: user.ID}, InvitationLifetime)
				invitations = append(invitations, invitation)
			}
		}
		return entry, err
	})
	return invitations, err
}

// Reinvite shuts a user out, with their sessions and tokens, until they use the invitation that it returns.
func (a *App) Reinvite(ctx context.Context, actor Actor, userID string) (invitation Invitation, err error) {
	err = a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		if invitation.User, err = q.User(userID); err != nil {
			return entry, err
		}
		if userID == actor.ID {
			return entry, message.New("account.not-yourself")
		}
		if err := errors.Join(setPassword(q, userID, "", ""), q.DeleteTokens(store.APIToken, userID, "")); err != nil {
			return entry, err
		}
		invitation.Secret, err = a.issue(q, Token{Kind: store.InvitationToken, UserID: userID}, InvitationLifetime)
		return message.New("log.password-reset", "Name", invitation.User.Name), err
	})
	return invitation, err
}

// Invited is whom an invitation is for.
func (a *App) Invited(ctx context.Context, secret string) (User, error) {
	return a.invited(a.store.Read(ctx), secret)
}

func (a *App) invited(q store.Queries, secret string) (User, error) {
	actor, err := a.actorFor(q, store.InvitationToken, secret)
	if errors.Is(err, ErrSignedOut) {
		return User{}, message.New("account.invitation-used")
	}
	return actor.User, err
}

// AcceptInvitation sets the password, ends every invitation of that user's, and signs them in.
func (a *App) AcceptInvitation(ctx context.Context, secret, password string) (session string, err error) {
	if _, err := a.Invited(ctx, secret); err != nil {
		return "", err
	}
	hash, err := hashPassword(password)
	if err != nil {
		return "", err
	}
	err = a.store.Write(ctx, func(q store.Queries) error {
		user, err := a.invited(q, secret)
		if err == nil {
			err = setPassword(q, user.ID, hash, "")
		}
		if err == nil {
			session, err = a.startSession(q, user.ID)
		}
		return err
	})
	return session, err
}

// activeStudents filters users in place.
func activeStudents(users []User) []User {
	return slices.DeleteFunc(users, func(u User) bool { return u.Role != Student || !u.Active })
}

// Person finds an account.
func (a *App) Person(ctx context.Context, actor Actor, id string) (User, error) {
	if err := actor.mustSeeAll(); err != nil {
		return User{}, err
	}
	return a.store.Read(ctx).User(id)
}

// SavePerson sets an account's full name, number, email, role and whether it is active. With an empty ID it
// creates one named wanted.Name, with no password. It returns the id.
func (a *App) SavePerson(ctx context.Context, actor Actor, wanted User) (string, error) {
	user := User{ID: newID(), Name: plainUserName(wanted.Name), CreatedAt: a.now()}
	err := a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		if wanted.ID != "" {
			if user, err = q.User(wanted.ID); err != nil {
				return entry, err
			}
		}
		before := user
		if err := cmp.Or(applyDetails(&user, wanted), checkDistinct(q, user)); err != nil {
			return entry, err
		}
		changed := user.Role != before.Role || user.Active != before.Active
		switch {
		case wanted.ID == "":
			return message.New("log.added-"+string(user.Role), "Name", user.Name), addUser(q, user)
		case changed && user.ID == actor.ID:
			// This also keeps the course from losing its last instructor.
			return entry, message.New("account.not-yourself")
		case changed && !user.Active:
			entry = message.New("log.deactivated", "Name", user.Name)
		case changed:
			entry = message.New("log.now-"+string(user.Role), "Name", user.Name)
		}
		return entry, q.SaveUser(user)
	})
	return user.ID, err
}

func applyDetails(user *User, wanted User) error {
	if !validUserName.MatchString(user.Name) {
		return message.New("account.bad-name")
	}
	var nameErr, numberErr, emailErr error
	user.FullName, nameErr = oneLine(wanted.FullName, "name", MaxNameLength)
	user.StudentNumber, numberErr = oneLine(wanted.StudentNumber, "name", MaxNameLength)
	user.Email, emailErr = oneLine(wanted.Email, "name", maxEmailLength)
	user.Role, user.Active = wanted.Role, wanted.Active
	return errors.Join(nameErr, numberErr, emailErr, checkRole(wanted.Role))
}

// checkDistinct refuses a number or email that a roster could then match to two accounts.
func checkDistinct(q store.Queries, user User) error {
	others, err := q.Users()
	number, email := numberKey(user.StudentNumber), emailKey(user.Email)
	for _, other := range others {
		if other.ID != user.ID && (number != "" && number == numberKey(other.StudentNumber) || email != "" && email == emailKey(other.Email)) {
			return message.New("account.not-distinct", "Name", other.Name)
		}
	}
	return err
}

package course

import (
	"cmp"
	"context"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
)

// Invitation is a secret with which one user can choose a password, once.
type Invitation struct {
	User   store.User
	Secret string
}

// Invite makes invitations for every active user who has no password. Links that were handed out earlier still work.
func (svc *Service) Invite(ctx context.Context, actor access.Actor) (invitations []Invitation, err error) {
	err = svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		protected, protectedErr := actor.ProtectedAccounts(q.Queries)
		users, err := q.Users()
		err = cmp.Or(protectedErr, err)
		for _, user := range users {
			if user.Active && !user.CanSignIn && !protected[user.ID] && err == nil {
				invitation := Invitation{User: user}
				invitation.Secret, err = account.Invite(q.Queries, user.ID, svc.db.Now())
				invitations = append(invitations, invitation)
			}
		}
		return entry, err
	})
	return invitations, err
}

// Reinvite shuts a user out, with their sessions and tokens, until they use the invitation that it returns.
func (svc *Service) Reinvite(ctx context.Context, actor access.Actor, userID string) (invitation Invitation, err error) {
	err = svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		if invitation.User, err = q.User(userID); err != nil {
			return entry, err
		}
		if userID == actor.ID {
			return entry, message.New("account.not-yourself")
		}
		if err := actor.MustManage(q.Queries, invitation.User.Account); err != nil {
			return entry, err
		}
		if err := account.ShutOut(q.Queries, userID); err != nil {
			return entry, err
		}
		invitation.Secret, err = account.Invite(q.Queries, userID, svc.db.Now())
		return message.New("log.password-reset", "Name", invitation.User.Name), err
	})
	return invitation, err
}

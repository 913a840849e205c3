package course

import (
	"cmp"
	"context"
	"slices"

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

// Invite makes invitations for the active users who have no password: those of one section or, for "", all. It leaves
// out those that the actor may not invite. Links that were handed out earlier still work.
func (svc *Service) Invite(ctx context.Context, actor access.Actor, sectionID string) (invitations []Invitation, err error) {
	err = svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		if err := svc.accounts.MustTakePasswords(); err != nil {
			return entry, err
		}
		uninvitable, uninvitableErr := actor.UninvitableAccounts(q.Queries)
		users, err := q.Users()
		err = cmp.Or(uninvitableErr, err)
		for _, user := range users {
			if user.Active && !user.CanSignIn && !uninvitable[user.ID] && user.IsIn(sectionID) && err == nil {
				invitation := Invitation{User: user}
				invitation.Secret, err = account.Invite(q.Queries, user.ID, svc.db.Now())
				invitations = append(invitations, invitation)
			}
		}
		return entry, err
	})
	return invitations, err
}

// ProtectedPeople has the ids of the course's people whose details and password the actor may not change.
func (svc *Service) ProtectedPeople(ctx context.Context, actor access.Actor) (map[string]bool, error) {
	return svc.peopleAmong(ctx, actor, actor.ProtectedAccounts)
}

// UninvitablePeople has the ids of those whom Invite leaves out.
func (svc *Service) UninvitablePeople(ctx context.Context, actor access.Actor) (map[string]bool, error) {
	return svc.peopleAmong(ctx, actor, actor.UninvitableAccounts)
}

func (svc *Service) peopleAmong(ctx context.Context, actor access.Actor, accounts func(store.Queries) (map[string]bool, error)) (map[string]bool, error) {
	if err := actor.MustTeach(); err != nil {
		return nil, err
	}
	q := svc.db.ReadAs(ctx, actor)
	all, accountsErr := accounts(q.Queries)
	users, err := q.Users()
	people := map[string]bool{}
	for _, user := range users {
		if all[user.ID] {
			people[user.ID] = true
		}
	}
	return people, cmp.Or(accountsErr, err)
}

// withdrawOthersInvitations ends the links to an account that joins the staff, if another course may hold one.
func withdrawOthersInvitations(q store.CourseQueries, actor access.Actor, userID string, role store.Role) error {
	courses, err := q.CoursesOf(userID)
	if err != nil || role == store.Student || !slices.ContainsFunc(courses, func(id int64) bool { return id != actor.CourseID }) {
		return err
	}
	return q.DeleteTokens(store.InvitationToken, userID, "")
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
		if err := cmp.Or(svc.accounts.MustTakePasswords(), actor.MustSetPassword(q.Queries, invitation.User.Account)); err != nil {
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

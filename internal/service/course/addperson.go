package course

import (
	"cmp"
	"context"
	"errors"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/service/account"
)

// AccountInDoubt is AddPerson's refusal when the person may have an account in another course already.
type AccountInDoubt struct{ RosterConflict }

// Error implements error.
func (a AccountInDoubt) Error() string { return a.Reason.Error() }

// Unwrap gives the text for the user.
func (a AccountInDoubt) Unwrap() error { return a.Reason }

// AddPerson gives someone a place in the course, and returns their id. If they have an account in another course they
// keep it, with its details. Otherwise they get one named wanted.Name, with no password. settled answers an
// AccountInDoubt, as a value of RosterChoices.Settled does.
func (svc *Service) AddPerson(ctx context.Context, actor access.Actor, wanted store.User, settled string) (string, error) {
	user := store.User{Account: store.Account{ID: uuid.NewString(), Name: account.PlainName(wanted.Name), CreatedAt: svc.db.Now()}}
	err := svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		_, sectionErr := sectionName(q, wanted.SectionID)
		p, err := svc.newRosterPlanner(q, actor)
		if err := cmp.Or(err, applyDetails(&user, wanted), checkDistinct(q, user), sectionErr); err != nil {
			return entry, err
		}
		if user.Account, err = p.accountFor(user, settled); err != nil {
			return entry, err
		}
		return message.New("log.added-"+string(user.Role), "Name", user.Name), errors.Join(withdrawOthersInvitations(q, actor, user.ID, user.Role), q.SaveUser(user, svc.db.Now()), q.KeepAdministrator())
	})
	return user.ID, err
}

// accountFor gives the account that someone who is added by hand has already, or else their new one.
func (p *rosterPlanner) accountFor(user store.User, settled string) (store.Account, error) {
	if p.byName[user.Name] != nil {
		return store.Account{}, message.New("account.name-taken", "Name", user.Name)
	}
	found := p.findOutsider(roster.Person{Login: user.Name, Number: user.StudentNumber, Email: user.Email, FullName: user.FullName}, user.Name)
	// Once on this staff, an account with no password could be invited by the other course no longer.
	found.outOfReach = found.outOfReach || user.Role != store.Student && p.protected[found.ID] && !found.CanSignIn
	conflict := found.conflict(user.Name, p.freeName(user.Name))
	// The sign-in name was typed, so an account with another is never taken unasked. Nor is a staff role given so.
	sure := found.certainty == certain && found.Name == user.Name && user.Role == store.Student
	switch {
	case conflict.MayBeSame && (sure || settled == found.ID):
		return found.Account, nil
	case !conflict.MayBeSame && conflict.SeparateName == user.Name, settled == SeparateAccount && conflict.SeparateName != "":
		user.Name = conflict.SeparateName
		return user.Account, nil
	}
	return store.Account{}, AccountInDoubt{conflict}
}

package course

import (
	"cmp"
	"context"
	"errors"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/value/problem"
)

// People lists everyone in the course.
func (svc *Service) People(ctx context.Context, actor access.Actor) ([]store.User, error) {
	if err := actor.MustSeeAll(); err != nil {
		return nil, err
	}
	return svc.db.ReadAs(ctx, actor).Users()
}

// Person finds someone in the course.
func (svc *Service) Person(ctx context.Context, actor access.Actor, id string) (store.User, error) {
	if err := actor.MustSeeAll(); err != nil {
		return store.User{}, err
	}
	return svc.db.ReadAs(ctx, actor).User(id)
}

// SavePerson sets an account's full name, number, email, role and whether it is active. With an empty ID it
// creates one named wanted.Name, with no password. It returns the id.
func (svc *Service) SavePerson(ctx context.Context, actor access.Actor, wanted store.User) (string, error) {
	user := store.User{Account: store.Account{ID: uuid.NewString(), Name: account.PlainName(wanted.Name), CreatedAt: svc.db.Now()}}
	err := svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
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
		// Demoting the administrator would make another instructor one, with rights in every course.
		administrator, err := q.IsAdministrator(user.ID)
		if err == nil && (user.Account != before.Account || changed && administrator) {
			err = actor.MustManage(q.Queries, user.Account)
		}
		if err != nil {
			return entry, err
		}
		switch {
		case wanted.ID == "":
			return message.New("log.added-"+string(user.Role), "Name", user.Name), svc.enrolNewcomer(q, account.Newcomer{Account: user.Account}, user.Enrolment)
		case changed && user.ID == actor.ID:
			// This also keeps the course from losing its last instructor.
			return entry, message.New("account.not-yourself")
		case changed && !user.Active:
			entry = message.New("log.deactivated", "Name", user.Name)
		case changed:
			entry = message.New("log.now-"+string(user.Role), "Name", user.Name)
		}
		return entry, errors.Join(q.SaveUser(user, svc.db.Now()), q.KeepAdministrator())
	})
	return user.ID, err
}

func applyDetails(user *store.User, wanted store.User) error {
	if !account.ValidName(user.Name) {
		return message.New("account.bad-name")
	}
	var nameErr, numberErr, emailErr error
	user.FullName, nameErr = shorttext.OneLine(wanted.FullName, "name", problem.MaxNameLength)
	user.StudentNumber, numberErr = shorttext.OneLine(wanted.StudentNumber, "name", problem.MaxNameLength)
	user.Email, emailErr = shorttext.OneLine(wanted.Email, "name", maxEmailLength)
	user.Role, user.Active = wanted.Role, wanted.Active
	return errors.Join(nameErr, numberErr, emailErr, checkRole(wanted.Role))
}

// checkDistinct refuses a number or email that a roster could then match to two accounts.
func checkDistinct(q store.CourseQueries, user store.User) error {
	others, err := q.Users()
	number, email := numberKey(user.StudentNumber), emailKey(user.Email)
	for _, other := range others {
		if other.ID != user.ID && (number != "" && number == numberKey(other.StudentNumber) || email != "" && email == emailKey(other.Email)) {
			return message.New("account.not-distinct", "Name", other.Name)
		}
	}
	return err
}

func checkRole(role store.Role) error {
	if role != store.Student && role != store.Assistant && role != store.Instructor {
		return message.New("account.bad-role")
	}
	return nil
}

// AddUser creates an account in the course, and returns its generated password.
func (svc *Service) AddUser(ctx context.Context, actor access.Actor, name string, role store.Role) (string, error) {
	if err := checkRole(role); err != nil {
		return "", err
	}
	password := account.GeneratePassword()
	user, err := account.Registration{Name: name, Password: password}.Prepare(svc.db.Now())
	if err != nil {
		return "", err
	}
	return password, svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
		return message.New("log.added-"+string(role), "Name", user.Name), svc.enrolNewcomer(q, user, store.Enrolment{Role: role, Active: true})
	})
}

// enrolNewcomer creates an account, and gives it a place in the course.
func (svc *Service) enrolNewcomer(q store.CourseQueries, newcomer account.Newcomer, enrolment store.Enrolment) error {
	if err := newcomer.Create(q.Queries); err != nil {
		return err
	}
	return errors.Join(q.SaveUser(store.User{Account: newcomer.Account, Enrolment: enrolment}, svc.db.Now()), q.KeepAdministrator())
}

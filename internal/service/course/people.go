package course

import (
	"cmp"
	"context"
	"errors"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/service/account"
	"judge/internal/value/problem"
)

// People lists everyone in the course, by family name.
func (svc *Service) People(ctx context.Context, actor access.Actor) ([]store.User, error) {
	if err := actor.MustSeeAll(); err != nil {
		return nil, err
	}
	users, err := svc.db.ReadAs(ctx, actor).Users()
	store.SortByName(users, func(u store.User) store.Account { return u.Account })
	return users, err
}

// Person finds someone in the course.
func (svc *Service) Person(ctx context.Context, actor access.Actor, id string) (store.User, error) {
	if err := actor.MustSeeAll(); err != nil {
		return store.User{}, err
	}
	return svc.db.ReadAs(ctx, actor).User(id)
}

// SavePerson sets someone's full and family name, number, email, role, section and whether they are active. With an
// empty ID it is AddPerson with nothing settled. It returns the id.
func (svc *Service) SavePerson(ctx context.Context, actor access.Actor, wanted store.User) (string, error) {
	if wanted.ID == "" {
		return svc.AddPerson(ctx, actor, wanted, "")
	}
	return wanted.ID, svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		before, err := q.User(wanted.ID)
		if err != nil {
			return entry, err
		}
		user := before
		from, fromErr := sectionName(q, before.SectionID)
		to, toErr := sectionName(q, wanted.SectionID)
		err = applyDetails(&user, wanted)
		// A learning system can give someone a second account, which must not keep the first from being deactivated.
		if err == nil && (user.StudentNumber != before.StudentNumber || user.Email != before.Email) {
			err = checkDistinct(q, user)
		}
		if err := cmp.Or(err, fromErr, toErr, mayChange(q, actor, before, user)); err != nil {
			return entry, err
		}
		var entries []message.Message
		if describe(user.Account) != describe(before.Account) {
			entries = append(entries, detailsEntry(before.Account, user.Account))
		} else if user.FamilyName != before.FamilyName {
			entries = append(entries, message.New("log.family-name", "Name", user.Name, "Before", before.FamilyName, "After", user.FamilyName))
		}
		if user.SectionID != before.SectionID {
			entries = append(entries, moveEntry(user, from, to))
		}
		if changesStanding(before, user) && !user.Active {
			entry = message.New("log.deactivated", "Name", user.Name)
		} else if changesStanding(before, user) {
			entry = message.New("log.now-"+string(user.Role), "Name", user.Name)
		}
		if user.Role != before.Role {
			err = withdrawOthersInvitations(q, actor, user.ID, user.Role)
		}
		return entry, errors.Join(err, q.SaveUser(user, svc.db.Now()), q.KeepAdministrator(), svc.logAll(q, actor, entries))
	})
}

func changesStanding(before, after store.User) bool {
	return after.Role != before.Role || after.Active != before.Active
}

func mayChange(q store.CourseQueries, actor access.Actor, before, after store.User) error {
	// Once on this staff, an account with no password could be invited by its other course no longer.
	if after.Role != before.Role && after.Role != store.Student && !before.CanSignIn {
		if err := actor.MustManage(q.Queries, before.Account); err != nil {
			return err
		}
	}
	switch changed := changesStanding(before, after); {
	case changed && before.ID == actor.ID:
		// This also keeps the course from losing its last instructor.
		return message.New("account.not-yourself")
	case after.Account != before.Account, changed && before.Administers && before.Role == store.Instructor:
		// Demoting the administrator would make another instructor one, with rights in every course.
		return actor.MustManage(q.Queries, before.Account)
	}
	return nil
}

// sectionName is empty for no section. It refuses an id that is not one of the course's sections.
func sectionName(q store.CourseQueries, id string) (string, error) {
	sections, err := q.Sections()
	if err != nil || id == "" {
		return "", err
	}
	section, err := sectionWithID(sections, id)
	if err != nil {
		return "", message.New("section.gone")
	}
	return section.Name, nil
}

func detailsEntry(before, after store.Account) message.Message {
	return message.New("log.details", "Name", after.Name, "Before", describe(before), "After", describe(after))
}

func (svc *Service) logAll(q store.CourseQueries, actor access.Actor, entries []message.Message) (err error) {
	for _, entry := range entries {
		err = errors.Join(err, svc.db.Log(q, actor, entry))
	}
	return err
}

func applyDetails(user *store.User, wanted store.User) error {
	if !account.ValidName(user.Name) {
		return message.New("account.bad-name")
	}
	before := user.Account
	var nameErr, familyErr, numberErr, emailErr error
	user.FullName, nameErr = shorttext.OneLine(wanted.FullName, "name", problem.MaxNameLength)
	user.FamilyName, familyErr = shorttext.OneLine(wanted.FamilyName, "name", problem.MaxNameLength)
	user.StudentNumber, numberErr = shorttext.OneLine(wanted.StudentNumber, "name", problem.MaxNameLength)
	user.Email, emailErr = shorttext.OneLine(wanted.Email, "name", account.MaxEmailLength)
	user.Role, user.Active, user.SectionID = wanted.Role, wanted.Active, wanted.SectionID
	switch typed := user.FamilyName != "" && user.FamilyName != before.FamilyName; {
	case typed && !roster.IsPartOfName(user.FamilyName, user.FullName):
		familyErr = message.New("person.family-not-in-name", "Name", user.FamilyName)
	case !typed && user.FullName != before.FullName:
		user.FamilyName = roster.FamilyNameIn(user.FullName, user.FamilyName)
	}
	return cmp.Or(nameErr, familyErr, numberErr, emailErr, checkRole(wanted.Role))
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
	if err := cmp.Or(checkRole(role), svc.accounts.MustTakePasswords()); err != nil {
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

// enrolPerson is enrolNewcomer for someone whom a provider vouches for. It returns the account's id.
func (svc *Service) enrolPerson(q store.CourseQueries, person account.Person, role store.Role) (string, error) {
	created, err := person.NewAccount(q.Queries, svc.db.Now())
	if err != nil {
		return "", err
	}
	user := store.User{Account: created, Enrolment: store.Enrolment{Role: role, Active: true}}
	// The compared detail has matched nobody, but the email may be a classmate's: then this is likely their second account.
	if err := checkDistinct(q, user); err != nil {
		return "", err
	}
	return user.ID, errors.Join(q.SaveUser(user, svc.db.Now()), account.Tie(q.Queries, person.Provider, person.Subject, user.ID), q.KeepAdministrator())
}

// enrolNewcomer creates an account, and gives it a place in the course.
func (svc *Service) enrolNewcomer(q store.CourseQueries, newcomer account.Newcomer, enrolment store.Enrolment) error {
	if err := newcomer.Create(q.Queries); err != nil {
		return err
	}
	return errors.Join(q.SaveUser(store.User{Account: newcomer.Account, Enrolment: enrolment}, svc.db.Now()), q.KeepAdministrator())
}

package app_test

import (
	"cmp"
	"maps"

	"judge/internal/core/store"
	"judge/internal/service/account"
)

func init() {
	moreUseCases = append(moreUseCases, (*twoCourses).signInUseCases)
	maps.Copy(withoutActor, map[string]string{
		"Accounts.SwitchOffPasswords": "it is part of starting the server",
		"Accounts.TakesPasswords":     "any visitor may know",
		"Accounts.MustTakePasswords":  "any visitor may know",
		"Accounts.OperatorsLink":      "only the command line offers it",
		"Accounts.DisconnectIssuer":   "only the command line offers it",
		"Accounts.Linked":             "the link's secret is the credential",
		"Accounts.SignInByLink":       "the link's secret is the credential",
		"Accounts.SignInPerson":       "the provider's word is the credential",
		"Courses.JoiningIsOpen":       "any visitor may know",
		"Courses.CheckJoinCode":       "the join code is the credential",
		"Courses.JoinAsPerson":        "the join code and the provider's word are the credentials",
		"Courses.SetupAsPerson":       "the setup secret is the credential",
	})
}

func (c *twoCourses) signInUseCases() []useCase {
	tie := store.Identity{Provider: "https://login.example.edu", Subject: "17"}
	person := account.Person{Provider: tie.Provider, Subject: tie.Subject}
	connect := func(r request) error {
		proofErr := r.Accounts.ProveOwner(r.ctx, r.actor, c.password, "test")
		return cmp.Or(r.Accounts.Connect(r.ctx, r.actor, person), proofErr)
	}
	return []useCase{
		{name: "Accounts.Connect", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			return nil, connect(r)
		}},
		{name: "Accounts.ProveOwner", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			// A proof shows only in what it then allows.
			proofErr := r.Accounts.ProveOwner(r.ctx, r.actor, c.password, "test")
			return nil, cmp.Or(proofErr, r.Accounts.Connect(r.ctx, r.actor, person))
		}},
		{name: "Accounts.DisconnectOwn", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			connectErr := connect(r)
			return nil, cmp.Or(r.Accounts.DisconnectOwn(r.ctx, r.actor, tie, tie.Provider), connectErr)
		}},
		{name: "Accounts.Identities", allowed: theStudent | instructors, about: firstCourse, call: func(r request) (any, error) {
			identities, err := r.Accounts.Identities(r.ctx, r.actor, c.student.Name)
			return labelIf(len(identities) > 0, ofStudent), err
		}},
		{name: "Accounts.Disconnect", allowed: instructors, about: firstCourse, refusalID: "account.protected", call: func(r request) (any, error) {
			return nil, r.Accounts.Disconnect(r.ctx, r.actor, c.student.Name, store.Identity{Provider: store.PasswordProvider, Subject: c.student.ID})
		}},
	}
}
